#include "model_pixels.h"

#include <math.h>

#include "model_geometry.h"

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
uint32_t over(uint32_t source, uint32_t opacity, uint32_t beneath) {
	const uint32_t faded = fade(source, opacity);
	return faded + fade(beneath, 255 - (faded >> 24));
}

/* The position of a pixel's centre, when `count` pixels span `length`. */
static int32_t sample_at_centre(int64_t pixel, int64_t count, int32_t length) {
	return (int32_t)((2 * pixel + 1) * length / (2 * count));
}

/* The content is stretched over the box, and its border casts a faint shadow around it. */
uint32_t drawn_pixel(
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

/* A texture, addressed along the axes of the output's buffer. */
struct sampler {
	const struct texture *texture;
	int32_t width, height;
	pixman_box32_t crop;
};

static uint32_t texel(const struct sampler *sampler, int32_t x, int32_t y) {
	const struct texture *texture = sampler->texture;
	x = clamp(x, sampler->crop.x1 / 256, (sampler->crop.x2 - 1) / 256);
	y = clamp(y, sampler->crop.y1 / 256, (sampler->crop.y2 - 1) / 256);
	const pixman_box32_t upright = model_upright((pixman_box32_t){x, y, x + 1, y + 1},
		texture->output_transform, sampler->width, sampler->height);
	const pixman_box32_t at =
		upright_to_buffer(upright, texture->transform, texture->width, texture->height);
	return texture->pixels[at.y1 * ITEM_SIDE + at.x1] | (texture->is_opaque ? 0xff000000 : 0);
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

/* What one pixel averages along an axis, in 1/256 of a texel. */
struct span {
	int32_t start, end;
};

/* The sum of the weights. No buffer here shrinks far enough for the larger one. */
enum {
	TOTAL_WEIGHT = 1 << 14
};

static struct span covered_span(int64_t pixel, int64_t count, int32_t start, int32_t end) {
	const int32_t length = end - start, centre = start + sample_at_centre(pixel, count, length);
	const bool shrinks = count * 256 < length;
	const int32_t low = shrinks ? start + (int32_t)(pixel * length / count) : centre - 128;
	const int32_t high = shrinks ? start + (int32_t)((pixel + 1) * length / count) : centre + 128;
	const int32_t first = start / 256 * 256, last = (end + 255) / 256 * 256;
	return (struct span){clamp(low, first, last), clamp(high, first, last)};
}

static int64_t weight_before(struct span span, int32_t index) {
	const int64_t covered = 256 * index - span.start, length = span.end - span.start;
	return covered <= 0 ? 0 : covered >= length ? TOTAL_WEIGHT : covered * TOTAL_WEIGHT / length;
}

static int64_t weight_of(struct span span, int32_t index) {
	return weight_before(span, index + 1) - weight_before(span, index);
}

/* The first pass follows the buffer's columns. `along` and `down` are in the buffer's terms. */
static uint32_t average(
	const struct sampler *sampler, struct span along, struct span down, bool swapped) {
	int64_t sums[4] = {0};
	for (int32_t i = along.start / 256; 256 * i < along.end; i++) {
		int64_t column[4] = {0};
		for (int32_t j = down.start / 256; 256 * j < down.end; j++) {
			const uint32_t pixel = swapped ? texel(sampler, j, i) : texel(sampler, i, j);
			for (int k = 0; k < 4; k++) {
				column[k] += weight_of(down, j) * channel(pixel, 8 * k);
			}
		}
		for (int k = 0; k < 4; k++) {
			sums[k] += weight_of(along, i) * ((column[k] * 128 + TOTAL_WEIGHT / 2) / TOTAL_WEIGHT);
		}
	}
	uint32_t result = 0;
	for (int k = 0; k < 4; k++) {
		result |= (uint32_t)((sums[k] + 64 * TOTAL_WEIGHT) / (128 * TOTAL_WEIGHT)) << 8 * k;
	}
	return result;
}

uint32_t texture_pixel(const struct texture *texture, pixman_box32_t box, int32_t x, int32_t y) {
	const bool swapped = (texture->transform + texture->output_transform) % 2 == 1;
	const int32_t width = swapped ? texture->height : texture->width;
	const int32_t height = swapped ? texture->width : texture->height;
	const pixman_box32_t crop =
		upright_to_buffer(texture->crop, texture->output_transform, width * 256, height * 256);
	const struct sampler sampler = {texture, width, height, crop};
	const int64_t columns = box.x2 - box.x1, rows = box.y2 - box.y1;
	if (texture->filter == DMG_FILTER_AVERAGE &&
		(columns * 256 < crop.x2 - crop.x1 || rows * 256 < crop.y2 - crop.y1)) {
		const struct span spans[] = {covered_span(x - box.x1, columns, crop.x1, crop.x2),
			covered_span(y - box.y1, rows, crop.y1, crop.y2)};
		return average(&sampler, spans[swapped], spans[!swapped], swapped);
	}
	const int32_t u = crop.x1 + sample_at_centre(x - box.x1, columns, crop.x2 - crop.x1);
	const int32_t v = crop.y1 + sample_at_centre(y - box.y1, rows, crop.y2 - crop.y1);
	if (texture->filter == DMG_FILTER_NEAREST) {
		return texel(&sampler, u / 256, v / 256);
	}
	const int32_t left = (int32_t)floor_divide(u - 128, 256),
				  top = (int32_t)floor_divide(v - 128, 256);
	const uint32_t right = (uint32_t)(u - 128) & 255, down = (uint32_t)(v - 128) & 255;
	const uint32_t texels[] = {texel(&sampler, left, top), texel(&sampler, left + 1, top),
		texel(&sampler, left, top + 1), texel(&sampler, left + 1, top + 1)};
	if (texture->filter == DMG_FILTER_FAST) {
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

static void sum_rows(const struct view *view, const uint32_t *pixels, pixman_box32_t area,
	int32_t radius, struct sums *rows) {
	static struct sums line[VIEW_SIDE];
	for (int32_t y = 0; y < view->height; y++) {
		if (y < area.y1 - radius || y >= area.y2 + radius) {
			continue;
		}
		for (int32_t x = 0; x < view->width; x++) {
			const uint32_t pixel = pixels[y * VIEW_SIDE + x];
			line[x] = (struct sums){
				{channel(pixel, 0), channel(pixel, 8), channel(pixel, 16), channel(pixel, 24)}};
		}
		for (int32_t x = area.x1; x < area.x2; x++) {
			rows[y * VIEW_SIDE + x] = window_sum(line, 1, view->width, x, radius);
		}
	}
}

static void average_columns(const struct view *view, const struct sums *rows, pixman_box32_t area,
	int32_t radius, uint32_t *pixels) {
	const uint64_t side = 2 * (uint64_t)radius + 1, count = side * side;
	for (int32_t y = area.y1; y < area.y2; y++) {
		for (int32_t x = area.x1; x < area.x2; x++) {
			const struct sums total = window_sum(&rows[x], VIEW_SIDE, view->height, y, radius);
			uint32_t mean = 0;
			for (int i = 0; i < 4; i++) {
				mean |= (uint32_t)((total.channels[i] + count / 2) / count) << 8 * i;
			}
			pixels[y * VIEW_SIDE + x] = mean;
		}
	}
}

void blur(const struct view *view, uint32_t *pixels, struct dmg_boxes boxes, int32_t radius) {
	static struct sums rows[VIEW_PIXELS];
	for (size_t i = 0; i < boxes.count; i++) {
		sum_rows(view, pixels, boxes.items[i], radius, rows);
	}
	for (size_t i = 0; i < boxes.count; i++) {
		average_columns(view, rows, boxes.items[i], radius, pixels);
	}
}

/* Only the four squares at the corners are cut, along an edge that is one pixel wide. */
static uint32_t coverage(const struct group_mask *mask, int32_t x, int32_t y) {
	const pixman_box32_t box = mask->box;
	const double radius = mask->corner_radius;
	if (radius == 0 || !box_contains_point(box, x, y)) {
		return 255;
	}
	const double across = radius - fmin(x + 0.5 - box.x1, box.x2 - (x + 0.5));
	const double down = radius - fmin(y + 0.5 - box.y1, box.y2 - (y + 0.5));
	return across < 0 || down < 0
		? 255
		: (uint32_t)lround(255 * fmin(fmax(radius + 0.5 - hypot(across, down), 0), 1));
}

void mix_group(
	uint32_t *pixels, const uint32_t *saved, pixman_box32_t area, const struct group_mask *mask) {
	for (int32_t y = area.y1; y < area.y2; y++) {
		for (int32_t x = area.x1; x < area.x2; x++) {
			const uint32_t above = pixels[y * VIEW_SIDE + x], below = saved[y * VIEW_SIDE + x];
			if (above == below) {
				continue;
			}
			const uint32_t share = (coverage(mask, x, y) * mask->opacity + 127) / 255;
			uint32_t mixed = 0;
			for (int shift = 0; shift < 32; shift += 8) {
				const uint32_t sum =
					channel(above, shift) * share + channel(below, shift) * (255 - share);
				mixed |= (sum + 127) / 255 << shift;
			}
			pixels[y * VIEW_SIDE + x] = mixed;
		}
	}
}
