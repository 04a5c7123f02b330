#include "options.h"

#include <math.h>
#include <string.h>

enum {
	DEFAULT_WIDTH = 1280,
	DEFAULT_HEIGHT = 720,
};

enum flag {
	FLAG_SCALE = FLAG_FIRST_OWN,
	FLAG_TRANSFORM,
	FLAG_SHUFFLE,
	FLAG_HIGHLIGHT,
	FLAG_REFINE,
	FLAG_VERIFY,
};

static const struct option flags[] = {
	COMMON_FLAGS,
	{"size", required_argument, NULL, FLAG_SIZE},
	{"scale", required_argument, NULL, FLAG_SCALE},
	{"transform", required_argument, NULL, FLAG_TRANSFORM},
	{"shuffle", no_argument, NULL, FLAG_SHUFFLE},
	{"highlight", no_argument, NULL, FLAG_HIGHLIGHT},
	{"refine", no_argument, NULL, FLAG_REFINE},
	{"verify", no_argument, NULL, FLAG_VERIFY},
	{"help", no_argument, NULL, FLAG_HELP},
	{"version", no_argument, NULL, FLAG_VERSION},
	{0},
};

/* In the order of enum dmg_transform. */
static const char *const transform_names[] = {
	"normal", "90", "180", "270", "flipped", "flipped-90", "flipped-180", "flipped-270", NULL};

static void print_help(void) {
	printf("usage: damage-compositor [FLAG...] -- PROGRAM [ARGUMENT...]\n"
		   "Runs a Wayland program in a small compositor that repaints only what changed.\n"
		   "\n"
		   "Output\n"
		   "  --backend NAME    auto (the default), wayland, x11 or headless\n"
		   "  --size WxH        the window's size (%dx%d)\n"
		   "  --scale S         0.25 to 8, rounded to 120ths (1)\n"
		   "  --transform T     normal, 90, 180, 270, flipped, or flipped-90, -180 or -270\n"
		   "Checking\n"
		   "  --shuffle         keep moving, restacking and fading the windows\n"
		   "  --highlight       tint each frame's damage\n"
		   "  --refine          compare the declared damage with the last buffer, repaint\n"
		   "                    only what changed, and report both\n"
		   "  --verify          compare each frame with a full repaint from whole buffers,\n"
		   "                    and name the surfaces that leave stale pixels\n"
		   "Running\n"
		   "  --frames N        end the program after N ticks at 60 Hz, idle ones too\n"
		   "  --png FILE        write the last frame\n"
		   "  --record FILE     write each frame's damage, for damage-trace\n"
		   "  --json            end with the figures as one JSON object\n"
		   "  --help, --version\n"
		   "\n"
		   "Exit status: the program's if it failed, 127 if it could not be started, 2 for a\n"
		   "wrong command line, 1 for stale pixels or another failure, and otherwise 0.\n",
		DEFAULT_WIDTH, DEFAULT_HEIGHT);
}

/* A value that is refused leaves a zero, which is never used. */
static bool take_flag(struct options *options, int flag, const char *value) {
	double scale = 0;
	int choice = 0;
	bool valid = true;
	switch (flag) {
	case FLAG_SCALE:
		valid = cli_parse_number("--scale", value, 0.25, 8, &scale);
		options->scale_120 = (int32_t)lround(scale * WINDOW_SCALE_ONE);
		break;
	case FLAG_TRANSFORM:
		valid = strcmp(value, "0") == 0 ||
			cli_parse_choice("--transform", value, transform_names, &choice);
		options->transform = (enum dmg_transform)choice;
		break;
	case FLAG_SHUFFLE:
		options->shuffle = true;
		break;
	case FLAG_HIGHLIGHT:
		options->highlight = true;
		break;
	case FLAG_REFINE:
		options->refine = true;
		break;
	case FLAG_VERIFY:
		options->verify = true;
		break;
	default:
		valid = false;
	}
	return valid;
}

static const struct command_line command_line = {
	.program = "damage-compositor",
	.flags = flags,
	.max_frames = INT64_MAX,
	.take_own_flag = take_flag,
	.print_help = print_help,
	.takes_arguments = true,
};

enum options_outcome options_parse(int argc, char *argv[], struct options *options) {
	*options = (struct options){
		.common.window = {.width = DEFAULT_WIDTH,
			.height = DEFAULT_HEIGHT,
			.reports_modifiers = true,
			.title = "libdamage compositor",
			.app_id = "damage-compositor"},
		.scale_120 = WINDOW_SCALE_ONE,
	};
	const enum options_outcome outcome =
		flags_parse(&command_line, argc, argv, &options->common, options);
	if (outcome != OPTIONS_RUN) {
		return outcome;
	}
	if (optind >= argc) {
		cli_error("name a program to run, as in 'damage-compositor -- foot'; try --help");
		return OPTIONS_REFUSED;
	}
	options->program = argv + optind;
	return OPTIONS_RUN;
}
