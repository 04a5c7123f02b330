/*
 * Mesa's software driver crashes in a swap if it cannot get a Wayland buffer, and can spin for
 * minutes if an X11 connection ends during one. Neither can be detected in advance. Between these
 * calls, both print a message and exit with status 1.
 */
#ifndef TOOLS_COMMON_GL_CRASH_H
#define TOOLS_COMMON_GL_CRASH_H

void gl_crash_guard_enter(void);
void gl_crash_guard_leave(void);

#endif
