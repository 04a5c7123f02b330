/*
 * damage-compositor: a small Wayland compositor with no damage code of its own. surface.c hands
 * requests to the library, screen.c paints its frames, and verify.c checks them.
 */
#include <inttypes.h>
#include <stdlib.h>

#include "app.h"
#include "cli.h"
#include "loop.h"
#include "recording.h"
#include "socket.h"

static void print_json(const struct stats *stats, bool refined) {
	printf("{\"frames\":%" PRIu64 ",\"repainted_pixels\":%" PRIu64 ",\"stale_pixels\":%" PRIu64
		   ",\"commits\":%" PRIu64 ",\"uploaded_pixels\":%" PRIu64 ",\"surfaces\":%" PRIu64
		   ",\"dropped_clients\":%" PRIu64,
		stats->frames, stats->repainted_pixels, stats->stale_pixels, stats->commits,
		stats->uploaded_pixels, stats->surfaces, stats->dropped_clients);
	if (refined) {
		printf(",\"declared_pixels\":%" PRIu64 ",\"changed_pixels\":%" PRIu64,
			stats->declared_pixels, stats->changed_pixels);
	}
	puts("}");
}

static void print_refinement(const struct stats *stats) {
	const uint64_t declared = stats->declared_pixels, changed = stats->changed_pixels;
	printf("%" PRIu64 " pixels declared, %" PRIu64 " changed (%.1f%%)\n", declared, changed,
		declared > 0 ? 100 * (double)changed / (double)declared : 0);
}

static pixman_image_t *last_frame(const struct server *server, const struct program *program) {
	pixman_image_t *saved = server->screen.last_window_image;
	return program->ended && saved ? saved : window_last_image(server->window);
}

static int run(struct server *server) {
	const struct options *options = server->options;
	struct program program;
	if (!program_start(&program, server->display, options->program,
			options->common.json ? PROGRAM_RELAYS_OUTPUT : 0)) {
		program_finish(&program);
		return PROGRAM_EXIT_NOT_STARTED;
	}
	struct recording recording;
	if (!recording_start(&recording, server->window, options->common.record)) {
		program_finish(&program);
		return EXIT_FAILURE;
	}
	bool succeeded = loop_run(server, &program);
	const bool recorded = recording_finish(&recording);
	if (succeeded && options->common.png) {
		succeeded = app_save_png(last_frame(server, &program), options->common.png);
	}
	/* Take the statistics now, to exclude what the program does while it shuts down. */
	const struct stats stats = server->stats;
	const bool is_unverified = server->verifier.is_behind;
	const bool ended_itself = program.ended;
	program_finish(&program);
	const int program_status = ended_itself ? program_report(&program) : 0;

	if (options->verify && stats.surfaces == 0) {
		cli_error("no surface was shown, so none was verified");
	}
	if (is_unverified) {
		cli_error("too little memory to verify the last frame");
	}
	if (options->common.json) {
		print_json(&stats, options->refine);
	} else if (options->refine) {
		print_refinement(&stats);
	}
	succeeded =
		app_flush_output() && succeeded && recorded && !is_unverified && stats.stale_pixels == 0;
	return program_status != 0 ? program_status : succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}

int main(int argc, char *argv[]) {
	struct options options;
	const enum options_result parsed = options_parse(argc, argv, &options);
	if (parsed != OPTIONS_RUN) {
		return parsed == OPTIONS_INVALID ? CLI_EXIT_USAGE : !app_flush_output();
	}
	/* Open the window first: socket_listen() overwrites WAYLAND_DISPLAY and DISPLAY. */
	struct window *window = app_open_window(&options.common.window);
	if (!window) {
		return EXIT_FAILURE;
	}
	struct server server;
	char *folder = NULL;
	int status = EXIT_FAILURE;
	if (server_init(&server, &options, window) && socket_listen(server.display, &folder)) {
		status = run(&server);
	}
	server_finish(&server);
	socket_remove_folder(folder);
	window_destroy(window);
	return status;
}
