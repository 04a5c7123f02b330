/* Process-wide state that a window changes: signal handlers and stderr. */
#ifndef TOOLS_COMMON_PROCESS_H
#define TOOLS_COMMON_PROCESS_H

#include <stdbool.h>

/*
 * Turns SIGINT and SIGTERM into close requests. A second after the first, the sockets of the
 * servers are shut down, in case a library is blocked on one. From then on a further signal kills
 * the process. Sets errno on failure.
 */
bool process_catch_close_signals(void);

/* Registers a server's socket: the window's, or one other. Remove it before it is closed. */
void process_add_server(int fd);
void process_remove_server(int fd);

/* Whether the socket of a server has hung up. It is async-signal-safe. */
bool process_has_lost_server(void);

/* Whether SIGINT or SIGTERM has arrived. From then on, a lost connection is no error. */
bool process_is_closing(void);

/* Makes a write to a dead server fail with EPIPE instead of killing the process. */
void process_ignore_sigpipe(void);

/* The same for RLIMIT_FSIZE, which also applies to a GL driver's shared-memory buffers. */
void process_ignore_sigxfsz(void);

/* Returns a descriptor that is readable while a request to close is pending, or -1. */
int process_close_request_fd(void);

/* Returns whether a request to close was pending, and clears it. */
bool process_take_close_request(void);

/* Redirects stderr to /dev/null, to silence a library. Returns the descriptor to restore. */
int process_mute_stderr(void);
void process_restore_stderr(int saved);

#endif
