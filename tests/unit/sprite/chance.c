/* Random settings and changes for a stage. */
#include "stage.h"

void stage_change_background(void) {
	const pixman_color_t colors[] = {
		{0}, {0x1234, 0x80ff, 0xf000, 0xffff}, {0x2000, 0x4000, 0, 0x8000}};
	const pixman_format_code_t formats[] = {stage.format, PIXMAN_x8r8g8b8, PIXMAN_a8r8g8b8};
	const pixman_format_code_t format = formats[pick(LENGTH(formats))];
	const int32_t margin = (pick(3) - 1) * 23;
	pixman_image_t *image = one_in(3) ? NULL
									  : stage_make_image(format, stage.width + margin,
											stage.height + margin, TEXTURE_TRANSLUCENT);
	stage_set_background(colors[pick(LENGTH(colors))], image);
}

void stage_check_random_clip(void) {
	pixman_box32_t items[60];
	const int count = one_in(2) ? 3 : LENGTH(items);
	for (int i = 0; i < count; i++) {
		items[i] = random_box(&stage.random, stage.width, stage.height, count == 3 ? 120 : 15);
	}
	pixman_region32_t clip;
	pixman_region32_init_rects(&clip, items, count);
	stage_check_clip(dmg_boxes_from_region(&clip));
	pixman_region32_fini(&clip);
}

void stage_scribble_on_background(void) {
	const pixman_box32_t box = random_box(&stage.random, stage.width, stage.height, 40);
	stage_scribble(stage.background, box, TEXTURE_OPAQUE);
	const bool says_where = box.x1 % 16 != 0;
	dmg_layer_damage_background(stage.layer, says_where ? &box : NULL);
	bitmap_set_box(stage.changed, says_where ? box : EVERYWHERE, true);
}

void stage_scribble_on_image(int image) {
	const bool everywhere = one_in(2);
	const pixman_box32_t all = BOX(0, 0, pixman_image_get_width(stage.images[image]),
		pixman_image_get_height(stage.images[image]));
	const pixman_box32_t box = everywhere ? all : random_box(&stage.random, 9, 9, 9);
	stage_scribble(stage.images[image], box, (enum texture)pick(TEXTURE_COUNT));
	require_ok(
		dmg_layer_damage_image(stage.layer, stage.image_ids[image], everywhere ? NULL : &box));
}

void stage_add_random_images(void) {
	const pixman_format_code_t formats[] = {PIXMAN_a8r8g8b8, PIXMAN_a8r8g8b8, PIXMAN_a8r8g8b8,
		PIXMAN_x8r8g8b8, PIXMAN_a8b8g8r8, PIXMAN_r5g6b5, PIXMAN_a8};
	for (int i = 0; i < ALL_IMAGES; i++) {
		const int32_t longest = i < SMALL_IMAGES ? 9 : i < ALL_IMAGES - 2 ? 40 : 300;
		const int32_t width = 1 + pick(longest), height = 1 + pick(longest);
		const pixman_format_code_t format = formats[i < 4 ? 0 : pick(LENGTH(formats))];
		stage_add_image(stage_make_image(format, width, height, (enum texture)(i % TEXTURE_COUNT)));
	}
}

void stage_open_at_random(int32_t width, int32_t height, int seed) {
	const pixman_format_code_t target_formats[] = {
		PIXMAN_x8r8g8b8, PIXMAN_a8r8g8b8, PIXMAN_r5g6b5, PIXMAN_x8b8g8r8, PIXMAN_a8b8g8r8};
	if (dmg_kernels_select((enum dmg_kernels)(1 + seed % 3)) != DMG_OK) {
		assert_ok(dmg_kernels_select(DMG_KERNELS_AUTO));
	}
	stage_open(width, height, target_formats[seed % LENGTH(target_formats)], (uint64_t)seed);
	stage_add_random_images();
	stage_change_background();
}
