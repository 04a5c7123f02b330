/* Copies of images, in memory and in files. */
#ifndef EXAMPLES_COMMON_SNAPSHOT_H
#define EXAMPLES_COMMON_SNAPSHOT_H

#include <pixman.h>

/* Returns a new x8r8g8b8 copy of an image of any depth, or NULL. */
pixman_image_t *snapshot_take(pixman_image_t *image);

/* Writes an image of any depth as an opaque PNG. Returns NULL, or a static phrase on failure. */
const char *snapshot_save_png(pixman_image_t *image, const char *path);

#endif
