/* damage-particles: a window of moving particles that repaints and sends only what changed. */
#include <stdlib.h>

#include "app.h"
#include "cli.h"
#include "recording.h"
#include "report.h"

/* GL runs first and is listed last, so that the picture that stays is the CPU's. */
static enum player_outcome compare(struct player *player, struct report *report) {
	struct result gl_results[RENDERER_COUNT];
	size_t gl_count = 0;
	enum player_outcome outcome = PLAYER_FINISHED;
	for (enum renderer gl = RENDERER_GL; gl < RENDERER_COUNT && outcome == PLAYER_FINISHED; gl++) {
		outcome = player_measure(player, gl, MODE_AUTO, &gl_results[gl_count]);
		gl_count += outcome == PLAYER_FINISHED;
	}
	outcome = outcome == PLAYER_NO_GL ? PLAYER_FINISHED : outcome;
	for (enum mode mode = MODE_FULL; mode < MODE_COUNT && outcome == PLAYER_FINISHED; mode++) {
		outcome = player_measure(player, RENDERER_CPU, mode, &report->results[mode]);
		report->result_count += outcome == PLAYER_FINISHED;
	}
	report->png_result = report->result_count > 0 ? report->result_count - 1 : 0;
	for (size_t i = 0; i < gl_count; i++) {
		report->results[report->result_count++] = gl_results[i];
	}
	return outcome;
}

static enum player_outcome play(struct player *player, struct report *report) {
	if (report->options->compare) {
		return compare(player, report);
	}
	report->result_count = 1;
	return player_run(player, &report->results[0]);
}

/* By the time the figures appear, the files are written and the server has the last frame. */
static bool run(struct window *window, struct player *player, const struct options *options) {
	struct report report = {.options = options, .backend = window_backend(window)};
	struct recording recording;
	if (!recording_start(&recording, window, options->common.record)) {
		return false;
	}
	const enum player_outcome outcome = play(player, &report);
	const bool recorded = recording_finish(&recording);
	if (outcome == PLAYER_FAILED) {
		return false;
	}
	const bool saved =
		!options->common.png || app_save_png(player_last_image(player), options->common.png);
	if (saved && outcome == PLAYER_FINISHED && !window_sync(window)) {
		cli_error("%s", window_failure(window));
		return false;
	}
	report.png = saved ? options->common.png : NULL;
	report_print(&report);
	if (!saved || !recorded || !app_flush_output()) {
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

	struct window *window = app_open_window(&options.common.window);
	if (!window) {
		return EXIT_FAILURE;
	}
	struct player *player = player_create(window, &options);
	const bool succeeded = player && run(window, player, &options);
	player_destroy(player);
	window_destroy(window);
	return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}
