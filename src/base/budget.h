/* The cover budgets that are not public. Inline only, so that back ends and tools can use them. */
#ifndef DMG_BASE_BUDGET_H
#define DMG_BASE_BUDGET_H

#include <damage/accumulator.h>

#define DMG_DEFAULT_MAX_BOXES 32

/* For the X11 presenter. A request costs about the same on both, but pixels more on the socket. */
#define DMG_X11_SHM_BUDGET DMG_BUDGET(128, 4000)
#define DMG_X11_SOCKET_BUDGET DMG_BUDGET(256, 500)

/* Replaces the zero fields of `wanted` with their defaults, and caps max_boxes at `box_limit`. */
static inline struct dmg_budget dmg_budget_resolve(
	struct dmg_budget wanted, struct dmg_budget defaults, uint32_t box_limit) {
	const uint32_t max_boxes = wanted.max_boxes != 0 ? wanted.max_boxes : defaults.max_boxes;
	return (struct dmg_budget){
		.max_boxes = max_boxes < box_limit ? max_boxes : box_limit,
		.box_cost = wanted.box_cost != 0 ? wanted.box_cost : defaults.box_cost,
	};
}

#endif
