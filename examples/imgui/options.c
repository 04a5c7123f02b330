/* Command-line parsing and help for damage-imgui. */
#include "options.h"

#include <math.h>

enum {
	DEFAULT_WIDTH = 1280,
	DEFAULT_HEIGHT = 720,
};

enum flag {
	FLAG_FULLSCREEN = FLAG_FIRST_PROGRAM,
	FLAG_SCALE,
	FLAG_BUFFERS,
	FLAG_MODE,
	FLAG_SCRIPT,
	FLAG_VERIFY,
	FLAG_FORGET_DAMAGE,
	FLAG_HIGHLIGHT,
};

const char *const mode_names[] = {"damage", "full", NULL};
const char *const script_names[] = {
	"none", "typing", "hovering", "plot", "dragging", "scrolling", "raising", "all", NULL};

static const struct option flags[] = {
	COMMON_FLAGS,
	{"size", required_argument, NULL, FLAG_SIZE},
	{"fullscreen", no_argument, NULL, FLAG_FULLSCREEN},
	{"scale", required_argument, NULL, FLAG_SCALE},
	{"buffers", required_argument, NULL, FLAG_BUFFERS},
	{"mode", required_argument, NULL, FLAG_MODE},
	{"script", required_argument, NULL, FLAG_SCRIPT},
	{"verify", no_argument, NULL, FLAG_VERIFY},
	{"forget-damage", no_argument, NULL, FLAG_FORGET_DAMAGE},
	{"highlight", no_argument, NULL, FLAG_HIGHLIGHT},
	{"help", no_argument, NULL, FLAG_HELP},
	{"version", no_argument, NULL, FLAG_VERSION},
	{0},
};

static void print_help(void) {
	printf(
		"usage: damage-imgui [FLAG...]\n"
		"Shows Dear ImGui's demo, style and metrics windows, and draws only what changed.\n"
		"\n"
		"  --backend NAME   auto (the default), wayland, x11 or headless\n"
		"  --size WxH       the window's size (%dx%d, times the scale)\n"
		"  --fullscreen     fill the screen\n"
		"  --scale S        enlarge the interface, from 0.5 to 8 (1)\n"
		"  --buffers N      headless, draw into 1 to %d buffers in rotation (2)\n"
		"  --mode MODE      damage (the default), or full to repaint all of every frame\n"
		"  --script NAME    play input: typing, hovering, plot, dragging, scrolling, raising,\n"
		"                   all (the default if headless) or none\n"
		"  --verify         compare each frame with a full repaint; exit with 1 if any differs\n"
		"  --forget-damage  leave out every tenth frame's damage, to see --verify find it\n"
		"  --highlight      tint each frame's damage\n"
		"  --frames N       end after N frames, changed or not, and repeat the script till then;\n"
		"                   without it, a headless run ends with its script\n"
		"  --png FILE       write the last frame\n"
		"  --record FILE    write each frame's damage, for damage-trace\n"
		"  --json           print the figures as a JSON object at the end\n"
		"  --help, --version\n"
		"\n"
		"Ctrl+Q quits.\n",
		DEFAULT_WIDTH, DEFAULT_HEIGHT, WINDOW_MAX_BUFFERS);
}

/* An invalid value stores zero, which is never used. */
static bool parse_flag(struct options *options, int flag, const char *value) {
	int64_t number = 0;
	int choice = 0;
	bool valid = true;
	switch (flag) {
	case FLAG_SCALE:
		valid = cli_parse_number("--scale", value, 0.5, 8, &options->scale);
		break;
	case FLAG_BUFFERS:
		valid = cli_parse_integer("--buffers", value, 1, WINDOW_MAX_BUFFERS, &number);
		options->common.window.buffers = (uint32_t)number;
		break;
	case FLAG_MODE:
		valid = cli_parse_choice("--mode", value, mode_names, &choice);
		options->mode = (enum mode)choice;
		break;
	case FLAG_SCRIPT:
		valid = cli_parse_choice("--script", value, script_names, &choice);
		options->script = (enum script_name)choice;
		options->has_script = true;
		break;
	default:
		options->common.window.fullscreen |= flag == FLAG_FULLSCREEN;
		options->verify |= flag == FLAG_VERIFY;
		options->forget_damage |= flag == FLAG_FORGET_DAMAGE;
		options->highlight |= flag == FLAG_HIGHLIGHT;
	}
	return valid;
}

static const struct command_line command_line = {
	.program = "damage-imgui",
	.flags = flags,
	.max_frames = INT64_MAX,
	.parse_program_flag = parse_flag,
	.print_help = print_help,
};

enum options_result options_parse(struct options *options, int argc, char *argv[]) {
	*options = (struct options){
		.common.window = {.title = "libdamage and Dear ImGui",
			.app_id = "damage-imgui",
			.reports_modifiers = true,
			.edits_text = true},
		.scale = 1,
	};
	const enum options_result result =
		flags_parse(&command_line, argc, argv, &options->common, options);
	if (result != OPTIONS_RUN) {
		return result;
	}
	if (options->forget_damage && options->mode == MODE_FULL) {
		cli_error("--forget-damage cannot be used with --mode full, which looks for no damage");
		return OPTIONS_INVALID;
	}
	struct window_options *window = &options->common.window;
	if (window->width == 0) {
		window->width = (int32_t)lround(DEFAULT_WIDTH * options->scale);
		window->height = (int32_t)lround(DEFAULT_HEIGHT * options->scale);
	}
	if (!options->has_script && window->backend == WINDOW_BACKEND_HEADLESS) {
		options->script = SCRIPT_ALL;
	}
	return OPTIONS_RUN;
}
