/* The part of the command line that the sample programs share. */
#ifndef EXAMPLES_COMMON_FLAGS_H
#define EXAMPLES_COMMON_FLAGS_H

#include "cli.h"
#include "window.h"

enum common_flag {
	FLAG_BACKEND = 256,
	FLAG_SIZE,
	FLAG_FRAMES,
	FLAG_PNG,
	FLAG_RECORD,
	FLAG_JSON,
	FLAG_HELP,
	FLAG_VERSION,
	/* A program numbers its own flags from here. */
	FLAG_FIRST_OWN,
};

/* Rows for every program's table. Those that take --size, --help or --version list them too. */
// clang-format off
#define COMMON_FLAGS \
	{"backend", required_argument, NULL, FLAG_BACKEND}, \
	{"frames", required_argument, NULL, FLAG_FRAMES}, \
	{"png", required_argument, NULL, FLAG_PNG}, \
	{"record", required_argument, NULL, FLAG_RECORD}, \
	{"json", no_argument, NULL, FLAG_JSON}
// clang-format on

struct common_options {
	struct window_options window;
	/* Zero for no limit. */
	uint64_t frames;
	/* NULL for none. */
	const char *png, *record;
	bool json;
};

/* Each program defines its own. */
struct options;

struct command_line {
	const char *program;
	const struct option *flags;
	int64_t max_frames;
	/* Returns false once it has reported a bad value. */
	bool (*take_own_flag)(struct options *options, int flag, const char *value);
	/* Answers FLAG_HELP. */
	void (*print_help)(void);
	/* Whether anything may follow the flags. It starts at `optind`. */
	bool takes_arguments;
};

enum options_outcome {
	OPTIONS_RUN,
	/* The help or the version has been printed. */
	OPTIONS_ANSWERED,
	/* The reason has been printed. */
	OPTIONS_REFUSED,
};

/* Changes only what a flag gives, so set the defaults first. */
enum options_outcome flags_parse(const struct command_line *line, int argc, char *argv[],
	struct common_options *common, struct options *own);

#endif
