/* Rotated, cropped and scaled surfaces against the documented arithmetic, pixel by pixel. */
#include "sample_oracle.h"
#include "scene_fixture.h"

static const pixman_format_code_t formats[] = {PIXMAN_a8r8g8b8, PIXMAN_a8r8g8b8, PIXMAN_a8r8g8b8,
	PIXMAN_x8r8g8b8, PIXMAN_x8r8g8b8, PIXMAN_a8b8g8r8, PIXMAN_b8g8r8a8, PIXMAN_r8g8b8x8,
	PIXMAN_r5g6b5};

/* Every size of pixel, and every way that pixman has to read one. */
static const pixman_format_code_t converted_formats[] = {PIXMAN_a1, PIXMAN_a1r1g1b1, PIXMAN_r3g3b2,
	PIXMAN_r5g6b5, PIXMAN_a4r4g4b4, PIXMAN_yuy2, PIXMAN_r8g8b8, PIXMAN_x2r10g10b10,
	PIXMAN_a2r10g10b10, PIXMAN_x2b10g10r10, PIXMAN_a2b10g10r10, PIXMAN_a8r8g8b8_sRGB, A16B16G16R16,
	PIXMAN_rgb_float, PIXMAN_rgba_float};

static void random_axis(struct random *random, int32_t texels, int32_t pixels, bool is_exact,
	int32_t *crop_start, int32_t *crop_length, int32_t *box_start, int32_t *box_end) {
	const int32_t unit = is_exact || random_one_in(random, 2) ? 256 : 1;
	const int32_t units = texels * 256 / unit;
	const int32_t length = random_one_in(random, 2) ? units : random_between(random, 1, units);
	*crop_start = random_between(random, 0, units - length) * unit;
	*crop_length = length * unit;
	const int32_t longest = random_one_in(random, 10) ? DMG_MAX_SIDE : 2 * pixels;
	const int32_t size = is_exact ? length : random_between(random, 1, longest);
	*box_start = size < pixels ? random_between(random, -1, pixels - size)
							   : random_between(random, pixels - size, 1);
	*box_end = *box_start + size;
}

static struct view show_at_random(struct random *random, const struct scene_fixture *fixture,
	const struct canvas *buffer, const struct canvas *target) {
	struct view view = {.transform = random_between(random, 0, 7),
		.filter = (enum dmg_filter)random_between(random, 0, DMG_FILTER_AVERAGE)};
	view.width = view.transform % 2 ? buffer->height : buffer->width;
	view.height = view.transform % 2 ? buffer->width : buffer->height;
	const bool is_exact = random_one_in(random, 4);
	random_axis(random, view.width, target->width, is_exact, &view.crop.x, &view.crop.width,
		&view.box.x1, &view.box.x2);
	random_axis(random, view.height, target->height, is_exact, &view.crop.y, &view.crop.height,
		&view.box.y1, &view.box.y2);
	view.step_x = (struct step){view.crop.width, view.box.x2 - view.box.x1};
	view.step_y = (struct step){view.crop.height, view.box.y2 - view.box.y1};
	assert_ok(dmg_surface_set_buffer_transform(fixture->surface, view.transform));
	assert_ok(dmg_surface_set_source(fixture->surface, view.crop));
	assert_ok(dmg_surface_set_destination(
		fixture->surface, view.box.x2 - view.box.x1, view.box.y2 - view.box.y1));
	assert_ok(dmg_surface_commit(fixture->surface));
	assert_ok(dmg_node_set_filter(fixture->node, view.filter));
	dmg_node_move(fixture->node, view.box.x1, view.box.y1);
	return view;
}

/* Such a view keeps the precision of a format with more than eight bits a channel. */
static bool is_plain_blit(const struct view *view) {
	return view->transform == DMG_TRANSFORM_NORMAL && view->crop.x % 256 == 0 &&
		view->crop.y % 256 == 0 && view->crop.width == (view->box.x2 - view->box.x1) * 256 &&
		view->crop.height == (view->box.y2 - view->box.y1) * 256;
}

static void check_one(
	struct random *random, pixman_format_code_t format, int32_t widest, int32_t tallest) {
	const int32_t shrink = random_one_in(random, 8) ? 20 : 1;
	struct canvas buffer =
		canvas_create(random, format, 1 + random_between(random, 0, widest) / shrink,
			1 + random_between(random, 0, tallest) / shrink);
	struct canvas target = canvas_create(random, PICK(random, formats),
		random_between(random, widest / 2, widest), random_between(random, tallest / 2, tallest));
	struct canvas expected = canvas_clone(&target), texels = as_argb(random, &buffer);
	struct canvas sampled = canvas_create(random, PIXMAN_a8r8g8b8, target.width, target.height);
	const bool is_opaque = random_one_in(random, 2);
	const uint8_t opacity =
		random_one_in(random, 3) ? (uint8_t)random_between(random, 1, 254) : 255;
	const pixman_color_t background = {0x2020, 0x4040, 0x8080, 0xc0c0};
	const struct scene_fixture fixture = scene_fixture_create(&target, &buffer, is_opaque);
	const struct view view = show_at_random(random, &fixture, &buffer, &target);
	dmg_node_set_opacity(fixture.node, opacity);
	dmg_scene_set_background(fixture.scene, background);
	pixman_box32_t boxes[MAX_CLIP_BOXES] = {canvas_box(&target)};
	const struct dmg_boxes clip = random_one_in(random, 2)
		? random_clip(random, boxes, target.width, target.height, false)
		: (struct dmg_boxes){boxes, 1};
	assert_ok(dmg_output_paint(fixture.output, target.image, clip));

	const pixman_box32_t shown = {clamp_index(view.box.x1, target.width + 1),
		clamp_index(view.box.y1, target.height + 1), clamp_index(view.box.x2, target.width + 1),
		clamp_index(view.box.y2, target.height + 1)};
	for (int32_t y = shown.y1; y < shown.y2; y++) {
		for (int32_t x = shown.x1; x < shown.x2; x++) {
			*word_at(&sampled, x, y) = expected_sample(&texels, &view, x, y);
		}
	}
	assert_ok(dmg_image_fill(expected.image, clip, background));
	const pixman_op_t op = is_opaque && opacity == 255 ? PIXMAN_OP_SRC : PIXMAN_OP_OVER;
	if (is_plain_blit(&view)) {
		const int32_t x = view.crop.x / 256, y = view.crop.y / 256;
		const pixman_box32_t part = {x, y, x + view.crop.width / 256, y + view.crop.height / 256};
		composite(op, expected.image, clip, buffer.image, part, view.box.x1, view.box.y1, opacity);
	} else {
		composite(op, expected.image, clip, sampled.image, shown, shown.x1, shown.y1, opacity);
	}
	assert_same_canvas(&target, &expected, clip);

	scene_fixture_destroy(&fixture);
	struct canvas *canvases[] = {&buffer, &target, &expected, &texels, &sampled};
	for (size_t i = 0; i < LENGTH(canvases); i++) {
		canvas_destroy(canvases[i]);
	}
}

START_TEST(small_views_follow_the_arithmetic) {
	use_kernels(_i);
	struct random random = {(uint64_t)_i};
	for (int i = 0; i < test_rounds(1500); i++) {
		check_one(&random, PICK(&random, formats), 40, 30);
	}
}

START_TEST(views_of_many_tiles_have_no_seams) {
	use_kernels(_i);
	struct random random = {(uint64_t)_i + 10};
	for (int i = 0; i < test_rounds(20); i++) {
		check_one(&random, PICK(&random, formats), 6000, 12);
		check_one(&random, PICK(&random, formats), 12, 6000);
		check_one(&random, PICK(&random, formats), 300, 300);
	}
}

START_TEST(converted_buffers_follow_the_arithmetic) {
	struct random random = {(uint64_t)_i + 20};
	const pixman_format_code_t format =
		pixman_draws(converted_formats[_i]) ? converted_formats[_i] : PIXMAN_b5g6r5;
	for (int i = 0; i < test_rounds(150); i++) {
		check_one(&random, format, 40, 30);
	}
	for (int i = 0; i < test_rounds(4); i++) {
		check_one(&random, format, 6000, 6);
		check_one(&random, format, 6, 6000);
		check_one(&random, format, 300, 300);
	}
}

static const pixman_format_code_t packed_formats[] = {PIXMAN_r5g6b5, PIXMAN_b5g6r5, PIXMAN_a1r5g5b5,
	PIXMAN_x1r5g5b5, PIXMAN_a1b5g5r5, PIXMAN_x1b5g5r5, PIXMAN_a4r4g4b4, PIXMAN_x4r4g4b4,
	PIXMAN_a4b4g4r4, PIXMAN_x4b4g4r4, PIXMAN_x14r6g6b6, PIXMAN_x2r10g10b10, PIXMAN_a2r10g10b10,
	PIXMAN_x2b10g10r10, PIXMAN_a2b10g10r10};

START_TEST(every_value_of_a_packed_channel_is_read_as_in_pixman) {
	// A flip changes no value. This much noise has each of a channel's 1,024 about 30 times.
	struct random random = {(uint64_t)_i};
	struct canvas buffer = canvas_create(&random, packed_formats[_i], 7, 5000);
	struct canvas target = canvas_create(&random, PIXMAN_a8r8g8b8, 7, 5000);
	struct canvas expected = as_argb(&random, &buffer);
	const struct scene_fixture fixture = scene_fixture_create(&target, &buffer, true);
	assert_ok(dmg_surface_set_buffer_transform(fixture.surface, DMG_TRANSFORM_FLIPPED));
	assert_ok(dmg_surface_commit(fixture.surface));
	const pixman_box32_t all = canvas_box(&target);
	assert_ok(dmg_output_paint(fixture.output, target.image, (struct dmg_boxes){&all, 1}));
	int wrong = 0;
	for (int32_t y = 0; y < target.height; y++) {
		for (int32_t x = 0; x < target.width; x++) {
			wrong += *word_at(&target, x, y) != *word_at(&expected, target.width - 1 - x, y);
		}
	}
	ck_assert_int_eq(wrong, 0);
	scene_fixture_destroy(&fixture);
	canvas_destroy(&expected);
	canvas_destroy(&target);
	canvas_destroy(&buffer);
}

START_TEST(what_lies_outside_the_viewport_source_is_ignored) {
	// Red, with a green border of two pixels on one side.
	const pixman_box32_t reds[] = {{0, 0, 16, 8}, {0, 2, 16, 10}, {0, 0, 14, 10}, {2, 0, 16, 10}};
	const pixman_box32_t red = reds[_i];
	struct random random = {1};
	struct canvas buffer = canvas_create(&random, PIXMAN_x8r8g8b8, 16, 10);
	struct canvas target = canvas_create(&random, PIXMAN_x8r8g8b8, 64, 32);
	for (int32_t y = 0; y < buffer.height; y++) {
		for (int32_t x = 0; x < buffer.width; x++) {
			const bool is_red = x >= red.x1 && x < red.x2 && y >= red.y1 && y < red.y2;
			*word_at(&buffer, x, y) = is_red ? 0xff0000 : 0x00ff00;
		}
	}
	const struct scene_fixture fixture = scene_fixture_create(&target, &buffer, true);
	assert_ok(dmg_surface_set_source(fixture.surface,
		(struct dmg_fixed_rect){
			red.x1 * 256, red.y1 * 256, (red.x2 - red.x1) * 256, (red.y2 - red.y1) * 256}));
	assert_ok(dmg_surface_set_destination(fixture.surface, target.width, target.height));
	assert_ok(dmg_surface_commit(fixture.surface));
	const pixman_box32_t all = canvas_box(&target);
	assert_ok(dmg_output_paint(fixture.output, target.image, (struct dmg_boxes){&all, 1}));
	for (int32_t y = 0; y < target.height; y++) {
		for (int32_t x = 0; x < target.width; x++) {
			ck_assert_uint_eq(*word_at(&target, x, y) & 0xffffff, 0xff0000);
		}
	}
	scene_fixture_destroy(&fixture);
	canvas_destroy(&target);
	canvas_destroy(&buffer);
}

void add_tests(TCase *tests) {
	tcase_add_loop_test(
		tests, every_value_of_a_packed_channel_is_read_as_in_pixman, 0, LENGTH(packed_formats));
	tcase_add_loop_test(tests, what_lies_outside_the_viewport_source_is_ignored, 0, 4);
	tcase_add_loop_test(
		tests, converted_buffers_follow_the_arithmetic, 0, LENGTH(converted_formats));
	add_kernel_test(tests, small_views_follow_the_arithmetic);
	add_kernel_test(tests, views_of_many_tiles_have_no_seams);
}
