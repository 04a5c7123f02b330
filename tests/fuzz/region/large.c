/* The slow region target: long runs of calls, and accumulators of any size. */
#include "parts.h"

void fuzz_run(const uint8_t *data, size_t size) {
	(void)data;
	(void)size;
	struct random random = {0};
	if (random_one_in(&random, 2)) {
		fuzz_algebra(&random, (struct limits){.calls = 24, .boxes = INT32_MAX, .listed_boxes = 20});
	} else {
		// Enough boxes to cross every threshold in the library.
		fuzz_accumulators(&random,
			(struct limits){.calls = 24,
				.boxes = 1200,
				.listed_boxes = 15,
				.side = 511,
				.has_large_sides = true});
	}
}
