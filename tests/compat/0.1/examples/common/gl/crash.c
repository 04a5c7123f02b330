#include "crash.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
	SIGNAL_COUNT = 2,
};

static const int signals[SIGNAL_COUNT] = {SIGSEGV, SIGBUS};
static struct sigaction usual_actions[SIGNAL_COUNT];

static void say(const char *text) {
	if (write(STDERR_FILENO, text, strlen(text)) < 0) {
		_exit(EXIT_FAILURE);
	}
}

static void end_with_reason(int number) {
	(void)number;
	say(program_invocation_short_name);
	say(": the GL driver crashed in a swap; it may have run out of descriptors, shared memory or "
		"released buffers\n");
	_exit(EXIT_FAILURE);
}

void gl_crash_guard_enter(void) {
	const struct sigaction action = {.sa_handler = end_with_reason};
	for (int i = 0; i < SIGNAL_COUNT; i++) {
		sigaction(signals[i], &action, &usual_actions[i]);
	}
}

void gl_crash_guard_leave(void) {
	for (int i = 0; i < SIGNAL_COUNT; i++) {
		sigaction(signals[i], &usual_actions[i], NULL);
	}
}
