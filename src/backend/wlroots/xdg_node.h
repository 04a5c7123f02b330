/* The nodes of xdg surfaces. */
#ifndef DMG_WLROOTS_XDG_NODE_H
#define DMG_WLROOTS_XDG_NODE_H

#include <damage/wlroots.h>

/* Returns the oldest node that shows an xdg surface, or NULL. */
struct dmg_node *dmg_wlr_find_xdg_node(struct wlr_xdg_surface *xdg);

#endif
