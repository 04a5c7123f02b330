/* Command-line parsing and help for damage-compositor. */
#include "options.h"

#include <math.h>
#include <string.h>

enum {
	DEFAULT_WIDTH = 1280,
	DEFAULT_HEIGHT = 720,
};

enum flag {
	FLAG_SCALE = FLAG_FIRST_PROGRAM,
	FLAG_TRANSFORM,
	FLAG_THREADS,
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
	{"threads", required_argument, NULL, FLAG_THREADS},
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
		   "  --threads N       paint large frames on N threads, 1 to %d (1)\n"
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
		DEFAULT_WIDTH, DEFAULT_HEIGHT, DMG_MAX_THREADS);
}

bool options_parse_scale(struct options *options, const char *value) {
	double scale = 0;
	const bool valid = cli_parse_number("--scale", value, 0.25, 8, &scale);
	options->scale_120 = (int32_t)lround(scale * WINDOW_SCALE_ONE);
	return valid;
}

bool options_parse_transform(struct options *options, const char *value) {
	int choice = 0;
	const bool valid =
		strcmp(value, "0") == 0 || cli_parse_choice("--transform", value, transform_names, &choice);
	options->transform = (enum dmg_transform)choice;
	return valid;
}

/* An invalid value stores zero, which is never used. */
static bool parse_flag(struct options *options, int flag, const char *value) {
	int64_t threads = 0;
	bool valid = true;
	switch (flag) {
	case FLAG_SCALE:
		return options_parse_scale(options, value);
	case FLAG_TRANSFORM:
		return options_parse_transform(options, value);
	case FLAG_THREADS:
		valid = cli_parse_integer("--threads", value, 1, DMG_MAX_THREADS, &threads);
		options->threads = (int32_t)threads;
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
	.parse_program_flag = parse_flag,
	.print_help = print_help,
	.takes_arguments = true,
};

enum options_result options_parse(int argc, char *argv[], struct options *options) {
	*options = (struct options){
		.common.window = {.width = DEFAULT_WIDTH,
			.height = DEFAULT_HEIGHT,
			.reports_modifiers = true,
			.waits_for_memory = true,
			.title = "libdamage compositor",
			.app_id = "damage-compositor"},
		.scale_120 = WINDOW_SCALE_ONE,
		.threads = 1,
	};
	const enum options_result outcome =
		flags_parse(&command_line, argc, argv, &options->common, options);
	if (outcome != OPTIONS_RUN) {
		return outcome;
	}
	if (optind >= argc) {
		cli_error("name a program to run, as in 'damage-compositor -- foot'; try --help");
		return OPTIONS_INVALID;
	}
	options->program = argv + optind;
	return OPTIONS_RUN;
}
