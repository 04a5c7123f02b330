/* The reference painter: draws every item of the model in full, pixel by pixel. */
#include "model.h"

/* What an item inherits. The clip is in output space. */
struct context {
	const struct view *view;
	uint32_t *pixels;
	int64_t x, y;
	/* The rounded corner, for DMG_PLACE_SIZE. */
	int64_t corner_x, corner_y;
	uint32_t opacity;
	pixman_box32_t clip;
	enum dmg_placement placement;
	enum dmg_filter filter;
};

static int32_t clamp(int32_t value, int32_t low, int32_t high) {
	return value < low ? low : value > high ? high : value;
}

static int32_t floor_divide(int64_t dividend, int32_t divisor) {
	return saturate(dividend / divisor - (dividend % divisor < 0));
}

pixman_box32_t model_upright(
	pixman_box32_t box, enum dmg_transform transform, int32_t width, int32_t height) {
	const pixman_box32_t flipped = {
		width - box.x2, height - box.y2, width - box.x1, height - box.y1};
	switch (transform) {
	case DMG_TRANSFORM_90:
		return (pixman_box32_t){flipped.y1, box.x1, flipped.y2, box.x2};
	case DMG_TRANSFORM_180:
		return flipped;
	case DMG_TRANSFORM_270:
		return (pixman_box32_t){box.y1, flipped.x1, box.y2, flipped.x2};
	case DMG_TRANSFORM_FLIPPED:
		return (pixman_box32_t){flipped.x1, box.y1, flipped.x2, box.y2};
	case DMG_TRANSFORM_FLIPPED_90:
		return (pixman_box32_t){box.y1, box.x1, box.y2, box.x2};
	case DMG_TRANSFORM_FLIPPED_180:
		return (pixman_box32_t){box.x1, flipped.y1, box.x2, flipped.y2};
	case DMG_TRANSFORM_FLIPPED_270:
		return (pixman_box32_t){flipped.y1, flipped.x1, flipped.y2, flipped.x2};
	default:
		return box;
	}
}

/* The inverse of model_upright(). The size is still the buffer's. */
static pixman_box32_t upright_to_buffer(
	pixman_box32_t box, enum dmg_transform transform, int32_t width, int32_t height) {
	if (transform % 2 == 0) {
		return model_upright(box, transform, width, height);
	}
	const uint32_t inverse = transform < DMG_TRANSFORM_FLIPPED ? 4 - transform : transform;
	return model_upright(box, (enum dmg_transform)inverse, height, width);
}

static uint32_t channel(uint32_t pixel, int shift) {
	return pixel >> shift & 255;
}

static uint32_t fade(uint32_t pixel, uint32_t opacity) {
	uint32_t result = 0;
	for (int shift = 0; shift < 32; shift += 8) {
		result |= (channel(pixel, shift) * opacity + 127) / 255 << shift;
	}
	return result;
}

/* All colours are premultiplied, so no channel carries. */
static uint32_t over(uint32_t source, uint32_t opacity, uint32_t beneath) {
	const uint32_t faded = fade(source, opacity);
	return faded + fade(beneath, 255 - (faded >> 24));
}

/* Far enough out that no size or outset reaches the view from there. */
enum {
	FAR = 100000000
};

static int64_t round_up_halves(const struct view *view, int64_t distance) {
	const int64_t scaled = distance * view->scale_120 + 60;
	return scaled / 120 - (scaled % 120 < 0);
}

static int64_t round_halves_outward(const struct view *view, int64_t offset) {
	return (offset * view->scale_120 + (offset < 0 ? -60 : 60)) / 120;
}

static int32_t scale_edge(const struct view *view, int64_t distance) {
	return clamp(saturate(round_up_halves(view, distance)), -FAR, FAR);
}

static int32_t scale_up(const struct view *view, int32_t distance) {
	return (distance * view->scale_120 + 119) / 120;
}

static pixman_box32_t place_content(const struct context *at, const struct item *item) {
	const struct view *view = at->view;
	const int64_t x = at->x - view->x, y = at->y - view->y;
	pixman_box32_t placed = {scale_edge(view, x), scale_edge(view, y),
		scale_edge(view, x + item->width), scale_edge(view, y + item->height)};
	if (at->placement == DMG_PLACE_SIZE) {
		placed.x1 = clamp(saturate(at->corner_x), -FAR, FAR);
		placed.y1 = clamp(saturate(at->corner_y), -FAR, FAR);
		placed.x2 = placed.x1 + scale_edge(view, item->width);
		placed.y2 = placed.y1 + scale_edge(view, item->height);
	}
	return upright_to_buffer(placed, view->transform, view->width, view->height);
}

static int32_t place_clip_edge(const struct view *view, int64_t edge, int64_t view_edge) {
	return scale_edge(view, saturate(edge) - view_edge);
}

static pixman_box32_t place_clip(const struct context *at, pixman_box32_t clip) {
	const struct view *view = at->view;
	const pixman_box32_t placed = {place_clip_edge(view, at->x + clip.x1, view->x),
		place_clip_edge(view, at->y + clip.y1, view->y),
		place_clip_edge(view, at->x + clip.x2, view->x),
		place_clip_edge(view, at->y + clip.y2, view->y)};
	return placed.x1 < placed.x2 && placed.y1 < placed.y2
		? upright_to_buffer(placed, view->transform, view->width, view->height)
		: (pixman_box32_t){0};
}

static pixman_box32_t clamp_box(pixman_box32_t box, pixman_box32_t clip) {
	return (pixman_box32_t){clamp(box.x1, clip.x1, clip.x2), clamp(box.y1, clip.y1, clip.y2),
		clamp(box.x2, clip.x1, clip.x2), clamp(box.y2, clip.y1, clip.y2)};
}

/* The position of a pixel's centre, when `count` pixels span `length`. */
static int32_t sample_at_centre(int64_t pixel, int64_t count, int32_t length) {
	return (int32_t)((2 * pixel + 1) * length / (2 * count));
}

/* The content is stretched over the box, and its border casts a faint shadow around it. */
static uint32_t drawn_pixel(
	const struct item *item, const struct view *view, pixman_box32_t box, int32_t x, int32_t y) {
	if (box.x1 == box.x2 || box.y1 == box.y2) {
		return 0;
	}
	const pixman_box32_t whole = model_upright(box, view->transform, 0, 0);
	const pixman_box32_t at =
		model_upright(clamp_box((pixman_box32_t){x, y, x + 1, y + 1}, box), view->transform, 0, 0);
	const int32_t width = whole.x2 - whole.x1, height = whole.y2 - whole.y1;
	const int32_t column =
		sample_at_centre(clamp(at.x1 - whole.x1, 0, width - 1), width, item->width);
	const int32_t row =
		sample_at_centre(clamp(at.y1 - whole.y1, 0, height - 1), height, item->height);
	const bool is_stored = column < item->buffer_width && row < item->buffer_height;
	return fade(is_stored ? item->pixels[row * ITEM_SIDE + column] : item->color,
		box_contains_point(box, x, y) ? 255 : 90);
}

static void draw_boxes(const struct item *item, pixman_image_t *target, const struct dmg_draw *draw,
	struct dmg_boxes clip, bool blends) {
	uint32_t *pixels = pixman_image_get_data(target);
	const int32_t stride = pixman_image_get_stride(target) / 4;
	for (size_t i = 0; i < clip.count; i++) {
		for (int32_t y = clip.items[i].y1; y < clip.items[i].y2; y++) {
			for (int32_t x = clip.items[i].x1; x < clip.items[i].x2; x++) {
				uint32_t *pixel = &pixels[y * stride + x];
				*pixel = over(drawn_pixel(item, item->model->painting, draw->box, x, y),
					draw->opacity, blends ? *pixel : 0);
			}
		}
	}
}

void model_draw(void *data, pixman_image_t *target, const struct dmg_draw *draw) {
	draw_boxes(data, target, draw, draw->opaque_clip, false);
	draw_boxes(data, target, draw, draw->blend_clip, true);
}

/* A surface's buffer, addressed along the axes of the output's buffer. */
struct texture {
	const struct item *item;
	enum dmg_transform output_transform;
	int32_t width, height;
	/* In 1/256 of a texel. Texels wholly outside it are never read. */
	pixman_box32_t crop;
};

static uint32_t texel(const struct texture *texture, int32_t x, int32_t y) {
	const struct item *item = texture->item;
	x = clamp(x, texture->crop.x1 / 256, (texture->crop.x2 - 1) / 256);
	y = clamp(y, texture->crop.y1 / 256, (texture->crop.y2 - 1) / 256);
	const pixman_box32_t upright = model_upright((pixman_box32_t){x, y, x + 1, y + 1},
		texture->output_transform, texture->width, texture->height);
	const pixman_box32_t at =
		upright_to_buffer(upright, item->transform, item->buffer_width, item->buffer_height);
	return item->pixels[at.y1 * ITEM_SIDE + at.x1] | (item->is_opaque ? 0xff000000 : 0);
}

/* One pass of DMG_FILTER_FAST. The fraction is in 1/256. */
static uint32_t mix_fast(uint32_t first, uint32_t second, uint32_t fraction) {
	const uint32_t weight = (fraction + 1) / 2;
	uint32_t result = 0;
	for (int shift = 0; shift < 32; shift += 8) {
		const uint32_t sum =
			channel(first, shift) * (128 - weight) + channel(second, shift) * weight;
		result |= (sum + 64) / 128 << shift;
	}
	return result;
}

static uint32_t surface_pixel(
	const struct item *item, const struct context *at, pixman_box32_t box, int32_t x, int32_t y) {
	const bool swapped = (item->transform + at->view->transform) % 2 == 1;
	const int32_t width = swapped ? item->buffer_height : item->buffer_width;
	const int32_t height = swapped ? item->buffer_width : item->buffer_height;
	const pixman_box32_t crop =
		upright_to_buffer(item->crop, at->view->transform, width * 256, height * 256);
	const struct texture texture = {item, at->view->transform, width, height, crop};
	const int32_t u = crop.x1 + sample_at_centre(x - box.x1, box.x2 - box.x1, crop.x2 - crop.x1);
	const int32_t v = crop.y1 + sample_at_centre(y - box.y1, box.y2 - box.y1, crop.y2 - crop.y1);
	if (at->filter == DMG_FILTER_NEAREST) {
		return texel(&texture, u / 256, v / 256);
	}
	const int32_t left = floor_divide(u - 128, 256), top = floor_divide(v - 128, 256);
	const uint32_t right = (uint32_t)(u - 128) & 255, down = (uint32_t)(v - 128) & 255;
	const uint32_t texels[] = {texel(&texture, left, top), texel(&texture, left + 1, top),
		texel(&texture, left, top + 1), texel(&texture, left + 1, top + 1)};
	if (at->filter == DMG_FILTER_FAST) {
		// The first pass follows the buffer's rows.
		const uint32_t along = swapped ? down : right, across = swapped ? right : down;
		return mix_fast(mix_fast(texels[0], texels[swapped ? 2 : 1], along),
			mix_fast(texels[swapped ? 1 : 2], texels[3], along), across);
	}
	const uint32_t weights[] = {
		(256 - right) * (256 - down), right * (256 - down), (256 - right) * down, right * down};
	uint32_t result = 0;
	for (int shift = 0; shift < 32; shift += 8) {
		uint32_t sum = 32768;
		for (int i = 0; i < 4; i++) {
			sum += weights[i] * channel(texels[i], shift);
		}
		result |= sum >> 16 << shift;
	}
	return result;
}

struct sums {
	uint64_t channels[4];
};

/* Sums a window of a row or column of `count` entries, clamping at its ends. */
static struct sums window_sum(
	const struct sums *line, ptrdiff_t step, int32_t count, int32_t centre, int32_t radius) {
	const int32_t first = clamp(centre - radius, 0, count - 1),
				  last = clamp(centre + radius, 0, count - 1);
	struct sums total = {0};
	for (int32_t at = first; at <= last; at++) {
		const int32_t times =
			(at == last ? centre + radius : at) - (at == first ? centre - radius : at) + 1;
		for (int i = 0; i < 4; i++) {
			total.channels[i] += (uint64_t)times * line[at * step].channels[i];
		}
	}
	return total;
}

static void blur(const struct context *at, pixman_box32_t area, int32_t radius) {
	const struct view *view = at->view;
	static struct sums line[VIEW_SIDE], rows[VIEW_PIXELS];
	for (int32_t y = 0; y < view->height; y++) {
		if (y < area.y1 - radius || y >= area.y2 + radius) {
			continue;
		}
		for (int32_t x = 0; x < view->width; x++) {
			const uint32_t pixel = at->pixels[y * VIEW_SIDE + x];
			line[x] = (struct sums){
				{channel(pixel, 0), channel(pixel, 8), channel(pixel, 16), channel(pixel, 24)}};
		}
		for (int32_t x = area.x1; x < area.x2; x++) {
			rows[y * VIEW_SIDE + x] = window_sum(line, 1, view->width, x, radius);
		}
	}
	const uint64_t side = 2 * (uint64_t)radius + 1, count = side * side;
	for (int32_t y = area.y1; y < area.y2; y++) {
		for (int32_t x = area.x1; x < area.x2; x++) {
			const struct sums total = window_sum(&rows[x], VIEW_SIDE, view->height, y, radius);
			uint32_t mean = 0;
			for (int i = 0; i < 4; i++) {
				mean |= (uint32_t)((total.channels[i] + count / 2) / count) << 8 * i;
			}
			at->pixels[y * VIEW_SIDE + x] = mean;
		}
	}
}

static void paint_content(const struct item *item, const struct context *at) {
	const pixman_box32_t box = place_content(at, item);
	const int32_t outset = item->kind == DRAWN ? scale_up(at->view, item->outset) : 0;
	const int32_t radius = scale_up(at->view, item->radius);
	const pixman_box32_t area = clamp_box(
		(pixman_box32_t){box.x1 - outset, box.y1 - outset, box.x2 + outset, box.y2 + outset},
		at->clip);
	if (radius > 0 && area.x1 < area.x2 && area.y1 < area.y2) {
		blur(at, clamp_box(box, at->clip), radius);
	}
	for (int32_t y = area.y1; y < area.y2; y++) {
		for (int32_t x = area.x1; x < area.x2; x++) {
			uint32_t *pixel = &at->pixels[y * VIEW_SIDE + x];
			uint32_t source = item->color;
			if (item->kind == DRAWN) {
				source = drawn_pixel(item, at->view, box, x, y);
			} else if (item->kind != COLOR) {
				source = surface_pixel(item, at, box, x, y);
			}
			*pixel = over(source, at->opacity, *pixel);
		}
	}
}

static void paint_item(const struct item *item, struct context at) {
	at.x += item->x;
	at.y += item->y;
	at.opacity = (at.opacity * item->opacity + 127) / 255;
	if (!item->visible || at.opacity == 0 || (item->kind >= SURFACE && !item->attached)) {
		return;
	}
	if (item->clipped) {
		at.clip = clamp_box(place_clip(&at, item->clip), at.clip);
	}
	if (item->kind != SUBSURFACE) {
		at.placement = item->placement;
		at.filter = item->filter;
		at.corner_x = round_up_halves(at.view, at.x - at.view->x);
		at.corner_y = round_up_halves(at.view, at.y - at.view->y);
	} else {
		at.corner_x += round_halves_outward(at.view, item->x);
		at.corner_y += round_halves_outward(at.view, item->y);
	}
	for (int32_t i = 0; i < item->stack_count; i++) {
		if (item->stack[i] == item) {
			paint_content(item, &at);
		} else {
			paint_item(item->stack[i], at);
		}
	}
}

void model_paint(const struct model *model, const struct view *view, uint32_t *pixels) {
	for (int32_t i = 0; i < view->height * VIEW_SIDE; i++) {
		pixels[i] = model->background;
	}
	paint_item(&model->items[0],
		(struct context){.view = view,
			.pixels = pixels,
			.opacity = 255,
			.clip = {0, 0, view->width, view->height}});
}
