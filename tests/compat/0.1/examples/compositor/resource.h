/* What every protocol object needs from libwayland. */
#ifndef EXAMPLES_COMPOSITOR_RESOURCE_H
#define EXAMPLES_COMPOSITOR_RESOURCE_H

#include <wayland-server.h>

/* A request handler's signature is fixed by the protocol, whatever it has use for. */
#define UNUSED __attribute__((unused))

struct resource_type {
	const struct wl_interface *interface;
	const void *requests;
	wl_resource_destroy_func_t destroy;
};

/* Makes the object that a client bound. On failure it tells the client and returns NULL. */
struct wl_resource *resource_bind(struct wl_client *client, const struct resource_type *type,
	uint32_t version, uint32_t id, void *data);

/* The same for an object made by a request to `factory`. */
struct wl_resource *resource_create(
	struct wl_resource *factory, const struct resource_type *type, uint32_t id, void *data);

/* The same with `size` zeroed bytes as its data, which the type's destroy function frees. */
struct wl_resource *resource_allocate(
	struct wl_resource *factory, const struct resource_type *type, uint32_t id, size_t size);

/* The handler of every request that only destroys its object. */
void resource_handle_destroy(struct wl_client *client, struct wl_resource *resource);

/* The destroy function of a resource that is kept in a list. */
void resource_unlink(struct wl_resource *resource);

/* Whether both exist and belong to one client. */
bool resource_same_client(struct wl_resource *a, struct wl_resource *b);

uint32_t resource_next_serial(struct wl_resource *resource);

/* The time of an event, in milliseconds. */
uint32_t resource_timestamp(void);

#endif
