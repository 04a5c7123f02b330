/* Signal handlers that are installed around a buffer swap. */
#include "crash.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

#include "process.h"

enum {
	SIGNAL_COUNT = 4,
};

static const int signals[SIGNAL_COUNT] = {SIGSEGV, SIGBUS, SIGFPE, SIGVTALRM};
static struct sigaction saved_actions[SIGNAL_COUNT];

static void write_stderr(const char *text) {
	if (write(STDERR_FILENO, text, strlen(text)) < 0) {
		_exit(EXIT_FAILURE);
	}
}

static _Noreturn void fail(const char *reason) {
	write_stderr(program_invocation_short_name);
	write_stderr(reason);
	_exit(EXIT_FAILURE);
}

static void handle_signal(int number) {
	const int saved_errno = errno;
	if (process_has_lost_server()) {
		fail(": the GL driver failed in a swap, as the connection to the server ended\n");
	}
	if (number != SIGVTALRM) {
		fail(": the GL driver crashed in a swap; it may have run out of descriptors, shared memory "
			 "or released buffers\n");
	}
	errno = saved_errno;
}

/* Counts CPU time, so that waiting for a slow server sets nothing off. */
static void set_watchdog(time_t seconds) {
	const struct timeval period = {.tv_sec = seconds};
	setitimer(ITIMER_VIRTUAL, &(struct itimerval){period, period}, NULL);
}

void gl_crash_guard_enter(void) {
	const struct sigaction action = {.sa_handler = handle_signal, .sa_flags = SA_RESTART};
	for (int i = 0; i < SIGNAL_COUNT; i++) {
		sigaction(signals[i], &action, &saved_actions[i]);
	}
	set_watchdog(1);
}

void gl_crash_guard_leave(void) {
	set_watchdog(0);
	for (int i = 0; i < SIGNAL_COUNT; i++) {
		sigaction(signals[i], &saved_actions[i], NULL);
	}
}
