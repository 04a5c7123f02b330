/* Random operations on small atlases with random limits. */
#include "fuzz.h"
#include "unit/atlas/random_ops.h"

enum {
	MAX_STEPS = 200
};

void fuzz_run(const uint8_t *data, size_t size) {
	(void)data;
	(void)size;
	struct random random = {0};
	struct dmg_atlas_options options = {.page_size = random_between(&random, 1, 40)};
	options.max_side = options.page_size + random_between(&random, 0, 8);
	options.max_pages = (uint32_t)random_between(&random, 1, RANDOM_OPS_MAX_PAGES);
	const int32_t page_bytes = options.page_size * options.page_size * 4;
	options.budget = random_one_in(&random, 8)
		? UINT64_MAX
		: (uint64_t)random_between(&random, 1, RANDOM_OPS_MAX_PAGES * page_bytes);
	struct random_ops ops = random_ops_begin(options, random_between(&random, 1, 100), 0);
	ops.fixture->key_shift = random_between(&random, 0, 57);
	for (int step = 0; step < MAX_STEPS && fuzz_has_input(); step++) {
		random_ops_step(&ops);
	}
	random_ops_end(&ops);
}
