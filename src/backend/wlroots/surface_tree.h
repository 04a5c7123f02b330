/* Groups that follow a wlr_surface and its subsurfaces. */
#ifndef DMG_WLROOTS_SURFACE_TREE_H
#define DMG_WLROOTS_SURFACE_TREE_H

#include <damage/wlroots.h>

/*
 * Finds the child of `parent` that is the group or the buffer node of a surface, above `previous`
 * or for NULL anywhere. NULL if there is none.
 */
struct dmg_node *dmg_wlr_find_surface_child(
	const struct dmg_node *parent, const struct dmg_node *previous, struct wlr_surface *surface);

/* Creates a group with an addon, or else nothing. */
enum dmg_status dmg_wlr_create_group(
	struct dmg_node *parent, dmg_destroy_function destroy, void *addon, struct dmg_node **out);

#endif
