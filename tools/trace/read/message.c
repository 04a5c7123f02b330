#include "message.h"

static bool is_word(char c) {
	return (c >= 'a' && c <= 'z') || c == '_' || is_digit(c) || (c >= 'A' && c <= 'Z');
}

static bool is_stamp(char c) {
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
		// Its parameters, and then the letter that ends it.
		for (from += 2; from != line.end && *from >= ' ' && *from < '@'; from++) {
		}
		from += from != line.end;
	}
	return (struct text){line.start, to};
}

static inline struct text take_last_run(struct text *text, bool (*belongs)(char)) {
	const char *const end = text->end;
	while (!text_is_empty(*text) && belongs(text->end[-1])) {
		text->end--;
	}
	return (struct text){text->end, end};
}

/* Reads "interface@id.name" backwards. */
static bool take_target(struct text *before, struct message *message) {
	message->name = take_last_run(before, is_word);
	if (text_is_empty(message->name) || !text_take_last(before, ".")) {
		return false;
	}
	struct text digits = take_last_run(before, is_digit);
	int64_t id;
	if (!text_take_number(&digits, &id) || id > UINT32_MAX ||
		!(text_take_last(before, "@") || text_take_last(before, "#"))) {
		return false;
	}
	message->id = (uint32_t)id;
	message->interface = take_last_run(before, is_word);
	return !text_is_empty(message->interface);
}

/* Reads "[time] TID#1 {queue} discarded -> " backwards. Any part may be missing. */
static void read_preamble(struct text before, struct message *message) {
	message->is_sent = message->is_discarded = false;
	bool has_queue = false;
	for (;;) {
		before = text_trimmed(before);
		struct text rest = before;
		if (text_take_last(&before, "->")) {
			message->is_sent = true;
		} else if (text_take_last(&before, "discarded")) {
			message->is_discarded = true;
		} else if (!has_queue && text_take_last(&before, "}")) {
			const char *const brace = memrchr(before.start, '{', text_length(before));
			before.end = brace != NULL ? brace : before.start;
			has_queue = true;
		} else if (!text_is_empty(take_last_run(&rest, is_digit)) &&
			text_take_last(&rest, "TID#")) {
			before = rest;
		} else {
			break;
		}
	}
	// A stamp may end in a unit or a time zone.
	const bool has_bracket = text_take_last(&before, "]");
	while (!text_is_empty(before) && !is_stamp(before.end[-1]) && before.end[-1] != '[') {
		before.end--;
	}
	message->is_stamped = has_bracket && !text_is_empty(before) && is_digit(before.end[-1]);
}

bool message_find(struct text line, struct message *message) {
	for (const char *from = line.start, *bracket;
		 (bracket = text_find((struct text){from, line.end}, '(')) != NULL; from = bracket + 1) {
		struct text before = {line.start, bracket};
		if (take_target(&before, message)) {
			message->arguments = (struct text){bracket + 1, line.end};
			read_preamble(before, message);
			return true;
		}
	}
	return false;
}

bool message_has_open_string(struct text arguments) {
	const char *const quote = text_find(arguments, '"');
	if (quote == NULL || text_find((struct text){arguments.start, quote}, ')') != NULL) {
		return false;
	}
	struct text rest = text_trimmed((struct text){quote + 1, arguments.end});
	return !text_take_last(&rest, ")") || text_find(rest, '"') == NULL;
}

/* In 256ths. Older versions print them with the locale's decimal sign. */
static bool take_fixed(struct text *text, int64_t *out) {
	const bool is_negative = text_take(text, "-");
	int64_t whole, fraction = 0, unit = 1;
	if (!text_take_number(text, &whole)) {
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
	*out = (whole * 256 + (fraction * 256 + unit / 2) / unit) * (is_negative ? -1 : 1);
	return true;
}

static bool take_object(struct text *text, int64_t *out) {
	*out = 0;
	if (text_take(text, "nil")) {
		return true;
	}
	text_take(text, "new id ");
	text_take(text, "[unknown]");
	while (!text_is_empty(*text) && is_word(*text->start)) {
		text->start++;
	}
	return (text_take(text, "@") || text_take(text, "#")) && text_take_number(text, out) &&
		*out >= 0 && *out <= UINT32_MAX;
}

static bool take_value(struct text *text, char type, int32_t *out) {
	int64_t value = 0;
	const bool is_good = type == 'o'
		? take_object(text, &value)
		: (type == 'f' ? take_fixed(text, &value) : text_take_number(text, &value)) &&
			fits_int32(value);
	*out = (int32_t)value;
	return is_good;
}

bool message_parse_arguments(
	struct text arguments, const char *signature, int32_t values[static MESSAGE_MAX_VALUES]) {
	for (const char *type = signature; *type != '\0'; type++) {
		if (*type == '*') {
			return text_find(arguments, ')') != NULL;
		}
		if (type != signature && !text_take(&arguments, ",")) {
			return false;
		}
		text_skip_blanks(&arguments);
		if (*type == '_') {
			const char *const comma = text_find(arguments, ',');
			arguments.start = comma != NULL ? comma : arguments.end;
		} else if (!take_value(&arguments, *type, values++)) {
			return false;
		}
	}
	return text_take(&arguments, ")");
}
