#include "options.h"

#include <math.h>

enum flag {
	FLAG_SCALE = FLAG_FIRST_OWN,
	FLAG_VERIFY,
	FLAG_FORGET_CARET,
	FLAG_HIGHLIGHT,
	/* Answered only if the whole command line is good. */
	FLAG_LATE_HELP,
};

static const struct option flags[] = {
	COMMON_FLAGS,
	{"size", required_argument, NULL, FLAG_SIZE},
	{"scale", required_argument, NULL, FLAG_SCALE},
	{"verify", no_argument, NULL, FLAG_VERIFY},
	{"forget-caret", no_argument, NULL, FLAG_FORGET_CARET},
	{"highlight", no_argument, NULL, FLAG_HIGHLIGHT},
	{"help", no_argument, NULL, FLAG_LATE_HELP},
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
		   "  --record FILE   write each frame's damage, for damage-trace\n"
		   "  --json          print the figures as a JSON object at the end\n"
		   "  --help\n"
		   "\n"
		   "Keys: text and Backspace edit the field; Up, Down, Page Up, Page Down, Home and End\n"
		   "choose a row; Esc stops everything that moves; Ctrl+Q quits.\n");
}

static bool take_flag(struct options *options, int flag, const char *value) {
	options->verify |= flag == FLAG_VERIFY;
	options->forget_caret |= flag == FLAG_FORGET_CARET;
	options->highlight |= flag == FLAG_HIGHLIGHT;
	options->help |= flag == FLAG_LATE_HELP;
	return flag != FLAG_SCALE || cli_parse_number("--scale", value, 0.5, 8, &options->scale);
}

static const struct command_line command_line = {
	.program = "damage-toolkit",
	.flags = flags,
	.max_frames = INT64_MAX,
	.take_own_flag = take_flag,
};

bool options_parse(struct options *options, int argc, char *argv[]) {
	*options = (struct options){
		.common.window = {.title = "libdamage toolkit", .app_id = "damage-toolkit"},
		.scale = 1,
		.common.frames = INT64_MAX,
	};
	if (flags_parse(&command_line, argc, argv, &options->common, options) != OPTIONS_RUN) {
		return false;
	}
	if (options->common.window.width == 0) {
		options->common.window.width = (int32_t)lround(900 * options->scale);
		options->common.window.height = (int32_t)lround(540 * options->scale);
	}
	return true;
}
