/*
 * Small groups, such as the corners of windows, each get words of their own, so that one batch can
 * hold them all. Otherwise memory follows the deepest nest.
 */
#include "scene/group_stack.h"

#include "pixels/mix.h"

enum {
	/* How much more than the deepest nest needs may be spent on that. */
	MAX_EXTRA_WORDS = 1 << 16
};

void dmg_group_stack_finish(struct dmg_group_stack *stack) {
	free(stack->words.items);
	free(stack->starts.items);
}

void dmg_group_stack_trim(struct dmg_group_stack *stack) {
	DMG_TRIM_SCRATCH(&stack->words);
	DMG_TRIM_SCRATCH(&stack->starts);
}

static uint64_t words_for(const struct dmg_plane *target, struct dmg_boxes clip) {
	return dmg_scratch_words(target, clip, (pixman_box32_t){0, 0, target->width, target->height});
}

enum dmg_status dmg_group_stack_reserve(
	struct dmg_group_stack *stack, const struct dmg_plane *target, const struct dmg_plan *plan) {
	uint64_t total = 0, nested = 0, deepest = 0;
	size_t groups = 0;
	for (size_t i = 0; i < plan->draw_count; i++) {
		const struct dmg_draw *draw = plan->draws[i];
		if (draw->kind == DMG_DRAW_BEGIN_GROUP) {
			const uint64_t words = words_for(target, draw->blend_clip);
			total += words;
			nested += words;
			deepest = nested > deepest ? nested : deepest;
			groups++;
		} else if (draw->kind == DMG_DRAW_END_GROUP) {
			nested -= words_for(target, draw->blend_clip);
		}
	}
	if (groups > 0 && !dmg_can_mix(target)) {
		return DMG_ERROR_FORMAT;
	}
	stack->words.count = stack->starts.count = 0;
	stack->has_freed_words = false;
	stack->reuses_words = total > deepest + MAX_EXTRA_WORDS;
	const uint64_t needed = stack->reuses_words ? deepest : total;
	const bool has_memory = needed <= SIZE_MAX / 4 && DMG_RESERVE(&stack->words, (size_t)needed) &&
		DMG_RESERVE(&stack->starts, groups);
	return has_memory ? DMG_OK : DMG_ERROR_NO_MEMORY;
}

uint32_t *dmg_group_stack_push(
	struct dmg_group_stack *stack, const struct dmg_plane *target, struct dmg_boxes clip) {
	const size_t start = stack->starts.items[stack->starts.count++] = stack->words.count;
	stack->words.count += (size_t)words_for(target, clip);
	stack->has_freed_words = false;
	return &stack->words.items[start];
}

uint32_t *dmg_group_stack_pop(struct dmg_group_stack *stack) {
	const size_t start = stack->starts.items[--stack->starts.count];
	if (stack->reuses_words) {
		stack->words.count = start;
		stack->has_freed_words = true;
	}
	return &stack->words.items[start];
}
