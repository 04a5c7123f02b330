/* Command-line parsing and help for damage-check. */
#include "check_options.h"

#include <math.h>
#include <stdlib.h>

enum {
	DEFAULT_WIDTH = 1280,
	DEFAULT_HEIGHT = 720,
	DEFAULT_TIMEOUT_SECONDS = 10,
	MAX_TIMEOUT_SECONDS = 24 * 60 * 60,
};

enum flag {
	FLAG_SCRIPT = FLAG_FIRST_PROGRAM,
	FLAG_REPORT,
	FLAG_TIMEOUT,
	FLAG_SCALE,
	FLAG_TRANSFORM,
	FLAG_MAX_WASTE,
	FLAG_IGNORE_AREA,
	FLAG_IGNORE_TIME,
};

static const struct option flags[] = {
	{"script", required_argument, NULL, FLAG_SCRIPT},
	{"report", required_argument, NULL, FLAG_REPORT},
	{"json", no_argument, NULL, FLAG_JSON},
	{"timeout", required_argument, NULL, FLAG_TIMEOUT},
	{"size", required_argument, NULL, FLAG_SIZE},
	{"scale", required_argument, NULL, FLAG_SCALE},
	{"transform", required_argument, NULL, FLAG_TRANSFORM},
	{"max-waste", required_argument, NULL, FLAG_MAX_WASTE},
	{"ignore-area", required_argument, NULL, FLAG_IGNORE_AREA},
	{"ignore-time", required_argument, NULL, FLAG_IGNORE_TIME},
	{"help", no_argument, NULL, FLAG_HELP},
	{"version", no_argument, NULL, FLAG_VERSION},
	{0},
};

static void print_help(void) {
	printf("usage: damage-check [FLAG...] -- PROGRAM [ARGUMENT...]\n"
		   "Runs a Wayland program with no display, and finds pixels that it changed without\n"
		   "damage, pixels that it forgot to repaint, and damage that changed nothing.\n"
		   "\n"
		   "Running\n"
		   "  --script FILE          input for the program, one command a line: move X Y, click,\n"
		   "                         press, release, scroll N, key ctrl+a, type TEXT, resize W H,\n"
		   "                         wait MILLISECONDS, idle, screenshot FILE\n"
		   "  --timeout SECONDS      the longest wait for a window, for idle, or for rest (%d)\n"
		   "  --size WxH             the output's size in pixels (%dx%d)\n"
		   "  --scale S              0.25 to 8, rounded to 120ths (1)\n"
		   "  --transform T          normal, 90, 180, 270, flipped, or flipped-90, -180 or -270\n"
		   "Judging\n"
		   "  --max-waste PERCENT    fail if more of the declared damage changed nothing\n"
		   "  --ignore-area X,Y,W,H  excuse faults in this part of the window\n"
		   "  --ignore-time FROM-TO  excuse faults in these milliseconds after the first window\n"
		   "Results\n"
		   "  --report DIR           write index.html, with pictures of each fault\n"
		   "  --json                 end with the findings as one JSON object\n"
		   "  --help, --version\n"
		   "\n"
		   "Exit status: 0 if clean, 1 for stale or forgotten pixels or too much waste, 2 for a\n"
		   "wrong command line or script, and 3 if nothing was shown or the program failed.\n",
		DEFAULT_TIMEOUT_SECONDS, DEFAULT_WIDTH, DEFAULT_HEIGHT);
}

/* Reads a whole number and then `end`, which may be the end of the text. */
static bool take_number(const char **text, char end, int32_t min, int32_t *out) {
	char *rest;
	const long long value = strtoll(*text, &rest, 10);
	if (rest == *text || *rest != end || value < min || value > INT32_MAX) {
		return false;
	}
	*out = (int32_t)value;
	*text = rest + 1;
	return true;
}

static bool has_space_for_excuse(const char *flag, size_t count) {
	if (count == MAX_EXCUSES) {
		cli_error("%s may be given %d times", flag, MAX_EXCUSES);
	}
	return count < MAX_EXCUSES;
}

static bool parse_area(struct check_options *options, const char *value) {
	struct rect area;
	const char *text = value;
	if (!take_number(&text, ',', INT32_MIN, &area.x) ||
		!take_number(&text, ',', INT32_MIN, &area.y) || !take_number(&text, ',', 1, &area.width) ||
		!take_number(&text, '\0', 1, &area.height)) {
		cli_error("--ignore-area takes X,Y,WIDTH,HEIGHT, such as 10,20,200,30, not '%s'", value);
		return false;
	}
	if (!has_space_for_excuse("--ignore-area", options->ignored_area_count)) {
		return false;
	}
	options->ignored_areas[options->ignored_area_count++] = area;
	return true;
}

static bool parse_time(struct check_options *options, const char *value) {
	int32_t from, to = INT32_MAX;
	const char *text = value;
	if (!take_number(&text, '-', 0, &from) || (*text && !take_number(&text, '\0', from, &to))) {
		cli_error(
			"--ignore-time takes FROM-TO in milliseconds, such as 0-500 or 2000-, not '%s'", value);
		return false;
	}
	if (!has_space_for_excuse("--ignore-time", options->ignored_time_count)) {
		return false;
	}
	options->ignored_times[options->ignored_time_count++] = (struct time_span){from, to};
	return true;
}

static bool parse_flag(struct options *compositor, int flag, const char *value) {
	struct check_options *options = wl_container_of(compositor, options, compositor);
	double seconds = 0;
	switch (flag) {
	case FLAG_SCRIPT:
		options->script = value;
		return true;
	case FLAG_REPORT:
		options->report = value;
		return true;
	case FLAG_TIMEOUT:
		if (!cli_parse_number("--timeout", value, 0.1, MAX_TIMEOUT_SECONDS, &seconds)) {
			return false;
		}
		options->timeout_ms = llround(seconds * 1000);
		return true;
	case FLAG_SCALE:
		return options_parse_scale(compositor, value);
	case FLAG_TRANSFORM:
		return options_parse_transform(compositor, value);
	case FLAG_MAX_WASTE:
		return cli_parse_number("--max-waste", value, 0, 100, &options->max_waste);
	case FLAG_IGNORE_AREA:
		return parse_area(options, value);
	case FLAG_IGNORE_TIME:
		return parse_time(options, value);
	default:
		return false;
	}
}

static const struct command_line command_line = {
	.program = "damage-check",
	.flags = flags,
	.parse_program_flag = parse_flag,
	.print_help = print_help,
	.takes_arguments = true,
};

enum options_result check_options_parse(int argc, char *argv[], struct check_options *options) {
	*options = (struct check_options){
		.compositor = {.common.window = {.backend = WINDOW_BACKEND_HEADLESS,
						   .width = DEFAULT_WIDTH,
						   .height = DEFAULT_HEIGHT},
			.scale_120 = WINDOW_SCALE_ONE,
			.threads = 1},
		.timeout_ms = (int64_t)DEFAULT_TIMEOUT_SECONDS * 1000,
		.max_waste = -1,
	};
	struct options *compositor = &options->compositor;
	const enum options_result outcome =
		flags_parse(&command_line, argc, argv, &compositor->common, compositor);
	if (outcome == OPTIONS_RUN && optind >= argc) {
		cli_error("name a program to check, as in 'damage-check -- foot'; try --help");
		return OPTIONS_INVALID;
	}
	compositor->program = argv + optind;
	return outcome;
}
