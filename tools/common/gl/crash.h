/*
 * Mesa's software driver on Wayland crashes in a swap if it cannot get a buffer, and that cannot be
 * detected in advance. Between these calls, a crash prints a message and exits with status 1.
 */
#ifndef TOOLS_COMMON_GL_CRASH_H
#define TOOLS_COMMON_GL_CRASH_H

void gl_crash_guard_enter(void);
void gl_crash_guard_leave(void);

#endif
