/* Finds the Wayland messages among the lines of a log, and reassembles multi-line strings. */
#include "log.h"

#include "rust_string.h"

enum {
	/* Bounds the search for messages that have broken into one another. */
	MAX_MESSAGES_IN_A_LINE = 4
};

static const int32_t no_values[MESSAGE_MAX_VALUES];

void log_open(struct log *log, struct parse_context *context) {
	*log = (struct log){.context = context, .client.replay.context = context};
}

void log_close(struct log *log) {
	objects_finish(&log->client.objects);
	replay_close(&log->client.replay);
}

/* Returns the length of a journal's "date host program[pid]: " prefix, or 0. */
static size_t journal_prefix_length(struct text text) {
	const char *const end = memmem(text.start, text_length(text), "]: ", 3);
	return end != NULL ? (size_t)(end - text.start) + 3 : 0;
}

/*
 * Appends to the open string, and dispatches its request if the string ends here. Returns false if
 * that would make it longer than any real string.
 */
static bool add_to_string(struct log *log, struct text part) {
	struct open_string *string = &log->string;
	struct text last = text_trim_end(part);
	const bool ends = string->request != NULL
		? text_consume_suffix(&last, "\")")
		: text_consume_suffix(&last, ")") && text_find(last, '"') != NULL;
	part = ends ? last : part;
	if (text_length(part) >= sizeof(string->bytes) - string->length) {
		return false;
	}
	memcpy(string->bytes + string->length, part.start, text_length(part));
	string->length += text_length(part);
	if (!ends) {
		string->bytes[string->length++] = '\n';
		return true;
	}
	string->line = 0;
	if (string->request != NULL) {
		request_dispatch(string->request, &log->client, string->id, no_values,
			(struct text){string->bytes, string->bytes + string->length});
	}
	return true;
}

static void warn_of_cut_string(struct log *log) {
	context_warn(log->context, WARNING_CUT_LINE,
		"a string starts here and never ends, so its message is left out");
}

static void start_string(struct log *log, const struct request *request, struct text line,
	const struct message *message) {
	struct open_string *string = &log->string;
	string->line = log->context->line;
	string->request = request;
	string->id = message->id;
	string->prefix_length =
		journal_prefix_length((struct text){line.start, message->interface.start});
	string->length = 0;
	if (!add_to_string(log, (struct text){text_find(message->arguments, '"') + 1, line.end})) {
		string->line = 0;
		warn_of_cut_string(log);
	}
}

/*
 * The first request decides whether this is a client's log or a server's. Returns false for a
 * message in the other direction, which belongs to another connection.
 */
static bool check_direction(
	struct log *log, const struct request *request, const struct message *message) {
	const bool is_server_side = message->is_sent == request->is_event;
	if (!log->has_requests && !request->is_event) {
		log->has_requests = true;
		log->client.is_server_side = is_server_side;
	}
	if (is_server_side != log->client.is_server_side && request_is_get_registry(request)) {
		context_fail(log->context,
			"a compositor's log and a client's are mixed here: set WAYLAND_DEBUG=client, for one "
			"program only");
	}
	return is_server_side == log->client.is_server_side;
}

/* Finds a real message, skipping program output that only looks like one. */
static bool find_message(const struct log *log, struct text line, struct message *message) {
	for (; message_find(line, message); line = message->arguments) {
		if (message->has_timestamp ||
			(!log->has_timestamps && (message->is_sent || log->has_messages))) {
			return true;
		}
	}
	return false;
}

/* Returns false if the argument is not a string, or is an escaped one that does not end. */
static bool read_string_request(struct log *log, const struct request *request, struct text line,
	const struct message *message) {
	struct text arguments = message->arguments;
	const bool is_escaped = text_consume(&arguments, "Some(") || log->is_wayland_rs;
	if (!text_consume(&arguments, "\"")) {
		return false;
	}
	if (!is_escaped) {
		start_string(log, request, line, message);
		return true;
	}
	char bytes[LOG_MAX_STRING_LENGTH];
	size_t length;
	if (!rust_string_parse(arguments, bytes, sizeof(bytes), &length)) {
		return false;
	}
	request_dispatch(
		request, &log->client, message->id, no_values, (struct text){bytes, bytes + length});
	return true;
}

/* Returns false if the arguments cannot be read. */
static bool read_request(struct log *log, const struct request *request, struct text line,
	const struct message *message) {
	if (*request->signature == 's') {
		return read_string_request(log, request, line, message);
	}
	struct text arguments = message->arguments;
	int32_t values[MESSAGE_MAX_VALUES] = {0};
	if (!message_parse_arguments(arguments, request->signature, log->is_wayland_rs, values)) {
		return false;
	}
	if (*request->signature == 'n') {
		log->is_wayland_rs = !text_consume(&arguments, "new id");
	}
	request_dispatch(request, &log->client, message->id, values, arguments);
	return true;
}

/* The last line of a program that was killed may end anywhere, which needs no warning. */
static void read_messages(struct log *log, struct text line, bool is_unterminated) {
	struct message message;
	if (!find_message(log, line, &message)) {
		if (!is_unterminated && log->has_messages && message_is_cut_request(line)) {
			context_warn(log->context, WARNING_CUT_LINE, "a request is cut short, and is left out");
		}
		return;
	}
	log->has_messages = true;
	log->has_timestamps |= message.has_timestamp;
	int count = 0;
	do {
		const struct request *request = message.is_discarded ? NULL : request_find(&message);
		if (request == NULL || !check_direction(log, request, &message)) {
			if (message_has_open_string(message.arguments)) {
				start_string(log, NULL, line, &message);
			}
			return;
		}
		if (read_request(log, request, line, &message) || is_unterminated) {
			return;
		}
		context_warn(log->context, WARNING_CUT_LINE,
			"%s.%s is left out: its line is cut, or other output has broken into it",
			request->interface, request->name);
	} while (++count < MAX_MESSAGES_IN_A_LINE && find_message(log, message.arguments, &message));
}

/* The open string was cut, so the lines that were taken for the rest of it are read again. */
static void abandon_string(struct log *log) {
	struct parse_context *context = log->context;
	const uint64_t current_line = context->line;
	// A copy, since those lines may start strings of their own.
	const struct open_string cut = log->string;
	context->line = cut.line;
	warn_of_cut_string(log);
	struct text rest = {cut.bytes, cut.bytes + cut.length};
	rest.start = text_find(rest, '\n') + 1;
	for (const char *end; context->result == TRACE_DONE && (end = text_find(rest, '\n')) != NULL;
		 rest.start = end + 1) {
		context->line++;
		read_messages(log, (struct text){rest.start, end}, false);
	}
	log->string.line = 0;
	context->line = current_line;
}

/* Returns false if the line cannot be part of the open string. */
static bool continue_string(struct log *log, struct text line) {
	// Otherwise the end of this message's string would be taken for the end of the open one.
	struct message message;
	if (find_message(log, line, &message) && message_has_string(message.arguments)) {
		return false;
	}
	if (journal_prefix_length(line) == log->string.prefix_length) {
		line.start += log->string.prefix_length;
	}
	return add_to_string(log, line);
}

void log_read_line(struct log *log, struct line line) {
	const struct text text = message_strip_colours(line);
	if (log->string.line != 0) {
		if (continue_string(log, text)) {
			return;
		}
		abandon_string(log);
		if (log->context->result != TRACE_DONE) {
			return;
		}
	}
	read_messages(log, text, line.is_unterminated);
	if (line.is_unterminated) {
		log->string.line = 0;
	}
}

void log_finish(struct log *log) {
	struct parse_context *context = log->context;
	if (log->string.line != 0) {
		abandon_string(log);
	}
	context->line = 0;
	if (context->frames == 0 && log->client.saw_unknown_surface) {
		context_fail(context,
			"the log starts after its surfaces and buffers were made: record from the start of "
			"the program");
	}
}
