/* A WAYLAND_DEBUG log: picks the messages out of its lines and has them performed. */
#ifndef TOOLS_TRACE_READ_LOG_H
#define TOOLS_TRACE_READ_LOG_H

#include "requests.h"

enum {
	/* A whole message on the wire is at most 4 KB, and a journal's prefixes add to that. */
	LOG_LONGEST_STRING = 8192
};

/* A string argument with line ends in it, whose last line is still to come. */
struct open_string {
	/* Where it began, or 0 if none is open. */
	uint64_t line;
	/* NULL if the message does not matter. */
	const struct request *request;
	uint32_t id;
	/* That of the journal's prefix on its first line, which the others then have too. */
	size_t prefix_length;
	size_t length;
	char bytes[LOG_LONGEST_STRING];
};

struct log {
	struct reading *reading;
	struct client client;
	bool has_messages, has_stamps, has_requests;
	struct open_string string;
};

bool log_open(struct log *log, struct reading *reading);
/* It may change the line. */
void log_read_line(struct log *log, struct line line);
/* Called at the end of the input, if all went well. */
void log_finish(struct log *log);
void log_close(struct log *log);

#endif
