/* Finds the Wayland messages among the lines of a log, and reassembles those of several lines. */
#include "log.h"

#include "rust_string.h"

enum {
	/* Bounds the search for messages that have broken into one another. */
	MAX_MESSAGES_IN_A_LINE = 4,
	MAX_WRAPPED_LINES = 8,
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
	struct text so_far = {string->bytes, string->bytes + string->length};
	// The line was wrapped between the quote and the bracket.
	if (text_equals(last, ")") && text_consume_suffix(&so_far, "\"\n")) {
		string->length = text_length(so_far);
		static const char end[] = "\")";
		last = (struct text){end, end + strlen(end)};
	}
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
 * A request that is sent shows a client's log, and a get_registry that is received a server's. Any
 * other may only be quoted in prose. Returns false for a message in the other direction, which
 * belongs to another connection.
 */
static bool check_direction(
	struct log *log, const struct request *request, const struct message *message) {
	const bool is_server_side = message->is_sent == request->is_event;
	if (!log->knows_direction && !request->is_event) {
		log->has_requests = true;
		log->knows_direction = !is_server_side || request_is_get_registry(request);
		log->client.is_server_side = is_server_side;
	}
	if (is_server_side != log->client.is_server_side && request_is_get_registry(request)) {
		context_fail(log->context,
			"a compositor's log and a client's are mixed here: set WAYLAND_DEBUG=client, for one "
			"program only");
	}
	return is_server_side == log->client.is_server_side;
}

/* Whether a sentence goes on after the message, as in the report that comes before a log. */
static bool is_in_prose(const struct message *message) {
	struct text rest = text_trim_end(message->arguments);
	return !message->starts_line && !message_has_string(rest) && text_find(rest, ')') != NULL &&
		!text_consume_suffix(&rest, ")");
}

static bool is_tracked_event(const struct message *message) {
	const struct request *request = request_find(message);
	return request != NULL && request->is_event;
}

/* Finds a real message, skipping other text that only looks like one. */
static bool find_message(const struct log *log, struct text line, struct message *message) {
	for (; message_find(line, message); line = message->arguments) {
		if (!log->has_requests && is_in_prose(message)) {
			return false;
		}
		if (message->has_timestamp ||
			(message->starts_line && (message->is_sent || is_tracked_event(message))) ||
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
		log->is_wayland_rs = !text_consume(&arguments, "new");
	}
	request_dispatch(request, &log->client, message->id, values, arguments);
	return true;
}

static void note_gap(struct log *log, const char *warning) {
	context_warn(log->context, WARNING_CUT_LINE, "%s", warning);
	log->client.replay.gaps++;
}

/* The last line of a program that was killed may end anywhere, which needs no warning. */
static void read_messages(struct log *log, struct text line, bool is_unterminated) {
	struct message message;
	if (!find_message(log, line, &message)) {
		if (log->has_messages && message_is_omission(line)) {
			note_gap(log, "lines are missing here");
		} else if (!is_unterminated && log->has_messages && message_is_cut_request(line)) {
			note_gap(log, "a request is cut short, and is left out");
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
		log->client.replay.gaps++;
	} while (++count < MAX_MESSAGES_IN_A_LINE && find_message(log, message.arguments, &message));
}

/* Whether the next line may be the rest of this one. A tracked string keeps its line ends. */
static bool may_be_wrapped(struct text line) {
	if (text_consume_suffix(&line, ")") || message_is_omission(line)) {
		return false;
	}
	struct message message;
	if (!message_find(line, &message)) {
		return text_find(line, '[') != NULL || text_find(line, '>') != NULL;
	}
	if (!message_has_string(message.arguments)) {
		return text_find(message.arguments, ')') == NULL;
	}
	return request_find(&message) == NULL;
}

static struct text wrapped_text(const struct wrapped_message *wrapped) {
	return (struct text){wrapped->bytes, wrapped->bytes + wrapped->length};
}

static void read_wrapped(struct log *log) {
	struct parse_context *context = log->context;
	const uint64_t current_line = context->line;
	if (log->wrapped.line != 0) {
		context->line = log->wrapped.line;
		read_messages(log, wrapped_text(&log->wrapped), false);
		context->line = current_line;
		log->wrapped.line = log->wrapped.length = 0;
	}
}

static void read_wrapped_unless_continued(struct log *log, struct text line) {
	const struct wrapped_message *wrapped = &log->wrapped;
	struct message message;
	if (log->context->line - wrapped->line >= MAX_WRAPPED_LINES ||
		text_length(line) > sizeof(wrapped->bytes) - wrapped->length ||
		find_message(log, line, &message) || message_is_cut_request(line) ||
		message_is_omission(line)) {
		read_wrapped(log);
	}
}

/* Reads a line that is outside any string, or keeps it until its message is whole. */
static void join_line(struct log *log, struct text line, bool is_unterminated) {
	struct wrapped_message *wrapped = &log->wrapped;
	if (wrapped->line != 0) {
		read_wrapped_unless_continued(log, line);
		if (log->context->result != TRACE_DONE) {
			return;
		}
	}
	const bool is_first = wrapped->line == 0;
	if (text_length(line) > sizeof(wrapped->bytes) && message_has_lost_line_ends(line)) {
		log->has_messages = true;
		note_gap(log, "messages have run together, and are left out: keep the line ends");
	} else if (is_first &&
		(is_unterminated || text_length(line) > sizeof(wrapped->bytes) || !may_be_wrapped(line))) {
		read_messages(log, line, is_unterminated);
	} else {
		wrapped->line = is_first ? log->context->line : wrapped->line;
		memcpy(wrapped->bytes + wrapped->length, line.start, text_length(line));
		wrapped->length += text_length(line);
		if (!may_be_wrapped(wrapped_text(wrapped))) {
			read_wrapped(log);
		}
	}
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
		join_line(log, (struct text){rest.start, end}, false);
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
	if (log->wrapped.line != 0) {
		read_wrapped_unless_continued(log, text);
	}
	if (log->string.line != 0) {
		if (continue_string(log, text)) {
			return;
		}
		abandon_string(log);
		if (log->context->result != TRACE_DONE) {
			return;
		}
	}
	join_line(log, text, line.is_unterminated);
	if (line.is_unterminated) {
		log->string.line = 0;
	}
}

void log_finish(struct log *log) {
	struct parse_context *context = log->context;
	read_wrapped(log);
	if (log->string.line != 0) {
		abandon_string(log);
	}
	if (context->result == TRACE_DONE) {
		read_wrapped(log);
	}
	context->line = 0;
	if (context->frames == 0 && log->client.replay.gaps > 0) {
		context_fail(context, "no frame is left, as lines are cut or missing: use the whole log");
	} else if (context->frames == 0 && log->client.saw_unknown_surface) {
		context_fail(context,
			"the log starts after its surfaces and buffers were made: record from the start of "
			"the program");
	}
}
