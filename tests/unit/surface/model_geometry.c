/* Where each buffer pixel is shown, worked out one pixel at a time. */
#include "model_geometry.h"

#include <string.h>

/* One axis: the shown part of the transformed buffer in 1/256 pixel, and the surface's length. */
struct axis {
	int64_t whole, start, length, surface_length;
};

struct view {
	struct axis x, y;
};

static struct axis axis_of(
	int64_t buffer_length, int64_t scale, int64_t start, int64_t length, int64_t destination) {
	if (buffer_length == 0) {
		return (struct axis){0};
	}
	struct axis axis = {256 * buffer_length, 0, 256 * buffer_length,
		buffer_length < scale ? 1 : buffer_length / scale};
	if (length > 0) {
		axis = (struct axis){axis.whole, start * scale, length * scale, length / 256};
	}
	if (destination > 0) {
		axis.surface_length = destination;
	}
	return axis;
}

static struct view view_of(const struct model_settings *s) {
	const bool swaps_axes = s->transform % 2 == 1;
	return (struct view){axis_of(swaps_axes ? s->buffer_height : s->buffer_width, s->scale,
							 s->source.x, s->source.width, s->destination_width),
		axis_of(swaps_axes ? s->buffer_width : s->buffer_height, s->scale, s->source.y,
			s->source.height, s->destination_height)};
}

static bool pixels_overlap(struct axis axis, int64_t transformed, int64_t on_surface) {
	const int64_t from = (256 * transformed - axis.start) * axis.surface_length;
	return from < (on_surface + 1) * axis.length &&
		from + 256 * axis.surface_length > on_surface * axis.length;
}

static struct model_point transform_point(const struct model_settings *s, int32_t x, int32_t y) {
	const int32_t back_x = s->buffer_width - 1 - x, back_y = s->buffer_height - 1 - y;
	const struct model_point transformed[] = {{x, y}, {back_y, x}, {back_x, back_y}, {y, back_x},
		{back_x, y}, {y, x}, {x, back_y}, {back_y, back_x}};
	return transformed[s->transform];
}

static int32_t sample_at_centre(struct axis axis, int64_t on_surface) {
	if (axis.surface_length == 0) {
		return -1;
	}
	return (int32_t)((axis.start + (2 * on_surface + 1) * axis.length / (2 * axis.surface_length)) /
		256);
}

struct model_point model_size(const struct model_settings *settings) {
	const struct view view = view_of(settings);
	return (struct model_point){(int32_t)view.x.surface_length, (int32_t)view.y.surface_length};
}

struct model_point model_sample(const struct model_settings *settings, struct model_point at) {
	const struct view view = view_of(settings);
	// Rotations by 90 and 270 degrees invert each other. Every other transform is its own inverse.
	const int32_t transform = settings->transform;
	const struct model_settings inverse = {.buffer_width = (int32_t)(view.x.whole / 256),
		.buffer_height = (int32_t)(view.y.whole / 256),
		.transform = transform == 1 || transform == 3 ? 4 - transform : transform};
	return transform_point(
		&inverse, sample_at_centre(view.x, at.x), sample_at_centre(view.y, at.y));
}

/* A pixel just outside the shown part is uploaded with its neighbour inside. */
static int32_t snap_to_crop(struct axis axis, int32_t transformed) {
	return transformed + (transformed == axis.start / 256 - 1) -
		(transformed == (axis.start + axis.length - 1) / 256 + 1);
}

void model_map(
	const struct model_settings *s, struct bitmap buffer, struct bitmap surface, bool to_surface) {
	if (memchr((to_surface ? buffer : surface).pixels, true, (size_t)MODEL_SIDE * MODEL_SIDE) ==
		NULL) {
		return;
	}
	const struct view view = view_of(s);
	for (int32_t i = 0; i < s->buffer_width * s->buffer_height; i++) {
		const int32_t x = i % s->buffer_width, y = i / s->buffer_width;
		bool *in_buffer = &buffer.pixels[y * MODEL_SIDE + x];
		if (*in_buffer != to_surface) {
			continue;
		}
		const struct model_point transformed = transform_point(s, x, y);
		int32_t column = transformed.x, row = transformed.y;
		if (!to_surface) {
			column = snap_to_crop(view.x, column);
			row = snap_to_crop(view.y, row);
		}
		for (int32_t v = 0; v < view.y.surface_length; v++) {
			const bool is_in_row = pixels_overlap(view.y, row, v);
			for (int32_t u = 0; is_in_row && u < view.x.surface_length; u++) {
				bool *on_surface = &surface.pixels[v * MODEL_SIDE + u];
				if (pixels_overlap(view.x, column, u)) {
					*(to_surface ? on_surface : in_buffer) = *on_surface || *in_buffer;
				}
			}
		}
	}
}

bool model_allows(const struct model_settings *s) {
	const struct view view = view_of(s);
	return (s->is_lenient ||
			   (s->buffer_width % s->scale == 0 && s->buffer_height % s->scale == 0)) &&
		view.x.start + view.x.length <= view.x.whole &&
		view.y.start + view.y.length <= view.y.whole &&
		(s->destination_width > 0 || (s->source.width % 256 == 0 && s->source.height % 256 == 0));
}

bool model_same_mapping(const struct model_settings *a, const struct model_settings *b) {
	const struct view views[2] = {view_of(a), view_of(b)};
	return memcmp(&views[0], &views[1], sizeof(*views)) == 0 &&
		(a->buffer_width == 0 || a->transform == b->transform);
}
