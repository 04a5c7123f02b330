/* Steps that the sample programs share. Each says why on standard error if it fails. */
#ifndef EXAMPLES_COMMON_APP_H
#define EXAMPLES_COMMON_APP_H

#include "window.h"

struct window *app_open_window(const struct window_options *options);

/* `frame` is NULL if none was painted. */
bool app_save_png(pixman_image_t *frame, const char *path);

bool app_flush_output(void);

#endif
