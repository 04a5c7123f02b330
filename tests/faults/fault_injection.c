/* The fault injection driver: runs each script once for every allocation that can fail. */
#include "fault_injection.h"

#include <stdio.h>

enum {
	MAX_STEPS = 64
};

__attribute__((weak)) void __lsan_disable(void);

static int64_t granted;
static bool may_leak;
static uint64_t reference[MAX_STEPS];

bool fault_is_reference(void) {
	return granted == HEAP_UNLIMITED;
}

void fault_allow_leaks(void) {
	if (!may_leak && __lsan_disable != NULL) {
		__lsan_disable();
	}
	may_leak = true;
}

void fault_fail_test(const char *what) {
	heap_stop();
	ck_abort_msg("with %lld allocations granted, expected %s", (long long)granted, what);
}

bool fault_ok_unless_oom(enum dmg_status status, const char *call) {
	if (status != DMG_OK && (status != DMG_ERROR_NO_MEMORY || fault_is_reference())) {
		fault_fail_test(call);
	}
	return status == DMG_OK;
}

void fault_match(size_t step, uint64_t number) {
	verify(step < MAX_STEPS);
	if (fault_is_reference()) {
		reference[step] = number;
	} else if (reference[step] != number) {
		char what[64];
		snprintf(what, sizeof(what), "the reference's result at step %zu", step);
		fault_fail_test(what);
	}
}

static size_t word_count(pixman_image_t *image) {
	return (size_t)pixman_image_get_stride(image) / 4 * (size_t)pixman_image_get_height(image);
}

void fault_match_image(size_t step, pixman_image_t *image) {
	const uint32_t *words = pixman_image_get_data(image);
	uint64_t hash = 0;
	for (size_t i = word_count(image); i-- > 0;) {
		hash = (hash + words[i]) * 0x9e3779b97f4a7c15U;
	}
	fault_match(step, hash);
}

pixman_image_t *fault_create_image(pixman_format_code_t format, int32_t width, int32_t height) {
	heap_exempt(true);
	pixman_image_t *image = pixman_image_create_bits(format, width, height, NULL, 0);
	heap_exempt(false);
	struct random random = {(uint64_t)width};
	uint32_t *words = pixman_image_get_data(image);
	for (size_t i = word_count(image); i-- > 0;) {
		words[i] = random_next(&random) | 0xff000000;
	}
	return image;
}

static void inject_faults(void (*script)(void), int64_t refusals) {
	// The reference run also warms the permanent caches of libc, pixman and cairo.
	granted = HEAP_UNLIMITED;
	script();
	struct heap_stats use = {.refused = 1};
	for (granted = 0; use.refused > 0; granted++) {
		heap_watch_transient(granted, refusals);
		script();
		use = heap_stop();
		// AddressSanitizer's strdup() bypasses the interposer, so growth can be negative.
		const int64_t leaked_bytes = use.growth;
		verify(leaked_bytes <= 0 || may_leak);
	}
	ck_assert_int_gt(granted, 2);
}

START_TEST(any_one_allocation_can_fail) {
	inject_faults(fault_scripts[_i], 1);
}
END_TEST

START_TEST(allocations_can_fail_permanently_from_any_point) {
	inject_faults(fault_scripts[_i], HEAP_UNLIMITED);
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_loop_test(tests, any_one_allocation_can_fail, 0, fault_script_count);
	tcase_add_loop_test(
		tests, allocations_can_fail_permanently_from_any_point, 0, fault_script_count);
}
