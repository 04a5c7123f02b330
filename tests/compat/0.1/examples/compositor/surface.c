/* wl_compositor and wl_surface: each request goes to the library as it comes. */
#include "surface.h"

#include <stdlib.h>

#include "output.h"
#include "resource.h"
#include "seat.h"
#include "viewporter-server-protocol.h"

enum {
	COMPOSITOR_VERSION = 5,
	MAX_CLIENT_SURFACES = 1024,
	MAX_CLIENT_MEBIBYTES = 512,
	/* The library would take any number, but no sound client comes near this. */
	MAX_DAMAGE_REQUESTS = 100000,
	/* wl_subcompositor.bad_parent, which older headers lack. */
	SUBCOMPOSITOR_ERROR_BAD_PARENT = 1,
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

bool surface_claim_role(struct surface *surface, const struct role *role,
	struct wl_resource *resource, uint32_t error) {
	if (surface->role_object || (surface->role && surface->role != role)) {
		wl_resource_post_error(resource, error, "the surface is already a %s", surface->role->name);
		return false;
	}
	surface->role = role;
	return true;
}

static void extras_init(struct surface_extras *extras) {
	pixman_region32_init(&extras->input);
	wl_list_init(&extras->callbacks);
}

static void extras_finish(struct surface_extras *extras) {
	buffer_forget(&extras->buffer);
	pixman_region32_fini(&extras->input);
	struct wl_resource *callback, *next;
	wl_resource_for_each_safe (callback, next, &extras->callbacks) {
		wl_resource_destroy(callback);
	}
}

static void extras_move(struct surface_extras *to, struct surface_extras *from) {
	if (from->attached) {
		buffer_move(&to->buffer, &from->buffer);
		to->attached = true;
	}
	if (from->has_input) {
		pixman_region32_copy(&to->input, &from->input);
		to->has_input = true;
	}
	from->attached = from->has_input = false;
	wl_list_insert_list(to->callbacks.prev, &from->callbacks);
	wl_list_init(&from->callbacks);
}

/* With --refine, the library calls this just before apply_commit() for a new buffer. */
static struct dmg_boxes refine_damage(void *data, struct dmg_boxes declared) {
	struct surface *surface = data;
	surface->is_refined =
		buffer_refine(&surface->committed.buffer, surface->image, declared, &surface->changes);
	const struct dmg_boxes found =
		surface->is_refined ? dmg_accumulator_boxes(surface->changes) : declared;
	/* Rounding to tiles can outgrow the declared damage. */
	const struct dmg_boxes changed =
		dmg_boxes_area(found) < dmg_boxes_area(declared) ? found : declared;
	surface->server->figures.declared_pixels += dmg_boxes_area(declared);
	surface->server->figures.changed_pixels += dmg_boxes_area(changed);
	return changed;
}

static void upload(struct surface *surface, struct buffer *buffer, struct dmg_boxes damage) {
	struct server *server = surface->server;
	const int64_t copied = surface->is_refined ? (int64_t)dmg_boxes_area(damage)
											   : buffer_copy(buffer, &surface->image, &damage);
	if (copied < 0 ||
		(server->options->verify && buffer_copy(buffer, &surface->whole_image, NULL) < 0)) {
		wl_resource_post_no_memory(surface->resource);
		return;
	}
	server->figures.uploaded_pixels += (uint64_t)copied;
}

/* The library calls this when a commit takes effect. The scene has its damage from there too. */
static void apply_commit(void *data, const struct dmg_commit *commit) {
	struct surface *surface = data;
	extras_move(&surface->current, &surface->committed);
	surface->dx = commit->dx;
	surface->dy = commit->dy;
	if (!commit->attached) {
		return;
	}
	const bool has_buffer = dmg_surface_current(surface->damage)->has_buffer;
	if (has_buffer) {
		upload(surface, &surface->current.buffer, commit->upload_damage);
		buffer_release(&surface->current.buffer);
	} else {
		image_drop(&surface->image);
		image_drop(&surface->whole_image);
	}
	dmg_surface_set_image(surface->damage, surface->image);
	output_set_presence(surface, has_buffer);
}

static int64_t larger(int64_t a, int64_t b) {
	return a > b ? a : b;
}

/* Buffers can share their memory, but the copies cannot, so a client's total is limited. */
static bool is_within_memory_limit(const struct surface *surface) {
	int64_t pixels = 0;
	const struct surface *other;
	wl_list_for_each (other, &surface->server->surfaces, link) {
		if (resource_same_client(other->resource, surface->resource)) {
			const struct buffer *pending = &other->pending.buffer;
			const struct buffer *committed = &other->committed.buffer;
			const int64_t shown = other->image ? (int64_t)pixman_image_get_width(other->image) *
					pixman_image_get_height(other->image)
											   : 0;
			pixels += larger(shown,
				larger((int64_t)pending->width * pending->height,
					(int64_t)committed->width * committed->height));
		}
	}
	return pixels * (int64_t)sizeof(uint32_t) <= (int64_t)MAX_CLIENT_MEBIBYTES << 20;
}

static void handle_attach(struct wl_client *client, struct wl_resource *resource,
	struct wl_resource *attached, int32_t x, int32_t y) {
	struct surface *surface = wl_resource_get_user_data(resource);
	if (wl_resource_get_version(resource) < WL_SURFACE_OFFSET_SINCE_VERSION) {
		dmg_surface_offset(surface->damage, x, y);
	} else if (x != 0 || y != 0) {
		wl_resource_post_error(resource, WL_SURFACE_ERROR_INVALID_OFFSET, "use wl_surface.offset");
		return;
	}
	struct buffer *buffer = &surface->pending.buffer;
	if (!buffer_hold(buffer, attached)) {
		return;
	}
	surface->pending.attached = true;
	if (!attached) {
		dmg_surface_detach(surface->damage);
	} else if (!image_fits(surface->image, buffer->format, buffer->width, buffer->height) &&
		!is_within_memory_limit(surface)) {
		wl_client_post_implementation_error(
			client, "a client may show %d MiB of buffers", MAX_CLIENT_MEBIBYTES);
		buffer_forget(buffer);
	} else if (!surface_check(surface, resource,
				   dmg_surface_attach(surface->damage, buffer->width, buffer->height,
					   PIXMAN_FORMAT_A(buffer->format) == 0))) {
		buffer_forget(buffer);
	}
}

static void count_damage_request(struct wl_client *client, struct surface *surface) {
	if (++surface->damage_requests > MAX_DAMAGE_REQUESTS) {
		wl_client_post_implementation_error(
			client, "a commit may have %d rectangles of damage", MAX_DAMAGE_REQUESTS);
	}
}

static void handle_damage(struct wl_client *client, struct wl_resource *resource, int32_t x,
	int32_t y, int32_t width, int32_t height) {
	struct surface *surface = wl_resource_get_user_data(resource);
	dmg_surface_damage(surface->damage, x, y, width, height);
	count_damage_request(client, surface);
}

static void handle_damage_buffer(struct wl_client *client, struct wl_resource *resource, int32_t x,
	int32_t y, int32_t width, int32_t height) {
	struct surface *surface = wl_resource_get_user_data(resource);
	dmg_surface_damage_buffer(surface->damage, x, y, width, height);
	count_damage_request(client, surface);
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
		surface->damage, region ? wl_resource_get_user_data(region) : NULL);
}

static void take_input_everywhere(pixman_region32_t *input) {
	pixman_region32_reset(input, &(pixman_box32_t){0, 0, INT32_MAX, INT32_MAX});
}

static void handle_set_input_region(
	struct wl_client *client UNUSED, struct wl_resource *resource, struct wl_resource *region) {
	struct surface *surface = wl_resource_get_user_data(resource);
	surface->pending.has_input = true;
	if (region) {
		pixman_region32_copy(&surface->pending.input, wl_resource_get_user_data(region));
	} else {
		take_input_everywhere(&surface->pending.input);
	}
}

static void handle_commit(struct wl_client *client UNUSED, struct wl_resource *resource) {
	struct surface *surface = wl_resource_get_user_data(resource);
	surface->server->figures.commits++;
	surface->damage_requests = 0;
	extras_move(&surface->committed, &surface->pending);
	if (surface_check(surface, resource, dmg_surface_commit(surface->damage)) &&
		surface->role_object && surface->role->committed) {
		surface->role->committed(surface, surface->dx, surface->dy);
	}
}

static void handle_set_buffer_transform(
	struct wl_client *client UNUSED, struct wl_resource *resource, int32_t transform) {
	struct surface *surface = wl_resource_get_user_data(resource);
	surface_check(surface, resource, dmg_surface_set_buffer_transform(surface->damage, transform));
}

static void handle_set_buffer_scale(
	struct wl_client *client UNUSED, struct wl_resource *resource, int32_t scale) {
	struct surface *surface = wl_resource_get_user_data(resource);
	surface_check(surface, resource, dmg_surface_set_buffer_scale(surface->damage, scale));
}

static void handle_offset(
	struct wl_client *client UNUSED, struct wl_resource *resource, int32_t x, int32_t y) {
	struct surface *surface = wl_resource_get_user_data(resource);
	dmg_surface_offset(surface->damage, x, y);
}

static void destroy_surface(struct wl_resource *resource) {
	struct surface *surface = wl_resource_get_user_data(resource);
	seat_forget_surface(surface->server->seat, surface);
	if (surface->role_object) {
		surface->role->orphaned(surface);
	}
	if (surface->viewport) {
		wl_resource_set_user_data(surface->viewport, NULL);
	}
	if (surface->fractional_scale) {
		wl_resource_set_user_data(surface->fractional_scale, NULL);
	}
	dmg_surface_destroy(surface->damage);
	buffer_release(&surface->committed.buffer);
	extras_finish(&surface->pending);
	extras_finish(&surface->committed);
	extras_finish(&surface->current);
	image_drop(&surface->image);
	image_drop(&surface->whole_image);
	dmg_accumulator_destroy(surface->changes);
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

static int count_surfaces(const struct server *server, struct wl_client *client) {
	int count = 0;
	const struct surface *surface;
	wl_list_for_each (surface, &server->surfaces, link) {
		count += wl_resource_get_client(surface->resource) == client;
	}
	return count;
}

static void handle_create_surface(
	struct wl_client *client, struct wl_resource *compositor, uint32_t id) {
	static const struct resource_type type = {
		&wl_surface_interface, &surface_requests, destroy_surface};
	struct server *server = wl_resource_get_user_data(compositor);
	if (count_surfaces(server, client) >= MAX_CLIENT_SURFACES) {
		wl_client_post_implementation_error(
			client, "a client may have %d surfaces", MAX_CLIENT_SURFACES);
		return;
	}
	struct wl_resource *resource = resource_allocate(compositor, &type, id, sizeof(struct surface));
	if (!resource) {
		return;
	}
	struct surface *surface = wl_resource_get_user_data(resource);
	surface->server = server;
	surface->resource = resource;
	wl_list_insert(server->surfaces.prev, &surface->link);
	extras_init(&surface->pending);
	extras_init(&surface->committed);
	extras_init(&surface->current);
	take_input_everywhere(&surface->current.input);

	const struct dmg_surface_options options = {
		.size = sizeof(options),
		.applied = apply_commit,
		.data = surface,
		.refine = server->options->refine ? refine_damage : NULL,
	};
	if (!surface_check(surface, resource, dmg_surface_create(&options, &surface->damage))) {
		wl_resource_destroy(resource);
	}
}

static void bind_compositor(struct wl_client *client, void *server, uint32_t version, uint32_t id) {
	static const struct wl_compositor_interface requests = {
		.create_surface = handle_create_surface, .create_region = region_create};
	static const struct resource_type type = {&wl_compositor_interface, &requests, NULL};
	resource_bind(client, &type, version, id, server);
}

bool surface_offer(struct server *server) {
	return wl_global_create(
		server->display, &wl_compositor_interface, COMPOSITOR_VERSION, server, bind_compositor);
}

static bool takes_input(struct surface *surface, double x, double y) {
	const struct dmg_surface_state *state = dmg_surface_current(surface->damage);
	return x >= 0 && y >= 0 && x < state->width && y < state->height &&
		pixman_region32_contains_point(&surface->current.input, (int)x, (int)y, NULL);
}

struct surface *surface_at(struct surface *surface, double x, double y) {
	if (!dmg_surface_current(surface->damage)->has_buffer) {
		return NULL;
	}
	struct surface *topmost = NULL;
	for (struct dmg_surface *layer = dmg_surface_stack_next(surface->damage, NULL); layer;
		 layer = dmg_surface_stack_next(surface->damage, layer)) {
		const struct dmg_surface_state *state = dmg_surface_current(layer);
		if (layer != surface->damage) {
			struct surface *found = surface_at(dmg_surface_data(layer), x - state->x, y - state->y);
			topmost = found ? found : topmost;
		} else if (takes_input(surface, x, y)) {
			topmost = surface;
		}
	}
	return topmost;
}
