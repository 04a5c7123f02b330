/* damage-particles: a window of moving particles that repaints and sends only what changed. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "cli.h"
#include "report.h"
#include "snapshot.h"

static bool flush_output(void) {
	if (fflush(stdout) != 0 || ferror(stdout)) {
		cli_error("cannot write to standard output: %s", strerror(errno));
		return false;
	}
	return true;
}

static bool save_png(const struct window *window, const char *path) {
	pixman_image_t *image = window_last_image(window);
	const char *reason = image ? snapshot_save_png(image, path) : "no frame was painted";
	if (reason) {
		cli_error("cannot write '%s': %s", path, reason);
	}
	return !reason;
}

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
	const bool saved = !options->png || save_png(window, options->png);
	if (saved && outcome == PLAYER_FINISHED && !window_sync(window)) {
		cli_error("%s", window_failure(window));
		return false;
	}
	report.png = saved ? options->png : NULL;
	report_print(&report);
	if (!saved || !flush_output()) {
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
		return flush_output() ? EXIT_SUCCESS : EXIT_FAILURE;
	}

	struct window_error error;
	struct window *window = window_create(&options.window, &error);
	if (!window) {
		const bool hint = options.window.backend == WINDOW_BACKEND_AUTO &&
			!strstr(error.text, "--backend headless");
		cli_error("%s%s", error.text, hint ? "; --backend headless needs no display" : "");
		return EXIT_FAILURE;
	}
	struct player *player = player_create(window, &options);
	const bool succeeded = player && run(window, player, &options);
	player_destroy(player);
	window_destroy(window);
	return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}
