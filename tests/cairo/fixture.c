/* Random cairo contexts, paths and stroke styles. */
#include "fixture.h"

cairo_t *random_context(struct random *random) {
	static const double scales[] = {1, 1.25, 1.5, 2, 0.7};
	cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, SIDE, SIDE);
	const double scale_x = scales[random_between(random, 0, LENGTH(scales) - 1)];
	const double scale_y = random_one_in(random, 4) ? 1.75 : scale_x;
	const double offset = random_between(random, -40, 40) / 4.0;
	cairo_surface_set_device_scale(surface, scale_x, scale_y);
	cairo_surface_set_device_offset(surface, offset, -offset);
	cairo_t *cairo = cairo_create(surface);
	cairo_surface_destroy(surface);
	cairo_translate(cairo, SIDE / scale_x / 2, SIDE / scale_y / 2);
	if (!random_one_in(random, 3)) {
		cairo_rotate(cairo, random_float(random, 0, 7));
	}
	if (random_one_in(random, 2)) {
		const double stretch = random_float(random, 0.4F, 1.5F);
		cairo_scale(cairo, stretch, random_one_in(random, 2) ? -1 : 1);
	}
	return cairo;
}

void random_path(cairo_t *cairo, struct random *random, float radius) {
	for (int left = random_between(random, 2, 5); left > 0; left--) {
		double at[6];
		for (int i = 0; i < LENGTH(at); i++) {
			at[i] = random_float(random, -radius, radius);
		}
		if (random_one_in(random, 3)) {
			cairo_curve_to(cairo, at[0], at[1], at[2], at[3], at[4], at[5]);
		} else if (random_one_in(random, 5)) {
			cairo_rectangle(cairo, at[0], at[1], at[2] - at[0], at[3] - at[1]);
		} else {
			cairo_line_to(cairo, at[0], at[1]);
		}
	}
	if (random_one_in(random, 3)) {
		cairo_close_path(cairo);
	}
}

void random_stroke_style(cairo_t *cairo, struct random *random) {
	cairo_set_line_width(cairo, random_one_in(random, 5) ? 0.1 : random_float(random, 0.5F, 6));
	cairo_set_line_join(cairo, (cairo_line_join_t)random_between(random, 0, 2));
	cairo_set_line_cap(cairo, (cairo_line_cap_t)random_between(random, 0, 2));
	const double dashes[] = {random_between(random, 0, 7), 3.5};
	cairo_set_dash(cairo, dashes, random_one_in(random, 3) ? 2 : 0, 1.25);
}

struct bitmap painted_pixels(cairo_t *cairo) {
	require(cairo_status(cairo) == CAIRO_STATUS_SUCCESS, "the context has failed");
	cairo_surface_flush(cairo_get_target(cairo));
	const uint32_t *pixels = (void *)cairo_image_surface_get_data(cairo_get_target(cairo));
	const struct bitmap painted = bitmap_create(SIDE, SIDE);
	for (int i = 0; i < SIDE * SIDE; i++) {
		painted.pixels[i] = pixels[i] != 0;
	}
	return painted;
}
