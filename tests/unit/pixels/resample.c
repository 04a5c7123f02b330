/* Rotated, cropped and scaled surfaces against the documented arithmetic, pixel by pixel. */
#include "scene_fixture.h"

static const pixman_format_code_t formats[] = {PIXMAN_a8r8g8b8, PIXMAN_a8r8g8b8, PIXMAN_a8r8g8b8,
	PIXMAN_x8r8g8b8, PIXMAN_x8r8g8b8, PIXMAN_a8b8g8r8, PIXMAN_b8g8r8a8, PIXMAN_r8g8b8x8,
	PIXMAN_r5g6b5};

struct view {
	int32_t transform;
	/* Of the transformed buffer. */
	int32_t width, height;
	struct dmg_fixed_rect crop;
	pixman_box32_t box;
	enum dmg_filter filter;
};

static uint32_t texel(const struct canvas *buffer, const struct view *view, int64_t u, int64_t v) {
	const int32_t y = clamp_index(v, view->height), bottom = view->height - 1;
	const int32_t right = view->width - 1, unflipped = clamp_index(u, view->width);
	const int32_t x = view->transform >= DMG_TRANSFORM_FLIPPED ? right - unflipped : unflipped;
	const int32_t places[4][2] = {{x, y}, {y, right - x}, {right - x, bottom - y}, {bottom - y, x}};
	return *word_at(buffer, places[view->transform % 4][0], places[view->transform % 4][1]);
}

static uint32_t sample(const struct canvas *buffer, const struct view *view, int64_t x, int64_t y) {
	const pixman_box32_t box = view->box;
	const int64_t u =
		view->crop.x + (2 * (x - box.x1) + 1) * view->crop.width / (2 * (int64_t)(box.x2 - box.x1));
	const int64_t v = view->crop.y +
		(2 * (y - box.y1) + 1) * view->crop.height / (2 * (int64_t)(box.y2 - box.y1));
	if (view->filter == DMG_FILTER_NEAREST) {
		return texel(buffer, view, u / 256, v / 256);
	}
	uint32_t pixel = 0;
	for (int shift = 0; shift < 32; shift += 8) {
		int64_t sum = 32768;
		for (int i = 0; i < 2; i++) {
			for (int j = 0; j < 2; j++) {
				const int64_t across = (u + 128) % 256, down = (v + 128) % 256;
				const uint32_t corner =
					texel(buffer, view, (u + 128) / 256 - 1 + i, (v + 128) / 256 - 1 + j);
				sum +=
					(i ? across : 256 - across) * (j ? down : 256 - down) * (corner >> shift & 255);
			}
		}
		pixel |= (uint32_t)(sum >> 16) << shift;
	}
	return pixel;
}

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
		.filter = random_one_in(random, 4) ? DMG_FILTER_NEAREST : DMG_FILTER_BILINEAR};
	view.width = view.transform % 2 ? buffer->height : buffer->width;
	view.height = view.transform % 2 ? buffer->width : buffer->height;
	const bool is_exact = random_one_in(random, 4);
	random_axis(random, view.width, target->width, is_exact, &view.crop.x, &view.crop.width,
		&view.box.x1, &view.box.x2);
	random_axis(random, view.height, target->height, is_exact, &view.crop.y, &view.crop.height,
		&view.box.y1, &view.box.y2);
	assert_ok(dmg_surface_set_buffer_transform(fixture->surface, view.transform));
	assert_ok(dmg_surface_set_source(fixture->surface, view.crop));
	assert_ok(dmg_surface_set_destination(
		fixture->surface, view.box.x2 - view.box.x1, view.box.y2 - view.box.y1));
	assert_ok(dmg_surface_commit(fixture->surface));
	assert_ok(dmg_node_set_filter(fixture->node, view.filter));
	dmg_node_move(fixture->node, view.box.x1, view.box.y1);
	return view;
}

static void check_one(struct random *random, int32_t widest, int32_t tallest) {
	const int32_t shrink = random_one_in(random, 8) ? 20 : 1;
	struct canvas buffer =
		canvas_create(random, PICK(random, formats), 1 + random_between(random, 0, widest) / shrink,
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
			*word_at(&sampled, x, y) = sample(&texels, &view, x, y);
		}
	}
	assert_ok(dmg_image_fill(expected.image, clip, background));
	composite(is_opaque && opacity == 255 ? PIXMAN_OP_SRC : PIXMAN_OP_OVER, expected.image, clip,
		sampled.image, shown, shown.x1, shown.y1, opacity);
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
	for (int i = 0; i < 1500; i++) {
		check_one(&random, 40, 30);
	}
}

START_TEST(views_of_many_tiles_have_no_seams) {
	use_kernels(_i);
	struct random random = {(uint64_t)_i + 10};
	for (int i = 0; i < 20; i++) {
		check_one(&random, 6000, 12);
		check_one(&random, 12, 6000);
		check_one(&random, 300, 300);
	}
}

void add_tests(TCase *tests) {
	add_kernel_test(tests, small_views_follow_the_arithmetic);
	add_kernel_test(tests, views_of_many_tiles_have_no_seams);
}
