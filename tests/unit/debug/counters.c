/* A frame's counters, and each reason for repainting it whole. */
#include "support/bitmap.h"
#include "support/heap.h"

enum {
	SIDE = 64,
	DEPTH = 3
};

static struct dmg_tracker *tracker;

static struct dmg_frame *begin(int32_t age) {
	struct dmg_frame *frame;
	assert_ok(dmg_tracker_begin_age(tracker, age, &frame));
	return frame;
}

static struct dmg_counters count_frame(int32_t age) {
	struct dmg_frame *frame = begin(age);
	const struct dmg_counters counters = *dmg_frame_counters(frame);
	assert_ok(dmg_frame_commit(frame));
	return counters;
}

#define assert_reason(age, reason) ck_assert_int_eq(count_frame(age).whole_reason, (reason))

static void damage(int32_t x, int32_t y, int32_t width, int32_t height) {
	dmg_accumulator_add_rect(dmg_tracker_damage(tracker), x, y, width, height);
}

static void set_up(void) {
	const struct dmg_history_options options = {
		.size = sizeof(options), .depth = DEPTH, .exact_boxes = 8, .tile_size = 4};
	assert_ok(dmg_tracker_create(SIDE, SIDE, &options, &tracker));
	assert_reason(0, DMG_WHOLE_UNKNOWN_BUFFER);
}

static void tear_down(void) {
	dmg_tracker_destroy(tracker);
}

START_TEST(damage_and_repaint_are_counted_separately) {
	damage(0, 0, 3, 5);
	assert_reason(1, DMG_WHOLE_NO);
	damage(10, 10, 2, 2);
	damage(11, 10, 2, 2);
	struct dmg_counters counters = count_frame(2);
	ck_assert_uint_eq(counters.damage_boxes, 1);
	ck_assert_uint_eq(counters.damage_pixels, 6);
	ck_assert_uint_eq(counters.repaint_boxes, 2);
	ck_assert_uint_eq(counters.repaint_pixels, 21);
	ck_assert(!counters.damage_is_rounded && !counters.repaint_is_rounded);

	for (int32_t i = 0; i < 10; i++) {
		damage(i * 6, i * 6, 1, 1);
	}
	counters = count_frame(1);
	ck_assert(counters.damage_is_rounded && counters.repaint_is_rounded);
	ck_assert_uint_gt(counters.damage_pixels, 10);
	counters = count_frame(2);
	ck_assert(!counters.damage_is_rounded && counters.repaint_is_rounded);
	ck_assert_uint_eq(counters.damage_pixels, 0);
}
END_TEST

START_TEST(an_invalid_buffer_reports_its_reason) {
	assert_reason(DEPTH + 1, DMG_WHOLE_OLD_BUFFER);
	dmg_history_forget_buffer(dmg_tracker_history(tracker), NULL);
	assert_reason(1, DMG_WHOLE_UNKNOWN_BUFFER);
	assert_ok(dmg_frame_abort(begin(1)));
	assert_reason(1, DMG_WHOLE_ABORTED);
	assert_reason(0, DMG_WHOLE_UNKNOWN_BUFFER);
	assert_ok(dmg_tracker_resize(tracker, SIDE, SIDE));
	assert_reason(0, DMG_WHOLE_UNKNOWN_BUFFER);
	assert_ok(dmg_tracker_resize(tracker, SIDE, 1));
	assert_ok(dmg_frame_abort(begin(1)));
	assert_reason(1, DMG_WHOLE_RESIZED);
	assert_reason(1, DMG_WHOLE_NO);
	assert_ok(dmg_tracker_resize(tracker, 0, 0));
	assert_reason(0, DMG_WHOLE_NO);
}
END_TEST

START_TEST(full_damage_reports_its_reason) {
	damage(0, 0, SIDE, 10);
	damage(0, 10, SIDE, SIDE);
	assert_reason(1, DMG_WHOLE_ALL_DAMAGED);
	assert_reason(2, DMG_WHOLE_CATCHING_UP);
	damage(0, 0, SIDE, SIDE - 1);
	assert_reason(1, DMG_WHOLE_NO);
	for (int32_t x = 0; x < SIDE; x += 2) {
		damage(x, 0, 1, SIDE - 4);
	}
	assert_reason(1, DMG_WHOLE_ROUNDED_UP);
}
END_TEST

START_TEST(out_of_memory_counts_as_rounding) {
	heap_watch(0);
	damage(0, 0, 1, 1);
	damage(SIDE - 1, SIDE - 1, 1, 1);
	heap_stop();
	assert_reason(1, DMG_WHOLE_ROUNDED_UP);
}
END_TEST

START_TEST(an_unbuffered_frame_repaints_nothing) {
	damage(0, 0, SIDE, SIDE);
	struct dmg_frame *frame;
	assert_ok(dmg_tracker_begin_unbuffered(tracker, &frame));
	const struct dmg_counters *counters = dmg_frame_counters(frame);
	ck_assert_uint_eq(counters->damage_pixels, (uint64_t)SIDE * SIDE);
	ck_assert_uint_eq(counters->repaint_pixels, 0);
	ck_assert_int_eq(counters->whole_reason, DMG_WHOLE_NO);
}
END_TEST

START_TEST(each_reason_has_its_own_text) {
	for (int a = 0; a <= DMG_WHOLE_CATCHING_UP + 1; a++) {
		for (int b = 0; b < a; b++) {
			ck_assert_str_ne(dmg_whole_reason_text((enum dmg_whole_reason)a),
				dmg_whole_reason_text((enum dmg_whole_reason)b));
		}
	}
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_checked_fixture(tests, set_up, tear_down);
	tcase_add_test(tests, damage_and_repaint_are_counted_separately);
	tcase_add_test(tests, an_invalid_buffer_reports_its_reason);
	tcase_add_test(tests, full_damage_reports_its_reason);
	tcase_add_test(tests, out_of_memory_counts_as_rounding);
	tcase_add_test(tests, an_unbuffered_frame_repaints_nothing);
	tcase_add_test(tests, each_reason_has_its_own_text);
}
