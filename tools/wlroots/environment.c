/* Edits `environ` directly: bash has its own unsetenv(), which does nothing before its main(). */
#include "environment.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool starts_with(const char *text, const char *prefix) {
	return strncmp(text, prefix, strlen(prefix)) == 0;
}

static char **find_variable(const char *prefix) {
	for (char **slot = environ; slot != NULL && *slot != NULL; slot++) {
		if (starts_with(*slot, prefix)) {
			return slot;
		}
	}
	return NULL;
}

static void remove_variable(char **slot) {
	for (; *slot != NULL; slot++) {
		slot[0] = slot[1];
	}
}

bool environment_take_first(void) {
	char **slot = find_variable(FIRST_PROGRAM_VARIABLE "=");
	if (slot != NULL) {
		remove_variable(slot);
	}
	return slot != NULL;
}

/* Removes each `entry` with one separator. Returns whether `list` held anything else. */
static bool remove_entries(char *list, const char *entry) {
	const size_t length = strlen(entry);
	for (char *item = list;;) {
		char *end = item + strcspn(item, ": ");
		const bool matches = (size_t)(end - item) == length && starts_with(item, entry);
		if (*end == '\0') {
			if (matches && item > list) {
				item[-1] = '\0';
			}
			return !matches || item > list;
		}
		if (matches) {
			memmove(item, end + 1, strlen(end));
		} else {
			item = end + 1;
		}
	}
}

void environment_remove_preload(const char *entry) {
	static const char prefix[] = "LD_PRELOAD=";
	char **slot = find_variable(prefix);
	// A copy, since the string may be read-only, and is what /proc/PID/environ shows.
	char *variable = slot != NULL ? strdup(*slot) : NULL;
	if (variable != NULL && remove_entries(variable + strlen(prefix), entry)) {
		*slot = variable;
	} else if (variable != NULL) {
		free(variable);
		remove_variable(slot);
	}
	if (starts_with(entry, DESCRIPTOR_PREFIX)) {
		close((int)strtol(entry + strlen(DESCRIPTOR_PREFIX), NULL, 10));
	}
}
