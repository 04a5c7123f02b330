/* Random changes to the actors of a stage. */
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

void stage_add_random_actor(int images) {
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

void stage_update_actors(uint32_t rarity, int images) {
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

void stage_change_one_thing(int images) {
	struct actor *actor = &stage.actors[pick(stage.actor_count)];
	const int32_t choice = pick(60);
	if (choice < 8 || actor->id == 0) {
		stage_add_random_actor(images);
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
