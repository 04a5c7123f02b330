/* A window's title and app id, which its subsurfaces share and may keep after it has gone. */
#ifndef TOOLS_TRACE_READ_WINDOW_NAME_H
#define TOOLS_TRACE_READ_WINDOW_NAME_H

#include "text.h"

struct window_name {
	/* Either may be NULL. */
	char *title, *app_id;
	size_t references;
};

/* Returns NULL if out of memory. */
struct window_name *window_name_create(void);
struct window_name *window_name_ref(struct window_name *name);
/* Accepts NULL. */
void window_name_unref(struct window_name *name);

/* `field` is a name's `title` or `app_id`. Returns false if out of memory. */
bool window_name_set(char **field, struct text text);

/* The title, or else the app id, or else "". Valid until either is set. */
const char *window_name_text(const struct window_name *name);

#endif
