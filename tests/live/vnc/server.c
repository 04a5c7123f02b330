/* damage-vnc as a process: its flags, its sockets, its sleep and its end. */
#include "fixture.h"
#include "support/suite.h"

static const struct {
	const char *arguments[4];
	int status;
	const char *message;
} bad_lines[] = {
	{{NULL}, 2, "--source"},
	{{"--source", ""}, 2, "--source"},
	{{"--source", "none", "--port", "65536"}, 2, "--port"},
	{{"--source", "none", "--port", "59x"}, 2, "--port"},
	{{"--source", "none", "--listen"}, 2, "--listen"},
	{{"--source", "none", "5900"}, 2, "unexpected argument"},
	{{"--source", "none"}, 1, "cannot open the X display 'none'"},
};

START_TEST(a_bad_command_line_is_explained) {
	const char *const *words = bad_lines[_i].arguments;
	live_expect_failure(
		live_spawn(NULL, LIVE_COMMAND(DAMAGE_VNC, words[0], words[1], words[2], words[3])),
		bad_lines[_i].status, bad_lines[_i].message);
}
END_TEST

START_TEST(a_screen_with_a_colour_map_is_refused) {
	struct live_server *source =
		live_server_start((struct live_options){.kind = LIVE_XVFB, .depth = 8});
	live_expect_failure(
		live_spawn(NULL, LIVE_COMMAND(DAMAGE_VNC, "--source", source->display, "--port", "0")), 1,
		"format");
	live_server_stop(source);
}
END_TEST

/* Counts the sockets that listen on the port, at an address as the kernel's table writes it. */
static int count_listeners(const char *table, const char *address, int port) {
	char wanted[64], line[256];
	snprintf(wanted, sizeof(wanted), "%s:%04X 00000000", address, port);
	int count = 0;
	FILE *file = fopen(table, "r");
	while (file && fgets(line, sizeof(line), file)) {
		count += strstr(line, wanted) && strstr(line, ":0000 0A ");
	}
	if (file) {
		fclose(file);
	}
	return count;
}

static void expect_port_in_use(const struct live_server *source, int port) {
	char text[16];
	snprintf(text, sizeof(text), "%d", port);
	live_expect_failure(
		live_spawn(NULL, LIVE_COMMAND(DAMAGE_VNC, "--source", source->display, "--port", text)), 1,
		"in use");
}

START_TEST(it_listens_on_loopback_only) {
	struct fixture fixture = fixture_start((struct live_options){0});
	char ipv4[16], ipv6[40];
	snprintf(ipv4, sizeof(ipv4), "%08X", htonl(INADDR_LOOPBACK));
	snprintf(ipv6, sizeof(ipv6), "%032X", htonl(1));
	ck_assert_int_eq(count_listeners("/proc/net/tcp", "", fixture.port), 1);
	ck_assert_int_eq(count_listeners("/proc/net/tcp", ipv4, fixture.port), 1);
	// None on a system without IPv6.
	const int count = count_listeners("/proc/net/tcp6", "", fixture.port);
	ck_assert_int_eq(count_listeners("/proc/net/tcp6", ipv6, fixture.port), count);
	if (count > 0) {
		const int socket = fixture_connect(&fixture, "::1");
		char greeting[4];
		ck_assert_int_eq(recv(socket, greeting, 4, MSG_WAITALL), 4);
		ck_assert_mem_eq(greeting, "RFB ", 4);
		close(socket);
	}

	expect_port_in_use(fixture.source, fixture.port);
	fixture_stop(&fixture);
}
END_TEST

START_TEST(a_port_that_is_in_use_on_ipv6_alone_is_refused) {
	struct sockaddr_in6 address = {.sin6_family = AF_INET6, .sin6_addr = IN6ADDR_LOOPBACK_INIT};
	socklen_t size = sizeof(address);
	const int listener = socket(AF_INET6, SOCK_STREAM | SOCK_CLOEXEC, 0);
	if (bind(listener, (struct sockaddr *)&address, size) == 0) {
		ck_assert_int_eq(listen(listener, 1), 0);
		ck_assert_int_eq(getsockname(listener, (struct sockaddr *)&address, &size), 0);
		struct live_server *source = live_server_start((struct live_options){.kind = LIVE_XVFB});
		expect_port_in_use(source, ntohs(address.sin6_port));
		live_server_stop(source);
	}
	close(listener);
}
END_TEST

static void expect_closed(int socket) {
	for (char bytes[256]; recv(socket, bytes, sizeof(bytes), 0) > 0;) {
	}
	close(socket);
}

START_TEST(viewers_that_it_cannot_serve_are_disconnected) {
	struct fixture fixture = fixture_start((struct live_options){0});
	static const char websocket[] = "GET / HTTP/1.1\r\nHost: localhost\r\nOrigin: null\r\n"
									"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n"
									"Sec-WebSocket-Protocol: binary\r\n"
									"Sec-WebSocket-Version: 13\r\n\r\n";
	const int browser = fixture_connect(&fixture, "127.0.0.1");
	ck_assert_int_gt(write(browser, websocket, strlen(websocket)), 0);
	expect_closed(browser);

	struct viewer *scaling = viewer_connect(fixture.port, (struct viewer_options){0});
	ck_assert(WriteToRFBServer(scaling->client, (char[]){rfbSetScale, 2, 0, 0}, 4));
	expect_closed(dup(scaling->client->sock));
	viewer_destroy(scaling);

	fixture_add(&fixture, viewer_connect(fixture.port, (struct viewer_options){0}));
	int others[64];
	for (int i = 0; i < LENGTH(others); i++) {
		others[i] = fixture_connect(&fixture, "127.0.0.1");
	}
	live_process_await(fixture.server, "refusing a viewer");
	fixture_expect_pictures(&fixture);
	fixture_stop(&fixture);
	for (int i = 0; i < LENGTH(others); i++) {
		close(others[i]);
	}
}
END_TEST

START_TEST(input_from_a_viewer_is_ignored) {
	struct fixture fixture = fixture_start((struct live_options){0});
	xcb_connection_t *connection = fixture.x11.connection;
	const uint32_t input =
		XCB_EVENT_MASK_KEY_PRESS | XCB_EVENT_MASK_BUTTON_PRESS | XCB_EVENT_MASK_POINTER_MOTION;
	x11_client_check(&fixture.x11,
		xcb_change_window_attributes_checked(
			connection, fixture.x11.root, XCB_CW_EVENT_MASK, &input));
	struct viewer *viewer =
		fixture_add(&fixture, viewer_connect(fixture.port, (struct viewer_options){0}));
	fixture_expect_pictures(&fixture);
	char text[] = "text";
	ck_assert(SendPointerEvent(viewer->client, 50, 50, rfbButton1Mask));
	ck_assert(SendKeyEvent(viewer->client, 'a', TRUE));
	ck_assert(SendClientCutText(viewer->client, text, 4));
	// The second update answers a request that came after the input.
	for (uint32_t seed = 2; seed <= 3; seed++) {
		fixture_paint(&fixture.x11, seed);
		fixture_expect_pictures(&fixture);
	}
	xcb_get_selection_owner_reply_t *selection = xcb_get_selection_owner_reply(
		connection, xcb_get_selection_owner(connection, XCB_ATOM_PRIMARY), NULL);
	ck_assert_uint_eq(selection->owner, XCB_NONE);
	free(selection);
	ck_assert_ptr_null(xcb_poll_for_event(connection));
	fixture_stop(&fixture);
}
END_TEST

START_TEST(it_sleeps_without_changes_or_without_viewers) {
	struct fixture fixture = fixture_start((struct live_options){0});
	fixture_add(&fixture, viewer_connect(fixture.port, (struct viewer_options){0}));
	fixture_add(
		&fixture, viewer_connect(fixture.port, (struct viewer_options){.area = {0, 0, 50, 50}}));
	fixture_expect_pictures(&fixture);
	live_process_await_idle(fixture.server, 300, 0);

	while (fixture.viewer_count > 0) {
		viewer_destroy(fixture.viewers[--fixture.viewer_count]);
	}
	struct live_process *ico = live_spawn(fixture.source, LIVE_COMMAND("ico", "-sleep", "0.01"));
	live_await_motion(fixture.source);
	live_process_await_idle(fixture.server, 300, 0);
	live_process_destroy(ico);
	fixture_stop(&fixture);
}
END_TEST

START_TEST(it_ends_with_a_reason_when_the_source_goes) {
	struct fixture fixture = fixture_start((struct live_options){0});
	if (_i == 1) {
		fixture_add(&fixture, viewer_connect(fixture.port, (struct viewer_options){0}));
		fixture_expect_pictures(&fixture);
	}
	live_server_kill(fixture.source);
	live_expect_failure(fixture.server, 1, "lost the source");
	fixture.server = NULL;
	fixture_stop(&fixture);
}
END_TEST

START_TEST(a_signal_ends_it_while_the_source_does_not_answer) {
	struct fixture fixture = fixture_start((struct live_options){0});
	fixture_paint(&fixture.x11, 2);
	xcb_connection_t *connection = fixture.x11.connection;
	x11_client_check(&fixture.x11, xcb_grab_server_checked(connection));
	const int socket = fixture_connect(&fixture, "127.0.0.1");
	live_process_await_idle(fixture.server, 100, 0);
	fixture_stop(&fixture);
	close(socket);
}
END_TEST

void add_tests(TCase *tests) {
	live_require(LIVE_XVFB);
	live_require_program("ico");
	tcase_add_loop_test(tests, a_bad_command_line_is_explained, 0, LENGTH(bad_lines));
	tcase_add_test(tests, a_screen_with_a_colour_map_is_refused);
	tcase_add_test(tests, it_listens_on_loopback_only);
	tcase_add_test(tests, a_port_that_is_in_use_on_ipv6_alone_is_refused);
	tcase_add_test(tests, viewers_that_it_cannot_serve_are_disconnected);
	tcase_add_test(tests, input_from_a_viewer_is_ignored);
	tcase_add_test(tests, it_sleeps_without_changes_or_without_viewers);
	tcase_add_loop_test(tests, it_ends_with_a_reason_when_the_source_goes, 0, 2);
	tcase_add_test(tests, a_signal_ends_it_while_the_source_does_not_answer);
}
