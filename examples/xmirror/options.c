#include "options.h"

#include "cli.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

enum flag {
	FLAG_SOURCE = 256,
	FLAG_WINDOW,
	FLAG_REFINE,
	FLAG_BACKEND,
	FLAG_FRAMES,
	FLAG_PNG,
	FLAG_JSON,
	FLAG_HELP,
	FLAG_VERSION,
};

static const struct option flags[] = {
	{"source", required_argument, NULL, FLAG_SOURCE},
	{"window", required_argument, NULL, FLAG_WINDOW},
	{"refine", no_argument, NULL, FLAG_REFINE},
	{"backend", required_argument, NULL, FLAG_BACKEND},
	{"frames", required_argument, NULL, FLAG_FRAMES},
	{"png", required_argument, NULL, FLAG_PNG},
	{"json", no_argument, NULL, FLAG_JSON},
	{"help", no_argument, NULL, FLAG_HELP},
	{"version", no_argument, NULL, FLAG_VERSION},
	{0},
};

static const char help[] =
	"usage: damage-xmirror --source DISPLAY [FLAG...]\n"
	"Shows an X screen or window in a window of its own, moving only damaged pixels.\n"
	"\n"
	"  --source DISPLAY  the X display to watch, such as :1\n"
	"  --window ID       one window of it, in decimal or as 0x..., not the whole screen\n"
	"  --refine          compare the damaged pixels, and repaint only those that changed\n"
	"  --backend NAME    auto (the default), wayland, x11 or headless\n"
	"  --frames N        end after N frames; a still source gives only one\n"
	"  --png FILE        save the last frame\n"
	"  --json            print the closing report as JSON\n"
	"  --help, --version\n"
	"\n"
	"Exit status: 2 for a wrong command line, 1 if the source went away or for another\n"
	"failure, and otherwise 0.\n";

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
	int choice;
	switch (flag) {
	case FLAG_SOURCE:
		options->source = value;
		return true;
	case FLAG_WINDOW:
		return parse_window(value, &options->window);
	case FLAG_REFINE:
		options->refine = true;
		return true;
	case FLAG_BACKEND:
		if (!cli_parse_choice("--backend", value, window_backend_names, &choice)) {
			return false;
		}
		options->backend = (enum window_backend)choice;
		return true;
	case FLAG_FRAMES:
		return cli_parse_integer("--frames", value, 1, INT32_MAX, &options->frames);
	case FLAG_PNG:
		options->png = value;
		return true;
	case FLAG_JSON:
		options->json = true;
		return true;
	default:
		return false;
	}
}

enum options_outcome options_parse(int argc, char *argv[], struct options *options) {
	*options = (struct options){0};
	for (int flag; (flag = cli_next_flag(argc, argv, flags)) != -1;) {
		if (flag == FLAG_HELP) {
			fputs(help, stdout);
			return OPTIONS_ANSWERED;
		}
		if (flag == FLAG_VERSION) {
			printf("damage-xmirror %s\n", dmg_version());
			return OPTIONS_ANSWERED;
		}
		if (!take_flag(options, flag, optarg)) {
			return OPTIONS_REFUSED;
		}
	}
	if (optind < argc) {
		cli_error("unexpected argument '%s'; try --help", argv[optind]);
		return OPTIONS_REFUSED;
	}
	/* xcb would take an empty name for $DISPLAY. */
	if (!options->source || !*options->source) {
		cli_error("name the X display to watch, as in '--source :1'; try --help");
		return OPTIONS_REFUSED;
	}
	return OPTIONS_RUN;
}
