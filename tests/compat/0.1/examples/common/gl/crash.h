/*
 * Mesa's software driver on Wayland crashes in a swap if it gets no buffer, and nothing tells
 * beforehand that it will. Between these calls, a crash ends the program with a reason and
 * status 1.
 */
#ifndef EXAMPLES_COMMON_GL_CRASH_H
#define EXAMPLES_COMMON_GL_CRASH_H

void gl_crash_guard_enter(void);
void gl_crash_guard_leave(void);

#endif
