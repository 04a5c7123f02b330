/* The memory in which the software painter saves what lies beneath the groups that have begun. */
#ifndef DMG_SCENE_GROUP_STACK_H
#define DMG_SCENE_GROUP_STACK_H

#include <damage/output.h>

#include "pixels/scratch.h"

/* Zero-initialize. */
struct dmg_group_stack {
	struct dmg_scratch words;
	/* Where the words of each group that has begun start. */
	DMG_ARRAY(size_t) starts;
	/* Whether a group takes the words of those that have ended, and whether there are any such. */
	bool reuses_words, has_freed_words;
};

void dmg_group_stack_finish(struct dmg_group_stack *stack);
void dmg_group_stack_trim(struct dmg_group_stack *stack);

/* Empties it and allocates for all groups of a plan, so that none fails once painting has begun. */
enum dmg_status dmg_group_stack_reserve(
	struct dmg_group_stack *stack, const struct dmg_plane *target, const struct dmg_plan *plan);

/* Both return the group's words. If `has_freed_words`, earlier groups must be painted first. */
uint32_t *dmg_group_stack_push(
	struct dmg_group_stack *stack, const struct dmg_plane *target, struct dmg_boxes clip);
uint32_t *dmg_group_stack_pop(struct dmg_group_stack *stack);

#endif
