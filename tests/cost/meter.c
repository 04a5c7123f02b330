/* The compiler's coverage hook, and wrappers that the linker puts around bulk work. */
#include "meter.h"

#include <damage/damage.h>

enum {
	BYTES_PER_STEP = 16,
	PIXELS_PER_STEP = 2,
	/* pixman looks up a fast path for each composite. */
	STEPS_PER_COMPOSITE = 150,
};

static int64_t steps;

int64_t meter_steps(void) {
	return steps;
}

/* With 128-bit kernels, counts do not depend on which processor runs the test. */
__attribute__((constructor)) static void select_kernels(void) {
	(void)dmg_kernels_select(DMG_KERNELS_SSE2);
}

/* Wrapped, since libFuzzer defines this hook too. */
void __wrap___sanitizer_cov_trace_pc(void);
void __wrap___sanitizer_cov_trace_pc(void) {
	steps++;
}

#define WRAP(type, name, parameters) \
	type __real_##name parameters; \
	type __wrap_##name parameters; \
	type __wrap_##name parameters

WRAP(void *, memcpy, (void *to, const void *from, size_t size)) {
	steps += (int64_t)(size / BYTES_PER_STEP);
	return __real_memcpy(to, from, size);
}

WRAP(void *, memmove, (void *to, const void *from, size_t size)) {
	steps += (int64_t)(size / BYTES_PER_STEP);
	return __real_memmove(to, from, size);
}

WRAP(void *, memset, (void *to, int byte, size_t size)) {
	steps += (int64_t)(size / BYTES_PER_STEP);
	return __real_memset(to, byte, size);
}

WRAP(int, memcmp, (const void *a, const void *b, size_t size)) {
	steps += (int64_t)(size / BYTES_PER_STEP);
	return __real_memcmp(a, b, size);
}

WRAP(void, pixman_image_composite32,
	(pixman_op_t op, pixman_image_t *source, pixman_image_t *mask, pixman_image_t *target,
		int32_t source_x, int32_t source_y, int32_t mask_x, int32_t mask_y, int32_t x, int32_t y,
		int32_t width, int32_t height)) {
	steps += STEPS_PER_COMPOSITE + (int64_t)width * height / PIXELS_PER_STEP;
	__real_pixman_image_composite32(
		op, source, mask, target, source_x, source_y, mask_x, mask_y, x, y, width, height);
}
