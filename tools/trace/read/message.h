/* The syntax of what libwayland prints for one request or event. */
#ifndef TOOLS_TRACE_READ_MESSAGE_H
#define TOOLS_TRACE_READ_MESSAGE_H

#include "lines.h"

enum {
	MESSAGE_MAX_VALUES = 4
};

struct message {
	struct text interface, name;
	/* From after the opening bracket to the end of the line. */
	struct text arguments;
	uint32_t id;
	/* Whether it has the arrow, a time stamp and the word "discarded". */
	bool is_sent, is_stamped, is_discarded;
};

/* Removes colour codes, but not from a string argument. */
struct text message_strip_colours(struct line line);

/* Finds the first message on a line, after whatever else is there. */
bool message_find(struct text line, struct message *message);

/* Whether these arguments stop in the middle of a string, which is printed with no escapes. */
bool message_has_open_string(struct text arguments);

/*
 * Reads the arguments that a signature names, a letter each: i for an integer, f for a fixed-point
 * number, o for an object, new or not, where nil is 0, and _ for one to skip. A last * skips the
 * rest. Ids come out with their bits unchanged.
 */
bool message_parse_arguments(
	struct text arguments, const char *signature, int32_t values[static MESSAGE_MAX_VALUES]);

#endif
