/* Random changes to a layer, with every frame compared with the naive painter's. */
#include <float.h>

#include "stage.h"

static float random_position(int32_t side) {
	const float far[] = {-FLT_MAX, FLT_MAX, 3e9F, -3e9F, 65540, -65530, 32768, -300};
	if (one_in(25)) {
		return far[pick(LENGTH(far))];
	}
	// Quarters, so that exact halves are common.
	return (float)random_between(&stage.random, -20 * 4, (side + 5) * 4) / 4;
}

static void add_actor(int images) {
	const float x = random_position(stage.width), y = random_position(stage.height);
	stage_add(pick(images), x, y);
}

static struct actor changed_at_random(struct actor actor, int images) {
	const int32_t depths[] = {0, 0, 1, -1, 2, INT32_MIN, INT32_MAX};
	if (one_in(8)) {
		actor.x = random_position(stage.width);
		actor.y = random_position(stage.height);
	} else if (!one_in(4)) {
		actor.x += random_float(&stage.random, -3, 3);
		actor.y += random_float(&stage.random, -3, 3);
	}
	actor.z = one_in(8) ? depths[pick(LENGTH(depths))] : actor.z;
	actor.image = one_in(8) ? pick(images) : actor.image;
	actor.visible = one_in(8) ? !one_in(3) : actor.visible;
	return actor;
}

/* Updates about one sprite in `rarity`, with some of the arrays left out. */
static void update_in_bulk(uint32_t rarity, int images) {
	static dmg_sprite_id ids[STAGE_MOST_ACTORS];
	static float x[STAGE_MOST_ACTORS], y[STAGE_MOST_ACTORS];
	static dmg_image_id image[STAGE_MOST_ACTORS];
	static int32_t z[STAGE_MOST_ACTORS];
	static bool visible[STAGE_MOST_ACTORS];
	const int32_t given = one_in(2) ? 3 : pick(32);
	const struct dmg_sprite_arrays arrays = {.size = sizeof(arrays),
		.x = given & 1 ? x : NULL,
		.y = given & 2 ? y : NULL,
		.image = given & 4 ? image : NULL,
		.z = given & 8 ? z : NULL,
		.visible = given & 16 ? visible : NULL};
	const bool lists_all = one_in(2), backward = one_in(4);
	size_t count = 0;
	for (int i = 0; i < stage.actor_count; i++) {
		struct actor *actor = &stage.actors[backward ? stage.actor_count - 1 - i : i];
		const bool changes = one_in(rarity);
		if (actor->id == 0 || !(changes || lists_all)) {
			continue;
		}
		const struct actor wish = changes ? changed_at_random(*actor, images) : *actor;
		stage_record(actor,
			(struct actor){actor->id, arrays.x ? wish.x : actor->x, arrays.y ? wish.y : actor->y,
				arrays.z ? wish.z : actor->z, arrays.image ? wish.image : actor->image,
				arrays.visible ? wish.visible : actor->visible});
		ids[count] = actor->id;
		x[count] = wish.x;
		y[count] = wish.y;
		image[count] = stage.image_ids[wish.image];
		z[count] = wish.z;
		visible[count++] = wish.visible;
	}
	require_ok(dmg_layer_update(stage.layer, ids, count, &arrays));
}

static void change_image_pixels(int image) {
	stage_scribble_on_image(image);
	for (int i = 0; i < stage.actor_count; i++) {
		if (stage.actors[i].image == image) {
			stage_touch(&stage.actors[i]);
		}
	}
}

static void change_one_thing(int images) {
	struct actor *actor = &stage.actors[pick(stage.actor_count)];
	const int32_t choice = pick(60);
	if (choice < 8 || actor->id == 0) {
		add_actor(images);
	} else if (choice < 16) {
		stage_remove(actor);
	} else if (choice < 18) {
		change_image_pixels(pick(images));
	} else if (choice < 20 && stage.background != NULL) {
		stage_scribble_on_background();
	} else if (choice == 20 && one_in(2)) {
		stage_change_background();
	} else {
		stage_change(actor, changed_at_random(*actor, images));
	}
}

struct play {
	int32_t width, height;
	int actors, images, frames;
};

static void perform(struct play play, int seed) {
	const int buffers = 1 + seed % STAGE_MOST_BUFFERS;
	stage_open_at_random(play.width, play.height, seed);
	for (int i = 0; i < play.actors; i++) {
		add_actor(play.images);
	}
	enum dmg_paint_mode mode = (enum dmg_paint_mode)pick(4);
	uint32_t rarity = 1;
	for (int frame = 0; frame < play.frames; frame++) {
		mode = one_in(4) ? (enum dmg_paint_mode)pick(4) : mode;
		rarity = one_in(5) ? (uint32_t)(one_in(3) ? 1 : 1 + play.actors / 8) : rarity;
		if (!one_in(4)) {
			update_in_bulk(rarity, play.images);
		}
		for (int32_t changes = one_in(2) ? 0 : pick(5); changes > 0; changes--) {
			change_one_thing(play.images);
		}
		if (one_in(25)) {
			stage_resize(play.width + (stage.width < play.width ? 1 : -1) * (1 + pick(70)),
				play.height + pick(60) - 30);
		}
		if (one_in(12)) {
			stage_check_random_clip();
		}
		const int buffer = one_in(6) ? pick(buffers) : frame % buffers;
		(one_in(15) ? stage_fail : stage_present)(buffer, mode);
	}
	stage_close();
}

START_TEST(a_few_sprites_of_any_size_match_the_naive_painter) {
	perform((struct play){141, 93, 3 + _i % 7 * 6, ALL_IMAGES, 60}, _i);
}
END_TEST

START_TEST(hundreds_of_sprites_of_any_size_match_the_naive_painter) {
	perform((struct play){331, 207, 300, ALL_IMAGES - _i % 2 * 2, 30}, 100 + _i);
}
END_TEST

START_TEST(thousands_of_small_sprites_match_the_naive_painter) {
	perform((struct play){_i % 2 ? 643 : 203, _i % 2 ? 357 : 150, 3000,
				_i < 3 ? _i + 1 : SMALL_IMAGES, 20},
		200 + _i);
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_loop_test(
		tests, a_few_sprites_of_any_size_match_the_naive_painter, 0, test_rounds(30));
	tcase_add_loop_test(
		tests, hundreds_of_sprites_of_any_size_match_the_naive_painter, 0, test_rounds(6));
	tcase_add_loop_test(
		tests, thousands_of_small_sprites_match_the_naive_painter, 0, test_rounds(8));
}
