/* Detected moves, pushed plans and declared scrolls, each replayed on real pixels. */
#include "fuzz.h"
#include "kernels.h"
#include "unit/history/viewer_ops.h"
#include "unit/pixels/move_fixture.h"

enum {
	MAX_SCREENS = 2,
	MAX_FRAMES = 24,
};

static void detect_moves(void) {
	struct move_fixture f = {0};
	require_ok(dmg_move_detector_create(&f.detector));
	choose_kernels(&f.random);
	for (int i = 0; i < MAX_SCREENS && fuzz_has_input(); i++) {
		move_fixture_open_random(&f);
		move_fixture_show_random(&f);
		move_fixture_close(&f);
	}
	dmg_move_detector_destroy(f.detector);
}

static void serve_viewers(bool has_tracker) {
	struct viewer_ops ops = viewer_ops_create(0, has_tracker);
	for (int i = 0; i < MAX_FRAMES && fuzz_has_input(); i++) {
		viewer_ops_frame(&ops);
	}
	for (int i = 0; i < VIEWER_COUNT; i++) {
		viewer_model_update(&ops.model, i);
	}
	viewer_model_destroy(&ops.model);
}

void fuzz_run(const uint8_t *data, size_t size) {
	(void)data;
	(void)size;
	struct random random = {0};
	if (random_one_in(&random, 2)) {
		detect_moves();
	} else {
		serve_viewers(random_one_in(&random, 2));
	}
}
