/* The history fuzz target: picks options, then a tracker or a standalone history. */
#include "parts.h"

void fuzz_run(const uint8_t *data, size_t size) {
	(void)data;
	(void)size;
	struct random random = {0};
	const uint32_t limits[] = {256, 1, 3, 12};
	struct dmg_history_options options = {.size = sizeof(options)};
	options.depth = (uint32_t)random_between(&random, 1, 8);
	options.exact_boxes = limits[random_between(&random, 0, LENGTH(limits) - 1)];
	options.tile_size = 1U << random_between(&random, 0, 3);
	(random_one_in(&random, 4) ? fuzz_standalone_history : fuzz_tracker)(&random, &options);
}
