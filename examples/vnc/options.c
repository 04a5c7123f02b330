/* Command-line parsing and help for damage-vnc. */
#include "options.h"

#include "cli.h"

enum flag {
	FLAG_SOURCE = 256,
	FLAG_PORT,
	FLAG_HELP,
	FLAG_VERSION,
};

static const struct option flags[] = {
	{"source", required_argument, NULL, FLAG_SOURCE},
	{"port", required_argument, NULL, FLAG_PORT},
	{"help", no_argument, NULL, FLAG_HELP},
	{"version", no_argument, NULL, FLAG_VERSION},
	{0},
};

void options_print_help(void) {
	printf("usage: damage-vnc --source DISPLAY [--port N]\n"
		   "Shows an X screen to VNC viewers, and sends what only moved as copies. It takes no\n"
		   "input, asks for no password, and listens on loopback only.\n"
		   "\n"
		   "  --source DISPLAY  the X display to show, such as :1\n"
		   "  --port N          the TCP port (5900); 0 takes a free one\n"
		   "  --help, --version\n");
}

bool options_parse(struct options *options, int argc, char *argv[]) {
	*options = (struct options){.source = "", .port = 5900};
	for (int flag; (flag = cli_next_flag(argc, argv, flags)) != -1;) {
		if (flag == FLAG_SOURCE) {
			options->source = optarg;
		} else if (flag == FLAG_HELP) {
			options->help = true;
		} else if (flag == FLAG_VERSION) {
			options->version = true;
		} else if (flag != FLAG_PORT ||
			!cli_parse_integer("--port", optarg, 0, UINT16_MAX, &options->port)) {
			return false;
		}
	}
	if (optind < argc) {
		cli_error("unexpected argument '%s'; try --help", argv[optind]);
		return false;
	}
	/* xcb would treat an empty name as $DISPLAY. */
	if (!*options->source && !options->help && !options->version) {
		cli_error("name the X display to show, as in '--source :1'; try --help");
		return false;
	}
	return true;
}
