/* The recorder's text, and what it does when it cannot write. */
#include <errno.h>
#include <stdlib.h>

#include "support/suite.h"

#define HEADING "# Frame damage, recorded by libdamage\n"

static char text[512];

static FILE *open_text(size_t capacity) {
	FILE *stream = fmemopen(text, capacity, "w");
	ck_assert_ptr_nonnull(stream);
	return stream;
}

static struct dmg_tracker *create_tracker(void) {
	struct dmg_tracker *tracker;
	assert_ok(dmg_tracker_create(2000, 50, NULL, &tracker));
	return tracker;
}

static void commit(struct dmg_tracker *tracker) {
	struct dmg_frame *frame;
	assert_ok(dmg_tracker_begin_age(tracker, 2, &frame));
	assert_ok(dmg_frame_commit(frame));
}

START_TEST(committed_frames_and_sizes_are_recorded) {
	FILE *stream = open_text(sizeof(text));
	struct dmg_tracker *tracker = create_tracker();
	struct dmg_recorder *recorder;
	assert_ok(dmg_recorder_create(tracker, stream, &recorder));
	commit(tracker);
	ck_assert_str_eq(text, HEADING "size 2000 50\nrect 0 0 2000 50\nframe\n");

	struct dmg_frame *frame;
	dmg_accumulator_add_rect(dmg_tracker_damage(tracker), 1, 2, 3, 4);
	assert_ok(dmg_tracker_begin_age(tracker, 1, &frame));
	assert_ok(dmg_frame_abort(frame));
	dmg_accumulator_add_rect(dmg_tracker_damage(tracker), 1990, 40, 99, 99);
	commit(tracker);

	assert_ok(dmg_tracker_begin_unbuffered(tracker, &frame));
	assert_ok(dmg_frame_commit(frame));
	ck_assert_int_eq(dmg_frame_commit(frame), DMG_ERROR_NO_FRAME);

	assert_ok(dmg_tracker_resize(tracker, 9, 9));
	assert_ok(dmg_tracker_resize(tracker, 30, 20));
	commit(tracker);
	dmg_tracker_scroll(tracker, (pixman_box32_t){5, 5, 15, 15}, 0, 2, (struct dmg_boxes){0});
	commit(tracker);

	assert_ok(dmg_recorder_destroy(recorder));
	commit(tracker);
	ck_assert_int_eq(fclose(stream), 0);
	ck_assert_str_eq(text,
		HEADING "size 2000 50\nrect 0 0 2000 50\nframe\n"
				"rect 1 2 3 4\nrect 1990 40 10 10\nframe\n"
				"frame\n"
				"size 30 20\nrect 0 0 30 20\nframe\n"
				"rect 5 5 10 10\nframe\n");
	dmg_tracker_destroy(tracker);
}
END_TEST

START_TEST(manual_frames_are_clipped_and_an_invalid_one_stops_recording) {
	const pixman_box32_t boxes[] = {
		{INT32_MIN, INT32_MIN, INT32_MAX, INT32_MAX}, {5, 5, 2, 9}, {8, 0, 9, 1}, {1, 1, 3, 4}};
	FILE *stream = open_text(sizeof(text));
	struct dmg_recorder *recorder;
	assert_ok(dmg_recorder_create(NULL, stream, &recorder));
	dmg_recorder_add_frame(recorder, 8, 6, (struct dmg_boxes){boxes, 4});
	dmg_recorder_add_frame(recorder, 8, 7, (struct dmg_boxes){0});
	dmg_recorder_add_frame(recorder, -1, 7, (struct dmg_boxes){0});
	dmg_recorder_add_frame(recorder, 8, 7, (struct dmg_boxes){0});
	ck_assert_int_eq(dmg_recorder_destroy(recorder), DMG_ERROR_INVALID);
	ck_assert_int_eq(fclose(stream), 0);
	ck_assert_str_eq(
		text, HEADING "size 8 6\nrect 0 0 8 6\nrect 1 1 2 3\nframe\nsize 8 7\nframe\n");
}
END_TEST

static ssize_t write_until_full(void *writes_left, const char *bytes, size_t size) {
	(void)bytes;
	if ((*(int *)writes_left)-- > 0) {
		return (ssize_t)size;
	}
	errno = ENOSPC;
	return 0;
}

START_TEST(a_failed_write_fails_no_frame_and_is_reported_at_the_end) {
	int writes_left = _i;
	FILE *stream =
		fopencookie(&writes_left, "w", (cookie_io_functions_t){.write = write_until_full});
	struct dmg_tracker *tracker = create_tracker();
	struct dmg_recorder *recorder;
	assert_ok(dmg_recorder_create(tracker, stream, &recorder));
	for (int i = 0; i < 5; i++) {
		commit(tracker);
	}
	errno = 0;
	const enum dmg_status status = dmg_recorder_destroy(recorder);
	const int error = errno;
	ck_assert_int_eq(status, DMG_ERROR_SYSTEM);
	ck_assert_int_eq(error, ENOSPC);
	ck_assert_int_eq(writes_left, -1);
	fclose(stream);
	dmg_tracker_destroy(tracker);
}
END_TEST

START_TEST(a_tracker_takes_one_recorder_at_a_time) {
	FILE *stream = open_text(sizeof(text));
	struct dmg_tracker *tracker = create_tracker();
	struct dmg_recorder *first, *second = NULL;
	ck_assert_int_eq(dmg_recorder_create(tracker, NULL, &first), DMG_ERROR_INVALID);
	ck_assert_int_eq(dmg_recorder_create(tracker, stream, NULL), DMG_ERROR_INVALID);
	assert_ok(dmg_recorder_create(tracker, stream, &first));
	ck_assert_int_eq(dmg_recorder_create(tracker, stream, &second), DMG_ERROR_IN_USE);
	dmg_recorder_add_frame(second, 1, 1, (struct dmg_boxes){0});
	assert_ok(dmg_recorder_destroy(second));
	assert_ok(dmg_recorder_destroy(first));
	assert_ok(dmg_recorder_create(tracker, stream, &second));
	assert_ok(dmg_recorder_destroy(second));
	fclose(stream);
	dmg_tracker_destroy(tracker);
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_test(tests, committed_frames_and_sizes_are_recorded);
	tcase_add_test(tests, manual_frames_are_clipped_and_an_invalid_one_stops_recording);
	tcase_add_loop_test(tests, a_failed_write_fails_no_frame_and_is_reported_at_the_end, 0, 3);
	tcase_add_test(tests, a_tracker_takes_one_recorder_at_a_time);
}
