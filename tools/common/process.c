/* Signal handlers and stderr redirection. */
#include "process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
	MAX_SERVERS = 2,
	GRACE_SECONDS = 1,
};

static atomic_int server_fds[MAX_SERVERS] = {-1, -1};
static atomic_bool is_closing, is_overdue;
/* The flag saves a busy loop a system call, and the eventfd wakes a sleeping one. */
static atomic_bool close_requested;
static int close_request_fd = -1;

static void set_handler(int number, void (*handler)(int)) {
	const struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART};
	sigaction(number, &action, NULL);
}

/* xcb, libwayland and GL drivers resume a wait after a signal, but not after a hang-up. */
static void disconnect_servers(int number) {
	(void)number;
	const int saved_errno = errno;
	is_overdue = true;
	for (int i = 0; i < MAX_SERVERS; i++) {
		const int fd = server_fds[i];
		if (fd >= 0) {
			shutdown(fd, SHUT_RDWR);
		}
	}
	errno = saved_errno;
}

static void request_close(int number) {
	const int saved_errno = errno;
	if (!atomic_exchange(&is_closing, true)) {
		alarm(GRACE_SECONDS);
	} else if (is_overdue) {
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
	set_handler(SIGALRM, disconnect_servers);
	set_handler(SIGINT, request_close);
	set_handler(SIGTERM, request_close);
	return true;
}

static void replace_server(int old_fd, int new_fd) {
	for (int i = 0; i < MAX_SERVERS; i++) {
		if (server_fds[i] == old_fd) {
			server_fds[i] = new_fd;
			return;
		}
	}
}

void process_add_server(int fd) {
	replace_server(-1, fd);
}

void process_remove_server(int fd) {
	replace_server(fd, -1);
}

bool process_has_lost_server(void) {
	for (int i = 0; i < MAX_SERVERS; i++) {
		struct pollfd server = {.fd = server_fds[i]};
		if (poll(&server, 1, 0) > 0) {
			return true;
		}
	}
	return false;
}

bool process_is_closing(void) {
	return is_closing;
}

static void do_nothing(int number) {
	(void)number;
}

void process_ignore_sigpipe(void) {
	/* Unlike SIG_IGN, a handler is not inherited across exec. */
	set_handler(SIGPIPE, do_nothing);
}

void process_ignore_sigxfsz(void) {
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
