/* wl_surface and the protocols that extend it. A dmg_surface tracks the damage. */
#ifndef TOOLS_COMPOSITOR_SURFACE_H
#define TOOLS_COMPOSITOR_SURFACE_H

#include "buffer.h"
#include "server.h"

struct client_usage;
struct surface;

struct role {
	const char *name;
	/* Whether its buffers may have a size that their scale does not divide. */
	bool allows_any_size;
	/* Called when a buffer is attached. May be NULL. */
	void (*attached)(struct surface *surface);
	/* Called after a commit that had this offset. May be NULL. */
	void (*committed)(struct surface *surface, int32_t dx, int32_t dy);
	/* Called when the surface is destroyed before its role object. */
	void (*surface_destroyed)(struct surface *surface);
};

/* The double-buffered state that dmg_surface does not track. */
struct surface_state {
	/* In `surface.updates`, once it is committed. */
	struct wl_list link;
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
	struct dmg_surface *dmg_surface;

	struct surface_state pending, current;
	/* The state of each content update that the library has queued, oldest first. */
	struct wl_list updates;
	struct client_usage *usage;
	/* The size of the buffers in `updates`, and this surface's part of its client's total. */
	int64_t queued_pixels, counted_pixels;
	uint32_t damage_requests;
	/* The offset of the last commit. */
	int32_t dx, dy;

	/* The displayed copy, updated only inside upload damage, and for --verify a full copy. */
	pixman_image_t *image, *reference_image;
	/* With --refine: what the last buffer changed, and whether `image` is already updated. */
	struct dmg_accumulator *changes;
	bool is_refined;
	bool on_output, was_shown, reported_stale;
	/* Belongs to the server's observer. */
	struct watch *watch;

	/* A role is permanent, but its object can be destroyed. */
	const struct role *role;
	void *role_object;
	struct wl_resource *viewport, *fractional_scale;
	/* Whether the next commit has a viewport source. */
	bool has_source;
	/* Whether it changes the scale or sets the viewport. */
	bool has_new_geometry;
	int32_t pending_scale;
	/* The last preferred_buffer_scale that was sent, or 0. */
	int32_t preferred_scale;
};

/* Is told of every surface's requests. */
struct observer {
	/* wl_surface.damage, or damage_buffer, with the client's own arguments. */
	void (*damaged)(
		struct observer *observer, struct surface *surface, struct rect rect, bool in_buffer);
	void (*committed)(struct observer *observer, struct surface *surface);
	/* After the upload. A buffer that it attached is still in `surface->current`. */
	void (*applied)(
		struct observer *observer, struct surface *surface, const struct dmg_commit *commit);
	void (*destroyed)(struct observer *observer, struct surface *surface);
};

/* Each of these adds its globals to the display. */
bool compositor_create_global(struct server *server);
bool subcompositor_create_global(struct server *server);
bool viewport_create_globals(struct server *server);

/* Sends the screen's fractional scale to all clients. */
void viewport_broadcast_scale(struct server *server);

/* Assigns the role. If the surface cannot take it, posts `error` and returns false. */
bool surface_set_role(
	struct surface *surface, const struct role *role, struct wl_resource *resource, uint32_t error);

/* Returns whether a buffer is attached, or is committed and no attach has removed it. */
bool surface_has_buffer(const struct surface *surface);

/* Returns whether the status is DMG_OK. If not, posts the protocol's error for it. */
bool surface_check(struct surface *surface, struct wl_resource *resource, enum dmg_status status);

/* wl_compositor.create_region. The resource's data starts with its pixman_region32_t. */
void region_create(struct wl_client *client, struct wl_resource *compositor, uint32_t id);

#endif
