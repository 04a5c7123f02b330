/* wl_compositor and wl_surface. Requests are forwarded to a dmg_surface. */
#include "surface.h"

#include <stdlib.h>

#include "interfaces.h"
#include "output.h"
#include "resource.h"
#include "seat.h"
#include "viewporter-server-protocol.h"

enum {
	MAX_CLIENT_SURFACES = 1024,
	MAX_CLIENT_MEBIBYTES = 512,
	MAX_CLIENT_UPDATES = 16384,
	/* The library has no such limit, but no reasonable client comes near it. */
	MAX_DAMAGE_REQUESTS = 100000,
	/* wl_subcompositor.bad_parent, which older headers lack. */
	SUBCOMPOSITOR_ERROR_BAD_PARENT = 1,
};

/* Running totals for a client's limits. Its surfaces share them, and the last one frees them. */
struct client_usage {
	int surfaces, updates;
	int64_t pixels;
};

bool surface_check(struct surface *surface, struct wl_resource *resource, enum dmg_status status) {
	static const struct {
		enum dmg_status status;
		uint32_t code;
		bool on_viewport;
	} errors[] = {
		{DMG_ERROR_SURFACE_SCALE, WL_SURFACE_ERROR_INVALID_SCALE, false},
		{DMG_ERROR_SURFACE_TRANSFORM, WL_SURFACE_ERROR_INVALID_TRANSFORM, false},
		{DMG_ERROR_SURFACE_SIZE, WL_SURFACE_ERROR_INVALID_SIZE, false},
		{DMG_ERROR_VIEWPORT_VALUE, WP_VIEWPORT_ERROR_BAD_VALUE, true},
		{DMG_ERROR_VIEWPORT_SIZE, WP_VIEWPORT_ERROR_BAD_SIZE, true},
		{DMG_ERROR_VIEWPORT_OUT_OF_BUFFER, WP_VIEWPORT_ERROR_OUT_OF_BUFFER, true},
		{DMG_ERROR_SUBSURFACE_ROLE, WL_SUBCOMPOSITOR_ERROR_BAD_SURFACE, false},
		{DMG_ERROR_SUBSURFACE_PARENT, SUBCOMPOSITOR_ERROR_BAD_PARENT, false},
		{DMG_ERROR_SUBSURFACE_SIBLING, WL_SUBSURFACE_ERROR_BAD_SURFACE, false},
	};
	if (status == DMG_OK) {
		return true;
	}
	if (status == DMG_ERROR_NO_MEMORY) {
		wl_resource_post_no_memory(resource);
		return false;
	}
	const char *text = dmg_status_text(status);
	for (size_t i = 0; i < sizeof(errors) / sizeof(*errors); i++) {
		if (errors[i].status == status) {
			const bool on_viewport = errors[i].on_viewport && surface->viewport;
			wl_resource_post_error(
				on_viewport ? surface->viewport : resource, errors[i].code, "%s", text);
			return false;
		}
	}
	wl_client_post_implementation_error(wl_resource_get_client(resource), "%s", text);
	return false;
}

bool surface_set_role(struct surface *surface, const struct role *role,
	struct wl_resource *resource, uint32_t error) {
	if (surface->role_object || (surface->role && surface->role != role)) {
		wl_resource_post_error(resource, error, "the surface is already a %s", surface->role->name);
		return false;
	}
	surface->role = role;
	return true;
}

bool surface_has_buffer(const struct surface *surface) {
	return surface->pending.attached ? surface->pending.buffer.width > 0
									 : dmg_surface_current(surface->dmg_surface)->has_buffer;
}

static void state_init(struct surface_state *state) {
	pixman_region32_init(&state->input);
	wl_list_init(&state->callbacks);
}

static void state_finish(struct surface_state *state) {
	buffer_clear(&state->buffer);
	pixman_region32_fini(&state->input);
	struct wl_resource *callback, *next;
	wl_resource_for_each_safe (callback, next, &state->callbacks) {
		wl_resource_destroy(callback);
	}
}

static void state_move(struct surface_state *to, struct surface_state *from) {
	if (from->attached) {
		buffer_move(&to->buffer, &from->buffer);
		to->attached = true;
	}
	if (from->has_input) {
		const pixman_region32_t old = to->input;
		to->input = from->input;
		from->input = old;
		to->has_input = true;
	}
	from->attached = from->has_input = false;
	wl_list_insert_list(to->callbacks.prev, &from->callbacks);
	wl_list_init(&from->callbacks);
}

static int64_t larger(int64_t a, int64_t b) {
	return a > b ? a : b;
}

static int64_t pixels_of(const struct buffer *buffer) {
	return (int64_t)buffer->width * buffer->height;
}

/*
 * Updates the surface's part of its client's total. Buffers can share their memory, but the copies
 * cannot, and each queued buffer is copied if the client destroys it.
 */
static void count_pixels(struct surface *surface) {
	pixman_image_t *image = surface->image;
	const int64_t shown =
		image ? (int64_t)pixman_image_get_width(image) * pixman_image_get_height(image) : 0;
	const int64_t pixels =
		larger(shown, larger(pixels_of(&surface->pending.buffer), surface->queued_pixels));
	surface->usage->pixels += pixels - surface->counted_pixels;
	surface->counted_pixels = pixels;
}

static void update_destroy(struct surface *surface, struct surface_state *update) {
	surface->usage->updates--;
	surface->queued_pixels -= pixels_of(&update->buffer);
	wl_list_remove(&update->link);
	state_finish(update);
	free(update);
}

/* A wl_buffer that was attached again is released with its last update. */
static void finish_buffer(struct surface *surface, struct buffer *buffer) {
	const struct surface_state *update;
	wl_list_for_each (update, &surface->updates, link) {
		if (&update->buffer != buffer && update->buffer.resource == buffer->resource) {
			buffer_clear(buffer);
			return;
		}
	}
	buffer_release(buffer);
}

static void merge_updates(void *data, void *earlier, void *later) {
	struct surface *surface = data;
	struct surface_state *to = earlier, *from = later;
	if (from->attached) {
		surface->queued_pixels -= pixels_of(&to->buffer);
		finish_buffer(surface, &to->buffer);
	}
	state_move(to, from);
	update_destroy(surface, from);
	count_pixels(surface);
}

/* With --refine, the library calls this just before apply_commit() for a new buffer. */
static struct dmg_boxes refine_damage(void *data, struct dmg_boxes declared) {
	struct surface *surface = data;
	struct surface_state *update = wl_container_of(surface->updates.next, update, link);
	surface->is_refined =
		buffer_refine(&update->buffer, surface->image, declared, &surface->changes);
	const struct dmg_boxes found =
		surface->is_refined ? dmg_accumulator_boxes(surface->changes) : declared;
	/* Rounding to tiles can outgrow the declared damage. */
	const struct dmg_boxes changed =
		dmg_boxes_area(found) < dmg_boxes_area(declared) ? found : declared;
	surface->server->stats.declared_pixels += dmg_boxes_area(declared);
	surface->server->stats.changed_pixels += dmg_boxes_area(changed);
	return changed;
}

static void upload(struct surface *surface, struct buffer *buffer, struct dmg_boxes damage) {
	struct server *server = surface->server;
	const int64_t copied = surface->is_refined ? (int64_t)dmg_boxes_area(damage)
											   : buffer_copy(buffer, &surface->image, &damage);
	if (copied < 0 ||
		(server->options->verify && buffer_copy(buffer, &surface->reference_image, NULL) < 0)) {
		wl_resource_post_no_memory(surface->resource);
		return;
	}
	server->stats.uploaded_pixels += (uint64_t)copied;
}

/* Called by the library when a commit is applied. The scene receives the damage by itself. */
static void apply_commit(void *data, const struct dmg_commit *commit) {
	struct surface *surface = data;
	struct surface_state *update = commit->update;
	surface->queued_pixels -= pixels_of(&update->buffer);
	state_move(&surface->current, update);
	update_destroy(surface, update);
	surface->dx = commit->dx;
	surface->dy = commit->dy;
	const bool has_buffer = dmg_surface_current(surface->dmg_surface)->has_buffer;
	if (commit->attached && has_buffer) {
		upload(surface, &surface->current.buffer, commit->upload_damage);
	}
	struct observer *observer = surface->server->observer;
	if (observer) {
		observer->applied(observer, surface, commit);
	}
	if (!commit->attached) {
		return;
	}
	if (has_buffer) {
		finish_buffer(surface, &surface->current.buffer);
	} else {
		image_drop(&surface->image);
		image_drop(&surface->reference_image);
	}
	count_pixels(surface);
	dmg_surface_set_image(surface->dmg_surface, surface->image);
	output_set_entered(surface, has_buffer);
}

static bool is_within_memory_limit(const struct surface *surface) {
	return surface->usage->pixels * (int64_t)sizeof(uint32_t) <= (int64_t)MAX_CLIENT_MEBIBYTES
		<< 20;
}

static void handle_attach(struct wl_client *client, struct wl_resource *resource,
	struct wl_resource *attached, int32_t x, int32_t y) {
	struct surface *surface = wl_resource_get_user_data(resource);
	if (wl_resource_get_version(resource) < WL_SURFACE_OFFSET_SINCE_VERSION) {
		dmg_surface_offset(surface->dmg_surface, x, y);
	} else if (x != 0 || y != 0) {
		wl_resource_post_error(resource, WL_SURFACE_ERROR_INVALID_OFFSET, "use wl_surface.offset");
		return;
	}
	struct buffer *buffer = &surface->pending.buffer;
	if (!buffer_set(buffer, attached)) {
		return;
	}
	if (attached && surface->role_object && surface->role->attached) {
		surface->role->attached(surface);
	}
	surface->pending.attached = true;
	count_pixels(surface);
	if (!attached) {
		dmg_surface_detach(surface->dmg_surface);
	} else if ((!wl_list_empty(&surface->updates) ||
				   !image_fits(surface->image, buffer->format, buffer->width, buffer->height)) &&
		!is_within_memory_limit(surface)) {
		wl_client_post_implementation_error(
			client, "a client may show %d MiB of buffers", MAX_CLIENT_MEBIBYTES);
		buffer_clear(buffer);
	} else if (!surface_check(surface, resource,
				   dmg_surface_attach(surface->dmg_surface, buffer->width, buffer->height,
					   PIXMAN_FORMAT_A(buffer->format) == 0))) {
		buffer_clear(buffer);
	}
}

static void count_damage_request(
	struct wl_client *client, struct surface *surface, struct rect rect, bool in_buffer) {
	struct observer *observer = surface->server->observer;
	if (observer) {
		observer->damaged(observer, surface, rect, in_buffer);
	}
	if (++surface->damage_requests > MAX_DAMAGE_REQUESTS) {
		wl_client_post_implementation_error(
			client, "a commit may have %d rectangles of damage", MAX_DAMAGE_REQUESTS);
	}
}

static void handle_damage(struct wl_client *client, struct wl_resource *resource, int32_t x,
	int32_t y, int32_t width, int32_t height) {
	struct surface *surface = wl_resource_get_user_data(resource);
	dmg_surface_damage(surface->dmg_surface, x, y, width, height);
	count_damage_request(client, surface, (struct rect){x, y, width, height}, false);
}

static void handle_damage_buffer(struct wl_client *client, struct wl_resource *resource, int32_t x,
	int32_t y, int32_t width, int32_t height) {
	struct surface *surface = wl_resource_get_user_data(resource);
	dmg_surface_damage_buffer(surface->dmg_surface, x, y, width, height);
	count_damage_request(client, surface, (struct rect){x, y, width, height}, true);
}

static void handle_frame(struct wl_client *client, struct wl_resource *resource, uint32_t id) {
	static const struct resource_type type = {&wl_callback_interface, NULL, resource_unlink};
	struct surface *surface = wl_resource_get_user_data(resource);
	struct wl_resource *callback = resource_bind(client, &type, 1, id, NULL);
	if (callback) {
		wl_list_insert(surface->pending.callbacks.prev, wl_resource_get_link(callback));
	}
}

static void handle_set_opaque_region(
	struct wl_client *client UNUSED, struct wl_resource *resource, struct wl_resource *region) {
	struct surface *surface = wl_resource_get_user_data(resource);
	dmg_surface_set_opaque_region(
		surface->dmg_surface, region ? wl_resource_get_user_data(region) : NULL);
}

static void set_infinite_region(pixman_region32_t *input) {
	pixman_region32_reset(input, &(pixman_box32_t){0, 0, INT32_MAX, INT32_MAX});
}

static void handle_set_input_region(
	struct wl_client *client UNUSED, struct wl_resource *resource, struct wl_resource *region) {
	struct surface *surface = wl_resource_get_user_data(resource);
	surface->pending.has_input = true;
	if (!region) {
		set_infinite_region(&surface->pending.input);
	} else if (!pixman_region32_copy(&surface->pending.input, wl_resource_get_user_data(region))) {
		wl_resource_post_no_memory(resource);
	}
}

static void handle_commit(struct wl_client *client UNUSED, struct wl_resource *resource) {
	struct surface *surface = wl_resource_get_user_data(resource);
	surface->server->stats.commits++;
	surface->damage_requests = 0;
	if (surface->server->observer) {
		surface->server->observer->committed(surface->server->observer, surface);
	}
	struct surface_state *update =
		surface->usage->updates < MAX_CLIENT_UPDATES ? calloc(1, sizeof(*update)) : NULL;
	if (!update) {
		wl_resource_post_no_memory(resource);
		return;
	}
	state_init(update);
	state_move(update, &surface->pending);
	wl_list_insert(surface->updates.prev, &update->link);
	surface->usage->updates++;
	surface->queued_pixels += pixels_of(&update->buffer);
	count_pixels(surface);
	/* A size that has been accepted stays so, even if the surface has since got a role. */
	const bool keeps_size = !update->attached && !surface->has_new_geometry;
	surface->has_new_geometry = false;
	/* Cursor themes have any size, and a cursor is often committed before it gets its role. */
	dmg_surface_set_lenient_size(surface->dmg_surface,
		keeps_size || !surface->role || surface->role->allows_any_size || surface->has_source);
	if (!surface_check(
			surface, resource, dmg_surface_commit_update(surface->dmg_surface, update, 0))) {
		update_destroy(surface, update);
	} else if (surface->role_object && surface->role->committed) {
		surface->role->committed(surface, surface->dx, surface->dy);
	}
	pointer_refresh(surface->server->seat);
}

static void handle_set_buffer_transform(
	struct wl_client *client UNUSED, struct wl_resource *resource, int32_t transform) {
	struct surface *surface = wl_resource_get_user_data(resource);
	surface_check(
		surface, resource, dmg_surface_set_buffer_transform(surface->dmg_surface, transform));
}

static void handle_set_buffer_scale(
	struct wl_client *client UNUSED, struct wl_resource *resource, int32_t scale) {
	struct surface *surface = wl_resource_get_user_data(resource);
	surface->has_new_geometry |= scale != surface->pending_scale;
	surface->pending_scale = scale;
	surface_check(surface, resource, dmg_surface_set_buffer_scale(surface->dmg_surface, scale));
}

static void handle_offset(
	struct wl_client *client UNUSED, struct wl_resource *resource, int32_t x, int32_t y) {
	struct surface *surface = wl_resource_get_user_data(resource);
	dmg_surface_offset(surface->dmg_surface, x, y);
}

static void destroy_surface(struct wl_resource *resource) {
	struct surface *surface = wl_resource_get_user_data(resource);
	if (surface->server->observer) {
		surface->server->observer->destroyed(surface->server->observer, surface);
	}
	seat_forget_surface(surface->server->seat, surface);
	if (surface->role_object) {
		surface->role->surface_destroyed(surface);
	}
	if (surface->viewport) {
		wl_resource_set_user_data(surface->viewport, NULL);
	}
	if (surface->fractional_scale) {
		wl_resource_set_user_data(surface->fractional_scale, NULL);
	}
	dmg_surface_destroy(surface->dmg_surface);
	struct surface_state *update, *next;
	wl_list_for_each (update, &surface->updates, link) {
		finish_buffer(surface, &update->buffer);
	}
	wl_list_for_each_safe (update, next, &surface->updates, link) {
		update_destroy(surface, update);
	}
	state_finish(&surface->pending);
	state_finish(&surface->current);
	image_drop(&surface->image);
	image_drop(&surface->reference_image);
	dmg_accumulator_destroy(surface->changes);
	surface->usage->pixels -= surface->counted_pixels;
	if (--surface->usage->surfaces == 0) {
		free(surface->usage);
	}
	wl_list_remove(&surface->link);
	free(surface);
}

static const struct wl_surface_interface surface_requests = {
	.destroy = resource_handle_destroy,
	.attach = handle_attach,
	.damage = handle_damage,
	.frame = handle_frame,
	.set_opaque_region = handle_set_opaque_region,
	.set_input_region = handle_set_input_region,
	.commit = handle_commit,
	.set_buffer_transform = handle_set_buffer_transform,
	.set_buffer_scale = handle_set_buffer_scale,
	.damage_buffer = handle_damage_buffer,
	.offset = handle_offset,
};

/* Returns NULL if the client has no surface. */
static struct client_usage *find_usage(const struct server *server, struct wl_client *client) {
	const struct surface *surface;
	wl_list_for_each (surface, &server->surfaces, link) {
		if (wl_resource_get_client(surface->resource) == client) {
			return surface->usage;
		}
	}
	return NULL;
}

static void handle_create_surface(
	struct wl_client *client, struct wl_resource *compositor, uint32_t id) {
	static const struct resource_type type = {
		&surface_interface_v6, &surface_requests, destroy_surface};
	struct server *server = wl_resource_get_user_data(compositor);
	struct client_usage *usage = find_usage(server, client);
	usage = usage ? usage : calloc(1, sizeof(*usage));
	if (!usage) {
		wl_client_post_no_memory(client);
		return;
	}
	if (usage->surfaces >= MAX_CLIENT_SURFACES) {
		wl_client_post_implementation_error(
			client, "a client may have %d surfaces", MAX_CLIENT_SURFACES);
		return;
	}
	struct wl_resource *resource = resource_allocate(compositor, &type, id, sizeof(struct surface));
	if (!resource) {
		if (usage->surfaces == 0) {
			free(usage);
		}
		return;
	}
	struct surface *surface = wl_resource_get_user_data(resource);
	surface->server = server;
	surface->resource = resource;
	surface->usage = usage;
	usage->surfaces++;
	surface->pending_scale = 1;
	wl_list_insert(server->surfaces.prev, &surface->link);
	state_init(&surface->pending);
	wl_list_init(&surface->updates);
	state_init(&surface->current);
	set_infinite_region(&surface->current.input);

	const struct dmg_surface_options options = {
		.size = sizeof(options),
		.applied = apply_commit,
		.data = surface,
		/* Rounded damage would hide stale pixels from an observer, and count as waste. */
		.exact_boxes = server->observer ? MAX_DAMAGE_REQUESTS : 0,
		.refine = server->options->refine ? refine_damage : NULL,
		.merged = merge_updates,
	};
	if (!surface_check(surface, resource, dmg_surface_create(&options, &surface->dmg_surface))) {
		wl_resource_destroy(resource);
		return;
	}
	output_send_preferences(surface);
}

static void bind_compositor(struct wl_client *client, void *server, uint32_t version, uint32_t id) {
	static const struct wl_compositor_interface requests = {
		.create_surface = handle_create_surface, .create_region = region_create};
	static const struct resource_type type = {&compositor_interface_v6, &requests, NULL};
	if (version == COMPOSITOR_VERSION && !interfaces_are_known_to(client)) {
		version--;
	}
	resource_bind(client, &type, version, id, server);
}

bool compositor_create_global(struct server *server) {
	interfaces_init();
	return wl_global_create(
		server->display, &compositor_interface_v6, COMPOSITOR_VERSION, server, bind_compositor);
}
