/* The command line of damage-trace. */
#ifndef TOOLS_TRACE_OPTIONS_H
#define TOOLS_TRACE_OPTIONS_H

#include "read/reader.h"

enum command {
	COMMAND_STATS,
	COMMAND_DUMP,
	COMMAND_HEATMAP,
	COMMAND_HELP,
	COMMAND_VERSION,
};

struct options {
	enum command command;
	/* Either may be "-". */
	const char *input, *output;
	bool json;
	/* Zero matches any. */
	uint32_t surface_id, surface_generation;
	enum trace_space space;
	uint32_t age;
	/* Zero for exact damage. */
	uint32_t max_rects;
};

/* "surface" and "buffer", then NULL. */
extern const char *const space_names[];

/* Prints an error and returns false for a bad command line. */
bool options_parse(int argc, char *argv[], struct options *options);

void options_print_help(void);

#endif
