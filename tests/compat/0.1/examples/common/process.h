/* What a window changes in the whole process: signal handlers and standard error. */
#ifndef EXAMPLES_COMMON_PROCESS_H
#define EXAMPLES_COMMON_PROCESS_H

#include <stdbool.h>

/*
 * Turns SIGINT and SIGTERM into requests to close. One that comes over a second after the first
 * ends the process, in case it is stuck on its server. On failure errno says why.
 */
bool process_catch_close_signals(void);

/* Makes a write to a dead server fail, where it would have ended the process. */
void process_survive_broken_pipes(void);

/* The same for a file that outgrows its limit, which to a GL driver a buffer is. */
void process_survive_file_limits(void);

/* Returns a descriptor that is readable while a request to close is pending, or -1. */
int process_close_request_fd(void);

/* Returns whether a request to close was pending, and clears it. */
bool process_take_close_request(void);

/* Discards standard error, for a library that prints unasked. Returns what restores it. */
int process_mute_stderr(void);
void process_restore_stderr(int saved);

#endif
