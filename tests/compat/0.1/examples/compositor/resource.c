#include "resource.h"

#include <stdlib.h>
#include <time.h>

struct wl_resource *resource_bind(struct wl_client *client, const struct resource_type *type,
	uint32_t version, uint32_t id, void *data) {
	struct wl_resource *resource = wl_resource_create(client, type->interface, (int)version, id);
	if (!resource) {
		wl_client_post_no_memory(client);
		return NULL;
	}
	wl_resource_set_implementation(resource, type->requests, data, type->destroy);
	return resource;
}

struct wl_resource *resource_create(
	struct wl_resource *factory, const struct resource_type *type, uint32_t id, void *data) {
	return resource_bind(wl_resource_get_client(factory), type,
		(uint32_t)wl_resource_get_version(factory), id, data);
}

struct wl_resource *resource_allocate(
	struct wl_resource *factory, const struct resource_type *type, uint32_t id, size_t size) {
	void *data = calloc(1, size);
	if (!data) {
		wl_resource_post_no_memory(factory);
		return NULL;
	}
	struct wl_resource *resource = resource_create(factory, type, id, data);
	if (!resource) {
		free(data);
	}
	return resource;
}

void resource_handle_destroy(struct wl_client *client UNUSED, struct wl_resource *resource) {
	wl_resource_destroy(resource);
}

void resource_unlink(struct wl_resource *resource) {
	wl_list_remove(wl_resource_get_link(resource));
}

bool resource_same_client(struct wl_resource *a, struct wl_resource *b) {
	return a && b && wl_resource_get_client(a) == wl_resource_get_client(b);
}

uint32_t resource_next_serial(struct wl_resource *resource) {
	return wl_display_next_serial(wl_client_get_display(wl_resource_get_client(resource)));
}

uint32_t resource_timestamp(void) {
	struct timespec now;
	clock_gettime(CLOCK_MONOTONIC, &now);
	return (uint32_t)now.tv_sec * 1000 + (uint32_t)(now.tv_nsec / 1000000);
}
