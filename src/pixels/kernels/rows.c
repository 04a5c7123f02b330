/* Copies of whole rows, with the C library. */
#include <string.h>

#include "kernels.h"

void dmg_rows_copy(const struct dmg_rows *rows, size_t bytes, int32_t height) {
	const uintptr_t target = (uintptr_t)rows->target, source = (uintptr_t)rows->source;
	// A scroll reads rows that it later overwrites.
	const bool is_apart =
		(target > source ? target - source : source - target) >= bytes * (size_t)height;
	if (rows->target_stride == (ptrdiff_t)bytes && rows->source_stride == (ptrdiff_t)bytes &&
		is_apart) {
		memcpy(rows->target, rows->source, bytes * (size_t)height);
		return;
	}
	for (int32_t y = 0; y < height; y++) {
		memcpy(
			rows->target + y * rows->target_stride, rows->source + y * rows->source_stride, bytes);
	}
}
