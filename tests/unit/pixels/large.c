/*
 * Images whose last pixels lie gigabytes from their first. Each test works in the bottom right
 * corner of one, and expects the pixels that the same work gives in a small image. The rest of the
 * mapping is never touched, so it takes no memory.
 */
#include <damage/layer.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "paint_oracle.h"
#include "scene_fixture.h"

enum {
	WIDTH = 24,
	HEIGHT = 5,
	/* The first layouts have no more pixels than the corner. */
	STRIDED_LAYOUTS = 4,
};

/* A stride of 0 leaves no padding. */
static const struct layout {
	int32_t width, height, stride;
} layouts[] = {
	{WIDTH, HEIGHT, 300000000},
	{WIDTH, HEIGHT, 600000000},
	{WIDTH, HEIGHT, INT32_MAX - 15},
	{WIDTH, HEIGHT, INT32_MIN},
	{23200, 23200, 0},
	{DMG_MAX_SIDE, DMG_MAX_SIDE, 0},
	{100, DMG_MAX_SIDE, -300000},
};

static const pixman_format_code_t formats[] = {PIXMAN_x8r8g8b8, PIXMAN_a8r8g8b8, PIXMAN_x8b8g8r8,
	PIXMAN_r5g6b5, PIXMAN_r8g8b8, PIXMAN_a8, PIXMAN_x2r10g10b10};

static const pixman_box32_t small_box = {0, 0, WIDTH, HEIGHT};
static const struct dmg_boxes small_clip = {&small_box, 1};

static size_t bytes_of(const struct canvas *canvas, int32_t pixels) {
	return (size_t)pixels * PIXMAN_FORMAT_BPP((uint32_t)canvas->format) / 8;
}

static pixman_box32_t corner_of(const struct canvas *canvas) {
	return (pixman_box32_t){
		canvas->width - WIDTH, canvas->height - HEIGHT, canvas->width, canvas->height};
}

static uint8_t *corner_row(const struct canvas *canvas, int32_t y) {
	const pixman_box32_t corner = corner_of(canvas);
	return canvas_row(canvas, corner.y1 + y) + bytes_of(canvas, corner.x1);
}

static void copy_corner(const struct canvas *to, const struct canvas *from) {
	for (int32_t y = 0; y < HEIGHT; y++) {
		memcpy(corner_row(to, y), corner_row(from, y), bytes_of(from, WIDTH));
	}
}

/* Maps an image with `small` in its corner. If no pointer can span it, expects a refusal instead.
 */
static bool enlarge(struct canvas *out, const struct canvas *small, struct layout layout) {
	const int32_t packed = (int32_t)(bytes_of(small, layout.width) + 3) / 4 * 4;
	*out = (struct canvas){.format = small->format,
		.width = layout.width,
		.height = layout.height,
		.stride = layout.stride != 0 ? layout.stride : packed};
	const uint64_t size = (uint64_t)llabs(out->stride) * (uint64_t)out->height;
	if (size > PTRDIFF_MAX) {
		pixman_image_t *image = pixman_image_create_bits(
			out->format, out->width, out->height, pixman_image_get_data(small->image), out->stride);
		ck_assert_int_eq(
			dmg_image_fill(image, small_clip, (pixman_color_t){0}), DMG_ERROR_TOO_LARGE);
		pixman_image_unref(image);
		return false;
	}
	out->mapping_size = (size_t)size;
	out->mapping = out->bytes = mmap(NULL, out->mapping_size, PROT_READ | PROT_WRITE,
		MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
	if (sizeof(void *) == 4 && out->mapping == MAP_FAILED) {
		// The address space has no gap that long.
		return false;
	}
	ck_assert(out->mapping != MAP_FAILED);
	out->image = pixman_image_create_bits(
		out->format, out->width, out->height, (void *)canvas_row(out, 0), out->stride);
	copy_corner(out, small);
	return true;
}

static void assert_corner_equals(const struct canvas *large, const struct canvas *expected) {
	struct canvas corner = canvas_clone(expected);
	copy_corner(&corner, large);
	assert_same_canvas(&corner, expected, small_clip);
	canvas_destroy(&corner);
}

/* Blits, blends and fills the target's corner in three boxes. */
static void paint(enum paint_op op, const struct canvas *target, const struct canvas *source) {
	const pixman_box32_t to = corner_of(target), from = corner_of(source);
	const pixman_box32_t boxes[] = {{to.x2 - 1, to.y2 - 1, INT32_MAX, INT32_MAX},
		{to.x1, to.y1, to.x1 + 9, to.y2}, {to.x1 + 9, to.y1, to.x2, to.y2 - 1}};
	const struct dmg_boxes clip = {boxes, LENGTH(boxes)};
	const pixman_color_t color = {0x1010, 0x2020, 0x4040, 0x8080};
	if (op == FILL || op == BLEND_COLOR) {
		assert_ok(
			(op == FILL ? dmg_image_fill : dmg_image_blend_color)(target->image, clip, color));
	} else if (op == BLIT) {
		assert_ok(dmg_image_blit(target->image, clip, source->image, &from, to.x1 + 1, to.y1 + 1));
	} else {
		assert_ok(dmg_image_blend(
			target->image, clip, source->image, &from, to.x1, to.y1, op == BLEND ? 255 : 99));
	}
}

/* Runs `work` with a large source and then a large target, in every pair of formats. */
static void check_both_roles(struct layout layout, int variants,
	void (*work)(int variant, const struct canvas *target, const struct canvas *source)) {
	struct random random = {1};
	for (int i = 0; i < LENGTH(formats); i++) {
		struct canvas small = canvas_create(&random, formats[i], WIDTH, HEIGHT), large;
		const bool is_mapped = enlarge(&large, &small, layout);
		for (int j = 0; is_mapped && j < LENGTH(formats); j++) {
			struct canvas other = canvas_create(&random, formats[j], WIDTH, HEIGHT);
			struct canvas expected = canvas_clone(&other);
			for (int variant = 0; variant < variants; variant++) {
				work(variant, &expected, &small);
				work(variant, &other, &large);
				assert_same_canvas(&other, &expected, small_clip);
			}
			for (int variant = 0; variant < variants; variant++) {
				struct canvas noise = canvas_create(&random, formats[j], WIDTH, HEIGHT);
				work(variant, &small, &noise);
				work(variant, &large, &noise);
				assert_corner_equals(&large, &small);
				canvas_destroy(&noise);
			}
			struct canvas fresh = canvas_create(&random, formats[i], WIDTH, HEIGHT);
			copy_corner(&small, &fresh);
			copy_corner(&large, &fresh);
			canvas_destroy(&fresh);
			canvas_destroy(&expected);
			canvas_destroy(&other);
		}
		if (is_mapped) {
			canvas_destroy(&large);
		}
		canvas_destroy(&small);
	}
}

static void paint_variant(int op, const struct canvas *target, const struct canvas *source) {
	paint((enum paint_op)op, target, source);
}

START_TEST(blits_blends_and_fills_reach_the_last_pixel) {
	check_both_roles(layouts[_i], PAINT_OP_COUNT, paint_variant);
}

/* Shows the source's corner scaled on the target's, upright or upside down, under a blur. */
static void paint_scene(int variant, const struct canvas *target, const struct canvas *source) {
	const pixman_box32_t to = corner_of(target), from = corner_of(source);
	const struct scene_fixture fixture = scene_fixture_create(target, source, variant == 0);
	const bool is_turned = variant == 1;
	assert_ok(dmg_surface_set_buffer_transform(
		fixture.surface, is_turned ? DMG_TRANSFORM_180 : DMG_TRANSFORM_NORMAL));
	assert_ok(dmg_surface_set_source(fixture.surface,
		(struct dmg_fixed_rect){is_turned ? 0 : from.x1 * 256, is_turned ? 0 : from.y1 * 256,
			WIDTH * 256, HEIGHT * 256}));
	assert_ok(dmg_surface_set_destination(fixture.surface, WIDTH / 3, HEIGHT - 1));
	assert_ok(dmg_surface_commit(fixture.surface));
	dmg_node_move(fixture.node, to.x2 - WIDTH / 3, to.y1 + 1);
	scene_fixture_add_blur(&fixture, (pixman_box32_t){to.x2 - 4, to.y1 + 1, to.x2, to.y2}, 1);
	const pixman_box32_t box = {to.x1, to.y1, to.x2 - 1, to.y2};
	assert_ok(dmg_output_paint(fixture.output, target->image, (struct dmg_boxes){&box, 1}));
	scene_fixture_destroy(&fixture);
}

START_TEST(scaling_and_blurring_reach_the_last_pixel) {
	check_both_roles(layouts[_i], 2, paint_scene);
}

static void paint_sprite(int variant, const struct canvas *target, const struct canvas *source) {
	const pixman_box32_t to = corner_of(target);
	struct dmg_accumulator *damage;
	struct dmg_layer *layer;
	dmg_image_id image;
	dmg_sprite_id sprite;
	assert_ok(dmg_accumulator_create(target->width, target->height, NULL, &damage));
	assert_ok(dmg_layer_create(damage, &layer));
	assert_ok(dmg_layer_add_image(layer, source->image, &image));
	assert_ok(dmg_sprite_add(layer, image, (float)to.x1, (float)to.y1, &sprite));
	assert_ok(dmg_sprite_set_angle(layer, sprite, (float)variant / 20));
	assert_ok(dmg_layer_paint(layer, target->image, (struct dmg_boxes){&to, 1}));
	dmg_layer_destroy(layer);
	dmg_accumulator_destroy(damage);
}

START_TEST(sprites_are_drawn_from_and_onto_rows_far_apart) {
	check_both_roles(layouts[_i], 2, paint_sprite);
}

START_TEST(the_last_pixels_are_moved_and_compared) {
	struct random random = {2};
	for (int i = 0; i < LENGTH(formats); i++) {
		struct canvas small = canvas_create(&random, formats[i], WIDTH, HEIGHT), large, shadow;
		if (enlarge(&large, &small, layouts[_i])) {
			for (int op = BLIT; op <= BLEND_FADED; op++) {
				paint((enum paint_op)op, &small, &small);
				paint((enum paint_op)op, &large, &large);
				assert_corner_equals(&large, &small);
			}
			if (enlarge(&shadow, &small, layouts[_i])) {
				const pixman_box32_t corner = corner_of(&large);
				const pixman_box32_t last = {corner.x2 - 1, corner.y2 - 1, corner.x2, corner.y2};
				corner_row(&shadow, HEIGHT - 1)[bytes_of(&small, WIDTH - 1)] ^= 1;
				struct dmg_accumulator *changes;
				assert_ok(dmg_accumulator_create(large.width, large.height, NULL, &changes));
				assert_ok(dmg_image_refine(
					shadow.image, large.image, (struct dmg_boxes){&corner, 1}, changes));
				ck_assert_uint_eq(dmg_accumulator_boxes(changes).count, 1);
				ck_assert(memcmp(dmg_accumulator_boxes(changes).items, &last, sizeof(last)) == 0);
				assert_corner_equals(&shadow, &small);
				dmg_accumulator_destroy(changes);
				canvas_destroy(&shadow);
			}
			canvas_destroy(&large);
		}
		canvas_destroy(&small);
	}
}

void add_tests(TCase *tests) {
	tcase_add_loop_test(tests, blits_blends_and_fills_reach_the_last_pixel, 0, LENGTH(layouts));
	tcase_add_loop_test(tests, scaling_and_blurring_reach_the_last_pixel, 0, LENGTH(layouts));
	tcase_add_loop_test(tests, sprites_are_drawn_from_and_onto_rows_far_apart, 0, STRIDED_LAYOUTS);
	tcase_add_loop_test(tests, the_last_pixels_are_moved_and_compared, 0, LENGTH(layouts));
}
