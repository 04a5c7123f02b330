/* Parsing of program output, and temporary files. */
#include <check.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "live.h"

enum {
	TAIL_BYTES = 1500
};

const char *live_tail(const char *text) {
	const size_t length = strlen(text);
	return length > TAIL_BYTES ? text + length - TAIL_BYTES : text;
}

int live_count(const char *text, const char *part) {
	int count = 0;
	for (text = strstr(text, part); text != NULL; text = strstr(text + 1, part)) {
		count++;
	}
	return count;
}

double live_json_number(const char *text, const char *name) {
	char key[64];
	snprintf(key, sizeof(key), "\"%s\":", name);
	const char *found = strstr(text, key);
	ck_assert_msg(found, "no %s in: %s", key, live_tail(text));
	char *end;
	const double value = strtod(found + strlen(key), &end);
	ck_assert_msg(*end == ',' || *end == '}', "%s is not a number in: %s", key, live_tail(text));
	return value;
}

struct live_file live_create_file(void) {
	struct live_file file = {"/tmp/damage-live-XXXXXX"};
	const int fd = mkstemp(file.path);
	ck_assert_int_ge(fd, 0);
	close(fd);
	return file;
}

pixman_image_t *live_take_png(const struct live_file *file) {
	pixman_image_t *image = live_load_png(file->path);
	ck_assert_int_eq(unlink(file->path), 0);
	return image;
}
