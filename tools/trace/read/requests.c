/* Handlers for the requests and events that affect damage, and their dispatch table. */
#include "requests.h"

#include <inttypes.h>

/* Client and server both allocate ids densely, so a real id is near the start of its range. */
static const uint32_t first_server_id = 0xff000000, plausible_ids = 1 << 18;

struct call {
	const struct request *request;
	struct client *client;
	struct parse_context *context;
	uint32_t id;
	const int32_t *values;
	struct text string;
	/* The target object, and the surface that it is or belongs to. Either may be NULL. */
	struct object *object;
	struct replay_surface *surface;
};

static void check(const struct call *call, enum dmg_status status) {
	if (status == DMG_ERROR_NO_MEMORY) {
		context_check(call->context, status);
	} else if (status != DMG_OK) {
		context_warn(call->context, WARNING_PROTOCOL_ERROR, "%s.%s cannot be replayed: %s",
			call->request->interface, call->request->name, dmg_status_text(status));
	}
}

static struct object *find(const struct call *call, enum object_kind kind, uint32_t id) {
	return objects_find(&call->client->objects, kind, id);
}

/* A connection never reuses a live id, so a clash means mixed connections or missing lines. */
static struct object *create(const struct call *call, enum object_kind kind, uint32_t id) {
	struct client *client = call->client;
	struct object *old = find(call, kind, id);
	const bool is_live = old != NULL && (kind != OBJECT_SURFACE || old->surface != NULL);
	if (is_live && !old->is_released) {
		client->replay.gaps++;
		if (!client->saw_second_connection) {
			context_warn(call->context, WARNING_UNKNOWN_OBJECT,
				"object %" PRIu32
				" is made twice: lines are missing, or several programs are mixed",
				id);
		} else if (!client->saw_clash) {
			client->saw_clash = true;
			context_warn(call->context, WARNING_UNKNOWN_OBJECT,
				"object %" PRIu32 " is made twice, so a second connection's objects replace the "
				"first's: if both ran at once, give each a file of its own",
				id);
		}
	}
	const uint32_t generation = old != NULL ? old->generation + 1 : 1;
	objects_remove(&client->objects, old);
	struct object *object = objects_add(&client->objects, call->context, kind, id);
	if (object != NULL && kind == OBJECT_SURFACE) {
		object->surface_id = id;
		object->generation = generation;
		object->surface = replay_surface_create(&client->replay, id, generation);
	}
	return object;
}

static struct replay_surface *resolve_surface(const struct call *call, uint32_t id) {
	const struct object *object = find(call, OBJECT_SURFACE, id);
	if (id != 0 && (object == NULL || object->surface == NULL)) {
		if (!call->client->saw_unknown_surface) {
			call->client->saw_unknown_surface = true;
			context_warn(call->context, WARNING_UNKNOWN_OBJECT,
				"the log starts after surface %" PRIu32
				" was made: a scale, transform, viewport or parent from before is not known",
				id);
		}
		object = create(call, OBJECT_SURFACE, id);
		if (object != NULL && object->surface != NULL) {
			replay_presume_content(object->surface);
		}
	}
	return object != NULL ? object->surface : NULL;
}

/* An object may outlive its surface, whose id may then be reused. */
static struct replay_surface *surface_of(const struct call *call, const struct object *object) {
	const struct object *owner =
		object != NULL ? find(call, OBJECT_SURFACE, object->surface_id) : NULL;
	return owner != NULL && owner->generation == object->generation ? owner->surface : NULL;
}

static void assign_role(const struct call *call, struct replay_surface *surface) {
	if (surface != NULL && call->request->role != NULL) {
		surface->trace.role = call->request->role;
	}
}

/* Creates the new_id in the first argument as an object that belongs to `surface`. */
static void create_extension(
	const struct call *call, enum object_kind kind, struct replay_surface *surface) {
	struct object *object = create(call, kind, (uint32_t)call->values[0]);
	if (object != NULL && surface != NULL) {
		object->surface_id = surface->trace.id;
		object->generation = surface->trace.generation;
	}
	assign_role(call, surface);
}

static void destroy(const struct call *call) {
	objects_remove(&call->client->objects, call->object);
}

static void get_registry(const struct call *call) {
	struct client *client = call->client;
	const uint32_t id = (uint32_t)call->values[0];
	struct object *old = find(call, OBJECT_REGISTRY, id);
	if (old == NULL) {
		create(call, OBJECT_REGISTRY, id);
	} else if (old->is_released) {
		old->is_released = false;
	} else if (client->is_server_side) {
		context_fail(call->context,
			"this is a compositor's log with several clients mixed, which cannot be told apart: "
			"set WAYLAND_DEBUG=1 for one client instead");
	} else {
		client->saw_second_connection = true;
	}
}

static void display_error(const struct call *call) {
	context_warn(call->context, WARNING_PROTOCOL_ERROR,
		"the compositor ends the connection with a protocol error");
}

static void delete_id(const struct call *call) {
	for (enum object_kind kind = OBJECT_REGISTRY; kind < OBJECT_KIND_COUNT; kind++) {
		struct object *object = find(call, kind, (uint32_t)call->values[0]);
		if (object != NULL) {
			object->is_released = true;
		}
	}
}

/* Buffers */

static void create_sized(
	const struct call *call, enum object_kind kind, uint32_t id, int32_t width, int32_t height) {
	struct object *object = create(call, kind, id);
	if (object != NULL) {
		object->width = width;
		object->height = height;
		object->gaps = call->client->replay.gaps;
	}
}

static void create_buffer(const struct call *call) {
	create_sized(call, OBJECT_BUFFER, (uint32_t)call->values[0], call->values[1], call->values[2]);
}

static void create_single_pixel(const struct call *call) {
	create_sized(call, OBJECT_BUFFER, (uint32_t)call->values[0], 1, 1);
}

static void request_buffer(const struct call *call) {
	destroy(call);
	create_sized(call, OBJECT_BUFFER_PARAMS, call->id, call->values[0], call->values[1]);
}

static void buffer_created(const struct call *call) {
	if (call->object == NULL) {
		return;
	}
	const uint32_t id = (uint32_t)call->values[0];
	const int32_t width = call->object->width, height = call->object->height;
	struct anonymous_buffers *anonymous = &call->client->anonymous;
	if (id < plausible_ids || id - first_server_id < plausible_ids) {
		create_sized(call, OBJECT_BUFFER, id, width, height);
	} else if (anonymous->count == 0 ||
		(anonymous->width == width && anonymous->height == height)) {
		*anonymous = (struct anonymous_buffers){anonymous->count + 1, width, height};
	} else {
		*anonymous = (struct anonymous_buffers){.count = anonymous->count + 1};
	}
}

static struct object *resolve_buffer(const struct call *call, uint32_t id) {
	struct anonymous_buffers *anonymous = &call->client->anonymous;
	if (id >= first_server_id && anonymous->count > 0 && find(call, OBJECT_BUFFER, id) == NULL) {
		anonymous->count--;
		create_sized(call, OBJECT_BUFFER, id, anonymous->width, anonymous->height);
	}
	return find(call, OBJECT_BUFFER, id);
}

static void destroy_buffer(const struct call *call) {
	objects_remove(&call->client->objects, resolve_buffer(call, call->id));
}

/* Surfaces */

static void create_surface(const struct call *call) {
	create(call, OBJECT_SURFACE, (uint32_t)call->values[0]);
}

static void destroy_surface(const struct call *call) {
	struct object *object = find(call, OBJECT_SURFACE, call->id);
	if (object != NULL) {
		replay_surface_destroy(object->surface);
		object->surface = NULL;
	}
}

static void offset(const struct call *call) {
	dmg_surface_offset(call->surface->surface, call->values[0], call->values[1]);
}

static void attach_unknown(const struct call *call, uint32_t id) {
	struct replay_surface *surface = call->surface;
	if (!surface->had_unknown_buffer) {
		surface->had_unknown_buffer = true;
		context_warn(call->context, WARNING_UNKNOWN_SIZE,
			"the size of buffer %" PRIu32 " is not known, so surface %" PRIu32 " %s", id, call->id,
			surface->buffer_width != 0 ? "keeps the size that it had"
									   : "is taken to be as large as its damage, and unscaled");
	}
	replay_attach_unknown(surface);
}

static void attach(const struct call *call) {
	const uint32_t id = (uint32_t)call->values[0];
	const struct object *buffer = resolve_buffer(call, id);
	if (call->values[1] != 0 || call->values[2] != 0) {
		dmg_surface_offset(call->surface->surface, call->values[1], call->values[2]);
	}
	if (id == 0) {
		replay_detach(call->surface);
	} else if (buffer == NULL || buffer->width == 0) {
		attach_unknown(call, id);
	} else {
		const enum dmg_status status = replay_attach(call->surface, buffer->width, buffer->height,
			buffer->gaps != call->client->replay.gaps);
		if (status != DMG_OK) {
			check(call, status);
			attach_unknown(call, id);
		}
	}
}

static void damage(const struct call *call) {
	replay_damage(call->surface, TRACE_SPACE_SURFACE, call->values);
}

static void damage_buffer(const struct call *call) {
	replay_damage(call->surface, TRACE_SPACE_BUFFER, call->values);
}

static void commit(const struct call *call) {
	replay_commit(call->surface);
}

static void set_scale(const struct call *call) {
	call->surface->is_scale_unknown = false;
	check(call, dmg_surface_set_buffer_scale(call->surface->surface, call->values[0]));
}

static void set_transform(const struct call *call) {
	check(call, dmg_surface_set_buffer_transform(call->surface->surface, call->values[0]));
}

/* Viewports and subsurfaces */

/* Whether the target's surface is known and still exists. */
static bool has_surface(const struct call *call) {
	if (call->object == NULL) {
		context_warn(call->context, WARNING_UNKNOWN_OBJECT,
			"the log starts after %s %" PRIu32
			" was made: its surface is not known, so its requests are left out",
			call->request->interface, call->id);
		// An entry with no surface keeps its later requests from warning again.
		create(call, call->request->target, call->id);
	}
	return call->surface != NULL;
}

static void get_viewport(const struct call *call) {
	create_extension(call, OBJECT_VIEWPORT, resolve_surface(call, (uint32_t)call->values[1]));
}

static void set_source(const struct call *call) {
	const int32_t *values = call->values;
	const struct dmg_fixed_rect source = {values[0], values[1], values[2], values[3]};
	if (has_surface(call)) {
		check(call, replay_set_source(call->surface, source));
	}
}

static void set_destination(const struct call *call) {
	if (has_surface(call)) {
		check(call,
			dmg_surface_set_destination(call->surface->surface, call->values[0], call->values[1]));
	}
}

static void destroy_viewport(const struct call *call) {
	if (call->surface != NULL) {
		replay_unset_viewport(call->surface);
	}
	destroy(call);
}

static void get_subsurface(const struct call *call) {
	struct replay_surface *surface = resolve_surface(call, (uint32_t)call->values[1]);
	struct replay_surface *parent = resolve_surface(call, (uint32_t)call->values[2]);
	create_extension(call, OBJECT_SUBSURFACE, surface);
	check(
		call, surface != NULL && parent != NULL ? replay_link(surface, parent) : DMG_ERROR_INVALID);
}

static void set_sync(const struct call *call) {
	if (has_surface(call)) {
		dmg_subsurface_set_synchronized(call->surface->surface, true);
	}
}

static void set_desync(const struct call *call) {
	if (has_surface(call)) {
		dmg_subsurface_set_synchronized(call->surface->surface, false);
	}
}

static void destroy_subsurface(const struct call *call) {
	if (call->surface != NULL) {
		replay_unlink(call->surface);
	}
	destroy(call);
}

/* Roles and titles */

static void get_shell_surface(const struct call *call) {
	create_extension(call, OBJECT_SHELL, resolve_surface(call, (uint32_t)call->values[1]));
}

static void get_toplevel(const struct call *call) {
	create_extension(call, OBJECT_SHELL, call->surface);
}

static void set_own_role(const struct call *call) {
	assign_role(call, call->surface);
}

static void set_argument_role(const struct call *call) {
	assign_role(call, surface_of(call, find(call, OBJECT_SURFACE, (uint32_t)call->values[0])));
}

static void set_title(const struct call *call) {
	if (call->surface != NULL && !window_name_set(&call->surface->name->title, call->string)) {
		check(call, DMG_ERROR_NO_MEMORY);
	}
}

static void set_app_id(const struct call *call) {
	if (call->surface != NULL && !window_name_set(&call->surface->name->app_id, call->string)) {
		check(call, DMG_ERROR_NO_MEMORY);
	}
}

/* The most frequent come first. */
static const struct request requests[] = {
	{"wl_surface", "damage", "iiii", damage, .target = OBJECT_SURFACE},
	{"wl_surface", "damage_buffer", "iiii", damage_buffer, .target = OBJECT_SURFACE},
	{"wl_surface", "attach", "oii", attach, .target = OBJECT_SURFACE},
	{"wl_surface", "commit", "", commit, .target = OBJECT_SURFACE},
	{"wl_display", "delete_id", "i", delete_id, .is_event = true},
	{"wl_surface", "set_buffer_scale", "i", set_scale, .target = OBJECT_SURFACE},
	{"wl_surface", "set_buffer_transform", "i", set_transform, .target = OBJECT_SURFACE},
	{"wl_surface", "offset", "ii", offset, .target = OBJECT_SURFACE},
	{"wl_surface", "destroy", "", .handler = destroy_surface},
	{"wl_compositor", "create_surface", "n", .handler = create_surface},
	{"wl_display", "get_registry", "n", .handler = get_registry},
	{"wl_display", "error", "*", display_error, .is_event = true},

	{"wl_buffer", "destroy", "", .handler = destroy_buffer},
	{"wl_shm_pool", "create_buffer", "n_ii*", .handler = create_buffer},
	{"wl_drm", "create_buffer", "n_ii*", .handler = create_buffer},
	{"wl_drm", "create_planar_buffer", "n_ii*", .handler = create_buffer},
	{"wl_drm", "create_prime_buffer", "n_ii*", .handler = create_buffer},
	{"wl_eglstream_display", "create_stream", "nii*", .handler = create_buffer},
	{"wp_single_pixel_buffer_manager_v1", "create_u32_rgba_buffer", "n*",
		.handler = create_single_pixel},
	{"zwp_linux_buffer_params_v1", "create_immed", "nii*", .handler = create_buffer},
	{"zwp_linux_buffer_params_v1", "create", "ii*", request_buffer, .target = OBJECT_BUFFER_PARAMS},
	{"zwp_linux_buffer_params_v1", "created", "n", buffer_created, OBJECT_BUFFER_PARAMS,
		.is_event = true},
	{"zwp_linux_buffer_params_v1", "destroy", "", destroy, .target = OBJECT_BUFFER_PARAMS},

	{"wp_viewporter", "get_viewport", "no", .handler = get_viewport},
	{"wp_viewport", "set_source", "ffff", set_source, .target = OBJECT_VIEWPORT},
	{"wp_viewport", "set_destination", "ii", set_destination, .target = OBJECT_VIEWPORT},
	{"wp_viewport", "destroy", "", destroy_viewport, .target = OBJECT_VIEWPORT},
	{"wl_subcompositor", "get_subsurface", "noo", get_subsurface, .role = "subsurface"},
	{"wl_subsurface", "set_sync", "", set_sync, .target = OBJECT_SUBSURFACE},
	{"wl_subsurface", "set_desync", "", set_desync, .target = OBJECT_SUBSURFACE},
	{"wl_subsurface", "destroy", "", destroy_subsurface, .target = OBJECT_SUBSURFACE},

	{"xdg_wm_base", "get_xdg_surface", "no", .handler = get_shell_surface},
	{"xdg_surface", "get_toplevel", "n", get_toplevel, OBJECT_SHELL, .role = "toplevel"},
	{"xdg_surface", "get_popup", "*", set_own_role, OBJECT_SHELL, .role = "popup"},
	{"xdg_surface", "destroy", "", destroy, .target = OBJECT_SHELL},
	{"xdg_toplevel", "set_title", "s", set_title, .target = OBJECT_SHELL},
	{"xdg_toplevel", "set_app_id", "s", set_app_id, .target = OBJECT_SHELL},
	{"xdg_toplevel", "destroy", "", destroy, .target = OBJECT_SHELL},
	{"wl_shell", "get_shell_surface", "no", .handler = get_shell_surface},
	{"wl_shell_surface", "set_toplevel", "", set_own_role, OBJECT_SHELL, .role = "toplevel"},
	{"wl_shell_surface", "set_title", "s", set_title, .target = OBJECT_SHELL},
	{"wl_shell_surface", "set_class", "s", set_app_id, .target = OBJECT_SHELL},
	{"wl_pointer", "set_cursor", "_o*", set_argument_role, .role = "cursor"},
	{"zwp_tablet_tool_v2", "set_cursor", "_o*", set_argument_role, .role = "cursor"},
	{"wl_data_device", "start_drag", "__o*", set_argument_role, .role = "drag icon"},
	{"zwlr_layer_shell_v1", "get_layer_surface", "_o*", set_argument_role, .role = "layer"},
	{"ext_session_lock_v1", "get_lock_surface", "_o*", set_argument_role, .role = "lock"},
};

const struct request *request_find(const struct message *message) {
	// Unrolled, the names are constants, which compare without a call.
#pragma GCC unroll 64
	for (size_t i = 0; i < sizeof(requests) / sizeof(*requests); i++) {
		if (*message->name.start == *requests[i].name &&
			text_equals(message->name, requests[i].name) &&
			text_equals(message->interface, requests[i].interface)) {
			return &requests[i];
		}
	}
	return NULL;
}

bool request_is_get_registry(const struct request *request) {
	return request->handler == get_registry;
}

void request_dispatch(const struct request *request, struct client *client, uint32_t id,
	const int32_t values[static MESSAGE_MAX_VALUES], struct text string) {
	struct call call = {request, client, client->replay.context, id, values, .string = string};
	if (request->target == OBJECT_SURFACE) {
		call.surface = resolve_surface(&call, id);
		if (call.surface == NULL) {
			return;
		}
	} else if (request->target != OBJECT_NONE) {
		call.object = find(&call, request->target, id);
		call.surface = surface_of(&call, call.object);
	}
	request->handler(&call);
}
