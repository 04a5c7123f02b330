/* Headless compositors show the same under damage-wlroots as with pixman. */
#include <signal.h>
#include <stdio.h>

#include "fixture.h"
#include "support/suite.h"

/*
 * wlroots 0.18 never maps an X11 window whose first buffer arrives before the window is paired with
 * its surface. That is rare, and happens with any renderer, so the client gets further tries.
 */
static void show_xlogo(struct session *session) {
	struct live_wait wait = {0};
	for (int screenshots = 32;; screenshots *= 2) {
		session_spawn(session,
			LIVE_COMMAND(
				"xlogo", "-render", "-geometry", "500x200", "-bg", "#654321", "-fg", "orange"));
		for (int i = 0; i < screenshots; i++) {
			ck_assert_msg(live_keep_waiting(&wait), "xlogo was never shown");
			if (session_shows(session, 0x654321)) {
				return;
			}
		}
		live_process_destroy(session->clients[--session->client_count]);
	}
}

START_TEST(real_clients_look_the_same) {
	struct session pair[SIDES];
	pair_start(pair, &(struct setup){.compositor = (enum compositor)_i});
	// The mark comes last. Short lines look the same whenever the window is resized.
	pair_spawn(pair,
		LIVE_COMMAND("foot", "--config=/dev/null", "--override=colors.alpha=0.7", "sh", "-c",
			"seq 12; printf '\\033[48;2;18;52;86m mark '; exec sleep 300"));
	pair_expect(pair, (struct likeness){.color = 0x123456});
	show_xlogo(&pair[STOCK]);
	show_xlogo(&pair[OURS]);
	pair_expect(pair, (struct likeness){.color = 0x654321});
	// Translucent, and above the others unless they are tiled.
	pair_spawn(pair, LIVE_COMMAND(SWAY_CLIENT, "scatter", "argb", "1", "30"));
	pair_show_frames(pair, 5, "");
	pair_expect(pair, (struct likeness){0});
	pair_stop(pair);
}
END_TEST

#define OUTPUT(settings) "default_border none\noutput HEADLESS-1 " settings

static const struct {
	const char *config, *work, *format, *buffer_scale, *size;
	int tolerance, margin;
} outputs[] = {
	{OUTPUT("scale 1"), "scroll", "xbgr", "1", "640x480", 0, 0},
	{OUTPUT("scale 1"), "type", "rgb565", "1", "640x480", 0, 0},
	{OUTPUT("scale 1\nfor_window [all] opacity 0.6"), "scatter", "argb", "1", "640x480", 0, 0},
	{OUTPUT("transform 90"), "scatter", "xrgb", "1", "480x640", 0, 0},
	{OUTPUT("transform flipped-270"), "scatter", "argb", "1", "480x640", 0, 0},
	{OUTPUT("render_bit_depth 10"), "scatter", "xrgb", "1", "640x480", 0, 0},
	{OUTPUT("render_bit_depth 10 transform 180"), "scroll", "argb", "1", "640x480", 0, 0},
	{OUTPUT("scale 2"), "scatter", "xrgb", "2", "640x480", 0, 0},
	// sway enlarges by a whole number with the nearest filter.
	{OUTPUT("scale 2"), "scatter", "xrgb", "1", "320x240", 0, 0},
	// pixman's renderer fades the outermost pixels of a scaled buffer, and ours does not.
	{OUTPUT("scale 1.25"), "scatter", "xrgb", "1", "512x384", 6, 1},
	{OUTPUT("mode 660x480 scale 1.5"), "scatter", "xrgb", "2", "880x640", 6, 1},
	{OUTPUT("mode 660x480 scale 1.5 transform 270"), "scroll", "argb", "2", "640x880", 6, 1},
};

START_TEST(outputs_and_formats_look_the_same) {
	struct session pair[SIDES];
	pair_start(pair, &(struct setup){.compositor = SWAY, .config = outputs[_i].config});
	pair_spawn(pair,
		LIVE_COMMAND(
			SWAY_CLIENT, outputs[_i].work, outputs[_i].format, outputs[_i].buffer_scale, "25"));
	pair_show_frames(pair, 0, outputs[_i].size);
	pair_show_frames(pair, 6, outputs[_i].size);
	pair_expect(
		pair, (struct likeness){.tolerance = outputs[_i].tolerance, .margin = outputs[_i].margin});
	pair_stop(pair);
}
END_TEST

START_TEST(a_truncated_pool_does_no_harm) {
	struct session pair[SIDES];
	pair_start(pair, &(struct setup){.compositor = SWAY, .config = OUTPUT("scale 1")});
	pair_spawn(pair, LIVE_COMMAND(SWAY_CLIENT, "scroll", "xrgb", "1", "0"));
	pair_show_frames(pair, 2, "640x480");
	for (int side = 0; side < SIDES; side++) {
		struct live_process *client = pair[side].clients[0];
		ck_assert_int_gt(dprintf(client->in_fd, "truncate\n"), 0);
		live_process_await(client, "frame 3 ");
	}
	// wlroots puts zeroes in the pool's place. The first page may have been read before that.
	pair_expect(pair, (struct likeness){.margin = 2, .at_once = true});
	for (int side = 0; side < SIDES; side++) {
		ck_assert_int_eq(kill(pair[side].clients[0]->pid, SIGTERM), 0);
	}
	pair_spawn(pair, LIVE_COMMAND(SWAY_CLIENT, "scatter", "xrgb", "1", "25"));
	pair_show_frames(pair, 3, "");
	pair_show_frames(pair, 0, "640x480");
	pair_expect(pair, (struct likeness){0});
	pair_stop(pair);
}
END_TEST

void add_tests(TCase *tests) {
	require_compositors();
	live_require_program("foot");
	live_require_program("xlogo");
	tcase_add_loop_test(tests, real_clients_look_the_same, 0, COMPOSITORS);
	tcase_add_loop_test(tests, outputs_and_formats_look_the_same, 0, LENGTH(outputs));
	tcase_add_test(tests, a_truncated_pool_does_no_harm);
}
