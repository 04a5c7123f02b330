/* damage-vnc: a view-only VNC server for an X screen, which sends what only moved as copies. */
#include <errno.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <time.h>

#include "cli.h"
#include "options.h"
#include "process.h"
#include "viewer.h"

#define MAX_VIEWERS 64
/* From the first damage to the fetch: lets a program finish drawing, and caps the frame rate. */
#define FETCH_DELAY_MS 16

enum watched {
	WATCH_IPV4,
	WATCH_IPV6,
	WATCH_SOURCE,
	WATCH_VIEWERS,
	WATCH_SIGNALS,
	WATCH_COUNT,
};

struct server {
	struct capture capture;
	rfbScreenInfoPtr screens[MAX_VIEWERS];
	struct viewer *viewers[MAX_VIEWERS];
	struct pollfd fds[WATCH_COUNT];
};

static int64_t now_ms(void) {
	struct timespec now;
	clock_gettime(CLOCK_MONOTONIC, &now);
	return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static bool create_screens(struct server *server) {
	for (int i = 0; i < MAX_VIEWERS; i++) {
		server->screens[i] = viewer_create_screen();
		if (!server->screens[i]) {
			cli_error("out of memory");
			return false;
		}
	}
	return true;
}

static bool listen_on_loopback(struct server *server, int port) {
	const int ipv4 = server->fds[WATCH_IPV4].fd = rfbListenOnTCPPort(port, htonl(INADDR_LOOPBACK));
	struct sockaddr_in bound = {0};
	if (ipv4 < 0 || getsockname(ipv4, (struct sockaddr *)&bound, &(socklen_t){sizeof(bound)}) < 0) {
		cli_error("cannot listen on port %d: %s", port, strerror(errno));
		return false;
	}
	port = ntohs(bound.sin_port);
	/* A system may lack IPv6. But if the port is taken there, "localhost" is another server. */
	server->fds[WATCH_IPV6].fd = rfbListenOnTCP6Port(port, "::1");
	if (server->fds[WATCH_IPV6].fd < 0 && errno == EADDRINUSE) {
		cli_error("cannot listen on port %d: %s", port, strerror(errno));
		return false;
	}
	printf("listening on localhost, port %d\n", port);
	fflush(stdout);
	return true;
}

/* Returns false if the server cannot go on. */
static bool accept_viewer(struct server *server, int listener) {
	/* The greeting has the size, which may have changed while no viewer waited. */
	if (capture_is_due(&server->capture) && !capture_update(&server->capture)) {
		return false;
	}
	const int socket = accept(listener, NULL, NULL);
	if (socket < 0 && (errno == EMFILE || errno == ENFILE)) {
		cli_error("cannot accept a viewer: %s", strerror(errno));
		return false;
	}
	if (socket < 0) {
		return true;
	}
	for (int i = 0; i < MAX_VIEWERS; i++) {
		if (!server->viewers[i]) {
			server->viewers[i] = viewer_create(
				&server->capture, server->screens[i], socket, server->fds[WATCH_VIEWERS].fd);
			return true;
		}
	}
	cli_error("refusing a viewer, as there are %d already", MAX_VIEWERS);
	close(socket);
	return true;
}

/* Frees the viewers that have ended, and returns whether any other waits for a frame. */
static bool check_viewers(struct server *server) {
	bool any_waits = false;
	for (int i = 0; i < MAX_VIEWERS; i++) {
		if (server->viewers[i] && viewer_has_ended(server->viewers[i])) {
			viewer_destroy(server->viewers[i]);
			server->viewers[i] = NULL;
		}
		any_waits |= server->viewers[i] && viewer_is_waiting(server->viewers[i]);
	}
	return any_waits;
}

static void offer_frame(struct server *server) {
	for (int i = 0; i < MAX_VIEWERS; i++) {
		if (server->viewers[i]) {
			viewer_offer(server->viewers[i], dmg_history_last_frame(server->capture.history));
		}
	}
}

/* Sleeps until something happens. Returns false on SIGINT, SIGTERM or a failure. */
static bool await_events(struct server *server, int timeout_ms) {
	poll(server->fds, WATCH_COUNT, timeout_ms);
	if (server->fds[WATCH_VIEWERS].revents) {
		eventfd_read(server->fds[WATCH_VIEWERS].fd, &(eventfd_t){0});
	}
	for (int i = WATCH_IPV4; i <= WATCH_IPV6; i++) {
		if (server->fds[i].revents && !accept_viewer(server, server->fds[i].fd)) {
			return false;
		}
	}
	return !process_is_closing();
}

/* Fetches only while a viewer waits. Until then, the X server accumulates damage silently. */
static void run(struct server *server) {
	struct capture *capture = &server->capture;
	int64_t fetch_at = 0;
	for (int timeout_ms = 0; await_events(server, timeout_ms);) {
		const bool any_waits = check_viewers(server), is_due = capture_is_due(capture);
		const int64_t now = now_ms();
		if (is_due && fetch_at == 0) {
			fetch_at = now + FETCH_DELAY_MS;
		}
		if (!is_due) {
			offer_frame(server);
			timeout_ms = -1;
		} else if ((any_waits && now >= fetch_at) ||
			xcb_connection_has_error(capture->connection)) {
			if (!capture_update(capture)) {
				return;
			}
			offer_frame(server);
			fetch_at = 0;
			/* The fetch may have left events in xcb's queue. */
			timeout_ms = 0;
		} else {
			timeout_ms = any_waits ? (int)(fetch_at - now) : -1;
		}
	}
}

static bool watch(struct server *server) {
	server->fds[WATCH_SIGNALS].fd = process_catch_close_signals() ? process_close_request_fd() : -1;
	server->fds[WATCH_VIEWERS].fd = eventfd(0, 0);
	server->fds[WATCH_SOURCE].fd = xcb_get_file_descriptor(server->capture.connection);
	process_add_server(server->fds[WATCH_SOURCE].fd);
	for (int i = 0; i < WATCH_COUNT; i++) {
		server->fds[i].events = POLLIN;
	}
	if (server->fds[WATCH_SIGNALS].fd < 0 || server->fds[WATCH_VIEWERS].fd < 0) {
		cli_error("cannot wait for events: %s", strerror(errno));
		return false;
	}
	return true;
}

int main(int argc, char *argv[]) {
	struct options options;
	if (!options_parse(&options, argc, argv)) {
		return CLI_EXIT_USAGE;
	}
	if (options.version) {
		printf("damage-vnc %s\n", dmg_version());
		return EXIT_SUCCESS;
	}
	if (options.help) {
		options_print_help();
		return EXIT_SUCCESS;
	}
	process_ignore_sigpipe();
	rfbLogEnable(FALSE);
	struct server server = {0};
	if (capture_open(&server.capture, options.source) && create_screens(&server) &&
		watch(&server) && listen_on_loopback(&server, (int)options.port)) {
		run(&server);
	}
	for (int i = 0; i < MAX_VIEWERS; i++) {
		viewer_destroy(server.viewers[i]);
	}
	for (int i = 0; i < MAX_VIEWERS && server.screens[i]; i++) {
		rfbScreenCleanup(server.screens[i]);
	}
	process_remove_server(server.fds[WATCH_SOURCE].fd);
	capture_close(&server.capture);
	return process_is_closing() ? EXIT_SUCCESS : EXIT_FAILURE;
}
