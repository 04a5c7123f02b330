/* Command-line parsing that the windowed programs share. */
#ifndef TOOLS_COMMON_FLAGS_H
#define TOOLS_COMMON_FLAGS_H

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
	FLAG_FIRST_PROGRAM,
};

/* Entries for every program's option table. Programs add --size, --help and --version. */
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
	/* Prints an error and returns false for an invalid value. */
	bool (*parse_program_flag)(struct options *options, int flag, const char *value);
	/* Called for FLAG_HELP. */
	void (*print_help)(void);
	/* Whether positional arguments may follow the flags. They start at `optind`. */
	bool takes_arguments;
};

enum options_result {
	OPTIONS_RUN,
	/* The help or the version has been printed. */
	OPTIONS_EXIT,
	/* An error has been printed. */
	OPTIONS_INVALID,
};

/* Sets only the options that are given, so fill in the defaults first. */
enum options_result flags_parse(const struct command_line *line, int argc, char *argv[],
	struct common_options *common, struct options *program_options);

#endif
