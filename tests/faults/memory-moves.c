/* Allocation failures in move detection and in a history's copies. Every plan is replayed. */
#include "fault_injection.h"
#include "unit/history/viewer_ops.h"
#include "unit/pixels/move_fixture.h"

/* Each size is larger than the last, so the detector's memory grows while it is in use. */
static void detect_moves(void) {
	struct move_fixture f = {0};
	retry_on_oom(dmg_move_detector_create(&f.detector));
	for (int32_t side = 100; side <= 160; side += 60) {
		const struct panes panes = {{
			{{0, 0, 2 * side, side}, CONTENT_TEXT, .scroll = {0, -LINE_HEIGHT}},
			{{side, 20, 2 * side - 20, side - 20}, CONTENT_PHOTO, .drag = {5, 3}},
		}};
		heap_exempt(true);
		move_fixture_open(&f, layouts[1], 2 * side, side);
		heap_exempt(false);
		panes_paint(&panes, 0, f.frame);
		move_fixture_set_shadow(&f);
		move_fixture_show(&f, &panes, 1);

		// Once memory is back, moves are found again.
		heap_exempt(true);
		verify(move_fixture_show(&f, &panes, 2).copy_count > 0);
		move_fixture_close(&f);
		heap_exempt(false);
	}
	dmg_move_detector_destroy(f.detector);
}

static void serve_viewers(uint64_t seed, bool has_tracker) {
	heap_exempt(true);
	struct viewer_ops ops = viewer_ops_create(seed, has_tracker);
	heap_exempt(false);
	for (int i = 0; i < 10; i++) {
		viewer_ops_frame(&ops);
	}
	verify(ops.late_copies > 0 || !fault_is_reference());
	viewer_model_destroy(&ops.model);
}

static void push_plans(void) {
	serve_viewers(1, false);
}

static void declare_scrolls(void) {
	serve_viewers(2, true);
}

void (*const fault_scripts[])(void) = {detect_moves, push_plans, declare_scrolls};
const int fault_script_count = LENGTH(fault_scripts);
