/* Parses one message of a WAYLAND_DEBUG log. */
#include "message.h"

#include <ctype.h>

static bool is_identifier_char(char c) {
	return isalnum((unsigned char)c) || c == '_';
}

static bool is_timestamp_char(char c) {
	return is_digit(c) || c == '.' || c == ',' || c == ':';
}

struct text message_strip_colours(struct line line) {
	char *to = memchr(line.start, '\033', text_length(line_text(line)));
	if (to == NULL) {
		return line_text(line);
	}
	const char *const last_quote = memrchr(line.start, '"', text_length(line_text(line)));
	const char *const string = memmem(line.start, text_length(line_text(line)), "(\"", 2);
	for (const char *from = to; from != line.end;) {
		if (*from != '\033' || line.end - from < 2 || from[1] != '[' ||
			(string != NULL && from > string && from < last_quote)) {
			*to++ = *from++;
			continue;
		}
		// Skip the escape sequence's parameters, then its final byte.
		for (from += 2; from != line.end && *from >= ' ' && *from < '@'; from++) {
		}
		from += from != line.end;
	}
	return (struct text){line.start, to};
}

static struct text consume_suffix_while(struct text *text, bool (*matches_class)(char)) {
	const char *const end = text->end;
	while (!text_is_empty(*text) && matches_class(text->end[-1])) {
		text->end--;
	}
	return (struct text){text->end, end};
}

/* Web pages and mail programs replace spaces with U+00A0. */
static void skip_spaces(struct text *text) {
	do {
		text_skip_blanks(text);
	} while (text_consume(text, "\u00a0"));
}

/* Parses "interface@id.name" backwards. */
static bool parse_target(struct text *before, struct message *message) {
	message->name = consume_suffix_while(before, is_identifier_char);
	if (text_is_empty(message->name) || !text_consume_suffix(before, ".")) {
		return false;
	}
	// wayland-rs 0.29 marks a request to a destroyed object, which it does not send.
	message->is_discarded = text_consume_suffix(before, "[ZOMBIE]");
	struct text digits = consume_suffix_while(before, is_digit);
	int64_t id;
	if (!text_parse_integer(&digits, &id) || id > UINT32_MAX ||
		!(text_consume_suffix(before, "@") || text_consume_suffix(before, "#"))) {
		return false;
	}
	message->id = (uint32_t)id;
	message->interface = consume_suffix_while(before, is_identifier_char);
	return !text_is_empty(message->interface);
}

/* Parses "[time][rs] TID#1 {queue} discarded -> " backwards. Every part is optional. */
static void parse_prefix(struct text before, struct message *message) {
	message->is_sent = message->is_received = false;
	bool has_queue = false;
	for (;;) {
		before = text_trim_end(before);
		struct text rest = before;
		// Most lines are at their timestamp by now.
		if (text_length(before) >= 2 && before.end[-1] == ']' && is_digit(before.end[-2])) {
			break;
		}
		if (text_consume_suffix(&before, "->") || text_consume_suffix(&before, "-&gt;") ||
			text_consume_suffix(&before, "\u2192")) {
			message->is_sent = true;
		} else if (text_consume_suffix(&before, "<-") || text_consume_suffix(&before, "&lt;-")) {
			message->is_received = true;
		} else if (text_consume_suffix(&before, "discarded") ||
			text_consume_suffix(&before, "[discarded]")) {
			message->is_discarded = true;
		} else if (!has_queue && text_consume_suffix(&before, "}")) {
			const char *const brace = memrchr(before.start, '{', text_length(before));
			before.end = brace != NULL ? brace : before.start;
			has_queue = true;
		} else if (!text_is_empty(consume_suffix_while(&rest, is_digit)) &&
			text_consume_suffix(&rest, "TID#")) {
			before = rest;
		} else if (!text_consume_suffix(&before, "[rs]") &&
			!text_consume_suffix(&before, "\u00a0")) {
			break;
		}
	}
	message->starts_line = text_is_empty(before) || text_equals(before, ">") ||
		text_consume_suffix(&(struct text){before.start, before.end}, "]:");
	// A timestamp may end in a unit or a time zone.
	const bool has_bracket = text_consume_suffix(&before, "]");
	while (!text_is_empty(before) && !is_timestamp_char(before.end[-1]) && before.end[-1] != '[') {
		before.end--;
	}
	message->has_timestamp = has_bracket && !text_is_empty(before) && is_digit(before.end[-1]);
}

bool message_find(struct text line, struct message *message) {
	for (const char *from = line.start, *bracket;
		 (bracket = text_find((struct text){from, line.end}, '(')) != NULL; from = bracket + 1) {
		struct text before = {line.start, bracket};
		// wayland-rs writes an event as "name, (", and once wrote a request as "name (".
		const bool has_space = text_consume_suffix(&before, " ");
		if (has_space) {
			text_consume_suffix(&before, ",");
		}
		if (parse_target(&before, message)) {
			message->arguments = (struct text){bracket + 1, line.end};
			parse_prefix(before, message);
			if (!has_space || message->is_sent || message->is_received) {
				return true;
			}
		}
	}
	return false;
}

bool message_is_cut_request(struct text line) {
	const char *const arrow = memmem(line.start, text_length(line), "-> w", 4);
	if (arrow == NULL) {
		return false;
	}
	struct text target = {arrow + 3, line.end};
	struct message message = {0};
	parse_prefix((struct text){line.start, arrow}, &message);
	return (message.has_timestamp || message.starts_line) && !message.is_discarded &&
		(text_consume(&target, "wl_") || text_consume(&target, "wp_"));
}

static bool is_decoration(char c) {
	return c != '\0' && strchr(" \t[]<>()-", c) != NULL;
}

bool message_is_omission(struct text line) {
	consume_suffix_while(&line, is_decoration);
	while (!text_is_empty(line) && is_decoration(*line.start)) {
		line.start++;
	}
	while (text_length(line) > 3 && *line.start == '.') {
		line.start++;
	}
	return text_equals(line, "...") || text_equals(line, "\u2026") || text_equals(line, "snip");
}

bool message_has_lost_line_ends(struct text line) {
	static const char joint[] = ".commit() [";
	return memmem(line.start, text_length(line), joint, strlen(joint)) != NULL;
}

bool message_has_string(struct text arguments) {
	const char *const quote = text_find(arguments, '"');
	return quote != NULL && text_find((struct text){arguments.start, quote}, ')') == NULL;
}

bool message_has_open_string(struct text arguments) {
	if (!message_has_string(arguments)) {
		return false;
	}
	struct text rest = text_trim_end((struct text){text_find(arguments, '"') + 1, arguments.end});
	return !text_consume_suffix(&rest, ")") || text_find(rest, '"') == NULL;
}

/* Parses a wl_fixed_t, in 1/256 units. Older libwayland uses the locale's decimal separator. */
static bool parse_fixed(struct text *text, bool may_be_raw, int64_t *out) {
	const bool is_negative = text_consume(text, "-");
	int64_t whole, fraction = 0, unit = 1;
	if (!text_parse_integer(text, &whole)) {
		return false;
	}
	if (text_length(*text) >= 2 && (*text->start == '.' || *text->start == ',') &&
		is_digit(text->start[1])) {
		for (text->start++; !text_is_empty(*text) && is_digit(*text->start); text->start++) {
			if (unit < INT32_MAX) {
				fraction = fraction * 10 + (*text->start - '0');
				unit *= 10;
			}
		}
	}
	const bool is_raw = may_be_raw && unit == 1;
	const int64_t value = is_raw ? whole : whole * 256 + (fraction * 256 + unit / 2) / unit;
	*out = is_negative ? -value : value;
	return true;
}

static bool parse_object(struct text *text, int64_t *out) {
	*out = 0;
	if (text_consume(text, "nil")) {
		return true;
	}
	// A line that was wrapped at one of these spaces has lost it.
	if (text_consume(text, "new")) {
		skip_spaces(text);
		text_consume(text, "id");
		skip_spaces(text);
	}
	// wayland-rs 0.29 prints the bare id.
	if (!text_is_empty(*text) && !is_digit(*text->start)) {
		if (!text_consume(text, "[unknown]")) {
			text_consume(text, "<anonymous>");
		}
		while (!text_is_empty(*text) && is_identifier_char(*text->start)) {
			text->start++;
		}
		if (!text_consume(text, "@") && !text_consume(text, "#")) {
			return false;
		}
	}
	if (!text_parse_integer(text, out) || *out < 0 || *out > UINT32_MAX) {
		return false;
	}
	// A compositor on wayland-rs adds the client's number.
	int64_t client;
	return !text_consume(text, "[") ||
		(text_parse_integer(text, &client) && text_consume(text, "]"));
}

static bool parse_value(struct text *text, char type, bool is_wayland_rs, int32_t *out) {
	int64_t value = 0;
	bool is_valid;
	if (type == 'i') {
		is_valid = text_parse_integer(text, &value) && fits_int32(value);
	} else if (type == 'f') {
		is_valid = parse_fixed(text, is_wayland_rs, &value) && fits_int32(value);
	} else {
		is_valid = parse_object(text, &value) && (type == 'o' || value != 0);
	}
	*out = (int32_t)value;
	return is_valid;
}

bool message_parse_arguments(struct text arguments, const char *signature, bool is_wayland_rs,
	int32_t values[static MESSAGE_MAX_VALUES]) {
	for (const char *type = signature; *type != '\0'; type++) {
		if (*type == '*') {
			// The last value is whole only if a separator follows it.
			return type == signature || text_consume(&arguments, ",") ||
				text_consume(&arguments, ")");
		}
		if (type != signature && !text_consume(&arguments, ",")) {
			return false;
		}
		skip_spaces(&arguments);
		if (*type == '_') {
			const char *const comma = text_find(arguments, ',');
			arguments.start = comma != NULL ? comma : arguments.end;
		} else if (!parse_value(&arguments, *type, is_wayland_rs, values++)) {
			return false;
		}
	}
	return text_consume(&arguments, ")");
}
