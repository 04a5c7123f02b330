/* Questions about the objects that the dynamic linker has loaded into this process. */
#ifndef TOOLS_WLROOTS_LOADED_H
#define TOOLS_WLROOTS_LOADED_H

/* Returns the path of the first library whose file name starts with `prefix`, or NULL. */
const char *loaded_library(const char *prefix);

/*
 * Returns the path of the first object that refers to the function, other than the two that define
 * it, or NULL. The program's own path is "".
 */
const char *loaded_importer(const char *function, const char *const definers[static 2]);

#endif
