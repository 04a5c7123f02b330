/* The primitives of loops.h in plain C: a vector is one pixel. */
#include <string.h>

#include "kernels.h"

#define KERNEL_TARGET
#define KERNEL_INLINE static inline __attribute__((always_inline))
#define VECTOR_PIXELS 1

typedef uint32_t vector;

/* Two channels at a time are worked on, each with a spare byte above it. */
static const uint32_t even_bytes = 0x00ff00ff;

KERNEL_INLINE vector vector_load(const uint8_t *from) {
	vector pixel;
	memcpy(&pixel, from, sizeof(pixel));
	return pixel;
}

KERNEL_INLINE void vector_store(uint8_t *to, vector pixel) {
	memcpy(to, &pixel, sizeof(pixel));
}

KERNEL_INLINE vector vector_splat(uint32_t pixel) {
	return pixel;
}

KERNEL_INLINE vector vector_factor(vector pixel, int shift) {
	return pixel >> shift & 0xff;
}

KERNEL_INLINE uint32_t scale_even(uint32_t pixel, uint32_t factor) {
	const uint32_t product = (pixel & even_bytes) * factor + 0x00800080;
	return (product + (product >> 8 & even_bytes)) >> 8 & even_bytes;
}

KERNEL_INLINE vector vector_scale(vector pixel, vector factor) {
	return scale_even(pixel, factor) | scale_even(pixel >> 8, factor) << 8;
}

KERNEL_INLINE uint32_t add_even(uint32_t a, uint32_t b) {
	const uint32_t sum = (a & even_bytes) + (b & even_bytes);
	return (sum | (sum >> 8 & even_bytes) * 0xff) & even_bytes;
}

KERNEL_INLINE vector vector_add(vector a, vector b) {
	return add_even(a, b) | add_even(a >> 8, b >> 8) << 8;
}

#include "loops.h"

const struct dmg_kernel_set *dmg_kernel_set_c(void) {
	static const struct dmg_kernel_set set = {DMG_KERNELS_C, KERNEL_LOOPS};
	return &set;
}

void dmg_rows_copy(const struct dmg_rows *rows, size_t bytes, int32_t height) {
	if (rows->target_stride == (ptrdiff_t)bytes && rows->source_stride == (ptrdiff_t)bytes) {
		memcpy(rows->target, rows->source, bytes * (size_t)height);
		return;
	}
	for (int32_t y = 0; y < height; y++) {
		memcpy(
			rows->target + y * rows->target_stride, rows->source + y * rows->source_stride, bytes);
	}
}
