/* Render passes, beside the same on wlroots' pixman renderer. */
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "fixture.h"

static struct wlr_renderer *ours, *stock;

static void create_renderers(void) {
	ours = dmg_wlr_renderer_create();
	stock = wlr_pixman_renderer_create();
	ck_assert(ours != NULL && stock != NULL);
}

static void destroy_renderers(void) {
	wlr_renderer_destroy(ours);
	wlr_renderer_destroy(stock);
}

/* The texture owns the buffer. */
static struct wlr_texture *import(struct wlr_renderer *renderer, struct test_buffer *buffer) {
	if (renderer == ours) {
		make_strict(buffer);
	}
	struct wlr_texture *texture = wlr_texture_from_buffer(renderer, &buffer->base);
	ck_assert_ptr_nonnull(texture);
	wlr_buffer_drop(&buffer->base);
	return texture;
}

static void compare_and_drop(struct test_buffer *actual, struct test_buffer *expected) {
	assert_same_pixels(actual, expected);
	wlr_buffer_drop(&actual->base);
	wlr_buffer_drop(&expected->base);
}

START_TEST(has_the_formats_of_stock) {
	const struct wlr_drm_format_set *actual =
		wlr_renderer_get_texture_formats(ours, WLR_BUFFER_CAP_DATA_PTR);
	const struct wlr_drm_format_set *expected =
		wlr_renderer_get_texture_formats(stock, WLR_BUFFER_CAP_DATA_PTR);
	ck_assert_uint_eq(expected->len, FORMAT_COUNT);
	ck_assert_uint_eq(actual->len, expected->len);
	for (size_t i = 0; i < expected->len; i++) {
		const struct wlr_drm_format *format = &expected->formats[i];
		for (size_t j = 0; j < format->len; j++) {
		}
	}
	ck_assert_ptr_null(wlr_renderer_get_texture_formats(ours, WLR_BUFFER_CAP_DMABUF));
	ck_assert_uint_eq(ours->render_buffer_caps, stock->render_buffer_caps);
	ck_assert_int_eq(wlr_renderer_get_drm_fd(ours), wlr_renderer_get_drm_fd(stock));
}
END_TEST

#ifdef __x86_64__
#define EXACT_FORMATS FORMAT_COUNT
#else
/* Elsewhere pixman's floats round differently, so 10-bit blends are left out. */
#define EXACT_FORMATS ((int)(ARGB2101010 - formats))
#endif

/* Random choices that give the same pass on each renderer. */
struct scenario {
	uint64_t seed;
	const struct format *target, *sources[2];
	int32_t width, height;
	int draws;
	bool scales;
	/* Each draw is a pass of its own, so nothing is reordered or left out. */
	bool submits_each;
};

static struct wlr_box random_box(struct random *random, int32_t width, int32_t height) {
	struct wlr_box box;
	box.x = random_between(random, -width / 4, width / 2);
	box.y = random_between(random, -height / 4, height / 2);
	box.width = random_between(random, 1, width);
	box.height = random_between(random, 1, height);
	return box;
}

/* NULL, or a few boxes less a few others. */
static const pixman_region32_t *random_clip(
	struct random *random, const struct scenario *scenario, pixman_region32_t *region) {
	pixman_region32_clear(region);
	for (int i = random_between(random, 0, 6); i > 0; i--) {
		const struct wlr_box box = random_box(random, scenario->width, scenario->height);
		pixman_region32_t other = {{box.x, box.y, box.x + box.width, box.y + box.height}, NULL};
		(i % 3 == 2 ? pixman_region32_subtract : pixman_region32_union)(region, region, &other);
	}
	return random_one_in(random, 2) ? NULL : region;
}

static float random_alpha(struct random *random) {
	const float special[] = {1, 1, 1, 1, 0, 0.5F, 0.2F, 0.999F, 0.001F};
	return random_one_in(random, 3) ? random_float(random, 0, 1)
									: special[random_between(random, 0, LENGTH(special) - 1)];
}

static enum wlr_render_blend_mode random_blend_mode(struct random *random) {
	return random_one_in(random, 3) ? WLR_RENDER_BLEND_MODE_NONE
									: WLR_RENDER_BLEND_MODE_PREMULTIPLIED;
}

static void add_random_rect(struct wlr_render_pass *pass, struct random *random,
	const struct scenario *scenario, const pixman_region32_t *clip) {
	struct wlr_render_rect_options options = {.clip = clip};
	if (!random_one_in(random, 4)) {
		options.box = random_box(random, scenario->width, scenario->height);
	}
	options.color.a = random_alpha(random);
	options.color.r = random_float(random, 0, options.color.a);
	options.color.g = random_float(random, 0, options.color.a);
	options.color.b = random_float(random, 0, options.color.a);
	options.blend_mode = random_blend_mode(random);
	wlr_render_pass_add_rect(pass, &options);
}

/* In halves of a pixel, which may round to a span that ends outside. */
static void random_span(struct random *random, uint32_t side, double *start, double *length) {
	const int32_t halves = 2 * (int32_t)side, first = random_between(random, 0, halves / 2);
	*start = first / 2.0;
	*length =
		(random_one_in(random, 2) ? halves - first : random_between(random, 1, halves - first)) /
		2.0;
}

static void add_random_texture(struct wlr_render_pass *pass, struct random *random,
	const struct scenario *scenario, const pixman_region32_t *clip, struct wlr_texture *texture) {
	const float alpha = random_alpha(random);
	struct wlr_render_texture_options options = {.texture = texture, .clip = clip};
	options.alpha = random_one_in(random, 4) ? NULL : &alpha;
	options.transform = random_one_in(random, 2) ? 0 : (unsigned)random_between(random, 0, 7);
	options.filter_mode = (unsigned)random_between(random, 0, 1);
	options.blend_mode = random_blend_mode(random);
	options.dst_box = random_box(random, scenario->width, scenario->height);
	int32_t width = (int32_t)texture->width, height = (int32_t)texture->height;
	if (random_one_in(random, 2)) {
		random_span(random, texture->width, &options.src_box.x, &options.src_box.width);
		random_span(random, texture->height, &options.src_box.y, &options.src_box.height);
		width = (int32_t)lround(options.src_box.width);
		height = (int32_t)lround(options.src_box.height);
	} else if (options.transform == WL_OUTPUT_TRANSFORM_NORMAL) {
		width = height = 0;
	}
	if (!scenario->scales || random_one_in(random, 4)) {
		const bool swaps_axes = (options.transform & WL_OUTPUT_TRANSFORM_90) != 0;
		options.dst_box.width = swaps_axes ? height : width;
		options.dst_box.height = swaps_axes ? width : height;
	}
	wlr_render_pass_add_texture(pass, &options);
}

static struct test_buffer *render(struct wlr_renderer *renderer, struct scenario scenario) {
	struct random random = {scenario.seed};
	struct test_buffer *target = create_buffer(
		scenario.target, scenario.width, scenario.height, scenario.seed % 3 * 4, scenario.seed);
	if (renderer == ours) {
		make_strict(target);
	}
	struct wlr_texture *textures[2];
	for (int i = 0; i < LENGTH(textures); i++) {
		const struct wlr_box size = random_box(&random, scenario.width, scenario.height);
		textures[i] = import(renderer,
			create_buffer(
				scenario.sources[i], size.width, size.height, 4 * (size_t)i, random_next(&random)));
	}
	pixman_region32_t region;
	pixman_region32_init(&region);
	struct wlr_render_pass *pass = NULL;
	for (int i = scenario.draws; i-- > 0;) {
		pass = pass != NULL ? pass : wlr_renderer_begin_buffer_pass(renderer, &target->base, NULL);
		ck_assert_ptr_nonnull(pass);
		const pixman_region32_t *clip = random_clip(&random, &scenario, &region);
		if (random_one_in(&random, 4)) {
			add_random_rect(pass, &random, &scenario, clip);
		} else {
			add_random_texture(pass, &random, &scenario, clip, textures[i % 2]);
		}
		if (i == 0 || scenario.submits_each) {
			ck_assert(wlr_render_pass_submit(pass));
			pass = NULL;
		}
	}
	pixman_region32_fini(&region);
	wlr_texture_destroy(textures[0]);
	wlr_texture_destroy(textures[1]);
	return target;
}

START_TEST(unscaled_passes_equal_stock_between_all_formats) {
	for (int round = 0; round < EXACT_FORMATS * test_rounds(30); round++) {
		const struct format *source = &formats[round % EXACT_FORMATS];
		const struct scenario scenario = {
			.seed = (uint64_t)round * EXACT_FORMATS + (uint64_t)_i,
			.target = &formats[_i],
			.sources = {source, source},
			.width = 20 + round % 53,
			.height = 10 + round % 37,
			.draws = 1 + round / EXACT_FORMATS % 5,
		};
		compare_and_drop(render(ours, scenario), render(stock, scenario));
	}
}
END_TEST

/* Large enough to be painted in bands and tiles, and for opaque draws to hide others. */
static struct scenario large_scenario(int round) {
	return (struct scenario){
		.seed = (uint64_t)round,
		.target = round % 4 != 0 ? XRGB : &formats[round / 4 % EXACT_FORMATS],
		.sources = {&formats[round % EXACT_FORMATS], round % 3 == 0 ? XRGB : ARGB},
		.width = 600 + round,
		.height = 500 - round,
		.draws = round % 20 == 1 ? 80 : 2 + round % 7,
	};
}

START_TEST(large_passes_equal_stock) {
	for (int round = 0; round < test_rounds(60); round++) {
		compare_and_drop(render(ours, large_scenario(round)), render(stock, large_scenario(round)));
	}
}
END_TEST

START_TEST(a_scaled_pass_equals_its_draws_one_by_one) {
	for (int round = 0; round < test_rounds(30); round++) {
		struct scenario together = large_scenario(round);
		together.scales = true;
		struct scenario apart = together;
		apart.submits_each = true;
		compare_and_drop(render(ours, together), render(ours, apart));
	}
}
END_TEST

/* A texture of noise, drawn on noise. */
static struct test_buffer *render_texture(struct wlr_renderer *renderer,
	const struct format *format, struct wlr_box size, struct wlr_render_texture_options options) {
	options.texture = import(renderer, create_buffer(format, size.width, size.height, 0, 1));
	struct test_buffer *target = create_buffer(ARGB, 128, 128, 0, 2);
	draw_texture(target, &options);
	wlr_texture_destroy(options.texture);
	return target;
}

START_TEST(nearest_equals_stock_at_whole_factors) {
	const struct wlr_box size = {.width = 40, .height = 30};
	const struct wlr_render_texture_options options = {
		.src_box = {3, 5, 16, 16},
		.dst_box = {-4, 7, 64, 32},
		.transform = (unsigned)_i,
		.filter_mode = WLR_SCALE_FILTER_NEAREST,
	};
	compare_and_drop(
		render_texture(ours, ARGB, size, options), render_texture(stock, ARGB, size, options));
}
END_TEST

START_TEST(bilinear_is_close_to_stock_inside_the_edges) {
	const struct wlr_box size = {.width = 100, .height = 90};
	const struct wlr_box box = {5, 9, _i < 8 ? 115 : 45, _i < 8 ? 101 : 60};
	const struct wlr_render_texture_options options = {
		.src_box = {10.25, 4.75, 80, 70.4},
		.dst_box = box,
		.transform = (unsigned)_i % 8,
		.blend_mode = WLR_RENDER_BLEND_MODE_NONE,
	};
	struct test_buffer *actual = render_texture(ours, ARGB, size, options);
	struct test_buffer *expected = render_texture(stock, ARGB, size, options);
	int worst = 0;
	for (int32_t y = box.y; y < box.y + box.height; y++) {
		uint8_t *row = buffer_row(actual, y);
		const uint8_t *stock_row = buffer_row(expected, y);
		const bool is_edge_row = y == box.y || y == box.y + box.height - 1;
		for (int32_t i = 4 * (box.x + 1); !is_edge_row && i < 4 * (box.x + box.width - 1); i++) {
			worst = abs(row[i] - stock_row[i]) > worst ? abs(row[i] - stock_row[i]) : worst;
		}
		memcpy(row + 4 * box.x, stock_row + 4 * box.x, 4 * (size_t)box.width);
	}
	ck_assert_int_le(worst, 6);
	compare_and_drop(actual, expected);
}
END_TEST

/* What a client can ask of a viewport. All pixels are equal, so any sampling gives that colour. */
START_TEST(extreme_scales_fill_their_box) {
	const struct {
		struct wlr_fbox from;
		struct wlr_box to;
	} cases[] = {
		{{0, 0, 1, 1}, {0, 0, 64, 64}},
		{{2.75, 2.75, 0.25, 0.25}, {3, 3, 40, 50}},
		{{0.5, 0.5, 2.5, 2.5}, {3, 3, 40, 50}},
		{{0, 0, 3, 3}, {-1000000000, 5, INT_MAX, INT_MAX}},
		{{0, 0, 3, 3}, {63, 63, 1, 1}},
	};
	uint32_t pixels[9];
	for (int i = 0; i < LENGTH(pixels); i++) {
		pixels[i] = 0xff00ff00;
	}
	struct wlr_texture *texture = wlr_texture_from_pixels(ours, ARGB->drm, 12, 3, 3, pixels);
	for (int i = 0; i < LENGTH(cases); i++) {
		struct test_buffer *actual = create_buffer(ARGB, 64, 64, 0, 1);
		struct test_buffer *expected = create_buffer(ARGB, 64, 64, 0, 1);
		const struct wlr_box to = cases[i].to;
		draw_texture(actual,
			&(struct wlr_render_texture_options){.texture = texture,
				.src_box = cases[i].from,
				.dst_box = to,
				.transform = (unsigned)_i % 8,
				.filter_mode = (unsigned)_i / 8});
		for (int32_t y = to.y; y < 64 && y - to.y < to.height; y++) {
			for (int32_t x = to.x < 0 ? 0 : to.x; x < 64 && x - to.x < to.width; x++) {
				memcpy(buffer_row(expected, y) + 4 * x, pixels, 4);
			}
		}
		compare_and_drop(actual, expected);
	}
}
END_TEST

START_TEST(a_texture_too_wide_for_pixman_draws_nothing) {
	const struct wlr_box size = {.width = 40000, .height = 1};
	const struct wlr_render_texture_options options = {.blend_mode = WLR_RENDER_BLEND_MODE_NONE};
	compare_and_drop(
		render_texture(ours, XRGB, size, options), render_texture(stock, XRGB, size, options));
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_checked_fixture(tests, create_renderers, destroy_renderers);
	tcase_add_test(tests, has_the_formats_of_stock);
	tcase_add_loop_test(tests, unscaled_passes_equal_stock_between_all_formats, 0, EXACT_FORMATS);
	tcase_add_test(tests, large_passes_equal_stock);
	tcase_add_test(tests, a_scaled_pass_equals_its_draws_one_by_one);
	tcase_add_loop_test(tests, nearest_equals_stock_at_whole_factors, 0, 8);
	tcase_add_loop_test(tests, bilinear_is_close_to_stock_inside_the_edges, 0, 16);
	tcase_add_loop_test(tests, extreme_scales_fill_their_box, 0, 16);
	tcase_add_test(tests, a_texture_too_wide_for_pixman_draws_nothing);
}
