/* The command line of damage-vnc. */
#ifndef EXAMPLES_VNC_OPTIONS_H
#define EXAMPLES_VNC_OPTIONS_H

#include <stdbool.h>
#include <stdint.h>

struct options {
	const char *source;
	int64_t port;
	bool help, version;
};

/* Prints an error and returns false for a bad command line. */
bool options_parse(struct options *options, int argc, char *argv[]);

void options_print_help(void);

#endif
