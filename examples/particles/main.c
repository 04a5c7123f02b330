/* damage-particles: a window of moving particles that repaints and sends only what changed. */
#include <stdlib.h>

#include "app.h"
#include "cli.h"
#include "report.h"

static enum player_outcome play(struct player *player, struct report *report) {
	if (!report->options->compare) {
		report->result_count = 1;
		return player_run(player, &report->results[0]);
	}
	for (enum mode mode = MODE_FULL; mode < MODE_COUNT; mode++) {
		const enum player_outcome outcome = player_measure(player, mode, &report->results[mode]);
		if (outcome != PLAYER_FINISHED) {
			return outcome;
		}
		report->result_count++;
	}
	return PLAYER_FINISHED;
}

/* By the time the figures appear, the PNG is written and the server has the last frame. */
static bool run(struct window *window, struct player *player, const struct options *options) {
	struct report report = {.options = options, .backend = window_backend(window)};
	const enum player_outcome outcome = play(player, &report);
	if (outcome == PLAYER_FAILED) {
		return false;
	}
	const bool saved = !options->png || app_save_png(window_last_image(window), options->png);
	if (saved && outcome == PLAYER_FINISHED && !window_sync(window)) {
		cli_error("%s", window_failure(window));
		return false;
	}
	report.png = saved ? options->png : NULL;
	report_print(&report);
	if (!saved || !app_flush_output()) {
		return false;
	}
	return outcome == PLAYER_CLOSED || !options->hold || player_hold(player) != PLAYER_FAILED;
}

int main(int argc, char *argv[]) {
	struct options options;
	const enum options_outcome parsed = options_parse(argc, argv, &options);
	if (parsed == OPTIONS_REFUSED) {
		return CLI_EXIT_USAGE;
	}
	if (parsed == OPTIONS_ANSWERED) {
		return app_flush_output() ? EXIT_SUCCESS : EXIT_FAILURE;
	}

	struct window *window = app_open_window(&options.window);
	if (!window) {
		return EXIT_FAILURE;
	}
	struct player *player = player_create(window, &options);
	const bool succeeded = player && run(window, player, &options);
	player_destroy(player);
	window_destroy(window);
	return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}
