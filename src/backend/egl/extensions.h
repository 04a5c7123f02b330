/* Reading the extension strings of EGL and GL. */
#ifndef DMG_BACKEND_EGL_EXTENSIONS_H
#define DMG_BACKEND_EGL_EXTENSIONS_H

#include <stdbool.h>
#include <string.h>

/* Matches whole words, since one name can be a prefix of another. `list` may be NULL. */
static inline bool dmg_has_extension(const char *list, const char *name) {
	const size_t length = strlen(name);
	for (const char *at = list; at != NULL && (at = strstr(at, name)) != NULL; at += length) {
		if ((at == list || at[-1] == ' ') && (at[length] == ' ' || at[length] == '\0')) {
			return true;
		}
	}
	return false;
}

#endif
