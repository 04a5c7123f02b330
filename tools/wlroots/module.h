/*
 * The part of damage-wlroots that links wlroots and libdamage. The preload opens it only in a
 * process that already has that version of wlroots.
 */
#ifndef TOOLS_WLROOTS_MODULE_H
#define TOOLS_WLROOTS_MODULE_H

#include <stdbool.h>

#define MODULE_WLROOTS_VERSION "0.18"
#define MODULE_SYMBOL "damage_wlroots_module"

struct pixman_region32;
struct wlr_buffer;
struct wlr_damage_ring;
struct wlr_renderer;

/* wlr_damage_ring_rotate_buffer() and wlr_damage_ring_get_buffer_damage(). */
typedef void ring_rotate_function(
	struct wlr_damage_ring *ring, struct wlr_buffer *buffer, struct pixman_region32 *damage);
typedef void ring_query_function(
	struct wlr_damage_ring *ring, int age, struct pixman_region32 *damage);

struct module {
	/* Destroys `stock` and returns libdamage's renderer. On failure, returns NULL and keeps it. */
	struct wlr_renderer *(*replace_renderer)(struct wlr_renderer *stock);
	bool (*owns_renderer)(const struct wlr_renderer *renderer);
	/* See ring.h. */
	void (*rotate_ring)(ring_rotate_function *stock, struct wlr_damage_ring *ring,
		struct wlr_buffer *buffer, struct pixman_region32 *damage);
	void (*query_ring)(ring_query_function *stock, struct wlr_damage_ring *ring, int age,
		struct pixman_region32 *damage);
};

#endif
