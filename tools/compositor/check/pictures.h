/* The pictures of a report. */
#ifndef TOOLS_COMPOSITOR_CHECK_PICTURES_H
#define TOOLS_COMPOSITOR_CHECK_PICTURES_H

#include <cairo.h>

#include "findings.h"

/* As 0xRRGGBB. They differ in lightness too, for readers who cannot tell the hues apart. */
enum {
	COLOR_WRONG = 0xe6003c,
	COLOR_DECLARED = 0x0a84ff,
	COLOR_DETAIL = 0x000000,
};

/* A color of the waste map, for pixels that were wasted at least `min_count` times. */
struct waste_band {
	uint32_t min_count, color;
	const char *label;
};

enum {
	WASTE_BAND_COUNT = 4
};

extern const struct waste_band picture_waste_bands[WASTE_BAND_COUNT];

/* The part of a buffer that a picture shows, at zoom / shrink times its size. */
struct viewpoint {
	struct rect area;
	int32_t zoom, shrink;
};

/* All of the image, shrunk if it is huge. */
struct viewpoint picture_whole(pixman_image_t *image);
/* The wrong pixels and their surroundings, enlarged if they are small or thin. */
struct viewpoint picture_detail(const struct fault *fault);

/* The caller destroys each picture. A failure shows in its status. */
cairo_surface_t *picture_shown(const struct fault *fault, const struct viewpoint *viewpoint);
cairo_surface_t *picture_expected(const struct fault *fault, const struct viewpoint *viewpoint);
/* If it shows more than the detail does, the detail's place is marked. */
cairo_surface_t *picture_difference(const struct fault *fault, const struct viewpoint *viewpoint);
cairo_surface_t *picture_waste(const struct surface_findings *surface);

#endif
