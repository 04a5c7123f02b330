/* The WAYLAND_DEBUG log parser: extracts messages from lines and dispatches them. */
#ifndef TOOLS_TRACE_READ_LOG_H
#define TOOLS_TRACE_READ_LOG_H

#include "requests.h"

enum {
	/* A whole message on the wire is at most 4 KB, and a journal's prefixes add to that. */
	LOG_MAX_STRING_LENGTH = 8192,
	/* Ample for the messages that are tracked, strings aside. */
	LOG_MAX_WRAPPED_LENGTH = 512,
};

/* A multi-line string argument whose last line has not been read yet. */
struct open_string {
	/* The number of its first line, or 0 if no string is open. */
	uint64_t line;
	/* NULL if the message is ignored. */
	const struct request *request;
	uint32_t id;
	/* The length of the journal prefix on its first line. Continuation lines have the same. */
	size_t prefix_length;
	size_t length;
	char bytes[LOG_MAX_STRING_LENGTH];
};

/* The start of a message, which the next lines may complete. */
struct wrapped_message {
	/* The number of its first line, or 0 if there is none. */
	uint64_t line;
	size_t length;
	char bytes[LOG_MAX_WRAPPED_LENGTH];
};

struct log {
	struct parse_context *context;
	struct client client;
	bool has_messages, has_timestamps, has_requests;
	/* Whether `client.is_server_side` is more than a guess. */
	bool knows_direction;
	/* Whether the latest new id was printed as wayland-rs does, without "new id". */
	bool is_wayland_rs;
	struct open_string string;
	struct wrapped_message wrapped;
};

void log_open(struct log *log, struct parse_context *context);
/* May modify the line in place. */
void log_read_line(struct log *log, struct line line);
/* Call at the end of the input, unless parsing failed or was stopped. */
void log_finish(struct log *log);
void log_close(struct log *log);

#endif
