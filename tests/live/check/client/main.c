/* check-client [FLAG...] MODE...: a Wayland client that plays the modes of modes.c in order. */
#include <err.h>
#include <getopt.h>
#include <signal.h>
#include <stdlib.h>

#include "modes.h"

int main(int argc, char *argv[]) {
	int role = ROLE_TOPLEVEL, mapping = MAPPING_PLAIN, delay_ms = 0;
	int ignores_size = 0, ignores_scale = 0, ignores_close = 0, shows_repaints = 0, no_window = 0;
	int always_repaints = 0;
	const char *title = "Test client";
	const struct option flags[] = {
		{"subsurface", no_argument, &role, ROLE_SUBSURFACE},
		{"popup", no_argument, &role, ROLE_POPUP},
		{"layer", no_argument, &role, ROLE_LAYER},
		{"rotated", no_argument, &mapping, MAPPING_ROTATED},
		{"viewport", no_argument, &mapping, MAPPING_VIEWPORT},
		{"cropped", no_argument, &mapping, MAPPING_CROPPED},
		{"ignore-size", no_argument, &ignores_size, 1},
		{"ignore-scale", no_argument, &ignores_scale, 1},
		// And SIGTERM.
		{"ignore-close", no_argument, &ignores_close, 1},
		{"show-repaints", no_argument, &shows_repaints, 1},
		{"always-repaint", no_argument, &always_repaints, 1},
		{"no-window", no_argument, &no_window, 1},
		// Milliseconds before each mode.
		{"delay", required_argument, NULL, 'd'},
		{"title", required_argument, NULL, 't'},
		{0},
	};
	for (int flag; (flag = getopt_long(argc, argv, "", flags, NULL)) != -1;) {
		if (flag == 'd') {
			delay_ms = (int)strtol(optarg, NULL, 10);
		} else if (flag == 't') {
			title = optarg;
		} else if (flag != 0) {
			return EXIT_FAILURE;
		}
	}
	if (ignores_close) {
		signal(SIGTERM, SIG_IGN);
	}

	window_connect();
	if (no_window) {
		window_wait(-1);
	}
	struct window *window = window_open((struct window_options){
		.title = title,
		.role = (enum role)role,
		.mapping = (enum mapping)mapping,
		.ignores_size = ignores_size,
		.ignores_scale = ignores_scale,
		.ignores_close = ignores_close,
		.shows_repaints = shows_repaints,
		.always_repaints = always_repaints,
	});
	for (int i = optind; i < argc; i++) {
		mode_function *mode = mode_find(argv[i]);
		if (mode == NULL) {
			errx(EXIT_FAILURE, "there is no mode '%s'", argv[i]);
		}
		window_wait(delay_ms);
		mode(window);
	}
	window_wait(-1);
}
