/* Command-line parsing and help for damage-trace. */
#include "options.h"

#include <cli.h>
#include <string.h>

enum {
	/* The maximum depth of a dmg_history. */
	MAX_AGE = 1024,
	MAX_RECTS = 1000000,
};

enum flag {
	FLAG_POSITIONAL = 1,
	FLAG_HELP = 'h',
	FLAG_OUTPUT = 'o',
	FLAG_VERSION = 256,
	FLAG_JSON,
	FLAG_SURFACE,
	FLAG_SPACE,
	FLAG_AGE,
	FLAG_MAX_RECTS,
};

static const struct option flags[] = {
	{"help", no_argument, NULL, FLAG_HELP},
	{"version", no_argument, NULL, FLAG_VERSION},
	{"json", no_argument, NULL, FLAG_JSON},
	{"surface", required_argument, NULL, FLAG_SURFACE},
	{"space", required_argument, NULL, FLAG_SPACE},
	{"age", required_argument, NULL, FLAG_AGE},
	{"max-rects", required_argument, NULL, FLAG_MAX_RECTS},
	{"output", required_argument, NULL, FLAG_OUTPUT},
	{0},
};

static const char *const command_names[] = {"stats", "dump", "heatmap", NULL};
const char *const space_names[] = {"surface", "buffer", NULL};

void options_print_help(void) {
	puts("Usage: damage-trace stats FILE [--json]\n"
		 "       damage-trace dump FILE [--surface ID] [--space surface|buffer]\n"
		 "                              [--age N] [--max-rects N]\n"
		 "       damage-trace heatmap FILE -o OUT.png [--surface ID] [--space ...]\n"
		 "\n"
		 "Shows what a program damages. FILE is a Wayland client's log or a .rects file,\n"
		 "and - is standard input. To begin:\n"
		 "\n"
		 "  WAYLAND_DEBUG=1 program 2>log\n"
		 "  damage-trace stats log\n"
		 "\n"
		 "Commands:\n"
		 "  stats    how much each surface damages, and what repainting it would cost\n"
		 "  dump     one surface's damage, frame by frame, as .rects\n"
		 "  heatmap  a picture of where and how often one surface is damaged\n"
		 "\n"
		 "Flags:\n"
		 "  --json             print JSON\n"
		 "  --surface ID       the wl_surface's id, or ID.N for the Nth surface to have it\n"
		 "                     (default: the one with the most frames)\n"
		 "  --space SPACE      surface or buffer coordinates (default: surface)\n"
		 "  --age N            what a buffer N frames old must repaint (default: 1)\n"
		 "  --max-rects N      cover each frame with at most N boxes (default: exact)\n"
		 "  -o, --output FILE  where the picture goes; - is standard output\n"
		 "  -h, --help         print this\n"
		 "  --version          print the version");
}

static bool command_accepts(enum command command, int flag) {
	switch (flag) {
	case FLAG_JSON:
		return command == COMMAND_STATS;
	case FLAG_SURFACE:
	case FLAG_SPACE:
		return command != COMMAND_STATS;
	case FLAG_OUTPUT:
		return command == COMMAND_HEATMAP;
	default:
		return command == COMMAND_DUMP;
	}
}

static bool parse_count(const char *flag, const char *text, uint32_t max, uint32_t *out) {
	int64_t value;
	if (!cli_parse_integer(flag, text, 1, max, &value)) {
		return false;
	}
	*out = (uint32_t)value;
	return true;
}

static bool parse_surface(const char *text, struct options *options) {
	char id[64];
	const char *dot = strchrnul(text, '.');
	snprintf(id, sizeof(id), "%.*s", (int)(dot - text), text);
	options->surface_generation = 0;
	return parse_count("--surface", id, UINT32_MAX, &options->surface_id) &&
		(!*dot ||
			parse_count("N in --surface ID.N", dot + 1, UINT32_MAX, &options->surface_generation));
}

static bool parse_flag(int flag, const char *value, struct options *options) {
	int space = TRACE_SPACE_SURFACE;
	bool is_valid = true;
	switch (flag) {
	case FLAG_JSON:
		options->json = true;
		break;
	case FLAG_OUTPUT:
		options->output = value;
		break;
	case FLAG_SURFACE:
		return parse_surface(value, options);
	case FLAG_SPACE:
		is_valid = cli_parse_choice("--space", value, space_names, &space);
		options->space = (enum trace_space)space;
		break;
	case FLAG_AGE:
		return parse_count("--age", value, MAX_AGE, &options->age);
	case FLAG_MAX_RECTS:
		return parse_count("--max-rects", value, MAX_RECTS, &options->max_rects);
	default:
		return false;
	}
	return is_valid;
}

/* The first positional argument is the command, and the second is the file. */
static bool parse_positional(const char *word, int position, struct options *options) {
	if (position > 1) {
		cli_error("only one FILE can be read, so '%s' is too many", word);
		return false;
	}
	if (position == 1) {
		options->input = word;
		return true;
	}
	int command = COMMAND_HELP;
	const bool is_known = cli_parse_choice("the command", word, command_names, &command);
	options->command = (enum command)command;
	return is_known;
}

static bool validate(const struct options *options, const bool given[]) {
	if (options->command == COMMAND_HELP) {
		cli_error("give a command: stats, dump or heatmap (try --help)");
		return false;
	}
	const char *command = command_names[options->command];
	for (const struct option *flag = flags; flag->name; flag++) {
		if (given[flag->val] && !command_accepts(options->command, flag->val)) {
			cli_error("%s does not take --%s (try --help)", command, flag->name);
			return false;
		}
	}
	if (!options->input) {
		cli_error("%s needs a FILE, or - for standard input", command);
		return false;
	}
	if (options->command == COMMAND_HEATMAP && (!options->output || !*options->output)) {
		cli_error("heatmap needs -o OUT.png");
		return false;
	}
	return true;
}

bool options_parse(int argc, char *argv[], struct options *options) {
	*options = (struct options){.command = COMMAND_HELP, .age = 1};
	bool given[FLAG_MAX_RECTS + 1] = {false};
	int words = 0;
	for (int flag; (flag = cli_next_argument(argc, argv, "-:ho:", flags)) != -1;) {
		if (flag == FLAG_HELP || flag == FLAG_VERSION) {
			options->command = flag == FLAG_HELP ? COMMAND_HELP : COMMAND_VERSION;
			return true;
		}
		if (flag == FLAG_POSITIONAL ? !parse_positional(optarg, words++, options)
									: !parse_flag(flag, optarg, options)) {
			return false;
		}
		given[flag] = true;
	}
	// Arguments after "--".
	for (int i = optind; i < argc; i++) {
		if (!parse_positional(argv[i], words++, options)) {
			return false;
		}
	}
	return validate(options, given);
}
