#include "log.h"

static const int32_t no_values[MESSAGE_MAX_VALUES];

bool log_open(struct log *log, struct reading *reading) {
	*log = (struct log){.reading = reading};
	return replay_open(&log->client.replay, reading);
}

void log_close(struct log *log) {
	objects_finish(&log->client.objects);
	replay_close(&log->client.replay);
}

/* Of "date host program[pid]: ", or 0. */
static size_t journal_prefix_length(struct text text) {
	const char *const end = memmem(text.start, text_length(text), "]: ", 3);
	return end != NULL ? (size_t)(end - text.start) + 3 : 0;
}

/* Takes a line's part of the open string, and performs the request if the string ends there. */
static void add_to_string(struct log *log, struct text part) {
	struct open_string *string = &log->string;
	struct text last = text_trimmed(part);
	const bool ends = string->request != NULL
		? text_take_last(&last, "\")")
		: text_take_last(&last, ")") && text_find(last, '"') != NULL;
	part = ends ? last : part;
	if (text_length(part) >= sizeof(string->bytes) - string->length) {
		log->reading->line = string->line;
		reading_fail(log->reading, "a string starts here and does not end within %d bytes",
			LOG_LONGEST_STRING);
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
		request_perform(string->request, &log->client, string->id, no_values,
			(struct text){string->bytes, string->bytes + string->length});
	}
}

static void start_string(struct log *log, const struct request *request, struct text line,
	const struct message *message) {
	struct open_string *string = &log->string;
	string->line = log->reading->line;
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

/* The first request shows whose log this is. What then goes the wrong way is not the client's. */
static bool goes_the_right_way(
	struct log *log, const struct request *request, const struct message *message) {
	const bool is_served = message->is_sent == request->is_event;
	if (!log->has_requests && !request->is_event) {
		log->has_requests = true;
		log->client.is_served = is_served;
	}
	if (is_served != log->client.is_served && request_is_greeting(request)) {
		reading_fail(log->reading,
			"a compositor's log and a client's are mixed here: set WAYLAND_DEBUG=client, for one "
			"program only");
	}
	return is_served == log->client.is_served;
}

/* Finds libwayland's message, as opposed to one that the program's own output mentions. */
static bool find_message(struct log *log, struct text line, struct message *message) {
	for (; message_find(line, message); line = message->arguments) {
		if (message->is_stamped || (!log->has_stamps && (message->is_sent || log->has_messages))) {
			log->has_messages = true;
			log->has_stamps |= message->is_stamped;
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
	if (request == NULL || !goes_the_right_way(log, request, &message)) {
		if (message_has_open_string(arguments)) {
			start_string(log, NULL, text, &message);
		}
	} else if (*request->signature == 's' && text_take(&arguments, "\"")) {
		start_string(log, request, text, &message);
	} else if (*request->signature != 's' &&
		message_parse_arguments(arguments, request->signature, values)) {
		request_perform(request, &log->client, message.id, values, arguments);
	} else if (!line.is_cut) {
		reading_fail(log->reading,
			"cannot read the arguments of %s.%s: other output may have broken into the message",
			request->interface, request->name);
	}
}

void log_finish(struct log *log) {
	struct reading *reading = log->reading;
	const uint64_t last_line = reading->line;
	reading->line = log->string.line;
	if (reading->line != 0 && reading->line != last_line) {
		reading_warn(reading, "a string starts here and never ends, so the rest is left out");
	}
	reading->line = 0;
	if (reading->frames == 0 && log->client.saw_unmade_surface) {
		reading_fail(reading,
			"the log starts after its surfaces and buffers were made: record from the start of "
			"the program");
	}
}
