#include "options.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

enum flag {
	FLAG_SOURCE = FLAG_FIRST_OWN,
	FLAG_WINDOW,
	FLAG_REFINE,
};

static const struct option flags[] = {
	COMMON_FLAGS,
	{"source", required_argument, NULL, FLAG_SOURCE},
	{"window", required_argument, NULL, FLAG_WINDOW},
	{"refine", no_argument, NULL, FLAG_REFINE},
	{"help", no_argument, NULL, FLAG_HELP},
	{"version", no_argument, NULL, FLAG_VERSION},
	{0},
};

static void print_help(void) {
	printf("usage: damage-xmirror --source DISPLAY [FLAG...]\n"
		   "Shows an X screen or window in a window of its own, moving only damaged pixels.\n"
		   "\n"
		   "  --source DISPLAY  the X display to watch, such as :1\n"
		   "  --window ID       one window of it, in decimal or as 0x..., not the whole screen\n"
		   "  --refine          compare the damaged pixels, and repaint only those that changed\n"
		   "  --backend NAME    auto (the default), wayland, x11 or headless\n"
		   "  --frames N        end after N frames; a still source gives only one\n"
		   "  --png FILE        save the last frame\n"
		   "  --record FILE     write each frame's damage, for damage-trace\n"
		   "  --json            print the closing report as JSON\n"
		   "  --help, --version\n"
		   "\n"
		   "Exit status: 2 for a wrong command line, 1 if the source went away or for another\n"
		   "failure, and otherwise 0.\n");
}

static bool parse_window(const char *text, uint32_t *out) {
	char *end;
	const unsigned long long id = strtoull(text, &end, strncasecmp(text, "0x", 2) == 0 ? 16 : 10);
	if (!isdigit((unsigned char)*text) || *end || id == 0 || id > UINT32_MAX) {
		cli_error("--window takes an id such as 0x400001 or 4194305, not '%s'", text);
		return false;
	}
	*out = (uint32_t)id;
	return true;
}

static bool take_flag(struct options *options, int flag, const char *value) {
	switch (flag) {
	case FLAG_SOURCE:
		options->source = value;
		return true;
	case FLAG_WINDOW:
		return parse_window(value, &options->window);
	case FLAG_REFINE:
		options->refine = true;
		return true;
	default:
		return false;
	}
}

static const struct command_line command_line = {
	.program = "damage-xmirror",
	.flags = flags,
	.max_frames = INT32_MAX,
	.take_own_flag = take_flag,
	.print_help = print_help,
};

enum options_outcome options_parse(int argc, char *argv[], struct options *options) {
	*options = (struct options){0};
	const enum options_outcome outcome =
		flags_parse(&command_line, argc, argv, &options->common, options);
	if (outcome != OPTIONS_RUN) {
		return outcome;
	}
	/* xcb would take an empty name for $DISPLAY. */
	if (!options->source || !*options->source) {
		cli_error("name the X display to watch, as in '--source :1'; try --help");
		return OPTIONS_REFUSED;
	}
	return OPTIONS_RUN;
}
