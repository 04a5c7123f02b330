#include "cli.h"

#include <damage/base.h>
#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

int32_t cli_decode_utf8(const char *text, size_t *length) {
	static const int32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
	const uint8_t lead = (uint8_t)text[0];
	*length = 1;
	if (lead < 0x80) {
		return lead;
	}
	if (lead < 0xc0 || lead >= 0xf8) {
		return CLI_NOT_UTF8;
	}
	const size_t count = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
	int32_t point = lead & (0x7f >> count);
	for (size_t i = 1; i < count; i++) {
		if ((text[i] & 0xc0) != 0x80) {
			return CLI_NOT_UTF8;
		}
		point = point << 6 | (text[i] & 0x3f);
	}
	if (point < smallest[count] || point > 0x10ffff || (point >= 0xd800 && point <= 0xdfff)) {
		return CLI_NOT_UTF8;
	}
	*length = count;
	return point;
}

/* Controls, line separators and the marks that reorder a line. */
static bool is_control(int32_t point) {
	return point < 0x20 || (point >= 0x7f && point < 0xa0) ||
		(point >= 0x2028 && point <= 0x202e) || (point >= 0x2066 && point <= 0x2069);
}

void cli_write_text(FILE *file, const char *text, size_t most_characters) {
	for (size_t length; *text && most_characters > 0; text += length, most_characters--) {
		const int32_t point = cli_decode_utf8(text, &length);
		if (point != CLI_NOT_UTF8 && !is_control(point)) {
			fwrite(text, 1, length, file);
			continue;
		}
		for (size_t i = 0; i < length; i++) {
			fprintf(file, "\\x%02x", (uint8_t)text[i]);
		}
	}
	if (*text) {
		fputs("...", file);
	}
}

void cli_error(const char *format, ...) {
	char *message;
	va_list arguments;
	va_start(arguments, format);
	if (vasprintf(&message, format, arguments) < 0) {
		message = NULL;
	}
	va_end(arguments);

	fprintf(stderr, "%s: ", program_invocation_short_name);
	cli_write_text(stderr, message ? message : "out of memory", SIZE_MAX);
	fputc('\n', stderr);
	free(message);
}

void cli_write_json_string(FILE *file, const char *text) {
	fputc('"', file);
	for (size_t length; *text; text += length) {
		const int32_t point = cli_decode_utf8(text, &length);
		if (point == CLI_NOT_UTF8) {
			fputs("\\ufffd", file);
		} else if (is_control(point)) {
			fprintf(file, "\\u%04" PRIx32, (uint32_t)point);
		} else if (point == '"' || point == '\\') {
			fprintf(file, "\\%c", point);
		} else {
			fwrite(text, 1, length, file);
		}
	}
	fputc('"', file);
}

int cli_next_flag(int argc, char *const argv[], const struct option *flags) {
	return cli_next_argument(argc, argv, "+:", flags);
}

int cli_next_argument(
	int argc, char *const argv[], const char *letters, const struct option *flags) {
	const int position = optind > 0 ? optind : 1;
	const int flag = getopt_long(argc, argv, letters, flags, NULL);
	if (flag == ':') {
		cli_error("%s needs a value", argv[position]);
		return '?';
	}
	if (flag == '?') {
		const char *given = argv[position];
		if (optopt != 0 && strncmp(given, "--", 2) == 0) {
			cli_error("%.*s takes no value", (int)strcspn(given, "="), given);
		} else {
			cli_error("unknown flag '%s' (try --help)", given);
		}
	}
	return flag;
}

/* Returns the end of the decimal integer that starts `text`, or NULL if none is in range. */
static const char *read_integer(const char *text, int64_t min, int64_t max, int64_t *out) {
	const char first = text[text[0] == '-'];
	if (first < '0' || first > '9') {
		return NULL;
	}
	char *end;
	errno = 0;
	*out = strtoll(text, &end, 10);
	return errno == 0 && *out >= min && *out <= max ? end : NULL;
}

bool cli_parse_integer(const char *flag, const char *text, int64_t min, int64_t max, int64_t *out) {
	int64_t value;
	const char *end = read_integer(text, min, max, &value);
	if (!end || *end) {
		cli_error("%s takes a whole number from %" PRId64 " to %" PRId64 ", not '%s'", flag, min,
			max, text);
		return false;
	}
	*out = value;
	return true;
}

bool cli_parse_number(const char *flag, const char *text, double min, double max, double *out) {
	char *end;
	const double value = strtod(text, &end);
	/* strtod() alone would also take spaces, hexadecimal, "inf" and "nan". */
	const bool decimal = text[strspn(text, "0123456789.eE+-")] == '\0';
	if (!decimal || end == text || *end || value < min || value > max) {
		cli_error("%s takes a number from %g to %g, not '%s'", flag, min, max, text);
		return false;
	}
	*out = value;
	return true;
}

bool cli_parse_size(const char *flag, const char *text, int32_t *width, int32_t *height) {
	int64_t x, y;
	const char *end = read_integer(text, 1, DMG_MAX_SIDE, &x);
	end = end && *end == 'x' ? read_integer(end + 1, 1, DMG_MAX_SIDE, &y) : NULL;
	if (!end || *end) {
		cli_error("%s takes WIDTHxHEIGHT, each from 1 to %d, not '%s'", flag, DMG_MAX_SIDE, text);
		return false;
	}
	*width = (int32_t)x;
	*height = (int32_t)y;
	return true;
}

bool cli_parse_choice(const char *flag, const char *text, const char *const choices[], int *index) {
	char list[256] = "";
	for (int i = 0; choices[i]; i++) {
		if (strcmp(text, choices[i]) == 0) {
			*index = i;
			return true;
		}
		const char *separator = i == 0 ? "" : choices[i + 1] ? ", " : " or ";
		const size_t used = strlen(list);
		snprintf(list + used, sizeof(list) - used, "%s%s", separator, choices[i]);
	}
	cli_error("%s takes %s, not '%s'", flag, list, text);
	return false;
}
