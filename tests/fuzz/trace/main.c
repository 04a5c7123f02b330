/*
 * The trace fuzz target. Input that starts with byte 1 or 2 drives a generator; other input is
 * parsed as it is.
 */
#include <stdlib.h>
#include <string.h>

#include "parts.h"

/* Picks a random line ending, and may add a byte-order mark. */
static char *reencode(struct random *random, const char *text) {
	static const char *const line_ends[] = {"\n", "\r\n", "\r"};
	const char *const line_end = CHOOSE(random, line_ends);
	char *saved = malloc(2 * strlen(text) + 4);
	require(saved != NULL, "no memory");
	char *end = stpcpy(saved, random_one_in(random, 2) ? "" : "\xef\xbb\xbf");
	for (; *text != '\0'; text++) {
		end = *text == '\n' ? stpcpy(end, line_end) : mempcpy(end, text, 1);
	}
	*end = '\0';
	return saved;
}

static void fuzz_generated(struct random *random, bool is_log) {
	char *trace = NULL, *expected = NULL;
	size_t trace_size, expected_size;
	FILE *trace_file = open_memstream(&trace, &trace_size);
	FILE *expected_file = open_memstream(&expected, &expected_size);
	require(trace_file != NULL && expected_file != NULL, "no memory");
	(is_log ? write_log : write_rects)(random, trace_file, expected_file);
	fclose(trace_file);
	fclose(expected_file);
	char *saved = reencode(random, trace);
	const char *got = transcribe(saved);
	if (strcmp(got, expected) != 0) {
		fprintf(stderr, "the trace:\n%s\n", trace);
	}
	assert_same_text(got, expected);
	free(saved);
	free(trace);
	free(expected);
}

void fuzz_run(const uint8_t *data, size_t size) {
	struct random random = {size};
	const int32_t first = random_between(&random, 0, UINT8_MAX);
	if (size > 0 && (first == 1 || first == 2)) {
		fuzz_generated(&random, first == 2);
	} else {
		fuzz_bytes(data, size);
	}
}
