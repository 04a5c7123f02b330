/* Undoes the escapes of Rust's debug format. */
#include "rust_string.h"

#include <ctype.h>

enum {
	MAX_UTF8_LENGTH = 4,
	MAX_CODE_POINT = 0x10ffff,
};

static bool parse_hex(struct text *text, int max_digits, uint32_t *out) {
	int digits = 0;
	*out = 0;
	for (; digits < max_digits && !text_is_empty(*text) && isxdigit((unsigned char)*text->start);
		 digits++) {
		const char digit = *text->start++;
		*out = *out * 16 + (uint32_t)(is_digit(digit) ? digit - '0' : (digit | 0x20) - 'a' + 10);
	}
	return digits > 0;
}

static size_t encode_utf8(uint32_t code_point, char *out) {
	static const uint8_t first_bytes[MAX_UTF8_LENGTH] = {0, 0xc0, 0xe0, 0xf0};
	const size_t last =
		(size_t)(code_point >= 0x80) + (code_point >= 0x800) + (code_point >= 0x10000);
	for (size_t i = last; i > 0; i--, code_point >>= 6) {
		out[i] = (char)(0x80 | (code_point & 0x3f));
	}
	*out = (char)(first_bytes[last] | code_point);
	return last + 1;
}

/* Parses what follows a backslash. Returns the number of bytes written, or 0 for a bad escape. */
static size_t parse_escape(struct text *text, char *out) {
	static const char letters[] = "nrt\\'\"", meanings[] = "\n\r\t\\'\"";
	uint32_t value;
	if (text_consume(text, "u{")) {
		return parse_hex(text, 6, &value) && value <= MAX_CODE_POINT && text_consume(text, "}")
			? encode_utf8(value, out)
			: 0;
	}
	if (text_consume(text, "x")) {
		const bool is_valid = parse_hex(text, 2, &value);
		*out = (char)value;
		return is_valid;
	}
	const char *const letter =
		text_is_empty(*text) ? NULL : memchr(letters, *text->start++, sizeof(letters) - 1);
	if (letter == NULL) {
		return 0;
	}
	*out = meanings[letter - letters];
	return 1;
}

bool rust_string_parse(struct text text, char *bytes, size_t capacity, size_t *length) {
	for (*length = 0; !text_is_empty(text) && *length + MAX_UTF8_LENGTH <= capacity;) {
		const char next = *text.start++;
		if (next == '"') {
			return text_consume(&text, ")");
		}
		bytes[*length] = next;
		const size_t count = next == '\\' ? parse_escape(&text, bytes + *length) : 1;
		if (count == 0) {
			return false;
		}
		*length += count;
	}
	return false;
}
