/* Random frames of items, groups and meshes, on screens of several sizes. */
#include "fuzz.h"
#include "unit/list/random_ops.h"

enum {
	MAX_FRAMES = 40
};

void fuzz_run(const uint8_t *data, size_t size) {
	(void)data;
	(void)size;
	struct random_ops ops = {.has_groups = true, .has_invalid_items = true};
	ops.has_meshes = random_one_in(&ops.random, 2);
	ops.fixture = fixture_create(random_between(&ops.random, 1, 32));
	for (int frame = 0; frame < MAX_FRAMES && fuzz_has_input(); frame++) {
		random_ops_frame(&ops);
	}
	fixture_destroy(ops.fixture);
}
