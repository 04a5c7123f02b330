/**
 * @file
 * libdamage-wlroots: a software renderer for compositors built on wlroots. Each release of wlroots
 * needs a library of its own; link the one that is named for yours, such as damage-wlroots-0.18.
 */
#ifndef DAMAGE_WLROOTS_H
#define DAMAGE_WLROOTS_H

#include <damage/base.h>

struct wlr_renderer;

/**
 * Takes the place of wlr_pixman_renderer_create(), with the same formats and, wherever nothing is
 * scaled, the same pixels. Returns NULL if out of memory. Destroy it with wlr_renderer_destroy().
 *
 * A pass reads its textures and paints when it is submitted, and keeps their buffers locked until
 * then. wlr_renderer_is_pixman() is false for it, so the `wlr_pixman_` functions do not take it.
 * @since 0.2
 */
DMG_API struct wlr_renderer *dmg_wlr_renderer_create(void);

#endif
