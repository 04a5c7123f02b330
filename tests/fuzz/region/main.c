/* The region fuzz target: picks region algebra or accumulators. */
#include "parts.h"

void fuzz_run(const uint8_t *data, size_t size) {
	(void)data;
	(void)size;
	struct random random = {0};
	(random_one_in(&random, 2) ? fuzz_algebra : fuzz_accumulators)(&random);
}
