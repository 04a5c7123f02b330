/* The probe's test image: a pattern that reveals any scaling, under a moving square. */
#ifndef TESTS_LIVE_WINDOW_PATTERN_H
#define TESTS_LIVE_WINDOW_PATTERN_H

#include <pixman.h>
#include <stdint.h>

static inline pixman_box32_t pattern_square(int32_t frame) {
	const int32_t x = frame * 7 % 100, y = frame * 3 % 60;
	return (pixman_box32_t){x, y, x + 20, y + 20};
}

static inline pixman_image_t *pattern_create(int32_t width, int32_t height, int32_t frame) {
	pixman_image_t *image = pixman_image_create_bits(PIXMAN_x8r8g8b8, width, height, NULL, 0);
	uint32_t *pixels = pixman_image_get_data(image);
	const pixman_box32_t square = pattern_square(frame);
	for (int32_t y = 0; y < height; y++) {
		for (int32_t x = 0; x < width; x++) {
			const int inside = x >= square.x1 && x < square.x2 && y >= square.y1 && y < square.y2;
			const int32_t pattern = (x & 0xff) << 16 | (y & 0xff) << 8 | ((x ^ y) & 1) * 0xff;
			/* Weston's screenshots read the unused byte as alpha. */
			pixels[y * width + x] = inside ? UINT32_MAX : 0xff000000 | (uint32_t)pattern;
		}
	}
	return image;
}

#endif
