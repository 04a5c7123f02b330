#include "options.h"

#include "cli.h"

#include <math.h>

static const struct option flags[] = {
	{"backend", required_argument, NULL, 'b'},
	{"size", required_argument, NULL, 's'},
	{"scale", required_argument, NULL, 'x'},
	{"frames", required_argument, NULL, 'n'},
	{"png", required_argument, NULL, 'p'},
	{"verify", no_argument, NULL, 'v'},
	{"forget-caret", no_argument, NULL, 'f'},
	{"highlight", no_argument, NULL, 'l'},
	{"json", no_argument, NULL, 'j'},
	{"help", no_argument, NULL, 'h'},
	{0},
};

void options_print_help(void) {
	printf("usage: damage-toolkit [FLAG...]\n"
		   "Shows a few cairo widgets, and repaints and sends only what changed.\n"
		   "\n"
		   "  --backend NAME  auto (the default), wayland, x11 or headless\n"
		   "  --size WxH      the window's size (900x540, times the scale)\n"
		   "  --scale S       enlarge the widgets, from 0.5 to 8 (1)\n"
		   "  --verify        compare each frame with a full repaint; exit with 1 if any differs\n"
		   "  --forget-caret  leave out the caret's damage, to see --verify find it\n"
		   "  --highlight     tint each frame's damage\n"
		   "  --frames N      end after N frames; headless, also when nothing moves any more\n"
		   "  --png FILE      write the last frame\n"
		   "  --json          print the figures as a JSON object at the end\n"
		   "  --help\n"
		   "\n"
		   "Keys: text and Backspace edit the field; Up, Down, Page Up, Page Down, Home and End\n"
		   "choose a row; Esc stops everything that moves; Ctrl+Q quits.\n");
}

static bool take_flag(struct options *options, int flag, const char *value) {
	int backend;
	switch (flag) {
	case 'b':
		if (!cli_parse_choice("--backend", value, window_backend_names, &backend)) {
			return false;
		}
		options->window.backend = (enum window_backend)backend;
		return true;
	case 's':
		return cli_parse_size("--size", value, &options->window.width, &options->window.height);
	case 'x':
		return cli_parse_number("--scale", value, 0.5, 8, &options->scale);
	case 'n':
		return cli_parse_integer("--frames", value, 1, INT64_MAX, &options->frames);
	case 'p':
		options->png = value;
		return true;
	default:
		options->verify |= flag == 'v';
		options->forget_caret |= flag == 'f';
		options->highlight |= flag == 'l';
		options->json |= flag == 'j';
		options->help |= flag == 'h';
		return flag != '?';
	}
}

bool options_parse(struct options *options, int argc, char *argv[]) {
	*options = (struct options){
		.window = {.title = "libdamage toolkit", .app_id = "damage-toolkit"},
		.scale = 1,
		.frames = INT64_MAX,
	};
	for (int flag; (flag = cli_next_flag(argc, argv, flags)) != -1;) {
		if (!take_flag(options, flag, optarg)) {
			return false;
		}
	}
	if (optind < argc) {
		cli_error("unexpected argument '%s'; see --help", argv[optind]);
		return false;
	}
	if (options->window.width == 0) {
		options->window.width = (int32_t)lround(900 * options->scale);
		options->window.height = (int32_t)lround(540 * options->scale);
	}
	return true;
}
