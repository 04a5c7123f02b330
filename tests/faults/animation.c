/* Endless animations of a tracker, a sprite layer and a scene. */
#include "animation.h"

#include <stdlib.h>

enum {
	SIDE = 16,
	OBJECTS = 3,
	/* Objects are destroyed and recreated once in this many frames. */
	CHURN_PERIOD = 16,
};

struct animation {
	enum animation_kind kind;
	bool has_failed;
	uint32_t frames;
	struct dmg_tracker *tracker;
	pixman_image_t *screen, *texture;

	struct dmg_layer *layer;
	dmg_image_id images[OBJECTS];
	dmg_sprite_id sprites[OBJECTS];

	struct dmg_scene *scene;
	struct dmg_output *output;
	/* The first is the parent of the others. */
	struct dmg_surface *surfaces[OBJECTS];
	struct dmg_node *pointer;
};

static void check_status(struct animation *animation, enum dmg_status status) {
	animation->has_failed |= status < DMG_OK;
}

static void replace_sprite(struct animation *animation, uint32_t i) {
	struct dmg_layer *layer = animation->layer;
	if (animation->sprites[i] != 0) {
		check_status(animation, dmg_sprite_remove(layer, animation->sprites[i]));
		check_status(animation, dmg_layer_remove_image(layer, animation->images[i]));
	}
	check_status(animation, dmg_layer_add_image(layer, animation->texture, &animation->images[i]));
	check_status(
		animation, dmg_sprite_add(layer, animation->images[i], 1, 1, &animation->sprites[i]));
	check_status(animation, dmg_sprite_set_angle(layer, animation->sprites[i], i == 0 ? 0.5F : 0));
}

static void replace_surface(struct animation *animation, uint32_t i) {
	struct dmg_surface **surface = &animation->surfaces[i];
	dmg_surface_destroy(*surface);
	check_status(animation, dmg_surface_create(NULL, surface));
	dmg_surface_set_image(*surface, animation->texture);
	check_status(animation, dmg_surface_attach(*surface, 4, 4, i == 1));
	if (i > 0) {
		check_status(animation, dmg_surface_set_destination(*surface, 3 + (int32_t)i, 4));
		check_status(animation, dmg_subsurface_link(*surface, animation->surfaces[0]));
	}
	check_status(animation, dmg_surface_commit(*surface));
}

static void start_scene(struct animation *animation) {
	check_status(animation, dmg_scene_create(&animation->scene));
	check_status(
		animation, dmg_output_create(animation->scene, animation->tracker, &animation->output));
	for (uint32_t i = 0; i < OBJECTS; i++) {
		replace_surface(animation, i);
	}
	struct dmg_node *window;
	check_status(animation,
		dmg_node_create_surface(dmg_scene_root(animation->scene), animation->surfaces[0], &window));
}

struct animation *animation_create(enum animation_kind kind) {
	struct animation *animation = calloc(1, sizeof(*animation));
	if (animation == NULL) {
		abort();
	}
	animation->kind = kind;
	animation->screen = pixman_image_create_bits(PIXMAN_a8r8g8b8, SIDE, SIDE, NULL, 0);
	animation->texture = pixman_image_create_bits(PIXMAN_a8r8g8b8, 4, 4, NULL, 0);
	for (uint32_t i = 0; i < 16; i++) {
		pixman_image_get_data(animation->texture)[i] = 0xc0000000 + i * 0x0a0603;
	}
	check_status(animation, dmg_tracker_create(SIDE, SIDE, NULL, &animation->tracker));
	if (kind == ANIMATION_LAYER) {
		check_status(
			animation, dmg_layer_create(dmg_tracker_damage(animation->tracker), &animation->layer));
		for (uint32_t i = 0; i < OBJECTS; i++) {
			replace_sprite(animation, i);
		}
	} else if (kind == ANIMATION_SCENE) {
		start_scene(animation);
	}
	return animation;
}

void animation_destroy(struct animation *animation) {
	dmg_layer_destroy(animation->layer);
	dmg_scene_destroy(animation->scene);
	for (uint32_t i = 0; i < OBJECTS; i++) {
		dmg_surface_destroy(animation->surfaces[i]);
	}
	dmg_tracker_destroy(animation->tracker);
	pixman_image_unref(animation->texture);
	pixman_image_unref(animation->screen);
	free(animation);
}

static void change_scene(struct animation *animation, int32_t x, int32_t y, bool churns) {
	if (churns) {
		const uint32_t child = 1 + animation->frames / CHURN_PERIOD % (OBJECTS - 1);
		replace_surface(animation, child);
		dmg_subsurface_set_position(animation->surfaces[child], x, y);
		dmg_node_destroy(animation->pointer);
		check_status(animation,
			dmg_node_create_color(dmg_scene_root(animation->scene), 2, 2,
				(pixman_color_t){.red = 0x8000, .alpha = 0x8000}, &animation->pointer));
		dmg_node_move(animation->pointer, y, x);
	}
	dmg_surface_damage(animation->surfaces[0], x % 4, y % 4, 1, 1);
	check_status(animation, dmg_surface_commit(animation->surfaces[0]));
	check_status(animation, dmg_output_update(animation->output));
}

static void change(struct animation *animation) {
	const uint32_t frames = animation->frames, object = frames / CHURN_PERIOD % OBJECTS;
	const int32_t x = (int32_t)(frames % 13), y = (int32_t)(frames % 11);
	const bool churns = frames % CHURN_PERIOD == 0;
	if (animation->kind == ANIMATION_SCENE) {
		change_scene(animation, x, y, churns);
	} else if (animation->kind == ANIMATION_LAYER && churns) {
		replace_sprite(animation, object);
	} else if (animation->kind == ANIMATION_LAYER) {
		check_status(animation,
			dmg_sprite_move(animation->layer, animation->sprites[1], (float)x, (float)y));
	} else if (churns) {
		dmg_tracker_scroll(
			animation->tracker, dmg_box_from_rect(x, y, 6, 6), 0, 1, (struct dmg_boxes){0});
	} else {
		dmg_accumulator_add_rect(dmg_tracker_damage(animation->tracker), x, y, 2, 2);
	}
}

static enum dmg_status paint(struct animation *animation, struct dmg_frame *frame) {
	switch (animation->kind) {
	case ANIMATION_LAYER:
		return dmg_layer_paint_frame(animation->layer, animation->screen, frame, DMG_PAINT_DAMAGE);
	case ANIMATION_SCENE:
		return dmg_output_paint_frame(animation->output, animation->screen, frame);
	default:
		dmg_frame_damage_cover(frame, (struct dmg_budget){0});
		return dmg_image_fill(animation->screen, dmg_frame_copy_plan(frame).draw,
			(pixman_color_t){.red = (uint16_t)(animation->frames << 8)});
	}
}

bool animation_run(struct animation *animation, uint32_t frames) {
	for (; frames > 0 && !animation->has_failed; frames--, animation->frames++) {
		change(animation);
		struct dmg_frame *frame = NULL;
		check_status(
			animation, dmg_tracker_begin_buffer(animation->tracker, animation->screen, &frame));
		check_status(animation, paint(animation, frame));
		const bool aborts = animation->frames % (CHURN_PERIOD * CHURN_PERIOD) == 1;
		check_status(animation, (aborts ? dmg_frame_abort : dmg_frame_commit)(frame));
	}
	return !animation->has_failed;
}

uint64_t animation_checksum(const struct animation *animation) {
	uint64_t sum = 0;
	for (int i = 0; i < SIDE * SIDE; i++) {
		sum = 31 * sum + pixman_image_get_data(animation->screen)[i];
	}
	return sum;
}
