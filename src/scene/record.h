/*
 * What one view knows of one node or surface, for the few that it knows anything of. A surface's
 * record is one of its observers, so it outlasts the surface's nodes and goes with the surface.
 */
#ifndef DMG_SCENE_RECORD_H
#define DMG_SCENE_RECORD_H

#include "scene/view.h"

struct dmg_record {
	/* Its link is in a node's records or in a surface's observers. */
	struct dmg_surface_observer observer;
	struct dmg_view *view;
	struct dmg_list view_link;
	/* NULL for a node. */
	struct dmg_surface *surface;
	enum dmg_presentation presentation;
	/* For visibility.c: whether the surface is shown, and whether the caller was last told so. */
	bool is_shown, is_reported;
};

/* Each finds the record or makes it. NULL if out of memory. */
struct dmg_record *dmg_record_for_node(struct dmg_view *view, struct dmg_node *node);
struct dmg_record *dmg_record_for_surface(struct dmg_view *view, struct dmg_surface *surface);

/* Returns whether that is a change. */
bool dmg_record_present(struct dmg_record *record, enum dmg_presentation presentation);

void dmg_node_free_records(struct dmg_node *node);
void dmg_view_free_records(struct dmg_view *view);

/* The highest of those of the leaf, its surface and its ancestors. */
enum dmg_presentation dmg_leaf_presentation(
	const struct dmg_view *view, const struct dmg_node *leaf);

#endif
