/* A string view, which may hold any bytes and is not NUL-terminated, and parsing helpers. */
#ifndef TOOLS_TRACE_READ_TEXT_H
#define TOOLS_TRACE_READ_TEXT_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

struct text {
	const char *start, *end;
};

static inline size_t text_length(struct text text) {
	return (size_t)(text.end - text.start);
}

static inline bool text_is_empty(struct text text) {
	return text.start == text.end;
}

static inline bool is_digit(char c) {
	return c >= '0' && c <= '9';
}

static inline bool is_blank(char c) {
	return c == ' ' || c == '\t';
}

static inline bool text_equals(struct text text, const char *word) {
	return text_length(text) == strlen(word) && memcmp(text.start, word, strlen(word)) == 0;
}

static inline const char *text_find(struct text text, char c) {
	return memchr(text.start, c, text_length(text));
}

static inline bool text_consume(struct text *text, const char *word) {
	const size_t length = strlen(word);
	const bool found = text_length(*text) >= length && memcmp(text->start, word, length) == 0;
	text->start += found ? length : 0;
	return found;
}

static inline bool text_consume_suffix(struct text *text, const char *word) {
	const size_t length = strlen(word);
	const bool found =
		text_length(*text) >= length && memcmp(text->end - length, word, length) == 0;
	text->end -= found ? length : 0;
	return found;
}

/* Returns whether it skipped any. */
static inline bool text_skip_blanks(struct text *text) {
	const char *const start = text->start;
	while (!text_is_empty(*text) && is_blank(*text->start)) {
		text->start++;
	}
	return text->start != start;
}

static inline struct text text_trim_end(struct text text) {
	while (!text_is_empty(text) && is_blank(text.end[-1])) {
		text.end--;
	}
	return text;
}

/*
 * Parses a decimal integer. One that overflows 32 bits gives some value that also does. Unlike
 * strtoll(), it needs no NUL terminator, and accepts neither leading spaces nor "+".
 */
static inline bool text_parse_integer(struct text *text, int64_t *out) {
	const char *at = text->start;
	const bool is_negative = at != text->end && *at == '-';
	at += is_negative;
	const char *const first = at;
	int64_t value = 0;
	for (; at != text->end && is_digit(*at); at++) {
		value = value > UINT32_MAX ? value : value * 10 + (*at - '0');
	}
	*out = is_negative ? -value : value;
	text->start = at;
	return at != first;
}

static inline bool fits_int32(int64_t value) {
	return value >= INT32_MIN && value <= INT32_MAX;
}

#endif
