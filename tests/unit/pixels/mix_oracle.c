/* The mixing arithmetic of docs/pixels.md, pixel by pixel. */
#include "mix_oracle.h"

#include <math.h>
#include <string.h>

const struct mix_format mix_formats[] = {
	{PIXMAN_a8r8g8b8, {0xff000000, 0xff0000, 0xff00, 0xff}},
	{PIXMAN_r5g6b5, {0xf800, 0x7e0, 0x1f}},
	{PIXMAN_b8g8r8x8, {0xff000000, 0xff0000, 0xff00, 0xff}},
	{PIXMAN_r8g8b8a8, {0xff000000, 0xff0000, 0xff00, 0xff}},
	{PIXMAN_a8r8g8b8_sRGB, {0xff000000, 0xff0000, 0xff00, 0xff}},
	{PIXMAN_a2r10g10b10, {0xc0000000, 0x3ff00000, 0xffc00, 0x3ff}},
	{PIXMAN_x2b10g10r10, {0xc0000000, 0x3ff00000, 0xffc00, 0x3ff}},
	{PIXMAN_x14r6g6b6, {0xfffc0000, 0x3f000, 0xfc0, 0x3f}},
	{PIXMAN_b8g8r8, {0xff0000, 0xff00, 0xff}},
	{PIXMAN_a1b5g5r5, {0x8000, 0x7c00, 0x3e0, 0x1f}},
	{PIXMAN_a4r4g4b4, {0xf000, 0xf00, 0xf0, 0xf}},
	{PIXMAN_r3g3b2, {0xe0, 0x1c, 0x3}},
	{PIXMAN_b2g3r3, {0xc0, 0x38, 0x7}},
	{PIXMAN_a2r2g2b2, {0xc0, 0x30, 0xc, 0x3}},
	{PIXMAN_a8, {0xff}},
};

static uint32_t coverage_at(int32_t x, int32_t y, pixman_box32_t shape, double radius) {
	const double dx = fmax(shape.x1 + radius - (x + 0.5), x + 0.5 - (shape.x2 - radius));
	const double dy = fmax(shape.y1 + radius - (y + 0.5), y + 0.5 - (shape.y2 - radius));
	if (dx < 0 || dy < 0 || dx > radius || dy > radius) {
		return 255;
	}
	return (uint32_t)lround(255 * fmin(fmax(radius + 0.5 - hypot(dx, dy), 0), 1));
}

void expect_mix(const struct canvas *above, const struct canvas *below,
	const struct mix_format *format, pixman_box32_t box, uint8_t opacity, pixman_box32_t shape,
	int32_t radius) {
	const size_t size = PIXMAN_FORMAT_BPP((uint32_t)format->code) / 8;
	for (int32_t y = box.y1; y < box.y2; y++) {
		for (int32_t x = box.x1; x < box.x2; x++) {
			const uint32_t share = (coverage_at(x, y, shape, radius) * opacity + 127) / 255;
			uint32_t a = 0, b = 0, mixed = 0;
			memcpy(&a, canvas_row(above, y) + (size_t)x * size, size);
			memcpy(&b, canvas_row(below, y) + (size_t)x * size, size);
			for (int i = 0; i < 4 && format->masks[i] != 0; i++) {
				const uint32_t mask = format->masks[i], unit = mask & -mask;
				const uint32_t sum = (a & mask) / unit * share + (b & mask) / unit * (255 - share);
				mixed += (sum + 127) / 255 * unit;
			}
			memcpy(canvas_row(above, y) + (size_t)x * size, &mixed, size);
		}
	}
}
