/* Images and backgrounds of every format that the kernels know, on targets of each. */
#include "pose_model.h"
#include "support/heap.h"

static const pixman_format_code_t formats[] = {PIXMAN_a8r8g8b8, PIXMAN_x8r8g8b8, PIXMAN_a8b8g8r8,
	PIXMAN_x8b8g8r8, PIXMAN_b8g8r8a8, PIXMAN_b8g8r8x8, PIXMAN_r8g8b8a8, PIXMAN_r8g8b8x8,
	PIXMAN_r5g6b5, PIXMAN_b5g6r5, PIXMAN_a2r10g10b10, PIXMAN_x2r10g10b10, PIXMAN_a2b10g10r10,
	PIXMAN_x2b10g10r10,
	// pixman draws these.
	PIXMAN_r8g8b8, PIXMAN_a4r4g4b4};

enum {
	FORMATS = LENGTH(formats),
	KERNEL_FORMATS = FORMATS - 2,
	KERNEL_SETS = 3,
	WIDTH = 83,
	HEIGHT = 47,
};

/*
 * Adds two images of each of the first `count` formats, one of them translucent. The round chooses
 * the target among those, and the kernels. It skips about, so that a few rounds cover every depth.
 */
static void open_with_formats(int32_t width, int32_t height, int round, int count) {
	if (dmg_kernels_select((enum dmg_kernels)(1 + round % KERNEL_SETS)) != DMG_OK) {
		assert_ok(dmg_kernels_select(DMG_KERNELS_AUTO));
	}
	fixture_open(width, height, formats[round * 5 % count], (uint64_t)round);
#ifndef __x86_64__
	// pixman's floats round differently elsewhere: its Arm build fuses multiplications and sums.
	fixture.allows_rounding = true;
#endif
	for (int i = 0; i < 2 * count; i++) {
		const enum texture texture = i % 2 ? TEXTURE_TRANSLUCENT : (enum texture)pick(2);
		const int32_t image_width = 1 + pick(one_in(2) ? 9 : 40);
		fixture_add_image(fixture_make_image(formats[i / 2], image_width, 1 + pick(9), texture));
	}
}

static void set_background(int format) {
	const pixman_color_t color = {0x1234, 0x80ff, 0x5fc0, 0xa0a0};
	fixture_set_background(color,
		format < FORMATS ? fixture_make_image(
							   formats[format], fixture.width, fixture.height, TEXTURE_TRANSLUCENT)
						 : NULL);
}

START_TEST(plain_sprites_and_backgrounds_match_pixman) {
	open_with_formats(WIDTH, HEIGHT, _i, FORMATS);
	for (int i = 0; i < 3 * fixture.image_count; i++) {
		fixture_add(i % fixture.image_count, (float)pick(WIDTH) - 4, (float)pick(HEIGHT) - 4);
	}
	for (int background = 0; background <= FORMATS; background++) {
		set_background(background);
		fixture_present(0, DMG_PAINT_FULL);
		fixture_update_sprites(1, fixture.image_count);
		fixture_present(0, DMG_PAINT_ERASE);
		ck_assert_int_eq(dmg_layer_stats(fixture.layer)->mode, DMG_PAINT_ERASE);
		fixture_randomize_image(pick(fixture.image_count));
		bitmap_set_box(fixture.changed, EVERYWHERE, true);
		fixture_present(0, DMG_PAINT_DAMAGE);
	}
}
END_TEST

START_TEST(one_layer_paints_targets_of_changing_formats) {
	open_with_formats(WIDTH, HEIGHT, 0, FORMATS);
	// With fewer sprites than images, only the images that are drawn are planned.
	for (int i = 0; i < (_i ? 100 : 5); i++) {
		fixture_add(pick(fixture.image_count), (float)pick(WIDTH), (float)pick(HEIGHT));
	}
	for (int round = 0; round < 100; round++) {
		fixture.format = formats[one_in(2) ? 0 : pick(FORMATS)];
		const pixman_box32_t box =
			one_in(2) ? EVERYWHERE : random_box(&fixture.random, WIDTH, HEIGHT, 20);
		fixture_check_clip(BOXES(box));
	}
}
END_TEST

/* Samples each sprite alone into transparent a8r8g8b8, and has pixman blend that. */
static pixman_image_t *blend_each_with_pixman(void) {
	pixman_image_t *picture = fixture_paint_naively();
	pixman_image_t *samples = pixman_image_create_bits(PIXMAN_a8r8g8b8, WIDTH, HEIGHT, NULL, 0);
	static struct pose_model all;
	all = model;
	model.count = 1;
	for (int i = 0; i < all.count; i++) {
		model.sprites[0] = all.sprites[i];
		struct dmg_accumulator *damage = NULL;
		struct dmg_layer *layer = model_rebuild(&damage);
		require_ok(dmg_layer_set_background(layer, (pixman_color_t){0}, NULL));
		require_ok(dmg_layer_paint(layer, samples, BOXES(EVERYWHERE)));
		pixman_image_composite32(
			PIXMAN_OP_OVER, samples, NULL, picture, 0, 0, 0, 0, 0, 0, WIDTH, HEIGHT);
		dmg_layer_destroy(layer);
		dmg_accumulator_destroy(damage);
	}
	model = all;
	pixman_image_unref(samples);
	return picture;
}

START_TEST(posed_sprites_are_blended_as_pixman_blends_their_samples) {
	open_with_formats(WIDTH, HEIGHT, _i, FORMATS);
	set_background(pick(FORMATS));
	model_open();
	fixture.paint_expected = blend_each_with_pixman;
	for (int i = 0; i < fixture.image_count; i++) {
		struct posed_sprite posed = random_sprite();
		posed.image = i;
		posed.z = 0;
		// Without a fade it might be a blit, which keeps more than eight bits.
		posed.opacity = (uint8_t)(254 - pick(100));
		model_add(posed);
	}
	fixture_present(0, DMG_PAINT_FULL);
	fixture_check_clip(BOXES(BOX(0, 0, 37, HEIGHT), BOX(38, 1, WIDTH, HEIGHT)));
}
END_TEST

static int watched_runs;

static void run_without_memory(void *data, int32_t count, dmg_task_function task, void *context) {
	(void)data;
	heap_watch(0);
	for (int32_t i = 0; i < count; i++) {
		task(context, i);
	}
	require(heap_stop().requests == 0, "a task allocated");
	watched_runs++;
}

START_TEST(tasks_allocate_nothing) {
	open_with_formats(640, 420, _i, KERNEL_FORMATS);
	set_background(pick(KERNEL_FORMATS));
	model_open();
	model_add_at_random(100);
	watched_runs = 0;
	assert_ok(dmg_layer_set_parallel_for(
		fixture.layer, &(struct dmg_parallel_for){run_without_memory, NULL, 2}));
	const struct dmg_boxes halves = BOXES(BOX(0, 0, 320, 420), BOX(320, 0, 640, 420));
	assert_ok(dmg_layer_paint(
		fixture.layer, fixture.buffers[0], _i % 2 == 0 ? halves : BOXES(EVERYWHERE)));
	ck_assert_int_eq(watched_runs, 1);
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_checked_fixture(tests, NULL, fixture_close);
	tcase_add_loop_test(
		tests, plain_sprites_and_backgrounds_match_pixman, 0, test_rounds(KERNEL_SETS * FORMATS));
	tcase_add_loop_test(tests, one_layer_paints_targets_of_changing_formats, 0, 2);
	tcase_add_loop_test(tests, posed_sprites_are_blended_as_pixman_blends_their_samples, 0,
		test_rounds(KERNEL_SETS * FORMATS));
	tcase_add_loop_test(tests, tasks_allocate_nothing, 0, test_rounds(KERNEL_FORMATS));
}
