/* The fuzzer entry point: feeds the input to random_choice(), and aborts on failed checks. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "fuzz.h"

static const uint8_t *next, *end;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
	next = data;
	end = size > 0 ? data + size : data;
	fuzz_run(data, size);
	return 0;
}

bool fuzz_has_input(void) {
	return next != end;
}

uint32_t random_choice(struct random *random, uint32_t greatest) {
	if (!fuzz_has_input()) {
		return random_next(random);
	}
	uint32_t choice = 0;
	for (; greatest != 0 && fuzz_has_input(); greatest >>= 8) {
		choice = choice << 8 | *next++;
	}
	return choice;
}

void _mark_point(const char *file, int line) {
	(void)file;
	(void)line;
}

void _ck_assert_failed(const char *file, int line, const char *expr, const char *msg, ...) {
	fprintf(stderr, "%s:%d: %s: ", file, line, expr);
	va_list arguments;
	va_start(arguments, msg);
	if (msg != NULL) {
		vfprintf(stderr, msg, arguments);
	}
	va_end(arguments);
	fputc('\n', stderr);
	abort();
}
