/* Random changes, each made to both the model and the library's scene. */
#ifndef TESTS_SCENE_RANDOM_OPS_H
#define TESTS_SCENE_RANDOM_OPS_H

#include "model.h"

static inline int32_t between(struct model *model, int32_t low, int32_t high) {
	return random_between(&model->random, low, high);
}

static inline bool one_in(struct model *model, uint32_t chances) {
	return random_one_in(&model->random, chances);
}

/* random_ops.c: the tree. */
struct model *model_create(uint64_t seed, int32_t max_items, struct model_options uses);
void model_destroy(struct model *model);
void model_change(struct model *model);
struct item *model_pick(struct model *model);
void item_move(struct item *item, int32_t x, int32_t y);
void item_destroy(struct item *item);

/* random_content.c: pixels, buffers and opaque regions. */
uint32_t random_pixel(struct model *model, bool opaque);
pixman_box32_t random_part(struct model *model, int32_t width, int32_t height);
void item_replace_content(struct item *item);
void item_redraw_part(struct item *item);
void item_change_content(struct item *item);
/* Gives a buffer node its buffer again. NULL damages all of it. */
void item_set_buffer(struct item *item, const pixman_box32_t *damage);
void item_declare_opaque(struct item *item);
/* Commits the surface and its ancestors, so that nothing stays cached. */
void item_commit(const struct item *item);

/* random_effects.c */
enum dmg_filter random_filter(struct model *model);
void item_change_effect(struct item *item);
void item_set_scale(struct item *item, int32_t scale);
/* Sets each effect to the value that it has. */
void item_repeat_effects(const struct item *item);
/* Passes item::backdrop_region to the library. */
void item_send_backdrop_region(const struct item *item);
/* Passes the presentations that the item has on the model's output `index` to any output. */
void item_send_presentation(const struct item *item, int32_t index, struct dmg_output *to);

#endif
