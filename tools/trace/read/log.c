/* Finds libwayland's messages among the lines of a log, and reassembles multi-line strings. */
#include "log.h"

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

/* Appends to the open string, and dispatches its request if the string ends here. */
static void add_to_string(struct log *log, struct text part) {
	struct open_string *string = &log->string;
	struct text last = text_trim_end(part);
	const bool ends = string->request != NULL
		? text_consume_suffix(&last, "\")")
		: text_consume_suffix(&last, ")") && text_find(last, '"') != NULL;
	part = ends ? last : part;
	if (text_length(part) >= sizeof(string->bytes) - string->length) {
		log->context->line = string->line;
		context_fail(log->context, "a string starts here and does not end within %d bytes",
			LOG_MAX_STRING_LENGTH);
		return;
	}
	memcpy(string->bytes + string->length, part.start, text_length(part));
	string->length += text_length(part);
	if (!ends) {
		string->bytes[string->length++] = '\n';
		return;
	}
	string->line = 0;
	if (string->request != NULL) {
		request_dispatch(string->request, &log->client, string->id, no_values,
			(struct text){string->bytes, string->bytes + string->length});
	}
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
	add_to_string(log, (struct text){text_find(message->arguments, '"') + 1, line.end});
}

static void continue_string(struct log *log, struct text line) {
	if (journal_prefix_length(line) == log->string.prefix_length) {
		line.start += log->string.prefix_length;
	}
	add_to_string(log, line);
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
static bool find_message(struct log *log, struct text line, struct message *message) {
	for (; message_find(line, message); line = message->arguments) {
		if (message->has_timestamp ||
			(!log->has_timestamps && (message->is_sent || log->has_messages))) {
			log->has_messages = true;
			log->has_timestamps |= message->has_timestamp;
			return true;
		}
	}
	return false;
}

void log_read_line(struct log *log, struct line line) {
	const struct text text = message_strip_colours(line);
	struct message message;
	if (log->string.line != 0) {
		continue_string(log, text);
		return;
	}
	if (!find_message(log, text, &message)) {
		return;
	}
	const struct request *request = message.is_discarded ? NULL : request_find(&message);
	struct text arguments = message.arguments;
	int32_t values[MESSAGE_MAX_VALUES] = {0};
	if (request == NULL || !check_direction(log, request, &message)) {
		if (message_has_open_string(arguments)) {
			start_string(log, NULL, text, &message);
		}
	} else if (*request->signature == 's' && text_consume(&arguments, "\"")) {
		start_string(log, request, text, &message);
	} else if (*request->signature != 's' &&
		message_parse_arguments(arguments, request->signature, values)) {
		request_dispatch(request, &log->client, message.id, values, arguments);
	} else if (!line.is_unterminated) {
		context_fail(log->context,
			"cannot read the arguments of %s.%s: other output may have broken into the message",
			request->interface, request->name);
	}
}

void log_finish(struct log *log) {
	struct parse_context *context = log->context;
	const uint64_t last_line = context->line;
	context->line = log->string.line;
	if (context->line != 0 && context->line != last_line) {
		context_warn(context, "a string starts here and never ends, so the rest is left out");
	}
	context->line = 0;
	if (context->frames == 0 && log->client.saw_unknown_surface) {
		context_fail(context,
			"the log starts after its surfaces and buffers were made: record from the start of "
			"the program");
	}
}
