/* Helpers for programs that read their flags with getopt_long(). */
#ifndef TOOLS_CLI_H
#define TOOLS_CLI_H

#include <getopt.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* The exit status for a bad command line. */
enum {
	CLI_EXIT_USAGE = 2
};

enum {
	CLI_NOT_UTF8 = -1
};

/* Returns the code point at `text`, or CLI_NOT_UTF8 with a length of one. */
int32_t cli_decode_utf8(const char *text, size_t *length);

/*
 * Escapes control characters and bytes that are not UTF-8, so the result is one line of text
 * whatever `text` holds. If it is cut short, it ends in "...".
 */
void cli_write_text(FILE *file, const char *text, size_t most_characters);

/* Prints "PROGRAM: message" on standard error, escaped in the same way. */
void cli_error(const char *format, ...) __attribute__((format(printf, 1, 2)));

/*
 * getopt_long() for long flags only. Returns the flag's value, -1 at the first argument that is not
 * a flag, or '?' once it has reported a flag that is unknown or has a wrong number of values.
 */
int cli_next_flag(int argc, char *const argv[], const struct option *flags);

/* The same with getopt's string of short flags, which must begin with "+:" or "-:". */
int cli_next_argument(
	int argc, char *const argv[], const char *letters, const struct option *flags);

/*
 * Each parser takes all of `text` or nothing. On failure it reports what `flag`, such as "--count",
 * expects, leaves its outputs alone and returns false. Ranges include both ends.
 */
bool cli_parse_integer(const char *flag, const char *text, int64_t min, int64_t max, int64_t *out);
bool cli_parse_number(const char *flag, const char *text, double min, double max, double *out);
/* WIDTHxHEIGHT, each from 1 to DMG_MAX_SIDE. */
bool cli_parse_size(const char *flag, const char *text, int32_t *width, int32_t *height);
/* `choices` ends with NULL. */
bool cli_parse_choice(const char *flag, const char *text, const char *const choices[], int *index);

/* Writes `text` as a JSON string, quotes included. Bytes that are not UTF-8 become U+FFFD. */
void cli_write_json_string(FILE *file, const char *text);

#endif
