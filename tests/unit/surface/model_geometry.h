/* A pixel-by-pixel reference model of buffer scales, transforms and viewports. */
#ifndef TESTS_UNIT_SURFACE_MODEL_GEOMETRY_H
#define TESTS_UNIT_SURFACE_MODEL_GEOMETRY_H

#include "support/bitmap.h"

enum {
	/* The side of every bitmap. */
	MODEL_SIDE = 24
};

struct model_settings {
	int32_t buffer_width, buffer_height, scale, transform, destination_width, destination_height;
	bool is_opaque, is_lenient;
	struct dmg_fixed_rect source;
	pixman_box32_t opaque[2];
};

struct model_point {
	int32_t x, y;
};

/* Whether the settings may be committed. */
bool model_allows(const struct model_settings *settings);
struct model_point model_size(const struct model_settings *settings);
/* The buffer pixel under the centre of a surface pixel. */
struct model_point model_sample(const struct model_settings *settings, struct model_point at);
/* Whether both show each buffer pixel in the same place. */
bool model_same_mapping(const struct model_settings *a, const struct model_settings *b);

/* Marks the pixels of one bitmap that overlap a marked pixel of the other. */
void model_map(
	const struct model_settings *s, struct bitmap buffer, struct bitmap surface, bool to_surface);

#endif
