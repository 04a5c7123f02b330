/* damage-particles: a window of moving particles that repaints and sends only what changed. */
#include <stdlib.h>

#include "app.h"
#include "cli.h"
#include "recording.h"
#include "report.h"

/* GL runs first but is listed last, so that the final frame is the CPU's. */
static enum loop_outcome compare(struct frame_loop *loop, struct report *report) {
	struct result gl_results[RENDERER_COUNT];
	size_t gl_count = 0;
	enum loop_outcome outcome = LOOP_FINISHED;
	for (enum renderer gl = RENDERER_GL; gl < RENDERER_COUNT && outcome == LOOP_FINISHED; gl++) {
		outcome = loop_measure(loop, gl, MODE_AUTO, &gl_results[gl_count]);
		gl_count += outcome == LOOP_FINISHED;
	}
	outcome = outcome == LOOP_NO_GL ? LOOP_FINISHED : outcome;
	for (enum mode mode = MODE_FULL; mode < MODE_COUNT && outcome == LOOP_FINISHED; mode++) {
		outcome = loop_measure(loop, RENDERER_CPU, mode, &report->results[mode]);
		report->result_count += outcome == LOOP_FINISHED;
	}
	report->png_result = report->result_count > 0 ? report->result_count - 1 : 0;
	for (size_t i = 0; i < gl_count; i++) {
		report->results[report->result_count++] = gl_results[i];
	}
	return outcome;
}

static enum loop_outcome run_or_compare(struct frame_loop *loop, struct report *report) {
	if (report->options->compare) {
		return compare(loop, report);
	}
	const enum loop_outcome outcome = loop_run(loop);
	report->result_count = loop_results(loop, report->results);
	report->png_result = report->result_count - 1;
	return outcome;
}

/* The report is printed only after the files are written and the server has the last frame. */
static bool run(struct window *window, struct frame_loop *loop, const struct options *options) {
	struct report report = {.options = options, .backend = window_backend(window)};
	struct recording recording;
	if (!recording_start(&recording, window, options->common.record)) {
		return false;
	}
	const enum loop_outcome outcome = run_or_compare(loop, &report);
	const bool recorded = recording_finish(&recording);
	if (outcome == LOOP_FAILED) {
		return false;
	}
	const bool saved =
		!options->common.png || app_save_png(loop_last_image(loop), options->common.png);
	if (saved && outcome == LOOP_FINISHED && !window_sync(window)) {
		cli_error("%s", window_failure(window));
		return false;
	}
	report.png = saved ? options->common.png : NULL;
	report_print(&report);
	if (!saved || !recorded || !app_flush_output()) {
		return false;
	}
	return outcome == LOOP_CLOSED || !options->hold || loop_hold(loop) != LOOP_FAILED;
}

int main(int argc, char *argv[]) {
	struct options options;
	const enum options_result parsed = options_parse(argc, argv, &options);
	if (parsed == OPTIONS_INVALID) {
		return CLI_EXIT_USAGE;
	}
	if (parsed == OPTIONS_EXIT) {
		return app_flush_output() ? EXIT_SUCCESS : EXIT_FAILURE;
	}

	struct window *window = app_open_window(&options.common.window);
	if (!window) {
		return EXIT_FAILURE;
	}
	struct frame_loop *loop = loop_create(window, &options);
	const bool succeeded = loop && run(window, loop, &options);
	loop_destroy(loop);
	window_destroy(window);
	return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}
