/* Locks, accesses and allocations: what the renderer holds, and for how long. */
#include <string.h>

#include "fixture.h"
#include "support/heap.h"

enum {
	SIDE = 160
};

static struct wlr_renderer *renderer;
/* `original` has the pixels of `source`. */
static struct test_buffer *target, *source, *original;

static void set_up(void) {
	renderer = dmg_wlr_renderer_create();
	ck_assert_ptr_nonnull(renderer);
	target = create_buffer(XRGB, SIDE, SIDE, 0, 1);
	source = create_buffer(XRGB, SIDE, SIDE, 0, 2);
	original = create_buffer(XRGB, SIDE, SIDE, 0, 2);
	make_strict(source);
}

static void tear_down(void) {
	wlr_renderer_destroy(renderer);
	struct test_buffer *buffers[] = {target, source, original};
	for (int i = 0; i < LENGTH(buffers); i++) {
		if (buffers[i] != NULL) {
			ck_assert_uint_eq(buffers[i]->base.n_locks, 0);
			ck_assert(!buffers[i]->base.accessing_data_ptr);
			wlr_buffer_drop(&buffers[i]->base);
		}
	}
}

static struct wlr_texture *import(struct test_buffer *buffer) {
	struct wlr_texture *texture = wlr_texture_from_buffer(renderer, &buffer->base);
	ck_assert_ptr_nonnull(texture);
	return texture;
}

static struct wlr_render_pass *begin(struct test_buffer *buffer) {
	struct wlr_render_pass *pass = wlr_renderer_begin_buffer_pass(renderer, &buffer->base, NULL);
	ck_assert_ptr_nonnull(pass);
	return pass;
}

static void add(struct wlr_render_pass *pass, struct wlr_texture *texture) {
	wlr_render_pass_add_texture(pass, &(struct wlr_render_texture_options){.texture = texture});
}

static void add_white(struct wlr_render_pass *pass) {
	wlr_render_pass_add_rect(pass, &(struct wlr_render_rect_options){.color = {1, 1, 1, 1}});
}

static void assert_white(struct test_buffer *buffer) {
	memset(original->pixels, 0xff, original->stride * SIDE);
	assert_same_pixels(buffer, original);
}

/* A client sees the release when the last lock goes. The first run shows that stock does so too. */
START_TEST(a_texture_locks_its_buffer_until_it_is_destroyed) {
	if (_i == 0) {
		wlr_renderer_destroy(renderer);
		renderer = wlr_pixman_renderer_create();
	}
	struct wlr_texture *texture = import(source);
	draw_texture(target, &(struct wlr_render_texture_options){.texture = texture});
	ck_assert_uint_eq(source->base.n_locks, 1);
	ck_assert_uint_eq(target->base.n_locks, 0);
	const pixman_region32_t damage = {{0, 0, 1, 1}, NULL};
	ck_assert(!wlr_texture_update_from_buffer(texture, &original->base, &damage));
	wlr_texture_destroy(texture);
	ck_assert_uint_eq(source->base.n_locks, 0);
}
END_TEST

START_TEST(a_texture_and_its_buffer_may_go_before_submit) {
	bool is_destroyed = false;
	source->is_destroyed = &is_destroyed;
	struct wlr_texture *texture = import(source);
	struct wlr_render_pass *pass = begin(target);
	add(pass, texture);
	wlr_texture_destroy(texture);
	wlr_buffer_drop(&source->base);
	source = NULL;
	ck_assert(wlr_render_pass_submit(pass));
	ck_assert(is_destroyed);
	assert_same_pixels(target, original);
}
END_TEST

START_TEST(a_target_may_go_before_submit) {
	bool is_destroyed = false;
	target->is_destroyed = &is_destroyed;
	struct wlr_render_pass *pass = begin(target);
	add_white(pass);
	wlr_buffer_drop(&target->base);
	target = NULL;
	ck_assert(!is_destroyed);
	ck_assert(wlr_render_pass_submit(pass));
	ck_assert(is_destroyed);
}
END_TEST

START_TEST(a_buffer_drawn_twice_is_accessed_once) {
	struct wlr_texture *first = import(source), *second = import(source);
	struct wlr_render_pass *pass = begin(target);
	source->accesses = 0;
	add(pass, first);
	add(pass, second);
	add(pass, first);
	ck_assert(!source->base.accessing_data_ptr);
	ck_assert(wlr_render_pass_submit(pass));
	ck_assert_int_eq(source->accesses, 1);
	assert_same_pixels(target, original);
}
END_TEST

START_TEST(a_texture_from_pixels_outlives_them) {
	struct wlr_texture *texture = wlr_texture_from_pixels(
		renderer, XRGB->drm, (uint32_t)source->stride, SIDE, SIDE, buffer_row(source, 0));
	wlr_buffer_drop(&source->base);
	source = NULL;
	draw_texture(target, &(struct wlr_render_texture_options){.texture = texture});
	assert_same_pixels(target, original);
}
END_TEST

START_TEST(an_unreadable_buffer_hides_nothing) {
	struct wlr_texture *texture = import(source);
	struct wlr_render_pass *pass = begin(target);
	source->refuses_access = true;
	add_white(pass);
	add(pass, texture);
	ck_assert(wlr_render_pass_submit(pass));
	source->refuses_access = false;
	struct test_buffer *later = create_buffer(XRGB, SIDE, SIDE, 0, 3);
	draw_texture(later, &(struct wlr_render_texture_options){.texture = texture});
	assert_same_pixels(later, original);
	wlr_buffer_drop(&later->base);
	assert_white(target);
}
END_TEST

START_TEST(refuses_buffers_that_it_cannot_use) {
	const struct format rgb888 = {DRM_FORMAT_RGB888, 3, 0xffffff};
	struct test_buffer *buffers[] = {create_buffer(&rgb888, 4, 4, 0, 1),
		create_buffer(RGB565, 4, 4, 2, 1), create_buffer(XRGB, 4, 4, 0, 1),
		create_buffer(XRGB, 4, 4, 0, 1)};
	buffers[2]->stride = 12;
	buffers[3]->refuses_access = true;
	for (int i = 0; i < LENGTH(buffers); i++) {
		struct wlr_buffer *buffer = &buffers[i]->base;
		ck_assert_ptr_null(wlr_texture_from_buffer(renderer, buffer));
		ck_assert_ptr_null(wlr_renderer_begin_buffer_pass(renderer, buffer, NULL));
		ck_assert(buffer->n_locks == 0 && !buffer->accessing_data_ptr);
		wlr_buffer_drop(buffer);
	}
}
END_TEST

START_TEST(refuses_a_second_pass_and_a_foreign_texture) {
	struct wlr_renderer *stock = wlr_pixman_renderer_create();
	struct wlr_render_pass *pass = begin(target);
	ck_assert_ptr_null(wlr_renderer_begin_buffer_pass(renderer, &target->base, NULL));
	add(pass, wlr_texture_from_buffer(stock, &original->base));
	ck_assert(!wlr_render_pass_submit(pass));
	ck_assert(wlr_render_pass_submit(begin(target)));
	wlr_renderer_destroy(stock);
}
END_TEST

START_TEST(interleaved_passes_keep_their_order) {
	struct wlr_render_pass *outer = begin(target);
	add(outer, import(source));
	struct wlr_render_pass *inner = begin(source);
	add_white(inner);
	ck_assert(wlr_render_pass_submit(inner));
	ck_assert(wlr_render_pass_submit(outer));
	assert_same_pixels(target, original);
	assert_white(source);
}
END_TEST

START_TEST(read_back_sees_an_open_pass) {
	struct wlr_texture *texture = import(target);
	struct wlr_render_pass *pass = begin(target);
	add_white(pass);
	uint32_t pixel = 0;
	ck_assert(wlr_texture_read_pixels(texture,
		&(struct wlr_texture_read_pixels_options){&pixel, ARGB->drm, 4, .src_box = {5, 5, 1, 1}}));
	ck_assert_uint_eq(pixel, UINT32_MAX);
	ck_assert(wlr_render_pass_submit(pass));
}
END_TEST

/* A commit, then a frame of three layers. It makes no assertion, since those allocate. */
static bool run_frame(struct wlr_texture **texture, struct test_buffer *buffer, int cells) {
	struct wlr_texture *next = wlr_texture_from_buffer(renderer, &buffer->base);
	if (next == NULL) {
		return false;
	}
	wlr_texture_destroy(*texture);
	*texture = next;
	struct wlr_render_pass *pass = wlr_renderer_begin_buffer_pass(renderer, &target->base, NULL);
	if (pass == NULL) {
		return false;
	}
	add_white(pass);
	wlr_render_pass_add_texture(
		pass, &(struct wlr_render_texture_options){.texture = next, .alpha = &(float){0.5F}});
	for (int i = 0; i < cells; i++) {
		wlr_render_pass_add_rect(pass, &(struct wlr_render_rect_options){.box = {0, 0, 1, 1}});
	}
	add(pass, next);
	return wlr_render_pass_submit(pass);
}

START_TEST(a_steady_frame_allocates_nothing_and_a_burst_is_given_back) {
	(void)buffer_row(source, 0);
	struct wlr_texture *texture = NULL;
	ck_assert(run_frame(&texture, source, 1) && run_frame(&texture, original, 1));
	bool is_painted = true;
	heap_watch(HEAP_UNLIMITED);
	for (int i = 0; i < 10; i++) {
		is_painted &= run_frame(&texture, i % 2 == 0 ? source : original, 1);
	}
	const struct heap_stats steady = heap_stop();
	heap_watch(HEAP_UNLIMITED);
	for (int i = 0; i < 600; i++) {
		is_painted &= run_frame(&texture, source, i == 0 ? 10000 : 1);
	}
	const struct heap_stats burst = heap_stop();
	ck_assert(is_painted);
	ck_assert_int_eq(steady.requests, 0);
	ck_assert_int_gt(burst.peak, 100000);
	ck_assert_int_lt(burst.growth, burst.peak / 100);
}
END_TEST

START_TEST(each_failed_allocation_is_reported_and_leaks_nothing) {
	struct heap_stats stats;
	int64_t granted = 0;
	wlr_log_init(WLR_SILENT, NULL);
	wlr_renderer_destroy(renderer);
	do {
		memset(target->pixels, 0, target->stride * SIDE);
		struct wlr_texture *texture = NULL;
		heap_watch_transient(granted++, 1);
		renderer = dmg_wlr_renderer_create();
		const bool is_painted = renderer != NULL && run_frame(&texture, source, 40);
		wlr_renderer_destroy(renderer);
		stats = heap_stop();
		ck_assert_int_eq(stats.growth, 0);
		ck_assert(is_painted || stats.refused > 0);
		if (is_painted) {
			assert_same_pixels(target, original);
		}
	} while (stats.refused > 0);
	ck_assert_int_gt(granted, 10);
	renderer = NULL;
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_checked_fixture(tests, set_up, tear_down);
	tcase_add_loop_test(tests, a_texture_locks_its_buffer_until_it_is_destroyed, 0, 2);
	tcase_add_test(tests, a_texture_and_its_buffer_may_go_before_submit);
	tcase_add_test(tests, a_target_may_go_before_submit);
	tcase_add_test(tests, a_buffer_drawn_twice_is_accessed_once);
	tcase_add_test(tests, a_texture_from_pixels_outlives_them);
	tcase_add_test(tests, an_unreadable_buffer_hides_nothing);
	tcase_add_test(tests, refuses_buffers_that_it_cannot_use);
	tcase_add_test(tests, refuses_a_second_pass_and_a_foreign_texture);
	tcase_add_test(tests, interleaved_passes_keep_their_order);
	tcase_add_test(tests, read_back_sees_an_open_pass);
	tcase_add_test(tests, a_steady_frame_allocates_nothing_and_a_burst_is_given_back);
	tcase_add_test(tests, each_failed_allocation_is_reported_and_leaks_nothing);
}
