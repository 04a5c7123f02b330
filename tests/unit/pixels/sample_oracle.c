/* The sampling arithmetic of docs/pixels.md, pixel by pixel. */
#include "sample_oracle.h"

#include <string.h>

/* The texel nearest to `index` of which the crop shows any part. */
static int32_t clamp_to_crop(int64_t index, int32_t start, int32_t length) {
	const int32_t first = start / 256, last = (start + length - 1) / 256;
	return index < first ? first : index > last ? last : (int32_t)index;
}

const uint8_t *texel_bytes(
	const struct canvas *buffer, const struct view *view, int64_t u, int64_t v) {
	const int32_t y = clamp_to_crop(v, view->crop.y, view->crop.height), bottom = view->height - 1;
	const int32_t right = view->width - 1,
				  unflipped = clamp_to_crop(u, view->crop.x, view->crop.width);
	const int32_t x = view->transform >= DMG_TRANSFORM_FLIPPED ? right - unflipped : unflipped;
	const int32_t places[4][2] = {{x, y}, {y, right - x}, {right - x, bottom - y}, {bottom - y, x}};
	const int32_t *place = places[view->transform % 4];
	return canvas_row(buffer, place[1]) +
		(size_t)place[0] * PIXMAN_FORMAT_BPP((uint32_t)buffer->format) / 8;
}

static int64_t mix_fast(int64_t a, int64_t b, int64_t fraction) {
	const int64_t weight = (fraction + 1) >> 1;
	return (a * (128 - weight) + b * weight + 64) >> 7;
}

/* `c` holds one channel of the top left, top right, bottom left and bottom right texel. */
static int64_t filter(const struct view *view, const int64_t c[4], int64_t across, int64_t down) {
	if (view->filter != DMG_FILTER_FAST) {
		return ((c[0] * (256 - across) + c[1] * across) * (256 - down) +
				   (c[2] * (256 - across) + c[3] * across) * down + 32768) >>
			16;
	}
	if (view->transform % 2 == 1) {
		return mix_fast(mix_fast(c[0], c[2], down), mix_fast(c[1], c[3], down), across);
	}
	return mix_fast(mix_fast(c[0], c[1], across), mix_fast(c[2], c[3], across), down);
}

/* What a pixel covers along one axis, and what its weights add up to. */
struct cover {
	int64_t left, right, unit;
};

static bool shrinks(struct step step) {
	return step.subpixels > 256 * step.pixels;
}

static int64_t limit(int64_t value, int64_t low, int64_t high) {
	return value < low ? low : value > high ? high : value;
}

static struct cover cover_of(int64_t pixel, struct step step, int64_t start, int64_t length) {
	const int64_t centre = start + (2 * pixel + 1) * step.subpixels / (2 * step.pixels);
	const int64_t left =
		shrinks(step) ? start + pixel * step.subpixels / step.pixels : centre - 128;
	const int64_t right =
		shrinks(step) ? start + (pixel + 1) * step.subpixels / step.pixels : centre + 128;
	const int64_t low = start / 256 * 256, high = (start + length + 255) / 256 * 256;
	return (struct cover){limit(left, low, high), limit(right, low, high),
		step.subpixels > step.pixels * 64 * 256 ? 1 << 23 : 1 << 14};
}

static int64_t weight_of(struct cover cover, int64_t texel) {
	const int64_t length = limit(cover.right - cover.left, 1, INT64_MAX);
	return limit(256 * (texel + 1) - cover.left, 0, length) * cover.unit / length -
		limit(256 * texel - cover.left, 0, length) * cover.unit / length;
}

static uint32_t expected_average(
	const struct canvas *buffer, const struct view *view, int64_t x, int64_t y) {
	const struct cover covers[2] = {
		cover_of(x - view->box.x1, view->step_x, view->crop.x, view->crop.width),
		cover_of(y - view->box.y1, view->step_y, view->crop.y, view->crop.height)};
	const bool swaps = view->transform % 2 == 1;
	const struct cover row = covers[swaps], column = covers[!swaps];
	int64_t sums[4] = {0};
	for (int64_t i = row.left / 256; i * 256 < row.right; i++) {
		int64_t down[4] = {0};
		for (int64_t j = column.left / 256; j * 256 < column.right; j++) {
			const uint8_t *texel = texel_bytes(buffer, view, swaps ? j : i, swaps ? i : j);
			const int64_t weight = weight_of(column, j);
			for (int c = 0; c < 4; c++) {
				down[c] += weight * texel[c];
			}
		}
		const int64_t weight = weight_of(row, i);
		for (int c = 0; c < 4; c++) {
			sums[c] += weight * ((down[c] * 128 + column.unit / 2) / column.unit);
		}
	}
	uint32_t pixel = 0;
	for (int c = 0; c < 4; c++) {
		pixel |= (uint32_t)((sums[c] + 64 * row.unit) / (128 * row.unit)) << 8 * c;
	}
	return pixel;
}

uint32_t expected_sample(
	const struct canvas *buffer, const struct view *view, int64_t x, int64_t y) {
	if (view->filter == DMG_FILTER_AVERAGE && (shrinks(view->step_x) || shrinks(view->step_y))) {
		return expected_average(buffer, view, x, y);
	}
	const int64_t u = view->crop.x +
		(2 * (x - view->box.x1) + 1) * view->step_x.subpixels / (2 * view->step_x.pixels);
	const int64_t v = view->crop.y +
		(2 * (y - view->box.y1) + 1) * view->step_y.subpixels / (2 * view->step_y.pixels);
	uint8_t bytes[4];
	if (view->filter == DMG_FILTER_NEAREST) {
		memcpy(bytes, texel_bytes(buffer, view, u / 256, v / 256), sizeof(bytes));
	} else {
		const uint8_t *at[4];
		for (int i = 0; i < 4; i++) {
			at[i] =
				texel_bytes(buffer, view, (u + 128) / 256 - 1 + i % 2, (v + 128) / 256 - 1 + i / 2);
		}
		for (int i = 0; i < 4; i++) {
			const int64_t corners[4] = {at[0][i], at[1][i], at[2][i], at[3][i]};
			bytes[i] = (uint8_t)filter(view, corners, (u + 128) % 256, (v + 128) % 256);
		}
	}
	uint32_t pixel;
	memcpy(&pixel, bytes, sizeof(pixel));
	return pixel;
}
