/* Memory use does not grow with the number of frames. */
#include "animation.h"
#include "support/heap.h"
#include "support/suite.h"

START_TEST(memory_is_constant_over_a_million_frames) {
	struct animation *animation = animation_create((enum animation_kind)_i);
	ck_assert(animation_run(animation, 20000));
	heap_watch(HEAP_UNLIMITED);
	const bool succeeded = animation_run(animation, (uint32_t)test_rounds(1000000));
	const struct heap_stats use = heap_stop();
	ck_assert(succeeded);
	// The allocator may hand a replaced object a block that is a few bytes larger.
	ck_assert_int_le(use.peak, 4096);
	animation_destroy(animation);
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_loop_test(tests, memory_is_constant_over_a_million_frames, 0, ANIMATION_KINDS);
}
