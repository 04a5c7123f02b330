/* Random scenes that are large enough to be painted in bands, streamed and shared among threads. */
#ifndef TESTS_SCENE_DESKTOP_H
#define TESTS_SCENE_DESKTOP_H

#include <damage/output.h>

#include "support/random.h"

enum {
	DESKTOP_MAX_SURFACES = 8
};

struct desktop {
	struct random random;
	pixman_format_code_t format;
	pixman_box32_t bounds;
	struct dmg_scene *scene;
	struct dmg_tracker *tracker;
	struct dmg_output *output;
	struct dmg_surface *surfaces[DESKTOP_MAX_SURFACES];
	int32_t surface_count;
};

/* An empty one, whose targets have this format. */
struct desktop desktop_create(
	uint64_t seed, pixman_format_code_t format, int32_t width, int32_t height);
void desktop_destroy(struct desktop *desktop);

/* Noise in a buffer of this size, stretched over `box`. */
struct dmg_node *desktop_add_window(struct desktop *desktop, pixman_format_code_t format,
	int32_t width, int32_t height, pixman_box32_t box);

/* A wallpaper, windows that are scaled, rotated, translucent or blurred, and many small colours. */
void desktop_populate(struct desktop *desktop);

/* A target, the same in each call, whose pixels are not the scene's. */
pixman_image_t *desktop_target(const struct desktop *desktop);

/* Paints a clip on a new target in tiles, each too small to be divided, and so as an oracle. */
pixman_image_t *desktop_paint_tiles(const struct desktop *desktop, struct dmg_boxes clip);

/* Paints a clip on a new target in one call, and asserts that the result equals `expected`. */
void desktop_check(const struct desktop *desktop, struct dmg_boxes clip, pixman_image_t *expected);

#endif
