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
	if (view->filter == DMG_FILTER_BILINEAR) {
		return ((c[0] * (256 - across) + c[1] * across) * (256 - down) +
				   (c[2] * (256 - across) + c[3] * across) * down + 32768) >>
			16;
	}
	if (view->transform % 2 == 1) {
		return mix_fast(mix_fast(c[0], c[2], down), mix_fast(c[1], c[3], down), across);
	}
	return mix_fast(mix_fast(c[0], c[1], across), mix_fast(c[2], c[3], across), down);
}

uint32_t expected_sample(
	const struct canvas *buffer, const struct view *view, int64_t x, int64_t y) {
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
