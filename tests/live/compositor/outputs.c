/* What clients are told of the output: wl_output, xdg-output and wl_surface's preferences. */
#include <stdio.h>
#include <string.h>

#include "test_layer.h"
#include "xdg-output-unstable-v1-client-protocol.h"

/* Events in the order of their arrival, such as "scale(2) done() ". */
struct events {
	char text[2048];
};

static int record(const void *data, void *proxy, uint32_t opcode, const struct wl_message *event,
	union wl_argument *values) {
	(void)data;
	(void)opcode;
	struct events *events = wl_proxy_get_user_data(proxy);
	FILE *stream = fmemopen(events->text, sizeof(events->text), "a");
	ck_assert_ptr_nonnull(stream);
	fprintf(stream, "%s(", event->name);
	const char *types = event->signature + strspn(event->signature, "0123456789");
	for (int i = 0; types[i] != '\0'; i++) {
		if (types[i] == 's') {
			fprintf(stream, "%s%s", i > 0 ? "," : "", values[i].s);
		} else if (types[i] != 'o') {
			fprintf(stream, "%s%d", i > 0 ? "," : "", values[i].i);
		}
	}
	fputs(") ", stream);
	ck_assert_int_eq(fclose(stream), 0);
	return 0;
}

static void *listen_to(void *proxy, struct events *events) {
	wl_proxy_add_dispatcher(proxy, record, NULL, events);
	return proxy;
}

/* libwayland 1.21 does not know version 6, so the client has its own description of it. */
static void create_surface(struct client *client, uint32_t version, struct events *events) {
	static const struct wl_interface *untyped[] = {NULL};
	static const struct wl_message messages[] = {{"enter", "o", untyped}, {"leave", "o", untyped},
		{"preferred_buffer_scale", "6i", untyped}, {"preferred_buffer_transform", "6u", untyped}};
	static const struct wl_interface surface = {
		"wl_surface", 6, 0, NULL, LENGTH(messages), messages};
	struct wl_proxy *compositor = client_bind(client, &wl_compositor_interface, version);
	listen_to(client_own(client,
				  wl_proxy_marshal_flags(
					  compositor, WL_COMPOSITOR_CREATE_SURFACE, &surface, version, 0, NULL)),
		events);
}

static void get_xdg_output(
	struct client *client, struct wl_output *output, uint32_t version, struct events *events) {
	struct zxdg_output_manager_v1 *manager =
		client_bind(client, &zxdg_output_manager_v1_interface, version);
	listen_to(client_own(client, zxdg_output_manager_v1_get_xdg_output(manager, output)), events);
}

static void expect_events(struct client *client, struct events *events, const char *text) {
	client_sync(client);
	ck_assert_str_eq(events->text, text);
	*events = (struct events){0};
}

START_TEST(each_version_gets_its_own_events) {
	struct run run = run_headless("--size 600x300 --scale 1.25 --transform 270");
	struct client *client = client_connect(&run);
	struct events events = {0};
	create_surface(client, 5, &events);
	expect_events(client, &events, "");
	create_surface(client, 6, &events);
	expect_events(client, &events, "preferred_buffer_transform(3) preferred_buffer_scale(2) ");
	// A second bind takes the answer that was kept for this client.
	create_surface(client, 6, &events);
	expect_events(client, &events, "preferred_buffer_transform(3) preferred_buffer_scale(2) ");

	listen_to(client_bind(client, &wl_output_interface, 3), &events);
	expect_events(client, &events,
		"geometry(0,0,0,0,0,libdamage,damage-compositor,3) mode(3,600,300,60000) scale(2) done() ");
	struct wl_output *output = listen_to(client_bind(client, &wl_output_interface, 4), &events);
	expect_events(client, &events,
		"name(DAMAGE-1) description(damage-compositor) "
		"geometry(0,0,0,0,0,libdamage,damage-compositor,3) mode(3,600,300,60000) scale(2) done() ");

	get_xdg_output(client, output, 1, &events);
	expect_events(client, &events, "logical_position(0,0) logical_size(240,480) done() ");
	struct events logical = {0};
	get_xdg_output(client, output, 3, &logical);
	expect_events(client, &logical,
		"name(DAMAGE-1) description(damage-compositor) logical_position(0,0) logical_size(240,480) ");
	expect_events(client, &events, "done() ");
	run_end_clean(&run);
	client_destroy(client);
	run_destroy(&run);
}
END_TEST

static void await_event(struct client *client, const struct events *events, const char *text) {
	struct live_wait wait = {0};
	for (client_sync(client); !strstr(events->text, text); client_sync(client)) {
		ck_assert_msg(live_keep_waiting(&wait), "no %s in %s", text, events->text);
	}
}

START_TEST(a_change_of_the_output_reaches_surfaces_and_layer_surfaces) {
	struct live_server *server =
		live_server_start((struct live_options){.kind = LIVE_SWAY, .width = 800, .height = 600});
	struct run run = run_program(server, "--verify --backend wayland", LIVE_COMMAND(PRINT_SOCKET));
	run_await_socket(&run);
	struct client *client = client_connect(&run);
	struct test_window *bar =
		test_layer_open(client, (struct layer_rules){.anchor = TOP | LEFT | RIGHT, .height = 20});
	struct events surface = {0}, logical = {0};
	create_surface(client, 6, &surface);
	get_xdg_output(client, client_bind(client, &wl_output_interface, 4), 3, &logical);
	await_event(client, &logical, "logical_size(800,600)");
	ck_assert_int_eq(bar->place.width, 800);

	live_swaymsg(server, "output * scale 2");
	await_event(client, &surface, "preferred_buffer_scale(2)");
	await_event(client, &logical, "logical_size(400,300)");
	ck_assert_int_eq(bar->place.width, 400);
	expect_events(client, &surface,
		"preferred_buffer_transform(0) preferred_buffer_scale(1) preferred_buffer_scale(2) ");
	run_end_clean(&run);
	client_destroy(client);
	run_destroy(&run);
	live_server_stop(server);
}
END_TEST

void add_tests(TCase *tests) {
	live_require(LIVE_SWAY);
	tcase_add_test(tests, each_version_gets_its_own_events);
	tcase_add_test(tests, a_change_of_the_output_reaches_surfaces_and_layer_surfaces);
}
