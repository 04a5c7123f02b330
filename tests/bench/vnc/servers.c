#include "servers.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
	POLL_US = 50000,
	QUIET_US = 300000,
	SETTLE_TRIES = 10,
	STOP_POLLS = 40,
};

/* Each command has the port as $0, and the options for x11vnc's input as $1. */
static const struct {
	const char *name, *command;
} kinds[SERVER_KINDS] = {
	[SERVER_OURS] = {"damage-vnc", "exec '" DAMAGE_VNC "' --source $DISPLAY --port $0"},
	[SERVER_X11VNC] = {"x11vnc",
		"exec x11vnc -norc -display $DISPLAY -rfbport $0 -localhost -noipv6 -no6 -rfbportv6 -1 "
		"-nopw -quiet -nocursor -nosel -nobell -nowireframe $1 "
		// Without these it skips steps.
		"-nonap -speeds 500,100000,1 -defer 1 -xd_area 0"},
	[SERVER_TIGERVNC] = {"X0tigervnc",
		"exec X0tigervnc -display $DISPLAY -rfbport $0 -interface 127.0.0.1 -UseIPv6=0 "
		"-SecurityTypes None -CompareFB 1 -MaxProcessorUsage 100"},
};

/* Standard output goes to `output`, or nowhere if that is negative. */
static pid_t spawn_quietly(const struct screen *screen, const char *const *command, int output) {
	const int null = open("/dev/null", O_RDWR | O_CLOEXEC);
	const pid_t process = process_spawn(
		screen->folder, command, (const int[]){null, output < 0 ? null : output, null});
	close(null);
	return process;
}

struct screen screen_start(void) {
	struct screen screen = {.folder = "/tmp/damage-bench-XXXXXX"};
	int ends[2];
	bench_require(mkdtemp(screen.folder) != NULL && pipe2(ends, O_CLOEXEC) == 0,
		"a temporary folder and a pipe");
	screen.xvfb = spawn_quietly(&screen,
		(const char *const[]){"Xvfb", "-displayfd", "1", "-screen", "0", "1920x1080x24",
			"-nolisten", "tcp", "-nocursor", NULL},
		ends[1]);
	close(ends[1]);
	FILE *output = fdopen(ends[0], "r");
	char display[16] = ":";
	bench_require(output != NULL && fscanf(output, "%14s", display + 1) == 1, "Xvfb to start");
	fclose(output);
	screen.connection = xcb_connect(display, NULL);
	bench_require(!xcb_connection_has_error(screen.connection), "a connection to Xvfb");

	// Keep the programs off the user's desktop and settings.
	setenv("DISPLAY", display, 1);
	setenv("HOME", screen.folder, 1);
	setenv("DBUS_SESSION_BUS_ADDRESS", "disabled:", 1);
	unsetenv("WAYLAND_DISPLAY");
	unsetenv("XDG_SESSION_TYPE");
	return screen;
}

void screen_start_program(struct screen *screen, const char *command) {
	bench_require(screen->program_count < ARRAY_LENGTH(screen->programs), "fewer programs");
	screen->programs[screen->program_count++] =
		spawn_quietly(screen, (const char *const[]){"sh", "-c", command, VNC_FOLDER, NULL}, -1);
}

static int free_port(void) {
	struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
	socklen_t size = sizeof(address);
	const int fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
	bench_require(fd >= 0 && bind(fd, (struct sockaddr *)&address, size) == 0 &&
			getsockname(fd, (struct sockaddr *)&address, &size) == 0,
		"a free port");
	close(fd);
	return ntohs(address.sin_port);
}

void screen_start_servers(struct screen *screen, bool x11vnc_takes_input) {
	const char *input = x11vnc_takes_input ? "-scrollcopyrect always" : "-viewonly -noscr";
	for (size_t i = 0; i < SERVER_KINDS; i++) {
		if (i != SERVER_OURS && !process_is_installed(kinds[i].name)) {
			continue;
		}
		const int port = free_port();
		char port_text[16];
		snprintf(port_text, sizeof(port_text), "%d", port);
		struct server *server = &screen->servers[i];
		server->name = kinds[i].name;
		server->process = spawn_quietly(screen,
			(const char *const[]){"sh", "-c", kinds[i].command, port_text, input, NULL}, -1);
		while (server->viewer == NULL) {
			usleep(POLL_US);
			bench_require(waitpid(server->process, NULL, WNOHANG) == 0, "a VNC server to start");
			server->viewer = viewer_connect(port);
		}
	}
}

static uint64_t count_bytes(const struct screen *screen) {
	uint64_t bytes = 0;
	for (const struct server *server = screen->servers; server < screen->servers + SERVER_KINDS;
		 server++) {
		bytes += server->viewer != NULL ? viewer_totals(server->viewer).bytes : 0;
	}
	return bytes;
}

/* Returns whether every viewer shows the screen. */
static bool compare_viewers(struct screen *screen) {
	xcb_connection_t *connection = screen->connection;
	const xcb_window_t root = xcb_setup_roots_iterator(xcb_get_setup(connection)).data->root;
	xcb_get_image_reply_t *reply = xcb_get_image_reply(connection,
		xcb_get_image(connection, XCB_IMAGE_FORMAT_Z_PIXMAP, root, 0, 0, BENCH_WIDTH, BENCH_HEIGHT,
			UINT32_MAX),
		NULL);
	bench_require(reply != NULL, "a screenshot");
	pixman_image_t *picture = pixman_image_create_bits(PIXMAN_x8r8g8b8, BENCH_WIDTH, BENCH_HEIGHT,
		(void *)xcb_get_image_data(reply), BENCH_WIDTH * sizeof(uint32_t));
	bench_require(picture != NULL, "an image");
	bool are_exact = true;
	for (size_t i = 0; i < SERVER_KINDS; i++) {
		struct server *server = &screen->servers[i];
		server->is_exact = server->viewer == NULL || viewer_shows(server->viewer, picture);
		are_exact &= server->is_exact;
	}
	pixman_image_unref(picture);
	free(reply);
	return are_exact;
}

void screen_settle(struct screen *screen) {
	for (int tries = 0; tries < SETTLE_TRIES; tries++) {
		uint64_t bytes;
		do {
			bytes = count_bytes(screen);
			usleep(QUIET_US);
		} while (count_bytes(screen) != bytes);
		if (compare_viewers(screen)) {
			return;
		}
	}
}

/* SIGKILL comes last, since it leaves shared memory and sockets behind. */
static void stop_process(pid_t process, int signal) {
	kill(process, signal);
	for (int polls = 0; waitpid(process, NULL, WNOHANG) == 0; polls++) {
		if (polls == STOP_POLLS) {
			kill(process, SIGKILL);
		}
		usleep(POLL_US);
	}
}

void screen_stop(const struct screen *screen) {
	for (size_t i = 0; i < SERVER_KINDS; i++) {
		if (screen->servers[i].viewer != NULL) {
			viewer_destroy(screen->servers[i].viewer);
			// x11vnc ends when its viewer leaves, and a signal can then deadlock it.
			stop_process(screen->servers[i].process, i == SERVER_X11VNC ? 0 : SIGTERM);
		}
	}
	for (size_t i = 0; i < screen->program_count; i++) {
		stop_process(screen->programs[i], SIGTERM);
	}
	xcb_disconnect(screen->connection);
	stop_process(screen->xvfb, SIGTERM);
	process_run_script("rm -rf -- \"$0\"", screen->folder);
}
