/* The history fuzz target: picks options, then a tracker or a standalone history. */
#include "../clipped.h"
#include "parts.h"

void fuzz_run(const uint8_t *data, size_t size) {
	(void)data;
	(void)size;
	struct random random = {0};
	const uint32_t limits[] = {256, 1, 3, 12};
	struct dmg_history_options options = {.size = sizeof(options)};
	const int32_t choice = random_between(&random, 0, 255);
	const struct alignment align = alignment_at(choice / 8);
	options.depth = 1 + (uint32_t)choice % 8;
	options.align_x = (size_t)align.x;
	options.align_y = (size_t)align.y;
	options.exact_boxes = limits[random_between(&random, 0, LENGTH(limits) - 1)];
	options.tile_size = 1U << random_between(&random, 0, 3);
	(random_one_in(&random, 4) ? fuzz_standalone_history : fuzz_tracker)(&random, &options);
}
