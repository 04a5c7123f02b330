/* Random set-ups of the layer fixture, and random operations on it. */
#include <float.h>

#include "layer_fixture.h"

void fixture_change_background(void) {
	const pixman_color_t colors[] = {
		{0}, {0x1234, 0x80ff, 0xf000, 0xffff}, {0x2000, 0x4000, 0, 0x8000}};
	const pixman_format_code_t formats[] = {fixture.format, PIXMAN_x8r8g8b8, PIXMAN_a8r8g8b8};
	const pixman_format_code_t format = formats[pick(LENGTH(formats))];
	const int32_t margin = (pick(3) - 1) * 23;
	pixman_image_t *image = one_in(3) ? NULL
									  : fixture_make_image(format, fixture.width + margin,
											fixture.height + margin, TEXTURE_TRANSLUCENT);
	fixture_set_background(colors[pick(LENGTH(colors))], image);
}

void fixture_check_random_clip(void) {
	pixman_box32_t items[60];
	const int count = one_in(2) ? 3 : LENGTH(items);
	for (int i = 0; i < count; i++) {
		items[i] =
			random_box(&fixture.random, fixture.width, fixture.height, count == 3 ? 120 : 15);
	}
	pixman_region32_t clip;
	pixman_region32_init_rects(&clip, items, count);
	fixture_check_clip(dmg_boxes_from_region(&clip));
	pixman_region32_fini(&clip);
}

void fixture_randomize_background(void) {
	const pixman_box32_t box = random_box(&fixture.random, fixture.width, fixture.height, 40);
	fixture_randomize(fixture.background, box, TEXTURE_OPAQUE);
	const bool says_where = box.x1 % 16 != 0;
	dmg_layer_damage_background(fixture.layer, says_where ? &box : NULL);
	bitmap_set_box(fixture.changed, says_where ? box : EVERYWHERE, true);
}

void fixture_randomize_image(int image) {
	const bool everywhere = one_in(2);
	const pixman_box32_t all = BOX(0, 0, pixman_image_get_width(fixture.images[image]),
		pixman_image_get_height(fixture.images[image]));
	const pixman_box32_t box = everywhere ? all : random_box(&fixture.random, 9, 9, 9);
	fixture_randomize(fixture.images[image], box, (enum texture)pick(TEXTURE_COUNT));
	require_ok(
		dmg_layer_damage_image(fixture.layer, fixture.image_ids[image], everywhere ? NULL : &box));
}

void fixture_add_random_images(void) {
	const pixman_format_code_t formats[] = {PIXMAN_a8r8g8b8, PIXMAN_a8r8g8b8, PIXMAN_a8r8g8b8,
		PIXMAN_x8r8g8b8, PIXMAN_a8b8g8r8, PIXMAN_r5g6b5, PIXMAN_a8};
	for (int i = 0; i < ALL_IMAGES; i++) {
		const int32_t longest = i < SMALL_IMAGES ? 9 : i < ALL_IMAGES - 2 ? 40 : 300;
		const int32_t width = 1 + pick(longest), height = 1 + pick(longest);
		const pixman_format_code_t format = formats[i < 4 ? 0 : pick(LENGTH(formats))];
		fixture_add_image(
			fixture_make_image(format, width, height, (enum texture)(i % TEXTURE_COUNT)));
	}
}

void fixture_open_at_random(int32_t width, int32_t height, int seed) {
	const pixman_format_code_t target_formats[] = {
		PIXMAN_x8r8g8b8, PIXMAN_a8r8g8b8, PIXMAN_r5g6b5, PIXMAN_x8b8g8r8, PIXMAN_a8b8g8r8};
	if (dmg_kernels_select((enum dmg_kernels)(1 + seed % 3)) != DMG_OK) {
		assert_ok(dmg_kernels_select(DMG_KERNELS_AUTO));
	}
	fixture_open(width, height, target_formats[seed % LENGTH(target_formats)], (uint64_t)seed);
	fixture_lend_threads(1 + seed % 7);
	fixture_add_random_images();
	fixture_change_background();
}

static float random_position(int32_t side) {
	const float far[] = {-FLT_MAX, FLT_MAX, 3e9F, -3e9F, 65540, -65530, 32768, -300};
	if (one_in(25)) {
		return far[pick(LENGTH(far))];
	}
	// Quarters, so that exact halves are common.
	return (float)random_between(&fixture.random, -20 * 4, (side + 5) * 4) / 4;
}

void fixture_add_random_sprite(int images) {
	const float x = random_position(fixture.width), y = random_position(fixture.height);
	fixture_add(pick(images), x, y);
}

static struct plain_sprite changed_at_random(struct plain_sprite sprite, int images) {
	const int32_t depths[] = {0, 0, 1, -1, 2, INT32_MIN, INT32_MAX};
	if (one_in(8)) {
		sprite.x = random_position(fixture.width);
		sprite.y = random_position(fixture.height);
	} else if (!one_in(4)) {
		sprite.x += random_float(&fixture.random, -3, 3);
		sprite.y += random_float(&fixture.random, -3, 3);
	}
	sprite.z = one_in(8) ? depths[pick(LENGTH(depths))] : sprite.z;
	sprite.image = one_in(8) ? pick(images) : sprite.image;
	sprite.visible = one_in(8) ? !one_in(3) : sprite.visible;
	return sprite;
}

void fixture_update_sprites(uint32_t rarity, int images) {
	static dmg_sprite_id ids[FIXTURE_MAX_SPRITES];
	static float x[FIXTURE_MAX_SPRITES], y[FIXTURE_MAX_SPRITES];
	static dmg_image_id image[FIXTURE_MAX_SPRITES];
	static int32_t z[FIXTURE_MAX_SPRITES];
	static bool visible[FIXTURE_MAX_SPRITES];
	const int32_t given = one_in(2) ? 3 : pick(32);
	const struct dmg_sprite_arrays arrays = {.size = sizeof(arrays),
		.x = given & 1 ? x : NULL,
		.y = given & 2 ? y : NULL,
		.image = given & 4 ? image : NULL,
		.z = given & 8 ? z : NULL,
		.visible = given & 16 ? visible : NULL};
	const bool lists_all = one_in(2), backward = one_in(4);
	size_t count = 0;
	for (int i = 0; i < fixture.sprite_count; i++) {
		struct plain_sprite *sprite = &fixture.sprites[backward ? fixture.sprite_count - 1 - i : i];
		const bool changes = one_in(rarity);
		if (sprite->id == 0 || !(changes || lists_all)) {
			continue;
		}
		const struct plain_sprite wanted = changes ? changed_at_random(*sprite, images) : *sprite;
		fixture_record(sprite,
			(struct plain_sprite){sprite->id, arrays.x ? wanted.x : sprite->x,
				arrays.y ? wanted.y : sprite->y, arrays.z ? wanted.z : sprite->z,
				arrays.image ? wanted.image : sprite->image,
				arrays.visible ? wanted.visible : sprite->visible});
		ids[count] = sprite->id;
		x[count] = wanted.x;
		y[count] = wanted.y;
		image[count] = fixture.image_ids[wanted.image];
		z[count] = wanted.z;
		visible[count++] = wanted.visible;
	}
	require_ok(dmg_layer_update(fixture.layer, ids, count, &arrays));
}

static void change_image_pixels(int image) {
	fixture_randomize_image(image);
	for (int i = 0; i < fixture.sprite_count; i++) {
		if (fixture.sprites[i].image == image) {
			fixture_allow_damage(&fixture.sprites[i]);
		}
	}
}

void fixture_change_one_thing(int images) {
	struct plain_sprite *sprite = &fixture.sprites[pick(fixture.sprite_count)];
	const int32_t choice = pick(60);
	if (choice < 8 || sprite->id == 0) {
		fixture_add_random_sprite(images);
	} else if (choice < 16) {
		fixture_remove(sprite);
	} else if (choice < 18) {
		change_image_pixels(pick(images));
	} else if (choice < 20 && fixture.background != NULL) {
		fixture_randomize_background();
	} else if (choice == 20 && one_in(2)) {
		fixture_change_background();
	} else {
		fixture_change(sprite, changed_at_random(*sprite, images));
	}
}
