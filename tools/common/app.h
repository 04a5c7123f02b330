/* Helpers for the programs' main(). Each prints an error on failure. */
#ifndef TOOLS_COMMON_APP_H
#define TOOLS_COMMON_APP_H

#include "window.h"

struct window *app_open_window(const struct window_options *options);

/* `frame` is NULL if none was painted. */
bool app_save_png(pixman_image_t *frame, const char *path);

bool app_flush_output(void);

#endif
