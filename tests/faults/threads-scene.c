/* Real threads paint large scenes. Also meant to run under ThreadSanitizer. */
#include "thread_pool.h"
#include "unit/scene/desktop.h"
#include "unit/scene/fixture.h"

enum {
	WIDTH = 900,
	HEIGHT = 640,
};

/* pixman paints the last. */
static const pixman_format_code_t formats[] = {
	PIXMAN_x8r8g8b8, PIXMAN_r5g6b5, PIXMAN_x2b10g10r10, PIXMAN_a1r5g5b5};

struct counted_pool {
	const struct dmg_parallel_for *real;
	int32_t calls;
};

static void run_counted(void *data, int32_t count, dmg_task_function task, void *context) {
	struct counted_pool *pool = data;
	pool->calls++;
	pool->real->run(pool->real->data, count, task, context);
}

START_TEST(threads_paint_the_same_pixels_as_one) {
	struct desktop desktop = desktop_create((uint64_t)_i, formats[_i], WIDTH, HEIGHT);
	desktop_populate(&desktop);
	struct dmg_node *blurred = desktop_add_window(
		&desktop, PIXMAN_a8r8g8b8, 500, 400, rect(10, 10, WIDTH - 20, HEIGHT - 20));
	assert_ok(dmg_node_set_backdrop_radius(blurred, 6));
	// The blur borrows pixels outside this.
	const struct dmg_boxes clip = BOXES({0, 0, WIDTH, HEIGHT - 30});
	pixman_image_t *expected = desktop_target(&desktop);
	assert_ok(dmg_output_paint(desktop.output, expected, clip));

	struct thread_pool *pool = thread_pool_create(2 + _i);
	ck_assert_ptr_nonnull(pool);
	struct counted_pool counted = {.real = thread_pool_parallel_for(pool)};
	const struct dmg_parallel_for parallel = {run_counted, &counted, counted.real->threads};
	assert_ok(dmg_output_set_parallel_for(desktop.output, &parallel));
	desktop_check(&desktop, clip, expected);
	// Beneath the blur and above it.
	ck_assert_int_ge(counted.calls, 2);
	pixman_image_unref(expected);
	desktop_destroy(&desktop);
	thread_pool_destroy(pool);
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_loop_test(tests, threads_paint_the_same_pixels_as_one, 0, LENGTH(formats));
}
