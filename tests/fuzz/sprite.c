/*
 * Frames of a layer in every paint mode. Plain sprites are compared with pixman's picture, and
 * posed ones with a new layer's and with the oracle. Refused calls must not change the picture.
 */
#include <stdlib.h>

#include "kernels.h"
#include "unit/sprite/oracle.h"
#include "unit/sprite/reader_model.h"

enum {
	/* A random background may be 23 pixels smaller than the fixture. */
	MIN_SIDE = 24,
	MAX_STEPS = 60,
	/* Enough for a repaint to be shared among three threads. */
	THREADED_PIXELS = 400000,
};

/* The oracle reads the first two. */
static const pixman_format_code_t formats[] = {PIXMAN_a8r8g8b8, PIXMAN_x8r8g8b8, PIXMAN_a8b8g8r8,
	PIXMAN_x8b8g8r8, PIXMAN_b8g8r8a8, PIXMAN_r5g6b5, PIXMAN_r8g8b8, PIXMAN_a8, PIXMAN_r8g8b8x8,
	PIXMAN_b5g6r5, PIXMAN_a2r10g10b10, PIXMAN_x2b10g10r10};

static bool is_posed;

static pixman_format_code_t choose_format(void) {
	return formats[one_in(2) ? pick(2) : pick(LENGTH(formats))];
}

/* Now and then long and thin, to span several bands or words of tiles. */
static void choose_size(struct random *random, int32_t *width, int32_t *height) {
	const int32_t shape = random_between(random, 0, 31);
	*width = random_between(random, MIN_SIDE, shape == 31 ? 279 : 48);
	*height = random_between(random, MIN_SIDE, shape == 30 ? 279 : 48);
}

static pixman_image_t *choose_image(void) {
	const pixman_format_code_t format = choose_format();
	const int32_t longest = pick(4) == 3 ? 70 : 12;
	const int32_t width = 1 + pick(longest);
	const int32_t height = 1 + pick(longest);
	return fixture_make_image(format, width, height, (enum texture)pick(TEXTURE_COUNT));
}

/* Replaces an image, unless a sprite has it. */
static void replace_image(int image) {
	bool is_used = false;
	for (int i = 0; i < fixture.sprite_count; i++) {
		is_used |= fixture.sprites[i].id != 0 && fixture.sprites[i].image == image;
	}
	for (int i = 0; is_posed && i < model.count; i++) {
		is_used |= model.sprites[i].id != 0 && model.sprites[i].image == image;
	}
	const dmg_image_id id = fixture.image_ids[image];
	require(dmg_layer_remove_image(fixture.layer, id) == (is_used ? DMG_ERROR_IN_USE : DMG_OK),
		"the users of an image are miscounted");
	if (!is_used) {
		require(pixman_image_unref(fixture.images[image]), "the layer kept an image");
		fixture.images[image] = choose_image();
		require_ok(
			dmg_layer_add_image(fixture.layer, fixture.images[image], &fixture.image_ids[image]));
		require(dmg_layer_damage_image(fixture.layer, id, NULL) == DMG_ERROR_STALE_HANDLE,
			"an old image handle works");
	}
}

/* Zero if the sprite that was chosen has been removed. */
static dmg_sprite_id choose_sprite(void) {
	return is_posed ? model.sprites[pick(model.count)].id
					: fixture.sprites[pick(fixture.sprite_count)].id;
}

static float from_bits(uint32_t bits) {
	float value;
	memcpy(&value, &bits, sizeof(value));
	return value;
}

static uint32_t choose_bits(void) {
	return random_choice(&fixture.random, UINT32_MAX);
}

static void pass_bad_number(void) {
	const dmg_sprite_id id = choose_sprite();
	const float bad =
		from_bits((choose_bits() & (one_in(2) ? 0x80000000 : UINT32_MAX)) | 0x7f800000);
	const bool is_first = one_in(2);
	const float a = is_first ? bad : 2, b = is_first ? 2 : bad;
	dmg_sprite_id added = 0;
	enum dmg_status status;
	switch (pick(6)) {
	case 0:
		status = dmg_sprite_move(fixture.layer, id, a, b);
		break;
	case 1:
		status = dmg_sprite_set_angle(fixture.layer, id, bad);
		break;
	case 2:
		status = dmg_sprite_set_scale(fixture.layer, id, a, b);
		break;
	case 3:
		status = dmg_sprite_set_origin(fixture.layer, id, a, b);
		break;
	case 4:
		status = dmg_sprite_set_filter(fixture.layer, id, (enum dmg_filter)(choose_bits() | 4));
		break;
	default:
		status = dmg_sprite_add(fixture.layer, fixture.image_ids[0], a, b, &added);
	}
	require(status == DMG_ERROR_INVALID || (id == 0 && status == DMG_ERROR_STALE_HANDLE),
		"%g gave status %d", bad, status);
}

/* Uses a removed sprite's handle, both unchanged and with another generation. */
static void pass_stale_handle(void) {
	dmg_sprite_id ids[2];
	require_ok(dmg_sprite_add(fixture.layer, fixture.image_ids[0], -500, -500, &ids[0]));
	require_ok(dmg_sprite_remove(fixture.layer, ids[0]));
	ids[1] = ids[0] + ((uint64_t)pick(4) << 32);
	const float places[] = {5, 6};
	const struct dmg_sprite_arrays arrays = {.size = sizeof(arrays), .x = places, .y = places};
	require(dmg_layer_update(fixture.layer, ids, 2, &arrays) == DMG_ERROR_STALE_HANDLE &&
			dmg_sprite_remove(fixture.layer, ids[1]) == DMG_ERROR_STALE_HANDLE,
		"a stale handle works");
}

/* One update names a sprite three times: the last good values count. */
static void move_repeatedly(struct posed_sprite *posed) {
	const struct posed_sprite first = random_sprite(), last = random_sprite();
	const dmg_sprite_id ids[] = {posed->id, posed->id, posed->id};
	const float x[] = {first.x, last.x, 7}, y[] = {first.y, last.y, NAN};
	const struct dmg_sprite_arrays arrays = {.size = sizeof(arrays), .x = x, .y = y};
	require(dmg_layer_update(fixture.layer, ids, 3, &arrays) == DMG_ERROR_INVALID, "NaN passed");
	posed->x = last.x;
	posed->y = last.y;
}

static void pose_with_any_number(struct posed_sprite *posed) {
	struct posed_sprite next = *posed;
	float *const numbers[] = {&next.x, &next.y, &next.angle, &next.scale_x, &next.scale_y,
		&next.origin_x, &next.origin_y};
	const float value = from_bits(choose_bits());
	if (isfinite(value)) {
		*numbers[pick(LENGTH(numbers))] = value;
		model.is_extreme = true;
		model_change(posed, next);
	}
}

static void change_plain_sprites(void) {
	if (one_in(2)) {
		fixture_update_sprites(1U << pick(4), fixture.image_count);
	} else {
		fixture_change_one_thing(fixture.image_count);
	}
}

static void change_posed_sprites(void) {
	struct posed_sprite *posed = &model.sprites[pick(model.count)];
	const int32_t choice = pick(8);
	model.is_plain &= choice != 5;
	if (choice < 6 || posed->id == 0) {
		model_change_at_random();
	} else {
		(choice == 6 ? move_repeatedly : pose_with_any_number)(posed);
	}
}

/* The oracle knows nothing of the clamping of huge values. */
static void check_with_oracle(void) {
	if (!model.is_extreme && (fixture.format == formats[0] || fixture.format == formats[1])) {
		pixman_image_t *picture = model_paint(fixture.layer);
		struct estimate *estimates = oracle_estimate(ORACLE_EPSILON);
		oracle_compare(estimates, picture, NULL, ORACLE_TOLERANCE);
		free(estimates);
		pixman_image_unref(picture);
	}
}

static void check_reader(bool *has_reader) {
	if (!*has_reader) {
		reader_model_open();
	}
	reader_model_read();
	reader_model_check();
	pixman_box32_t boxes[3];
	for (int i = 0; i < LENGTH(boxes); i++) {
		boxes[i] = random_box(&fixture.random, fixture.width, fixture.height, 30);
	}
	reader_model_check_search((struct dmg_boxes){boxes, (size_t)pick(LENGTH(boxes) + 1)});
	*has_reader = pick(8) < 7;
	if (!*has_reader) {
		reader_model_close();
	}
}

static void paint(void (*finish)(int buffer, enum dmg_paint_mode mode)) {
	const int buffer = pick(FIXTURE_MAX_BUFFERS);
	finish(buffer, (enum dmg_paint_mode)pick(DMG_PAINT_DAMAGE + 1));
}

static void resize(void) {
	int32_t width, height;
	choose_size(&fixture.random, &width, &height);
	// The fixture expects a new size to damage everything.
	fixture_resize(width + (width == fixture.width), height);
}

/* The picture is only made wider, so the edges of the bands cross the sprites. */
static void paint_on_threads(void) {
	const int32_t width = fixture.width, height = fixture.height;
	fixture_lend_threads(2 + pick(4));
	fixture_resize(THREADED_PIXELS / height, height);
	const int runs = fixture.parallel_runs;
	paint(fixture_present);
	const int32_t middle = 1 + pick(width);
	fixture_check_clip(BOXES(BOX(middle, 1, fixture.width, height), BOX(0, 0, middle, height - 1)));
	require(fixture.parallel_runs >= runs + 2, "a large repaint did not use the threads");
	fixture_resize(width, height);
}

static void step(bool *has_reader) {
	const int32_t choice = pick(20);
	if (choice < 7) {
		(is_posed ? change_posed_sprites : change_plain_sprites)();
	} else if (choice < 13) {
		paint(choice < 12 ? fixture_present : fixture_abort);
	} else if (choice == 13) {
		(one_in(2) ? pass_bad_number : pass_stale_handle)();
	} else if (choice == 14) {
		replace_image(pick(fixture.image_count));
	} else if (choice == 15) {
		(one_in(2) ? resize : fixture_change_background)();
	} else if (choice == 16) {
		fixture_check_random_clip();
	} else if (is_posed && choice == 17) {
		check_with_oracle();
	} else if (is_posed) {
		check_reader(has_reader);
	}
}

void fuzz_run(const uint8_t *data, size_t size) {
	(void)data;
	struct random random = {0};
	choose_kernels(&random);
	int32_t width, height;
	choose_size(&random, &width, &height);
	fixture_open(width, height, formats[random_between(&random, 0, LENGTH(formats) - 1)], 0);
	for (int32_t images = 1 + pick(4); images > 0; images--) {
		fixture_add_image(choose_image());
	}
	const int32_t kind = pick(4);
	const int32_t sprites = 1 + pick(pick(8) == 7 ? 150 : 6);
	is_posed = kind > 0;
	if (is_posed) {
		model_open();
		model.is_plain = kind == 1;
		model.is_extreme = kind == 3;
		model_add_at_random(sprites);
	}
	for (int32_t i = 0; !is_posed && i < sprites; i++) {
		fixture_add_random_sprite(fixture.image_count);
	}
	bool has_reader = false;
	for (int steps = 0; steps < MAX_STEPS && fuzz_has_input(); steps++) {
		step(&has_reader);
	}
	fixture_present(0, DMG_PAINT_DAMAGE);
	// Once and seldom, since it takes longer than all the steps.
	if (size % 32 == 31) {
		paint_on_threads();
	}
	if (has_reader) {
		reader_model_close();
	}
	fixture_close();
}
