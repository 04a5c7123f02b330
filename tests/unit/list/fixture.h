/* A draw list beside its model, and a screen that is painted only from the list's answers. */
#ifndef TESTS_UNIT_LIST_FIXTURE_H
#define TESTS_UNIT_LIST_FIXTURE_H

#include "model.h"

enum {
	/* Textures whose ids are equal modulo this share a version in the model. */
	FIXTURE_TEXTURES = 251,
};

struct list_fixture {
	struct dmg_draw_list *list;
	/* That of the frame that ended last. */
	struct dmg_accumulator *damage;
	int32_t pitch;
	/* For frames in which an item overlaps hundreds: damage may be more than what changed. */
	bool is_crowded;
	/* Any frame or query may give DMG_ERROR_NO_MEMORY, and any damage may be too large. */
	bool memory_can_fail;
	/* Set it to the reason for which the frame that is being built must be dropped. */
	enum dmg_status status;
	enum dmg_status last_status;
	uint32_t frame, texture_versions[FIXTURE_TEXTURES];
	struct model *model, *last, models[2];
	struct picture screen;
};

/* The screen is MASK_WIDTH by MASK_HEIGHT times the pitch. */
struct list_fixture *fixture_create(int32_t pitch);
void fixture_destroy(struct list_fixture *f);

/* These call the list and the model. Items that share a tag must be consecutive. */
void fixture_add(struct list_fixture *f, struct dmg_item item);
void fixture_add_mesh(struct list_fixture *f, const struct dmg_mesh *mesh);
void fixture_begin_group(struct list_fixture *f, uint64_t key);
void fixture_end_group(struct list_fixture *f);
bool fixture_keep_group(struct list_fixture *f, uint64_t key);
void fixture_damage_texture(struct list_fixture *f, uint64_t texture);

/*
 * Ends the frame and repaints its damage. Fails the test if that differs from a full repaint, or
 * if a pixel is damaged over which the same items lie in the same order. An item of a kept group is
 * the same only as itself. Returns the damage.
 */
struct dmg_boxes fixture_end_frame(struct list_fixture *f);

/* Checks the tags of the boxes, and the index ranges of the first few. */
void fixture_check_queries(struct list_fixture *f, struct dmg_boxes boxes);

#endif
