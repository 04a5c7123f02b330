/* Damages a view with the changes of leaves, after the opaque regions and blurs above them. */
#ifndef DMG_SCENE_SPREAD_H
#define DMG_SCENE_SPREAD_H

#include "scene/view.h"

/* One pass over the changes of an update. The scene must not change before it ends. */
struct dmg_spreader {
	struct dmg_view *view;
	/* How much more work it may do, and how much of it may find nothing hidden. */
	int64_t budget, waste_budget;
	/* The extents and lowest z value of the damage that was added as it came, over budget. */
	pixman_box32_t unspread;
	uint64_t unspread_z;
	/* The z value of the change that is being followed. */
	uint64_t z;
	/*
	 * The last opaque box that hid a whole change. It often hides the next one too, unless that is
	 * below `cover_floor`, and so may be outside a mask that the box is under.
	 */
	pixman_box32_t cover;
	uint64_t cover_z, cover_floor;
};

struct dmg_spreader dmg_spreader_begin(struct dmg_view *view, size_t changed_leaves);
void dmg_spreader_end(struct dmg_spreader *spreader);

/* For a change of the leaf inside a box of output space, which may be empty. A mask is on top. */
void dmg_spread_box(struct dmg_spreader *spreader, const struct dmg_node *leaf, pixman_box32_t box);

/*
 * For the footprints of a run of leaves that all change, masks aside: they are culled once, by what
 * lies above them all. False, with nothing done, if they are to be spread one by one.
 */
bool dmg_spread_run(struct dmg_spreader *spreader, const struct dmg_node *first);

/* For leaf->damage. The leaf's footprint must not be empty. */
void dmg_spread_content(struct dmg_spreader *spreader, struct dmg_node *leaf);

#endif
