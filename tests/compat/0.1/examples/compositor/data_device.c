/* wl_data_device: copy and paste between clients. A drag is cancelled as soon as it starts. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "resource.h"
#include "seat.h"

enum {
	DATA_DEVICE_VERSION = 3,
	/* All of a source's types are sent in one go, and must not fill another client's socket. */
	MAX_TYPE_BYTES = 16384,
};

struct source {
	struct seat *seat;
	/* MIME types, each ended by a zero. */
	struct wl_array types;
};

static void handle_receive(
	struct wl_client *client UNUSED, struct wl_resource *offer, const char *type, int32_t fd) {
	struct wl_resource *source = wl_resource_get_user_data(offer);
	if (source) {
		wl_data_source_send_send(source, type, fd);
	}
	close(fd);
}

/* Only the target of a drag has anything to accept. */
static void handle_accept(struct wl_client *client UNUSED, struct wl_resource *offer UNUSED,
	uint32_t serial UNUSED, const char *type UNUSED) {
}

static void handle_finish(struct wl_client *client UNUSED, struct wl_resource *offer) {
	wl_resource_post_error(offer, WL_DATA_OFFER_ERROR_INVALID_FINISH, "the offer is not a drag");
}

static void handle_set_offer_actions(struct wl_client *client UNUSED, struct wl_resource *offer,
	uint32_t actions UNUSED, uint32_t preferred UNUSED) {
	wl_resource_post_error(offer, WL_DATA_OFFER_ERROR_INVALID_OFFER, "the offer is not a drag");
}

static struct wl_resource *make_offer(struct seat *seat, struct wl_resource *device) {
	static const struct wl_data_offer_interface requests = {
		.accept = handle_accept,
		.receive = handle_receive,
		.destroy = resource_handle_destroy,
		.finish = handle_finish,
		.set_actions = handle_set_offer_actions,
	};
	static const struct resource_type type = {&wl_data_offer_interface, &requests, resource_unlink};
	struct wl_resource *offer = resource_create(device, &type, 0, seat->selection);
	if (!offer) {
		return NULL;
	}
	wl_list_insert(&seat->data_offers, wl_resource_get_link(offer));
	wl_data_device_send_data_offer(device, offer);
	const struct source *source = wl_resource_get_user_data(seat->selection);
	const char *types = source->types.data;
	for (size_t at = 0; at < source->types.size; at += strlen(types + at) + 1) {
		wl_data_offer_send_offer(offer, types + at);
	}
	return offer;
}

static void send_selection(struct seat *seat, struct wl_resource *device) {
	if (seat->keyboard.focus && resource_same_client(device, seat->keyboard.focus->resource)) {
		wl_data_device_send_selection(device, seat->selection ? make_offer(seat, device) : NULL);
	}
}

void data_device_send_selection(struct seat *seat) {
	struct wl_resource *device;
	wl_resource_for_each (device, &seat->data_devices) {
		send_selection(seat, device);
	}
}

static void select_source(struct seat *seat, struct wl_resource *source) {
	struct wl_resource *offer;
	wl_resource_for_each (offer, &seat->data_offers) {
		wl_resource_set_user_data(offer, NULL);
	}
	seat->selection = source;
	data_device_send_selection(seat);
}

static void handle_set_selection(struct wl_client *client UNUSED, struct wl_resource *device,
	struct wl_resource *source, uint32_t serial UNUSED) {
	struct seat *seat = wl_resource_get_user_data(device);
	if (source == seat->selection) {
		return;
	}
	if (seat->selection) {
		wl_data_source_send_cancelled(seat->selection);
	}
	select_source(seat, source);
}

static void handle_start_drag(struct wl_client *client UNUSED, struct wl_resource *device UNUSED,
	struct wl_resource *source, struct wl_resource *origin UNUSED, struct wl_resource *icon UNUSED,
	uint32_t serial UNUSED) {
	if (source) {
		wl_data_source_send_cancelled(source);
	}
}

static void handle_offer(struct wl_client *client, struct wl_resource *resource, const char *type) {
	struct source *source = wl_resource_get_user_data(resource);
	const size_t size = strlen(type) + 1;
	char *copy =
		source->types.size + size <= MAX_TYPE_BYTES ? wl_array_add(&source->types, size) : NULL;
	if (copy) {
		memcpy(copy, type, size);
	} else {
		wl_client_post_no_memory(client);
	}
}

static void handle_set_source_actions(
	struct wl_client *client UNUSED, struct wl_resource *resource UNUSED, uint32_t actions UNUSED) {
}

static void destroy_source(struct wl_resource *resource) {
	struct source *source = wl_resource_get_user_data(resource);
	if (source->seat->selection == resource) {
		select_source(source->seat, NULL);
	}
	wl_array_release(&source->types);
	free(source);
}

static void handle_create_data_source(
	struct wl_client *client UNUSED, struct wl_resource *manager, uint32_t id) {
	static const struct wl_data_source_interface requests = {.offer = handle_offer,
		.destroy = resource_handle_destroy,
		.set_actions = handle_set_source_actions};
	static const struct resource_type type = {&wl_data_source_interface, &requests, destroy_source};
	const struct server *server = wl_resource_get_user_data(manager);
	struct wl_resource *resource = resource_allocate(manager, &type, id, sizeof(struct source));
	if (resource) {
		struct source *source = wl_resource_get_user_data(resource);
		source->seat = server->seat;
		wl_array_init(&source->types);
	}
}

static void handle_get_data_device(struct wl_client *client UNUSED, struct wl_resource *manager,
	uint32_t id, struct wl_resource *seat_resource) {
	static const struct wl_data_device_interface requests = {.start_drag = handle_start_drag,
		.set_selection = handle_set_selection,
		.release = resource_handle_destroy};
	static const struct resource_type type = {
		&wl_data_device_interface, &requests, resource_unlink};
	struct seat *seat = wl_resource_get_user_data(seat_resource);
	struct wl_resource *device = resource_create(manager, &type, id, seat);
	if (device) {
		wl_list_insert(&seat->data_devices, wl_resource_get_link(device));
		send_selection(seat, device);
	}
}

static void bind_manager(struct wl_client *client, void *server, uint32_t version, uint32_t id) {
	static const struct wl_data_device_manager_interface requests = {
		.create_data_source = handle_create_data_source, .get_data_device = handle_get_data_device};
	static const struct resource_type type = {&wl_data_device_manager_interface, &requests, NULL};
	resource_bind(client, &type, version, id, server);
}

bool data_device_offer(struct server *server) {
	return wl_global_create(server->display, &wl_data_device_manager_interface, DATA_DEVICE_VERSION,
		server, bind_manager);
}
