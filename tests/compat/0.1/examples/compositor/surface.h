/* wl_surface and the protocols that extend it. A struct dmg_surface does the damage side. */
#ifndef EXAMPLES_COMPOSITOR_SURFACE_H
#define EXAMPLES_COMPOSITOR_SURFACE_H

#include "buffer.h"
#include "server.h"

struct surface;

struct role {
	const char *name;
	/* Called after a commit that had this offset. May be NULL. */
	void (*committed)(struct surface *surface, int32_t dx, int32_t dy);
	/* Called when the surface goes before its role object. */
	void (*orphaned)(struct surface *surface);
};

/* What a commit carries that the library has no use for. */
struct surface_extras {
	bool attached, has_input;
	struct buffer buffer;
	pixman_region32_t input;
	/* Resources of wl_callback. */
	struct wl_list callbacks;
};

struct surface {
	struct server *server;
	struct wl_resource *resource;
	struct wl_list link;
	struct dmg_surface *damage;

	/* A commit moves pending to committed, where it stays while a subsurface awaits its parent. */
	struct surface_extras pending, committed, current;
	uint32_t damage_requests;
	/* The offset of the last commit. */
	int32_t dx, dy;

	/* What is shown, which receives only upload damage, and for --verify the whole buffer. */
	pixman_image_t *image, *whole_image;
	/* With --refine: what the last buffer changed, and whether `image` has taken it already. */
	struct dmg_accumulator *changes;
	bool is_refined;
	bool on_output, was_shown, reported_stale;

	/* A role is for life, but its object may go. */
	const struct role *role;
	void *role_object;
	struct wl_resource *viewport, *fractional_scale;
};

/* Each of these adds its globals to the display. */
bool surface_offer(struct server *server);
bool subsurface_offer(struct server *server);
bool viewport_offer(struct server *server);

/* Tells clients the screen's fractional scale. */
void viewport_announce_scale(struct server *server);

/* Returns whether the surface can take the role. If not, posts `error` on `resource`. */
bool surface_claim_role(
	struct surface *surface, const struct role *role, struct wl_resource *resource, uint32_t error);

/* Returns whether the status is DMG_OK. If not, posts the protocol's error for it. */
bool surface_check(struct surface *surface, struct wl_resource *resource, enum dmg_status status);

/* Returns the topmost surface of a tree that takes input at a point of its root, or NULL. */
struct surface *surface_at(struct surface *surface, double x, double y);

/* wl_compositor.create_region. The resource's data starts with its pixman_region32_t. */
void region_create(struct wl_client *client, struct wl_resource *compositor, uint32_t id);

#endif
