/* Child processes: spawning, output capture and polling. */
#include "process.h"

#include <check.h>
#include <fcntl.h>
#include <grp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
	MAX_PAUSE_MS = 20,
	CANNOT_RUN = 127,
};

bool live_keep_waiting(struct live_wait *wait) {
	struct timespec now;
	clock_gettime(CLOCK_MONOTONIC, &now);
	const int64_t now_ms = (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
	if (wait->deadline_ms == 0) {
		wait->deadline_ms = now_ms + LIVE_TIMEOUT_SECONDS * 1000;
	}
	if (wait->pause_ms < MAX_PAUSE_MS) {
		wait->pause_ms++;
	}
	nanosleep(&(struct timespec){.tv_nsec = wait->pause_ms * 1000000}, NULL);
	return now_ms < wait->deadline_ms;
}

bool live_runs_as_nobody(const struct live_server *server) {
	return server->options.kind == LIVE_SWAY && geteuid() == 0;
}

/* Isolates the child from the user's desktop session. */
static void set_environment(enum live_role role, const struct live_server *server) {
	static const char *const inherited[] = {"DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET",
		"SWAYSOCK", "I3SOCK", "XDG_RUNTIME_DIR", "XDG_PICTURES_DIR", "DBUS_SESSION_BUS_ADDRESS"};
	for (size_t i = 0; i < sizeof(inherited) / sizeof(*inherited); i++) {
		unsetenv(inherited[i]);
	}
	if (server == NULL) {
		return;
	}
	setenv("XDG_RUNTIME_DIR", server->folder, 1);
	if (server->options.kind == LIVE_SWAY) {
		char path[sizeof(server->folder) + sizeof("/sway.sock")];
		snprintf(path, sizeof(path), "%s/sway.sock", server->folder);
		setenv("SWAYSOCK", path, 1);
	}
	if (role == LIVE_SERVER) {
		setenv("HOME", server->folder, 1);
	} else {
		const bool is_x11 =
			server->options.kind == LIVE_XVFB || server->options.kind == LIVE_XWAYLAND;
		setenv(is_x11 ? "DISPLAY" : "WAYLAND_DISPLAY", server->display, 1);
	}
}

static bool set_up_child(enum live_role role, const struct live_server *server, pid_t test) {
	set_environment(role, server);
	if (role == LIVE_CLEANER) {
		// Check kills the test's process group.
		return setsid() >= 0;
	}
	if (role != LIVE_CLIENT && chdir(server->folder) != 0) {
		return false;
	}
	if (role == LIVE_SERVER && live_runs_as_nobody(server) &&
		(setgroups(0, NULL) != 0 || setgid(LIVE_NOBODY) != 0 || setuid(LIVE_NOBODY) != 0)) {
		return false;
	}
	// Last, since a change of user clears it.
	return prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && getppid() == test;
}

/* A memfd, since a full pipe would block the program. */
static int create_capture(void) {
	const int fd = memfd_create("output", MFD_CLOEXEC);
	ck_assert_int_ge(fd, 0);
	ck_assert_int_eq(fcntl(fd, F_SETFL, O_APPEND), 0);
	return fd;
}

static void read_capture(int fd, char **text) {
	struct stat file;
	ck_assert_int_eq(fstat(fd, &file), 0);
	free(*text);
	*text = calloc(1, (size_t)file.st_size + 1);
	ck_assert_ptr_nonnull(*text);
	ck_assert_int_eq(pread(fd, *text, (size_t)file.st_size, 0), file.st_size);
}

struct live_process *live_spawn_as(
	enum live_role role, const struct live_server *server, const char *const *command) {
	struct live_process *process = calloc(1, sizeof(*process));
	ck_assert_ptr_nonnull(process);
	snprintf(process->name, sizeof(process->name), "%s", basename(command[0]));
	int input[2];
	ck_assert_int_eq(pipe2(input, O_CLOEXEC), 0);
	process->in_fd = input[1];
	process->out_fd = create_capture();
	process->err_fd = create_capture();

	const pid_t test = getpid();
	process->pid = fork();
	ck_assert_int_ge(process->pid, 0);
	if (process->pid == 0) {
		if (dup2(input[0], STDIN_FILENO) >= 0 && dup2(process->out_fd, STDOUT_FILENO) >= 0 &&
			dup2(process->err_fd, STDERR_FILENO) >= 0 && set_up_child(role, server, test)) {
			execvp(command[0], (char *const *)command);
		}
		perror(command[0]);
		_exit(CANNOT_RUN);
	}
	close(input[0]);
	live_process_poll(process);
	return process;
}

struct live_process *live_spawn(const struct live_server *server, const char *const *command) {
	return live_spawn_as(LIVE_CLIENT, server, command);
}

bool live_process_poll(struct live_process *process) {
	int status;
	if (!process->ended && waitpid(process->pid, &status, WNOHANG) == process->pid) {
		process->ended = true;
		process->status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
	}
	read_capture(process->out_fd, &process->out);
	read_capture(process->err_fd, &process->err);
	return !process->ended;
}

void live_process_await(struct live_process *process, const char *text) {
	struct live_wait wait = {0};
	for (;;) {
		const bool runs = live_process_poll(process);
		if (strstr(process->out, text) != NULL || strstr(process->err, text) != NULL) {
			return;
		}
		ck_assert_msg(runs && live_keep_waiting(&wait), "%s never printed \"%s\":\n%s%s",
			process->name, text, live_tail(process->out), live_tail(process->err));
	}
}

int live_process_wait(struct live_process *process) {
	struct live_wait wait = {0};
	while (live_process_poll(process)) {
		ck_assert_msg(live_keep_waiting(&wait), "%s did not end:\n%s%s", process->name,
			live_tail(process->out), live_tail(process->err));
	}
	return process->status;
}

void live_process_destroy(struct live_process *process) {
	if (!process->ended) {
		kill(process->pid, SIGKILL);
		waitpid(process->pid, NULL, 0);
	}
	if (process->in_fd >= 0) {
		close(process->in_fd);
	}
	close(process->out_fd);
	close(process->err_fd);
	free(process->out);
	free(process->err);
	free(process);
}

void live_process_finish(struct live_process *process) {
	const int status = live_process_wait(process);
	ck_assert_msg(status == 0, "%s ended with status %d:\n%s%s", process->name, status,
		live_tail(process->out), live_tail(process->err));
	live_process_destroy(process);
}

void live_run(const struct live_server *server, const char *const *command) {
	live_process_finish(live_spawn(server, command));
}

void live_expect_failure(struct live_process *process, int status, const char *text) {
	const int actual = live_process_wait(process);
	ck_assert_msg(
		actual == status && live_count(process->err, "\n") == 1 && strstr(process->err, text),
		"expected status %d and one line with \"%s\", not %d and: %s", status, text, actual,
		live_tail(process->err));
	live_process_destroy(process);
}
