#include "process.h"

#include "driver.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/eventfd.h>
#include <unistd.h>

/* The flag spares a busy loop a system call, and the descriptor wakes a sleeping one. */
static atomic_bool close_requested;
static int close_request_fd = -1;
static _Atomic int64_t first_request_time;

static void set_handler(int number, void (*handler)(int)) {
	const struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART};
	sigaction(number, &action, NULL);
}

static void request_close(int number) {
	const int saved_errno = errno;
	if (first_request_time == 0) {
		first_request_time = window_now();
	} else if (window_now() - first_request_time > WINDOW_SECOND) {
		set_handler(number, SIG_DFL);
		raise(number);
	}
	eventfd_write(close_request_fd, 1);
	close_requested = true;
	errno = saved_errno;
}

bool process_catch_close_signals(void) {
	if (close_request_fd < 0) {
		close_request_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
	}
	if (close_request_fd < 0) {
		return false;
	}
	set_handler(SIGINT, request_close);
	set_handler(SIGTERM, request_close);
	return true;
}

static void do_nothing(int number) {
	(void)number;
}

void process_survive_broken_pipes(void) {
	/* Unlike SIG_IGN, a handler is not passed on to the programs that this one starts. */
	set_handler(SIGPIPE, do_nothing);
}

void process_survive_file_limits(void) {
	set_handler(SIGXFSZ, do_nothing);
}

int process_close_request_fd(void) {
	return close_request_fd;
}

bool process_take_close_request(void) {
	if (!close_requested) {
		return false;
	}
	close_requested = false;
	eventfd_t count;
	eventfd_read(close_request_fd, &count);
	return true;
}

int process_mute_stderr(void) {
	const int saved = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
	const int null = saved < 0 ? -1 : open("/dev/null", O_WRONLY | O_CLOEXEC);
	if (null >= 0) {
		dup2(null, STDERR_FILENO);
		close(null);
	}
	return saved;
}

void process_restore_stderr(int saved) {
	if (saved >= 0) {
		dup2(saved, STDERR_FILENO);
		close(saved);
	}
}
