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

static void print_json(const struct figures *figures, bool refined) {
	printf("{\"frames\":%" PRIu64 ",\"repainted_pixels\":%" PRIu64 ",\"stale_pixels\":%" PRIu64
		   ",\"commits\":%" PRIu64 ",\"uploaded_pixels\":%" PRIu64 ",\"surfaces\":%" PRIu64
		   ",\"dropped_clients\":%" PRIu64,
		figures->frames, figures->repainted_pixels, figures->stale_pixels, figures->commits,
		figures->uploaded_pixels, figures->surfaces, figures->dropped_clients);
	if (refined) {
		printf(",\"declared_pixels\":%" PRIu64 ",\"changed_pixels\":%" PRIu64,
			figures->declared_pixels, figures->changed_pixels);
	}
	puts("}");
}

static void print_refinement(const struct figures *figures) {
	const uint64_t declared = figures->declared_pixels, changed = figures->changed_pixels;
	printf("%" PRIu64 " pixels declared, %" PRIu64 " changed (%.1f%%)\n", declared, changed,
		declared > 0 ? 100 * (double)changed / (double)declared : 0);
}

static pixman_image_t *last_frame(const struct server *server, const struct program *program) {
	pixman_image_t *parting = server->screen.parting_image;
	return program->ended && parting ? parting : window_last_image(server->window);
}

static int run(struct server *server) {
	const struct options *options = server->options;
	struct program program;
	if (!program_start(&program, server->display, options->program, options->common.json)) {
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
	/* What the program does once it is told to end does not count. */
	const struct figures figures = server->figures;
	const bool ended_itself = program.ended;
	program_finish(&program);
	const int program_status = ended_itself ? program_report(&program) : 0;

	if (options->verify && figures.surfaces == 0) {
		cli_error("no surface was shown, so none was verified");
	}
	if (options->common.json) {
		print_json(&figures, options->refine);
	} else if (options->refine) {
		print_refinement(&figures);
	}
	succeeded = app_flush_output() && succeeded && recorded && figures.stale_pixels == 0;
	return program_status != 0 ? program_status : succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}

int main(int argc, char *argv[]) {
	struct options options;
	const enum options_outcome parsed = options_parse(argc, argv, &options);
	if (parsed != OPTIONS_RUN) {
		return parsed == OPTIONS_REFUSED ? CLI_EXIT_USAGE : !app_flush_output();
	}
	/* The window comes first, while the environment still names the display that it goes on. */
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
