/* Starts, signals and stops headless Weston, sway, Xvfb and Xwayland. */
#include <check.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#include "process.h"

enum {
	SKIPPED = 77,
	/* From this version on, --backend takes a short name and --renderer exists. */
	WESTON_NEW_OPTIONS = 12,
};

static bool is_installed(const char *program) {
	const char *folders = getenv("PATH");
	while (folders != NULL && *folders != '\0') {
		const size_t length = strcspn(folders, ":");
		char path[4096];
		snprintf(path, sizeof(path), "%.*s/%s", (int)length, folders, program);
		if (access(path, X_OK) == 0) {
			return true;
		}
		folders += length + (folders[length] == ':');
	}
	return false;
}

void live_require_program(const char *program) {
	if (!is_installed(program)) {
		fprintf(stderr, "%s is not installed\n", program);
		exit(getenv("CI") != NULL ? EXIT_FAILURE : SKIPPED);
	}
}

void live_require(enum live_kind kind) {
	static const char *const programs[][4] = {
		[LIVE_WESTON] = {"weston", "weston-screenshooter"},
		[LIVE_SWAY] = {"sway", "swaymsg", "grim"},
		[LIVE_XVFB] = {"Xvfb"},
		[LIVE_XWAYLAND] = {"Xwayland", "weston", "weston-screenshooter"},
		[LIVE_WLROOTS] = {"grim"},
	};
	for (const char *const *program = programs[kind]; *program != NULL; program++) {
		live_require_program(*program);
	}
}

static FILE *create_config(const struct live_server *server, char *path, size_t size) {
	snprintf(path, size, "%s/config", server->folder);
	FILE *file = fopen(path, "we");
	ck_assert_ptr_nonnull(file);
	if (live_runs_as_nobody(server)) {
		ck_assert_int_eq(chown(path, LIVE_NOBODY, LIVE_NOBODY), 0);
		ck_assert_int_eq(chown(server->folder, LIVE_NOBODY, LIVE_NOBODY), 0);
	}
	return file;
}

static bool accepts_connections(const char *path) {
	struct sockaddr_un address = {.sun_family = AF_UNIX};
	snprintf(address.sun_path, sizeof(address.sun_path), "%s", path);
	const int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
	ck_assert_int_ge(fd, 0);
	const bool accepted = connect(fd, (const struct sockaddr *)&address, sizeof(address)) == 0;
	close(fd);
	return accepted;
}

static void await_socket(struct live_server *server, const char *name) {
	snprintf(server->display, sizeof(server->display), "%s/%s", server->folder, name);
	struct live_wait wait = {0};
	while (!accepts_connections(server->display)) {
		const bool runs = live_process_poll(server->process);
		ck_assert_msg(runs && live_keep_waiting(&wait), "the server did not start:\n%s",
			live_tail(server->process->err));
	}
}

static long weston_version(void) {
	struct live_process *process = live_spawn(NULL, LIVE_COMMAND("weston", "--version"));
	live_process_wait(process);
	const long version = strtol(process->out + strcspn(process->out, "0123456789"), NULL, 10);
	live_process_finish(process);
	return version;
}

static void start_weston(struct live_server *server) {
	const struct live_options *options = &server->options;
	char path[64], config[80], width[32], height[32], scale[32], transform[64];
	FILE *file = create_config(server, path, sizeof(path));
	fputs("[shell]\npanel-position=none\nlocking=false\nanimation=none\nclose-animation=none\n"
		  "startup-animation=none\nbackground-color=0xff203040\n[input-method]\npath=\n",
		file);
	ck_assert_int_eq(fclose(file), 0);
	snprintf(config, sizeof(config), "--config=%s", path);
	// Weston multiplies the size by the scale.
	snprintf(width, sizeof(width), "--width=%d", options->width / options->scale);
	snprintf(height, sizeof(height), "--height=%d", options->height / options->scale);
	snprintf(scale, sizeof(scale), "--scale=%d", options->scale);
	snprintf(transform, sizeof(transform), "--transform=%s", options->transform);

	const bool is_new = weston_version() >= WESTON_NEW_OPTIONS;
	// --debug lets clients take screenshots.
	server->process = live_spawn_as(LIVE_SERVER, server,
		LIVE_COMMAND("weston", is_new ? "--backend=headless" : "--backend=headless-backend.so",
			is_new ? "--renderer=pixman" : "--use-pixman", "--socket=wayland-1", "--idle-time=0",
			"--debug", config, width, height, scale, transform));
	await_socket(server, "wayland-1");
	// The shell's background maps late and repaints the whole output, which could hide missing
	// damage.
	uint32_t color = 0xff203040;
	pixman_image_t *background = pixman_image_create_bits(PIXMAN_x8r8g8b8, 1, 1, &color, 4);
	live_expect_screen_at(server, background, 0, 0);
	pixman_image_unref(background);
}

static void start_sway(struct live_server *server) {
	const struct live_options *options = &server->options;
	char path[64];
	FILE *file = create_config(server, path, sizeof(path));
	fprintf(file,
		"xwayland disable\nswaybg_command -\nswaynag_command -\ndefault_border none\n"
		"output HEADLESS-1 mode %dx%d scale %d transform %s\n",
		options->width, options->height, options->scale, options->transform);
	ck_assert_int_eq(fclose(file), 0);
	server->process = live_spawn_as(LIVE_SERVER, server,
		LIVE_COMMAND("env", "WLR_BACKENDS=headless", "WLR_RENDERER=pixman",
			"WLR_LIBINPUT_NO_DEVICES=1", "sway", "-c", path));
	await_socket(server, "sway.sock");
	await_socket(server, "wayland-1");
	// sway replies only from its event loop, by which time the output is configured.
	live_swaymsg(server, "nop");
}

/* With -displayfd, an X server picks a free display and prints the number when it is ready. */
static void await_display_number(struct live_server *server) {
	struct live_wait wait = {0};
	while (strchr(server->process->out, '\n') == NULL) {
		ck_assert_msg(live_keep_waiting(&wait) && live_process_poll(server->process),
			"the X server did not start:\n%s", live_tail(server->process->err));
	}
	snprintf(
		server->display, sizeof(server->display), ":%ld", strtol(server->process->out, NULL, 10));
}

static void start_xvfb(struct live_server *server) {
	const struct live_options *options = &server->options;
	char screen[48];
	snprintf(screen, sizeof(screen), "%dx%dx%d", options->width, options->height, options->depth);
	server->process = live_spawn_as(LIVE_SERVER, server,
		LIVE_COMMAND("Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-nocursor",
			"-screen", "0", screen, options->no_shm ? "-extension" : "+extension", "MIT-SHM",
			options->without != NULL ? "-extension" : NULL, options->without));
	await_display_number(server);
}

static void start_xwayland(struct live_server *server) {
	server->process = live_spawn(server->host,
		LIVE_COMMAND("Xwayland", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-shm",
			server->options.is_rootless ? "-rootless" : NULL));
	await_display_number(server);
}

static int32_t or_default(int32_t value, int32_t fallback) {
	return value != 0 ? value : fallback;
}

static struct live_server *create_server(struct live_options options) {
	options.width = or_default(options.width, 640);
	options.height = or_default(options.height, 480);
	options.scale = or_default(options.scale, 1);
	options.depth = or_default(options.depth, 24);
	if (options.transform == NULL) {
		options.transform = "normal";
	}
	struct live_server *server = malloc(sizeof(*server));
	ck_assert_ptr_nonnull(server);
	// Not under TMPDIR: a socket's path must be short, and open to the user that sway runs as.
	*server = (struct live_server){.options = options, .folder = "/tmp/damage-live-XXXXXX"};
	ck_assert_ptr_nonnull(mkdtemp(server->folder));
	server->cleaner = live_spawn_as(LIVE_CLEANER, NULL,
		LIVE_COMMAND("sh", "-c", "echo ready; read -r _; rm -rf -- \"$0\"", server->folder));
	live_process_await(server->cleaner, "ready");
	return server;
}

struct live_server *live_server_start(struct live_options options) {
	struct live_server *server = create_server(options);
	switch (options.kind) {
	case LIVE_WESTON:
		start_weston(server);
		break;
	case LIVE_SWAY:
		start_sway(server);
		break;
	case LIVE_XVFB:
		start_xvfb(server);
		break;
	case LIVE_XWAYLAND:
		options.kind = LIVE_WESTON;
		server->host = create_server(options);
		start_weston(server->host);
		start_xwayland(server);
		break;
	case LIVE_WLROOTS:
		break;
	}
	return server;
}

void live_server_launch(
	struct live_server *server, const char *const *command, const char *socket) {
	server->process = live_spawn_as(LIVE_SERVER, server, command);
	await_socket(server, socket);
}

static void stop_server(struct live_server *server) {
	if (live_process_poll(server->process)) {
		// SIGTERM, so that Xvfb removes its socket.
		kill(server->process->pid, SIGTERM);
		kill(server->process->pid, SIGCONT);
		live_process_wait(server->process);
	}
	live_process_destroy(server->process);
	close(server->cleaner->in_fd);
	server->cleaner->in_fd = -1;
	live_process_wait(server->cleaner);
	live_process_destroy(server->cleaner);
	free(server);
}

void live_server_stop(struct live_server *server) {
	struct live_server *host = server->host;
	stop_server(server);
	if (host != NULL) {
		stop_server(host);
	}
}

static void send_signal(struct live_server *server, int number) {
	ck_assert_msg(live_process_poll(server->process), "the server has ended:\n%s",
		live_tail(server->process->err));
	ck_assert_int_eq(kill(server->process->pid, number), 0);
}

void live_server_pause(struct live_server *server) {
	send_signal(server, SIGSTOP);
	int status;
	ck_assert_int_eq(waitpid(server->process->pid, &status, WUNTRACED), server->process->pid);
	ck_assert(WIFSTOPPED(status));
}

void live_server_resume(struct live_server *server) {
	send_signal(server, SIGCONT);
}

void live_server_kill(struct live_server *server) {
	send_signal(server, SIGKILL);
	live_process_wait(server->process);
}

void live_swaymsg(const struct live_server *server, const char *command) {
	live_run(server, LIVE_COMMAND("swaymsg", "--", command));
}
