/* wl_region. It must be exact, so each request costs as much as it holds, and both are limited. */
#include <stdlib.h>

#include "resource.h"
#include "surface.h"

enum {
	MAX_REQUESTS = 16384,
	MAX_BOXES = 4096,
};

struct region {
	pixman_region32_t area;
	uint32_t requests;
};

typedef enum dmg_status (*region_operation)(
	pixman_region32_t *out, const pixman_region32_t *a, const pixman_region32_t *b);

static void combine(struct wl_resource *resource, region_operation operation, pixman_box32_t box) {
	struct region *region = wl_resource_get_user_data(resource);
	if (++region->requests > MAX_REQUESTS || pixman_region32_n_rects(&region->area) > MAX_BOXES) {
		wl_client_post_implementation_error(wl_resource_get_client(resource),
			"a region may have %d rectangles that make %d boxes", MAX_REQUESTS, MAX_BOXES);
		return;
	}
	pixman_region32_t operand;
	pixman_region32_init(&operand);
	if (dmg_region_set_boxes(&operand, (struct dmg_boxes){&box, 1}) != DMG_OK ||
		operation(&region->area, &region->area, &operand) != DMG_OK) {
		wl_resource_post_no_memory(resource);
	}
	pixman_region32_fini(&operand);
}

static void handle_add(struct wl_client *client UNUSED, struct wl_resource *resource, int32_t x,
	int32_t y, int32_t width, int32_t height) {
	combine(resource, dmg_region_union, dmg_box_from_rect(x, y, width, height));
}

static void handle_subtract(struct wl_client *client UNUSED, struct wl_resource *resource,
	int32_t x, int32_t y, int32_t width, int32_t height) {
	combine(resource, dmg_region_subtract, dmg_box_from_rect(x, y, width, height));
}

static void destroy_region(struct wl_resource *resource) {
	struct region *region = wl_resource_get_user_data(resource);
	pixman_region32_fini(&region->area);
	free(region);
}

void region_create(struct wl_client *client UNUSED, struct wl_resource *compositor, uint32_t id) {
	static const struct wl_region_interface requests = {
		.destroy = resource_handle_destroy, .add = handle_add, .subtract = handle_subtract};
	static const struct resource_type type = {&wl_region_interface, &requests, destroy_region};
	struct wl_resource *resource = resource_allocate(compositor, &type, id, sizeof(struct region));
	if (resource) {
		pixman_region32_init(wl_resource_get_user_data(resource));
	}
}
