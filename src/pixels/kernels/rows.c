/* Copies of whole rows, with the C library. */
#include <string.h>

#include "kernels.h"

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
