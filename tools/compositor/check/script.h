/* Reads damage-check's scripts. */
#ifndef TOOLS_COMPOSITOR_CHECK_SCRIPT_H
#define TOOLS_COMPOSITOR_CHECK_SCRIPT_H

#include <stdbool.h>

struct script;

/* Prints an error that names the wrong line, and returns NULL, on failure. */
struct script *script_read(const char *path);

/* Accepts NULL. */
void script_destroy(struct script *script);

#endif
