/* damage-vnc on an Xvfb. */
#include "fixture.h"

#include <check.h>
#include <netdb.h>
#include <signal.h>

struct fixture fixture_start(struct live_options options) {
	options.kind = LIVE_XVFB;
	struct fixture fixture = {.source = live_server_start(options)};
	fixture.x11 = x11_client_start(fixture.source, (xcb_rectangle_t){10, 10, 160, 120});
	fixture_paint(&fixture.x11, 1);
	fixture.server = live_spawn(
		NULL, LIVE_COMMAND(DAMAGE_VNC, "--source", fixture.source->display, "--port", "0"));
	live_process_await(fixture.server, "\n");
	const char *port = strstr(fixture.server->out, "port ");
	ck_assert_msg(port, "%s", live_tail(fixture.server->err));
	fixture.port = (int)strtol(port + strlen("port "), NULL, 10);
	return fixture;
}

void fixture_stop(struct fixture *fixture) {
	if (fixture->server) {
		ck_assert_int_eq(kill(fixture->server->pid, SIGTERM), 0);
		ck_assert_msg(
			live_process_wait(fixture->server) == 0, "%s", live_tail(fixture->server->err));
		live_process_destroy(fixture->server);
	}
	for (int i = 0; i < fixture->viewer_count; i++) {
		viewer_destroy(fixture->viewers[i]);
	}
	xcb_disconnect(fixture->x11.connection);
	live_server_stop(fixture->source);
}

struct viewer *fixture_add(struct fixture *fixture, struct viewer *viewer) {
	return fixture->viewers[fixture->viewer_count++] = viewer;
}

void fixture_expect_pictures(struct fixture *fixture) {
	struct live_wait wait = {0};
	for (int wrong = 0; wrong >= 0;) {
		ck_assert_msg(live_keep_waiting(&wait), "viewer %d differs from the source", wrong);
		pixman_image_t *screen = live_screenshot(fixture->source);
		wrong = -1;
		for (int i = 0; i < fixture->viewer_count; i++) {
			ck_assert_msg(viewer_read(fixture->viewers[i]), "viewer %d was disconnected", i);
			if (wrong < 0 && viewer_count_differences(fixture->viewers[i], screen) > 0) {
				wrong = i;
			}
		}
		pixman_image_unref(screen);
	}
}

void fixture_paint(const struct x11_client *x11, uint32_t seed) {
	for (int i = 0; i < 40 * 30; i++) {
		seed = seed * 1664525 + 1013904223;
		const uint32_t pixel = seed >> 2;
		const xcb_rectangle_t square = {(int16_t)(i % 40 * 4), (int16_t)(i / 40 * 4), 4, 4};
		xcb_change_gc(x11->connection, x11->gc, XCB_GC_FOREGROUND, &pixel);
		xcb_poly_fill_rectangle(x11->connection, x11->window, x11->gc, 1, &square);
	}
	x11_client_fill(x11, (xcb_rectangle_t){0, 0, 1, 1}, seed);
}

int fixture_connect(const struct fixture *fixture, const char *address) {
	char port[16];
	snprintf(port, sizeof(port), "%d", fixture->port);
	const struct addrinfo hints = {.ai_flags = AI_NUMERICHOST, .ai_socktype = SOCK_STREAM};
	struct addrinfo *found;
	ck_assert_int_eq(getaddrinfo(address, port, &hints, &found), 0);
	int fd = socket(found->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
	if (fd >= 0 && connect(fd, found->ai_addr, found->ai_addrlen) < 0) {
		close(fd);
		fd = -1;
	}
	freeaddrinfo(found);
	return fd;
}
