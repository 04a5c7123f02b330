#include "program.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli.h"
#include "resource.h"

enum {
	GRACE_MILLISECONDS = 2000,
	SIGNAL_STATUS_BASE = 128,
	/* What a pipe holds, so that one read empties it. */
	PIPE_SIZE = 65536,
};

/* A signalfd would miss the signal if a library's thread, which does not block it, took it. */
static int child_signal_fd = -1;

static void note_child_signal(int number UNUSED) {
	const int saved_errno = errno;
	eventfd_write(child_signal_fd, 1);
	errno = saved_errno;
}

static int reap(int fd, uint32_t mask UNUSED, void *data) {
	struct program *program = data;
	eventfd_t count;
	eventfd_read(fd, &count);
	if (!program->ended) {
		program->ended = waitpid(program->pid, &program->status, WNOHANG) == program->pid;
	}
	return 0;
}

static void remove_source(struct wl_event_source **source) {
	if (*source) {
		wl_event_source_remove(*source);
		*source = NULL;
	}
}

static int relay(int fd, uint32_t mask UNUSED, void *data) {
	struct program *program = data;
	char bytes[PIPE_SIZE];
	const ssize_t count = read(fd, bytes, sizeof(bytes));
	if (count > 0) {
		fwrite(bytes, 1, (size_t)count, stdout);
		fflush(stdout);
		program->mid_line = bytes[count - 1] != '\n';
	} else if (count == 0) {
		remove_source(&program->output_source);
	}
	return 0;
}

static bool watch_exit(struct program *program) {
	child_signal_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
	if (child_signal_fd < 0) {
		return false;
	}
	const struct sigaction action = {
		.sa_handler = note_child_signal, .sa_flags = SA_RESTART | SA_NOCLDSTOP};
	sigaction(SIGCHLD, &action, NULL);
	program->exit_source = wl_event_loop_add_fd(wl_display_get_event_loop(program->display),
		child_signal_fd, WL_EVENT_READABLE, reap, program);
	return program->exit_source;
}

/* Gives the end of the pipe that the program writes to. */
static bool watch_output(struct program *program, int *write_fd) {
	int ends[2];
	if (pipe2(ends, O_CLOEXEC) != 0) {
		return false;
	}
	program->output_fd = ends[0];
	*write_fd = ends[1];
	program->output_source = wl_event_loop_add_fd(
		wl_display_get_event_loop(program->display), ends[0], WL_EVENT_READABLE, relay, program);
	return program->output_source && fcntl(ends[0], F_SETFL, O_NONBLOCK) == 0;
}

/* Returns zero or an error number. */
static int spawn(struct program *program, char *const argv[], int output_fd) {
	posix_spawn_file_actions_t actions;
	int error = posix_spawn_file_actions_init(&actions);
	if (error != 0) {
		return error;
	}
	if (output_fd >= 0) {
		error = posix_spawn_file_actions_adddup2(&actions, output_fd, STDOUT_FILENO);
	}
	if (error == 0) {
		error = posix_spawnp(&program->pid, argv[0], &actions, NULL, argv, environ);
	}
	posix_spawn_file_actions_destroy(&actions);
	return error;
}

bool program_start(
	struct program *program, struct wl_display *display, char *const argv[], bool relay_output) {
	*program = (struct program){.display = display, .name = argv[0], .output_fd = -1};
	int write_fd = -1;
	const bool watched = watch_exit(program) && (!relay_output || watch_output(program, &write_fd));
	const int error = watched ? spawn(program, argv, write_fd) : errno;
	if (write_fd >= 0) {
		close(write_fd);
	}
	program->ended = !watched || error != 0;
	if (program->ended) {
		cli_error("cannot start '%s': %s", argv[0], strerror(error));
	}
	return !program->ended;
}

int program_report(const struct program *program) {
	if (WIFSIGNALED(program->status)) {
		const int number = WTERMSIG(program->status);
		cli_error("'%s' was ended by signal %d (%s)", program->name, number, strsignal(number));
		return SIGNAL_STATUS_BASE + number;
	}
	const int status = WEXITSTATUS(program->status);
	if (status != 0) {
		cli_error("'%s' exited with status %d", program->name, status);
	}
	return status;
}

static void terminate(struct program *program) {
	kill(program->pid, SIGTERM);
	const uint32_t start = resource_timestamp();
	for (uint32_t waited = 0; !program->ended && waited < GRACE_MILLISECONDS;
		 waited = resource_timestamp() - start) {
		wl_display_flush_clients(program->display);
		wl_event_loop_dispatch(
			wl_display_get_event_loop(program->display), (int)(GRACE_MILLISECONDS - waited));
	}
	if (!program->ended) {
		kill(program->pid, SIGKILL);
		waitpid(program->pid, &program->status, 0);
		program->ended = true;
	}
}

void program_finish(struct program *program) {
	if (!program->ended) {
		terminate(program);
	}
	if (program->output_source) {
		relay(program->output_fd, 0, program);
	}
	if (program->mid_line) {
		putchar('\n');
	}
	remove_source(&program->exit_source);
	remove_source(&program->output_source);
	if (program->output_fd >= 0) {
		close(program->output_fd);
	}
}
