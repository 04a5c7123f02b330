/*
 * The fast region target: a few calls on a few boxes. The limits bound the work of any input, so
 * the rate holds however the corpus grows.
 */
#include "parts.h"

void fuzz_run(const uint8_t *data, size_t size) {
	(void)data;
	(void)size;
	struct random random = {0};
	if (random_one_in(&random, 4)) {
		fuzz_accumulators(
			&random, (struct limits){.calls = 5, .boxes = 20, .listed_boxes = 5, .side = 95});
	} else {
		fuzz_algebra(&random, (struct limits){.calls = 5, .boxes = 48, .listed_boxes = 6});
	}
}
