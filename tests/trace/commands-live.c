/* Tests of stats and dump on the log of a real client, with this system's libwayland. */
#include "commands.h"

START_TEST(parses_a_live_clients_log) {
	struct live_server *server = live_server_start((struct live_options){.kind = LIVE_WESTON});
	struct live_process *client = live_spawn(server,
		LIVE_COMMAND("env", "WAYLAND_DEBUG=1", "weston-simple-damage", "--width=200",
			"--height=120", "--scale=2"));
	struct live_wait wait = {0};
	while (live_count(client->err, ".attach(") < 16) {
		ck_assert_msg(
			live_process_poll(client) && live_keep_waiting(&wait), "%s", live_tail(client->err));
	}
	// Each frame is an attach and a commit, so the log ends with whole frames.
	static const char commit[] = ".commit()\n";
	char *end = client->err;
	for (char *next; (next = strstr(end, commit));) {
		end = next + strlen(commit);
	}
	*end = '\0';
	const int frames = live_count(client->err, ".attach(");
	const struct live_file log = create_file_with(client->err);
	live_process_destroy(client);
	live_server_stop(server);

	char *json = output_of(TRACE("stats", log.path, "--json"));
	assert_output_contains(json,
		"\"title\":\"simple-damage\",\"role\":\"toplevel\",\"width\":200,\"height\":120,\"buffer_width\":400,\"buffer_height\":240,");
	ck_assert_int_eq((int)live_json_number(json, "frames"), frames);
	ck_assert_int_eq((int)live_json_number(json, "full_frames"), 1);
	// The ball's old and new places, each 21 pixels a side.
	const double damaged = live_json_number(strstr(json, "damaged_share"), "median") * 200 * 120;
	ck_assert_msg(damaged > 400 && damaged < 900, "%g pixels", damaged);
	char *dump = output_of(TRACE("dump", log.path, "--space", "buffer"));
	assert_output_contains(dump, "\nsize 400 240\nrect 0 0 400 240\nframe\n");
	ck_assert_int_eq(live_count(dump, "\nframe"), frames);
	free(dump);
	free(json);
	unlink(log.path);
}
END_TEST

void add_tests(TCase *tests) {
	live_require(LIVE_WESTON);
	live_require_program("weston-simple-damage");
	tcase_add_test(tests, parses_a_live_clients_log);
}
