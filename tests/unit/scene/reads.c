/* The software painter's notices before and after it reads a buffer. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "fake_threads.h"
#include "fixture.h"

static struct {
	int32_t begun, ended;
	const struct dmg_node *open;
	struct fake_threads threads;
	/* What begin_read returns instead of the draw's image, if `substitutes` is set. */
	pixman_image_t *substitute;
	bool substitutes;
} reads;

static pixman_image_t *begin_read(void *data, const struct dmg_draw *draw) {
	ck_assert(data == &reads && reads.open == NULL && !reads.threads.is_running);
	ck_assert(draw->kind == DMG_DRAW_SURFACE || draw->kind == DMG_DRAW_BUFFER);
	reads.open = draw->node;
	reads.begun++;
	return reads.substitutes ? reads.substitute : draw->image;
}

static void end_read(void *data, const struct dmg_draw *draw) {
	ck_assert(data == &reads && reads.open == draw->node && !reads.threads.is_running);
	reads.open = NULL;
	reads.ended++;
}

static void listen_with(pixman_image_t *(*begin)(void *, const struct dmg_draw *),
	void (*end)(void *, const struct dmg_draw *)) {
	const struct dmg_output_listener listener = {
		.size = sizeof(listener), .data = &reads, .begin_read = begin, .end_read = end};
	assert_ok(dmg_output_set_listener(output, &listener));
	reads.begun = reads.ended = 0;
	reads.substitutes = false;
}

static enum dmg_status paint(pixman_box32_t box) {
	return dmg_output_paint(output, screen, one_box(&box));
}

START_TEST(each_buffer_that_is_painted_is_read_once_and_alone) {
	add_buffer(rect(5, 5, 10, 10), GREEN);
	struct dmg_surface *top = make_surface(100, 100, RED);
	commit_opaque(top, rect(0, 0, 50, 100));
	make_child(top, rect(60, 0, 10, 10), BLUE);
	add_surface(top, 0, 0);
	add_buffer(rect(200, 0, 10, 10), WHITE);
	add_color(rect(0, 200, 10, 10), BLUE);
	add_drawn(WHOLE);
	listen_with(begin_read, end_read);
	plan_box(WHOLE);
	ck_assert(dmg_output_shows_surface(output, top));
	ck_assert_int_eq(reads.begun, 0);
	assert_ok(paint(WHOLE));
	ck_assert(reads.begun == 3 && reads.ended == 3);
	assert_ok(paint(rect(200, 0, 5, 5)));
	ck_assert(reads.begun == 4 && reads.ended == 4);
	ck_assert_int_eq(count_pixels(RED), 100 * 100 - 10 * 10);
}
END_TEST

START_TEST(the_image_that_is_returned_is_the_one_that_is_painted) {
	struct dmg_node *node = add_buffer(rect(0, 0, 10, 10), RED);
	const struct dmg_buffer buffer = {
		.size = sizeof(buffer), .width = 10, .height = 10, .is_opaque = true};
	assert_ok(dmg_node_set_buffer(node, &buffer, NULL));
	listen_with(begin_read, end_read);
	reads.substitutes = true;
	reads.substitute = make_image(PIXMAN_x8r8g8b8, 10, 10, GREEN);
	assert_ok(paint(WHOLE));
	ck_assert_int_eq(count_pixels(GREEN), 10 * 10);
	for (int i = 0; i < 2; i++) {
		reads.substitute = i == 0 ? NULL : make_image(PIXMAN_x8r8g8b8, 3, 3, GREEN);
		assert_ok(paint(WHOLE));
		ck_assert_int_eq(count_pixels(0), 10 * 10);
	}
	ck_assert(reads.begun == 3 && reads.ended == 3);
}
END_TEST

START_TEST(a_read_ends_after_an_error_too) {
	add_buffer(rect(0, 0, 8, 8), RED);
	listen_with(begin_read, end_read);
	reads.substitutes = true;
	reads.substitute = pixman_image_create_bits(PIXMAN_yv12, 8, 8, NULL, 0);
	ck_assert_int_eq(paint(WHOLE), DMG_ERROR_FORMAT);
	ck_assert(reads.begun == 1 && reads.ended == 1);
	pixman_image_unref(reads.substitute);
}
END_TEST

static void run_outside_reads(void *data, int32_t count, dmg_task_function task, void *context) {
	ck_assert_ptr_null(reads.open);
	fake_threads_run(data, count, task, context);
}

START_TEST(lent_threads_never_run_during_a_read) {
	assert_ok(dmg_tracker_resize(tracker, 1600, 1200));
	pixman_image_t *target = make_image(PIXMAN_a8r8g8b8, 1600, 1200, 0);
	struct dmg_node *node = add_buffer(rect(0, 0, 40, 30), HALF_BLACK);
	assert_ok(dmg_node_resize(node, 1600, 1200));
	const struct dmg_parallel_for parallel = {run_outside_reads, &reads.threads, 4};
	assert_ok(dmg_output_set_parallel_for(output, &parallel));
	listen_with(begin_read, end_read);
	const struct dmg_boxes all = BOXES(rect(0, 0, 1600, 1200));
	assert_ok(dmg_output_paint(output, target, all));
	ck_assert(reads.begun == 1 && reads.ended == 1);
	// This much work does go to the threads when nothing guards it.
	assert_ok(dmg_output_set_listener(output, NULL));
	reads.threads.calls = 0;
	assert_ok(dmg_output_paint(output, target, all));
	ck_assert_int_gt(reads.threads.calls, 0);
	ck_assert_int_eq(reads.begun, 1);
}
END_TEST

enum {
	SIDE = 128,
	MAPPING_SIZE = SIDE * SIDE * 4
};

static void *mapping;
static volatile sig_atomic_t bus_errors;

/* Does what libwayland-server does: puts zeroes in the place of the lost pages. */
static void handle_bus_error(int signal_number) {
	(void)signal_number;
	bus_errors++;
	// NOLINTNEXTLINE(bugprone-signal-handler): only painting is interrupted.
	if (mmap(mapping, MAPPING_SIZE, PROT_READ, MAP_PRIVATE | MAP_FIXED | MAP_ANONYMOUS, -1, 0) ==
		MAP_FAILED) {
		_exit(EXIT_FAILURE);
	}
}

static pixman_image_t *begin_guard(void *data, const struct dmg_draw *draw) {
	signal(SIGBUS, handle_bus_error);
	return begin_read(data, draw);
}

static void end_guard(void *data, const struct dmg_draw *draw) {
	end_read(data, draw);
	signal(SIGBUS, SIG_DFL);
}

START_TEST(a_guard_survives_a_truncated_mapping) {
	FILE *file = tmpfile();
	ck_assert(file != NULL && ftruncate(fileno(file), MAPPING_SIZE) == 0);
	mapping = mmap(NULL, MAPPING_SIZE, PROT_READ, MAP_SHARED, fileno(file), 0);
	ck_assert_ptr_ne(mapping, MAP_FAILED);
	ck_assert_int_eq(ftruncate(fileno(file), 0), 0);
	bus_errors = 0;

	const int32_t side = _i == 4 ? 1 : SIDE;
	pixman_image_t *image =
		pixman_image_create_bits(PIXMAN_x8r8g8b8, side, side, mapping, SIDE * 4);
	listen_with(begin_guard, end_guard);
	add_color(WHOLE, RED);
	struct dmg_node *node = add_buffer(rect(0, 0, SIDE, SIDE), BLUE);
	show_image(node, image);
	pixman_image_unref(image);
	assert_ok(dmg_node_set_scale(node, _i == 1 ? 0.75 : 1, DMG_FILTER_BILINEAR));
	assert_ok(dmg_node_set_corner_radius(node, _i == 2 ? 10 : 0));
	assert_ok(dmg_node_set_backdrop_radius(add_color(WHOLE, 0), _i == 3 ? 3 : 0));
	run_checked_frame();
	ck_assert_int_eq(bus_errors, 1);
	ck_assert_uint_eq(pixel_at(50, 50), BLACK);
	dmg_node_destroy(node);
	munmap(mapping, MAPPING_SIZE);
	fclose(file);
}
END_TEST

void add_tests(TCase *tests) {
	use_fixture(tests);
	tcase_add_test(tests, each_buffer_that_is_painted_is_read_once_and_alone);
	tcase_add_test(tests, the_image_that_is_returned_is_the_one_that_is_painted);
	tcase_add_test(tests, a_read_ends_after_an_error_too);
	tcase_add_test(tests, lent_threads_never_run_during_a_read);
	tcase_add_loop_test(tests, a_guard_survives_a_truncated_mapping, 0, 5);
}
