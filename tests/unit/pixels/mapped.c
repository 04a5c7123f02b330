/* The blit and blend through a mapping: their arithmetic, their damage and their arguments. */
#include <stdlib.h>
#include <string.h>

#include "sample_oracle.h"
#include "scene_fixture.h"
#include "support/heap.h"

#define MAPPING(canvas, ...) \
	((struct dmg_mapping){.size = sizeof(struct dmg_mapping), \
		.buffer_width = (canvas).width, \
		.buffer_height = (canvas).height, \
		__VA_ARGS__})

static const pixman_box32_t largest = {INT32_MIN, INT32_MIN, INT32_MAX, INT32_MAX};
static const struct dmg_boxes everywhere = {&largest, 1};

static const pixman_format_code_t formats[] = {PIXMAN_a8r8g8b8, PIXMAN_a8r8g8b8, PIXMAN_x8r8g8b8,
	PIXMAN_x8r8g8b8, PIXMAN_x8b8g8r8, PIXMAN_b8g8r8a8, PIXMAN_r5g6b5, PIXMAN_x2r10g10b10,
	PIXMAN_a2b10g10r10};

static struct dmg_ratio random_ratio(struct random *random) {
	static const struct dmg_ratio common[] = {
		{1, 1}, {1, 2}, {3, 4}, {5, 4}, {3, 2}, {2, 1}, {1, 3}, {64, 1}};
	if (random_one_in(random, 2)) {
		return PICK(random, common);
	}
	const int32_t most = random_one_in(random, 2) ? 40 : INT32_MAX - 1;
	return (struct dmg_ratio){
		random_between(random, most / 8, most), random_between(random, most / 8, most)};
}

static void random_crop(
	struct random *random, int32_t texels, int32_t unit, int32_t *start, int32_t *length) {
	const int32_t units = texels * 256 / unit;
	const int32_t count = random_one_in(random, 2) ? units : random_between(random, 1, units);
	*start = random_between(random, 0, units - count) * unit;
	*length = count * unit;
}

enum scaling {
	UNSCALED,
	/* Up or down by a whole number, which has paths of its own. */
	WHOLE_RATIO,
	ANY_RATIO,
};

static struct dmg_mapping random_mapping(
	struct random *random, const struct canvas *buffer, enum scaling scaling) {
	struct dmg_mapping mapping = MAPPING(*buffer, .scale_x = {1, 1}, .scale_y = {1, 1});
	mapping.transform = (enum dmg_transform)random_between(random, 0, 7);
	mapping.filter = (enum dmg_filter)random_between(random, 0, DMG_FILTER_AVERAGE);
	mapping.x = random_between(random, -9, 9);
	mapping.y = random_between(random, -9, 9);
	const bool swaps = mapping.transform % 2 == 1;
	const int32_t unit = scaling == ANY_RATIO && random_one_in(random, 2) ? 1 : 256;
	struct dmg_fixed_rect *crop = &mapping.crop;
	random_crop(random, swaps ? buffer->height : buffer->width, unit, &crop->x, &crop->width);
	random_crop(random, swaps ? buffer->width : buffer->height, unit, &crop->y, &crop->height);
	if (scaling == ANY_RATIO) {
		mapping.scale_x = random_ratio(random);
		mapping.scale_y = random_one_in(random, 2) ? mapping.scale_x : random_ratio(random);
		return mapping;
	}
	if (scaling == WHOLE_RATIO) {
		static const struct dmg_ratio ratios[] = {
			{1, 2}, {1, 2}, {2, 1}, {2, 1}, {1, 3}, {1, 4}, {1, 6}};
		mapping.scale_x = mapping.scale_y = PICK(random, ratios);
		const int32_t step = random_one_in(random, 4) ? 256 : mapping.scale_x.denominator * 256;
		crop->width -= crop->width > step ? crop->width % step : 0;
		crop->height -= crop->height > step ? crop->height % step : 0;
	}
	crop->width -= random_between(random, 0, 1) * random_between(random, 0, 255);
	return mapping;
}

static int32_t rounded_length(int32_t subpixels, struct step step) {
	return (int32_t)((subpixels * step.pixels * 2 + step.subpixels) / (2 * step.subpixels));
}

static struct view view_of(const struct dmg_mapping *mapping) {
	const bool swaps = mapping->transform % 2 == 1;
	struct view view = {.transform = (int32_t)mapping->transform,
		.width = swaps ? mapping->buffer_height : mapping->buffer_width,
		.height = swaps ? mapping->buffer_width : mapping->buffer_height,
		.crop = mapping->crop,
		.step_x = {INT64_C(256) * mapping->scale_x.denominator, mapping->scale_x.numerator},
		.step_y = {INT64_C(256) * mapping->scale_y.denominator, mapping->scale_y.numerator},
		.filter = mapping->filter};
	view.box = (pixman_box32_t){mapping->x, mapping->y,
		mapping->x + rounded_length(view.crop.width, view.step_x),
		mapping->y + rounded_length(view.crop.height, view.step_y)};
	return view;
}

static bool is_scaled(const struct view *view) {
	return view->crop.x % 256 != 0 || view->crop.y % 256 != 0 ||
		view->step_x.subpixels != 256 * view->step_x.pixels ||
		view->step_y.subpixels != 256 * view->step_y.pixels;
}

/* Words of any format are sampled as they are. */
static bool copies_words(const struct canvas *buffer, const struct canvas *target,
	const struct view *view, int32_t opacity) {
	const uint32_t format = (uint32_t)buffer->format;
	return view->filter == DMG_FILTER_NEAREST && buffer->format == target->format &&
		PIXMAN_FORMAT_R(format) == 10 &&
		(opacity < 0 || (opacity == 255 && PIXMAN_FORMAT_A(format) == 0));
}

/* What a view shows in a box: in a8r8g8b8 if scaling converts, or else in the buffer's format. */
static struct canvas expected_picture(struct random *random, const struct canvas *buffer,
	const struct view *view, pixman_box32_t shown, bool keeps_words) {
	const bool scales = is_scaled(view);
	const pixman_format_code_t format = scales && !keeps_words ? PIXMAN_a8r8g8b8 : buffer->format;
	const size_t size = PIXMAN_FORMAT_BPP((uint32_t)format) / 8;
	struct canvas texels = as_argb(random, buffer);
	const struct canvas picture = canvas_create(random, format, shown.x2 + 1, shown.y2 + 1);
	for (int32_t y = shown.y1; y < shown.y2; y++) {
		for (int32_t x = shown.x1; x < shown.x2; x++) {
			if (scales) {
				*word_at(&picture, x, y) =
					expected_sample(keeps_words ? buffer : &texels, view, x, y);
			} else {
				memcpy(canvas_row(&picture, y) + (size_t)x * size,
					texel_bytes(buffer, view, view->crop.x / 256 + x - view->box.x1,
						view->crop.y / 256 + y - view->box.y1),
					size);
			}
		}
	}
	canvas_destroy(&texels);
	return picture;
}

/* A negative opacity stands for a blit. */
static void paint(const struct canvas *target, struct dmg_boxes clip, const struct canvas *buffer,
	const struct dmg_mapping *mapping, int32_t opacity) {
	assert_ok(opacity < 0 ? dmg_image_blit_mapped(target->image, clip, buffer->image, mapping)
						  : dmg_image_blend_mapped(
								target->image, clip, buffer->image, mapping, (uint8_t)opacity));
}

static void check_one(struct random *random, const pixman_format_code_t from_and_to[2],
	pixman_box32_t size, enum scaling scaling, int32_t opacity) {
	// A single pixel is painted as a colour.
	struct canvas buffer = canvas_create(random, from_and_to[0], random_between(random, 1, size.x2),
		random_between(random, 2, size.y2));
	struct canvas target = canvas_create(random, from_and_to[1], size.x2, size.y2);
	struct canvas expected = canvas_clone(&target);
	const struct dmg_mapping mapping = random_mapping(random, &buffer, scaling);
	pixman_box32_t boxes[MAX_CLIP_BOXES] = {size};
	const struct dmg_boxes clip = random_one_in(random, 2)
		? random_clip(random, boxes, target.width, target.height, false)
		: (struct dmg_boxes){boxes, 1};
	paint(&target, clip, &buffer, &mapping, opacity);

	const struct view view = view_of(&mapping);
	const pixman_box32_t shown = {clamp_index(view.box.x1, size.x2 + 1),
		clamp_index(view.box.y1, size.y2 + 1), clamp_index(view.box.x2, size.x2 + 1),
		clamp_index(view.box.y2, size.y2 + 1)};
	struct canvas picture = expected_picture(
		random, &buffer, &view, shown, copies_words(&buffer, &target, &view, opacity));
	assert_ok(opacity < 0
			? dmg_image_blit(expected.image, clip, picture.image, &shown, shown.x1, shown.y1)
			: dmg_image_blend(expected.image, clip, picture.image, &shown, shown.x1, shown.y1,
				  (uint8_t)opacity));
	assert_same_canvas(&target, &expected, clip);
	struct canvas *canvases[] = {&buffer, &target, &expected, &picture};
	for (int i = 0; i < LENGTH(canvases); i++) {
		canvas_destroy(canvases[i]);
	}
}

static pixman_box32_t size_for_round(int round) {
	static const pixman_box32_t large[] = {{0, 0, 1300, 20}, {0, 0, 20, 1300}, {0, 0, 210, 210}};
	return round % 16 == 0 ? large[round % 3] : (pixman_box32_t){0, 0, 50, 40};
}

START_TEST(any_mapping_follows_the_arithmetic) {
	use_kernels(_i);
	struct random random = {(uint64_t)_i};
	for (int round = 0; round < test_rounds(1500); round++) {
		const pixman_format_code_t pair[] = {PICK(&random, formats), PICK(&random, formats)};
		const int32_t opacities[] = {-1, -1, -1, 255, 255, 0, random_between(&random, 1, 254)};
		const enum scaling scalings[] = {UNSCALED, WHOLE_RATIO, WHOLE_RATIO, ANY_RATIO, ANY_RATIO};
		check_one(&random, pair, size_for_round(round), PICK(&random, scalings),
			PICK(&random, opacities));
	}
}

START_TEST(rotating_between_equal_formats_keeps_every_bit) {
	static const pixman_format_code_t sizes[] = {PIXMAN_a8, PIXMAN_r5g6b5, PIXMAN_r5g6b5,
		PIXMAN_r8g8b8, PIXMAN_a2r10g10b10, PIXMAN_a8r8g8b8_sRGB, PIXMAN_rgba_float};
	use_kernels(_i);
	struct random random = {(uint64_t)_i + 10};
	for (int round = 0; round < test_rounds(350); round++) {
		const pixman_format_code_t format = sizes[round % LENGTH(sizes)];
		check_one(
			&random, (pixman_format_code_t[]){format, format}, size_for_round(round), UNSCALED, -1);
	}
}

START_TEST(scaling_between_equal_formats_follows_the_arithmetic) {
	static const pixman_format_code_t narrow_or_deep[] = {
		PIXMAN_r5g6b5, PIXMAN_b5g6r5, PIXMAN_r5g6b5, PIXMAN_a2r10g10b10, PIXMAN_x2b10g10r10};
	use_kernels(_i);
	struct random random = {(uint64_t)_i + 15};
	for (int round = 0; round < test_rounds(600); round++) {
		const pixman_format_code_t format = narrow_or_deep[round % LENGTH(narrow_or_deep)];
		check_one(&random, (pixman_format_code_t[]){format, format}, size_for_round(round),
			round % 3 == 0 ? WHOLE_RATIO : ANY_RATIO, round % 7 == 0 ? 255 : -1);
	}
}

START_TEST(repainting_the_mapped_damage_equals_a_full_repaint) {
	struct random random = {20};
	pixman_region32_t damage;
	pixman_region32_init(&damage);
	for (int round = 0; round < test_rounds(3000); round++) {
		struct canvas buffer = canvas_create(&random, PIXMAN_a8r8g8b8,
			random_between(&random, 1, 24), random_between(&random, 1, 24));
		struct canvas partial = canvas_create(&random, PIXMAN_a8r8g8b8, 64, 64);
		struct canvas full = canvas_clone(&partial);
		const struct dmg_mapping mapping =
			random_mapping(&random, &buffer, round % 8 < 2 ? (enum scaling)(round % 8) : ANY_RATIO);
		paint(&partial, everywhere, &buffer, &mapping, -1);
		pixman_region32_clear(&damage);
		for (int i = 0; i < 3; i++) {
			const int32_t x = random_between(&random, 0, buffer.width - 1);
			const int32_t y = random_between(&random, 0, buffer.height - 1);
			*word_at(&buffer, x, y) ^= 0x80808080;
			assert_ok(dmg_region_union_box(&damage, &damage, dmg_box_from_rect(x, y, 1, 1)));
		}
		assert_ok(dmg_region_to_surface(&damage, &damage, &mapping, DMG_ROUND_OUTWARD));
		paint(&partial, dmg_boxes_from_region(&damage), &buffer, &mapping, -1);
		paint(&full, everywhere, &buffer, &mapping, -1);
		assert_same_canvas(&partial, &full, everywhere);
		canvas_destroy(&full);
		canvas_destroy(&partial);
		canvas_destroy(&buffer);
	}
	pixman_region32_fini(&damage);
}

static const struct {
	pixman_format_code_t from, to;
	enum dmg_transform transform;
	struct dmg_ratio scale;
	enum dmg_filter filter;
} streamed[] = {
	{PIXMAN_x8r8g8b8, PIXMAN_x8r8g8b8, DMG_TRANSFORM_90, {1, 1}, DMG_FILTER_NEAREST},
	{PIXMAN_x8r8g8b8, PIXMAN_x8r8g8b8, DMG_TRANSFORM_180, {1, 1}, DMG_FILTER_NEAREST},
	{PIXMAN_x8r8g8b8, PIXMAN_x8r8g8b8, DMG_TRANSFORM_NORMAL, {5, 4}, DMG_FILTER_FAST},
	{PIXMAN_x8r8g8b8, PIXMAN_x8r8g8b8, DMG_TRANSFORM_NORMAL, {1, 2}, DMG_FILTER_FAST},
	{PIXMAN_x8r8g8b8, PIXMAN_x8r8g8b8, DMG_TRANSFORM_NORMAL, {2, 1}, DMG_FILTER_NEAREST},
	{PIXMAN_x8r8g8b8, PIXMAN_x8r8g8b8, DMG_TRANSFORM_270, {3, 4}, DMG_FILTER_BILINEAR},
	{PIXMAN_x8r8g8b8, PIXMAN_a8b8g8r8, DMG_TRANSFORM_90, {3, 2}, DMG_FILTER_NEAREST},
	{PIXMAN_r5g6b5, PIXMAN_r5g6b5, DMG_TRANSFORM_270, {1, 1}, DMG_FILTER_NEAREST},
	{PIXMAN_r5g6b5, PIXMAN_r5g6b5, DMG_TRANSFORM_90, {3, 2}, DMG_FILTER_NEAREST},
	{PIXMAN_r5g6b5, PIXMAN_r5g6b5, DMG_TRANSFORM_FLIPPED, {1, 1}, DMG_FILTER_NEAREST},
};

/* The target is large enough for every path to stream, and its rows are whole cache lines. */
START_TEST(a_large_clip_is_streamed_with_the_same_pixels_and_no_allocation) {
	struct random random = {30};
	struct canvas buffer = canvas_create(&random, streamed[_i].from, 1502, 1500);
	struct canvas whole = canvas_create_with_stride(&random, streamed[_i].to, 1531, 2100, 6144);
	struct canvas banded = canvas_clone(&whole);
	for (int set = DMG_KERNELS_C; dmg_kernels_name((enum dmg_kernels)set) != NULL; set++) {
		if (dmg_kernels_select((enum dmg_kernels)set) != DMG_OK) {
			continue;
		}
		const struct dmg_mapping mapping =
			MAPPING(buffer, .transform = streamed[_i].transform, .scale_x = streamed[_i].scale,
				.scale_y = streamed[_i].scale, .x = 5 * set, .filter = streamed[_i].filter);
		heap_watch(HEAP_UNLIMITED);
		const enum dmg_status status =
			dmg_image_blit_mapped(whole.image, everywhere, buffer.image, &mapping);
		ck_assert_int_eq(heap_stop().requests, 0);
		assert_ok(status);
		for (int32_t y = 0; y < banded.height; y += 37) {
			const pixman_box32_t band = {0, y, banded.width, y + 37};
			paint(&banded, (struct dmg_boxes){&band, 1}, &buffer, &mapping, -1);
		}
		ck_assert_int_eq(memcmp(whole.bytes, banded.bytes, whole.size), 0);
	}
	assert_ok(dmg_kernels_select(DMG_KERNELS_AUTO));
	canvas_destroy(&banded);
	canvas_destroy(&whole);
	canvas_destroy(&buffer);
}

START_TEST(filters_keep_flat_colours_flat_and_colours_within_alpha) {
	struct random random = {40};
	struct canvas buffer = canvas_create(&random, PIXMAN_a8r8g8b8, 40, 40);
	struct canvas target = canvas_create(&random, PIXMAN_a8r8g8b8, 97, 97);
	const struct dmg_mapping mapping =
		MAPPING(buffer, .scale_x = {97, 40}, .scale_y = {97, 40}, .filter = (enum dmg_filter)_i);
	int wrong = 0;
	for (uint32_t blue = 0; blue < 256; blue++) {
		// Red is at most one below alpha, where rounding could most easily lift it past.
		for (int32_t i = 0; i < 40 * 40; i++) {
			const uint32_t alpha = (uint32_t)random_between(&random, 1, 255);
			*word_at(&buffer, i % 40, i / 40) =
				alpha << 24 | (alpha - random_next(&random) % 2) << 16 | blue;
		}
		paint(&target, everywhere, &buffer, &mapping, -1);
		for (int32_t i = 0; i < 97 * 97; i++) {
			const uint32_t pixel = *word_at(&target, i % 97, i / 97);
			wrong += (pixel & 0xffff) != blue || (pixel >> 16 & 0xff) > pixel >> 24;
		}
	}
	ck_assert_int_eq(wrong, 0);
	canvas_destroy(&target);
	canvas_destroy(&buffer);
}

START_TEST(a_single_pixel_is_stretched_over_its_box) {
	struct random random = {50};
	for (int round = 0; round < 200; round++) {
		struct canvas buffer = canvas_create(&random, PICK(&random, formats), 1, 1);
		struct canvas target = canvas_create(&random, PIXMAN_a8r8g8b8, 30, 20);
		struct canvas expected = canvas_clone(&target), texel = as_argb(&random, &buffer);
		const int32_t opacity = round % 2 ? -1 : random_between(&random, 1, 255);
		paint(&target, everywhere, &buffer,
			&MAPPING(buffer, .scale_x = {20, 1}, .scale_y = {9999, 1}, .x = 3, .y = -9990),
			opacity);
		const pixman_box32_t all = canvas_box(&target);
		for (int32_t i = 0; i < 20 * 9; i++) {
			composite(opacity < 0 ? PIXMAN_OP_SRC : PIXMAN_OP_OVER, expected.image,
				(struct dmg_boxes){&all, 1}, texel.image, canvas_box(&texel), 3 + i % 20, i / 20,
				(uint8_t)opacity);
		}
		assert_same_canvas(&target, &expected, everywhere);
		struct canvas *canvases[] = {&buffer, &target, &expected, &texel};
		for (int i = 0; i < LENGTH(canvases); i++) {
			canvas_destroy(canvases[i]);
		}
	}
}

START_TEST(an_image_may_scroll_or_be_rotated_beside_itself_but_not_onto_itself) {
	struct random random = {60};
	struct canvas image = canvas_create(&random, PIXMAN_a8r8g8b8, 40, 20);
	struct canvas before = canvas_clone(&image), expected = canvas_clone(&image);
	// The left half, which the flip has put on the right.
	struct dmg_mapping mapping = MAPPING(image, .transform = DMG_TRANSFORM_FLIPPED,
		.crop = {20 * 256, 0, 20 * 256, 20 * 256}, .x = 19);
	ck_assert_int_eq(
		dmg_image_blit_mapped(image.image, everywhere, image.image, &mapping), DMG_ERROR_INVALID);
	assert_same_canvas(&image, &before, everywhere);
	mapping = _i == 0 ? MAPPING(image, .y = 2) : mapping;
	mapping.x++;
	paint(&image, everywhere, &image, &mapping, -1);
	paint(&expected, everywhere, &before, &mapping, -1);
	assert_same_canvas(&image, &expected, everywhere);
	canvas_destroy(&expected);
	canvas_destroy(&before);
	canvas_destroy(&image);
}

START_TEST(two_images_in_one_buffer_are_refused_only_if_they_share_a_pixel) {
	struct random random = {65};
	const int32_t stride = _i == 0 ? 160 : -160;
	struct canvas both = canvas_create_with_stride(&random, PIXMAN_a8r8g8b8, 40, 20, stride);
	pixman_image_t *source =
		pixman_image_create_bits(both.format, 10, 6, word_at(&both, 15, 7), stride);
	const struct dmg_mapping mapping = {.size = sizeof(mapping),
		.buffer_width = 10,
		.buffer_height = 6,
		.transform = DMG_TRANSFORM_180};
	for (int32_t y = 0; y <= 14; y++) {
		for (int32_t x = 0; x <= 30; x++) {
			pixman_image_t *target =
				pixman_image_create_bits(both.format, 10, 6, word_at(&both, x, y), stride);
			const bool shares = abs(x - 15) < 10 && abs(y - 7) < 6;
			ck_assert_int_eq(dmg_image_blit_mapped(target, everywhere, source, &mapping),
				shares ? DMG_ERROR_INVALID : DMG_OK);
			ck_assert(shares || *word_at(&both, x, y) == *word_at(&both, 24, 12));
			pixman_image_unref(target);
		}
	}
	pixman_image_unref(source);
	canvas_destroy(&both);
}

START_TEST(a_mapping_that_only_moves_takes_what_a_blit_takes) {
	struct random random = {66};
	struct canvas buffer = canvas_create(&random, PIXMAN_c8, 8, 6);
	struct canvas target = canvas_create(&random, PIXMAN_c8, 9, 6);
	paint(&target, everywhere, &buffer, &MAPPING(buffer, .x = INT32_MAX), -1);
	paint(&target, everywhere, &buffer, &MAPPING(buffer, .x = 1), -1);
	ck_assert_mem_eq(canvas_row(&target, 5) + 1, canvas_row(&buffer, 5), 8);
	canvas_destroy(&target);
	canvas_destroy(&buffer);
}

START_TEST(bad_arguments_are_refused_and_paint_nothing) {
	struct random random = {70};
	struct canvas buffer = canvas_create(&random, PIXMAN_a8r8g8b8, 8, 6);
	struct canvas target = canvas_create(&random, PIXMAN_a8r8g8b8, 8, 6);
	struct canvas before = canvas_clone(&target);
	struct canvas indexed = canvas_create(&random, PIXMAN_c8, 8, 6);
	struct canvas yuy2 = canvas_create(&random, PIXMAN_yuy2, 8, 6);
	const struct dmg_mapping good = MAPPING(buffer, .transform = DMG_TRANSFORM_180);
	struct dmg_mapping narrow = good, sizeless = good;
	narrow.buffer_width--;
	sizeless.size = 0;
	struct {
		struct dmg_mapping mapping;
		int64_t added;
	} newer = {good, 1};
	newer.mapping.size = sizeof(newer);
	const struct {
		pixman_image_t *target, *source;
		const struct dmg_mapping *mapping;
		enum dmg_status status;
	} cases[] = {
		{NULL, buffer.image, &good, DMG_ERROR_INVALID},
		{target.image, NULL, &good, DMG_ERROR_INVALID},
		{target.image, buffer.image, NULL, DMG_ERROR_INVALID},
		{target.image, buffer.image, &narrow, DMG_ERROR_INVALID},
		{target.image, buffer.image, &sizeless, DMG_ERROR_INVALID},
		{target.image, buffer.image, &MAPPING(buffer, .transform = 8), DMG_ERROR_INVALID},
		{target.image, buffer.image, &MAPPING(buffer, .filter = 4), DMG_ERROR_INVALID},
		{target.image, buffer.image, &MAPPING(buffer, .scale_x = {-1, 1}), DMG_ERROR_INVALID},
		{target.image, buffer.image, &MAPPING(buffer, .crop = {1, 0, 2048, 1}), DMG_ERROR_INVALID},
		{target.image, buffer.image, &newer.mapping, DMG_ERROR_UNSUPPORTED},
		{target.image, indexed.image, &good, DMG_ERROR_FORMAT},
		{yuy2.image, buffer.image, &good, DMG_ERROR_FORMAT},
	};
	for (int i = 0; i < LENGTH(cases); i++) {
		ck_assert_int_eq(
			dmg_image_blit_mapped(cases[i].target, everywhere, cases[i].source, cases[i].mapping),
			cases[i].status);
		ck_assert_int_eq(dmg_image_blend_mapped(cases[i].target, (struct dmg_boxes){0},
							 cases[i].source, cases[i].mapping, 0),
			cases[i].status);
	}
	ck_assert_int_eq(
		dmg_image_blit_mapped(target.image, (struct dmg_boxes){NULL, 1}, buffer.image, &good),
		DMG_ERROR_INVALID);
	assert_same_canvas(&target, &before, everywhere);
	newer.added = 0;
	paint(&target, everywhere, &buffer, &newer.mapping, -1);
	ck_assert_uint_eq(*word_at(&target, 0, 0), *word_at(&buffer, 7, 5));
	struct canvas *canvases[] = {&buffer, &target, &before, &indexed, &yuy2};
	for (int i = 0; i < LENGTH(canvases); i++) {
		canvas_destroy(canvases[i]);
	}
}

START_TEST(extreme_ratios_and_offsets_sample_the_right_texel) {
	struct random random = {80};
	struct canvas buffer = canvas_create(&random, PIXMAN_a8r8g8b8, DMG_MAX_SIDE, 2);
	struct canvas target = canvas_create(&random, PIXMAN_a8r8g8b8, 20, 1);
	const struct dmg_ratio ratios[] = {
		{INT32_MAX, 1}, {INT32_MAX, 32000}, {1, 2 * DMG_MAX_SIDE}, {65536, INT32_MAX}};
	const struct dmg_mapping mapping =
		MAPPING(buffer, .crop = {0, 0, DMG_MAX_SIDE * 256, 512}, .scale_x = ratios[_i / 4],
			.scale_y = {1, 1}, .x = _i < 8 ? INT32_MIN : 0, .filter = (enum dmg_filter)(_i % 4));
	paint(&target, everywhere, &buffer, &mapping, -1);
	const struct view view = {0, DMG_MAX_SIDE, 2, mapping.crop, {.x1 = mapping.x},
		{INT64_C(256) * mapping.scale_x.denominator, mapping.scale_x.numerator}, {256, 1},
		mapping.filter};
	for (int32_t x = 0; x < (_i < 8 ? target.width : 1); x++) {
		ck_assert_uint_eq(*word_at(&target, x, 0), expected_sample(&buffer, &view, x, 0));
	}
	canvas_destroy(&target);
	canvas_destroy(&buffer);
}

void add_tests(TCase *tests) {
	add_kernel_test(tests, any_mapping_follows_the_arithmetic);
	add_kernel_test(tests, rotating_between_equal_formats_keeps_every_bit);
	add_kernel_test(tests, scaling_between_equal_formats_follows_the_arithmetic);
	tcase_add_loop_test(tests, a_large_clip_is_streamed_with_the_same_pixels_and_no_allocation, 0,
		LENGTH(streamed));
	tcase_add_test(tests, repainting_the_mapped_damage_equals_a_full_repaint);
	tcase_add_loop_test(tests, filters_keep_flat_colours_flat_and_colours_within_alpha, 1, 4);
	tcase_add_test(tests, a_single_pixel_is_stretched_over_its_box);
	tcase_add_loop_test(
		tests, an_image_may_scroll_or_be_rotated_beside_itself_but_not_onto_itself, 0, 2);
	tcase_add_loop_test(
		tests, two_images_in_one_buffer_are_refused_only_if_they_share_a_pixel, 0, 2);
	tcase_add_test(tests, a_mapping_that_only_moves_takes_what_a_blit_takes);
	tcase_add_test(tests, bad_arguments_are_refused_and_paint_nothing);
	tcase_add_loop_test(tests, extreme_ratios_and_offsets_sample_the_right_texel, 0, 16);
}
