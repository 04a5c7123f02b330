/* The syntax of what libwayland or wayland-rs prints for one request or event. */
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
	/* Whether the line has "->", "<-", a timestamp and the word "discarded". */
	bool is_sent, is_received, has_timestamp, is_discarded;
	/* Whether nothing but a journal's prefix or a quotation mark comes before it. */
	bool starts_line;
};

/* Removes ANSI colour codes in place, except inside a string argument. */
struct text message_strip_colours(struct line line);

/* Finds the first message on a line, skipping any text before it. */
bool message_find(struct text line, struct message *message);

/* Whether a line with no message is a request that was cut before its arguments. */
bool message_is_cut_request(struct text line);

/* Whether a line stands for omitted ones, as "...", "[...]" and "<snip>" do. */
bool message_is_omission(struct text line);

/* Whether a line holds a commit and then more messages, as after a paste that lost line ends. */
bool message_has_lost_line_ends(struct text line);

/* Whether a string starts among the arguments. */
bool message_has_string(struct text arguments);

/* Whether the line ends inside a string. libwayland prints strings unescaped. */
bool message_has_open_string(struct text arguments);

/*
 * Parses arguments by a signature with one letter each:
 *   i  integer
 *   f  fixed-point number; with `is_wayland_rs`, one with no fraction is a raw wl_fixed_t
 *   o  object id, converted to int32_t; nil is 0
 *   n  new id, likewise, but never 0
 *   _  skipped
 *   *  skips the rest, which may be cut; must be last
 */
bool message_parse_arguments(struct text arguments, const char *signature, bool is_wayland_rs,
	int32_t values[static MESSAGE_MAX_VALUES]);

#endif
