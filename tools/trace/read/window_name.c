/* The reference-counted names of windows. */
#include "window_name.h"

#include <stdlib.h>

struct window_name *window_name_create(void) {
	struct window_name *name = calloc(1, sizeof(*name));
	return name != NULL ? window_name_ref(name) : NULL;
}

struct window_name *window_name_ref(struct window_name *name) {
	name->references++;
	return name;
}

void window_name_unref(struct window_name *name) {
	if (name != NULL && --name->references == 0) {
		free(name->title);
		free(name->app_id);
		free(name);
	}
}

bool window_name_set(char **field, struct text text) {
	char *copy = strndup(text.start, text_length(text));
	if (copy == NULL) {
		return false;
	}
	free(*field);
	*field = copy;
	return true;
}

const char *window_name_text(const struct window_name *name) {
	if (name->title != NULL && *name->title != '\0') {
		return name->title;
	}
	return name->app_id != NULL ? name->app_id : "";
}
