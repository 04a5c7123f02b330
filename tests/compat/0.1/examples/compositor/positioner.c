/* xdg_positioner: where a popup goes, and how it gives way to the screen's edges. */
#include <stdlib.h>

#include "resource.h"
#include "shell.h"
#include "xdg-shell-server-protocol.h"

/* Anchors and gravities share their values. On each axis, -1 is the start and 1 the end. */
static const struct {
	int32_t x, y;
} directions[] = {
	[XDG_POSITIONER_ANCHOR_NONE] = {0, 0},
	[XDG_POSITIONER_ANCHOR_TOP] = {0, -1},
	[XDG_POSITIONER_ANCHOR_BOTTOM] = {0, 1},
	[XDG_POSITIONER_ANCHOR_LEFT] = {-1, 0},
	[XDG_POSITIONER_ANCHOR_RIGHT] = {1, 0},
	[XDG_POSITIONER_ANCHOR_TOP_LEFT] = {-1, -1},
	[XDG_POSITIONER_ANCHOR_BOTTOM_LEFT] = {-1, 1},
	[XDG_POSITIONER_ANCHOR_TOP_RIGHT] = {1, -1},
	[XDG_POSITIONER_ANCHOR_BOTTOM_RIGHT] = {1, 1},
};

struct span {
	int32_t start, length;
};

/* The rules along one axis. */
struct axis {
	struct span anchor_span, bounds;
	int32_t length, offset, anchor, gravity;
	bool flips, slides, resizes;
};

/* `sense` is -1 for the flipped place. */
static struct span place_freely(const struct axis *axis, int32_t sense) {
	const int32_t point =
		axis->anchor_span.start + axis->anchor_span.length * (1 + sense * axis->anchor) / 2;
	const int32_t overhang = axis->length * (1 - sense * axis->gravity) / 2;
	return (struct span){point - overhang + sense * axis->offset, axis->length};
}

static int32_t end_of(struct span span) {
	return span.start + span.length;
}

static bool fits(struct span span, struct span bounds) {
	return span.start >= bounds.start && end_of(span) <= end_of(bounds);
}

static struct span place_on_axis(const struct axis *axis) {
	const struct span bounds = axis->bounds;
	struct span span = place_freely(axis, 1);
	if (axis->flips && !fits(span, bounds) && fits(place_freely(axis, -1), bounds)) {
		return place_freely(axis, -1);
	}
	if (axis->slides && end_of(span) > end_of(bounds)) {
		span.start = end_of(bounds) - span.length;
	}
	if (axis->slides && span.start < bounds.start) {
		span.start = bounds.start;
	}
	const int32_t start = span.start > bounds.start ? span.start : bounds.start;
	const int32_t end = end_of(span) < end_of(bounds) ? end_of(span) : end_of(bounds);
	return axis->resizes && end > start ? (struct span){start, end - start} : span;
}

struct rect positioner_place(const struct positioner *positioner, struct rect bounds) {
	const struct rect anchor = positioner->anchor_rect;
	const struct span x = place_on_axis(&(struct axis){
		.anchor_span = {anchor.x, anchor.width},
		.bounds = {bounds.x, bounds.width},
		.length = positioner->width,
		.offset = positioner->offset_x,
		.anchor = directions[positioner->anchor].x,
		.gravity = directions[positioner->gravity].x,
		.flips = positioner->adjustments & XDG_POSITIONER_CONSTRAINT_ADJUSTMENT_FLIP_X,
		.slides = positioner->adjustments & XDG_POSITIONER_CONSTRAINT_ADJUSTMENT_SLIDE_X,
		.resizes = positioner->adjustments & XDG_POSITIONER_CONSTRAINT_ADJUSTMENT_RESIZE_X,
	});
	const struct span y = place_on_axis(&(struct axis){
		.anchor_span = {anchor.y, anchor.height},
		.bounds = {bounds.y, bounds.height},
		.length = positioner->height,
		.offset = positioner->offset_y,
		.anchor = directions[positioner->anchor].y,
		.gravity = directions[positioner->gravity].y,
		.flips = positioner->adjustments & XDG_POSITIONER_CONSTRAINT_ADJUSTMENT_FLIP_Y,
		.slides = positioner->adjustments & XDG_POSITIONER_CONSTRAINT_ADJUSTMENT_SLIDE_Y,
		.resizes = positioner->adjustments & XDG_POSITIONER_CONSTRAINT_ADJUSTMENT_RESIZE_Y,
	});
	return (struct rect){x.start, y.start, x.length, y.length};
}

static bool check(struct wl_resource *resource, bool valid, const char *what) {
	if (!valid) {
		wl_resource_post_error(
			resource, XDG_POSITIONER_ERROR_INVALID_INPUT, "a positioner's %s is invalid", what);
	}
	return valid;
}

static void handle_set_size(
	struct wl_client *client UNUSED, struct wl_resource *resource, int32_t width, int32_t height) {
	struct positioner *positioner = wl_resource_get_user_data(resource);
	if (check(resource, width > 0 && height > 0, "size")) {
		positioner->width = shell_limit(width);
		positioner->height = shell_limit(height);
	}
}

static void handle_set_anchor_rect(struct wl_client *client UNUSED, struct wl_resource *resource,
	int32_t x, int32_t y, int32_t width, int32_t height) {
	struct positioner *positioner = wl_resource_get_user_data(resource);
	if (check(resource, width >= 0 && height >= 0, "anchor rectangle")) {
		positioner->anchor_rect =
			(struct rect){shell_limit(x), shell_limit(y), shell_limit(width), shell_limit(height)};
		positioner->has_anchor_rect = true;
	}
}

static void handle_set_anchor(
	struct wl_client *client UNUSED, struct wl_resource *resource, uint32_t anchor) {
	struct positioner *positioner = wl_resource_get_user_data(resource);
	if (check(resource, anchor <= XDG_POSITIONER_ANCHOR_BOTTOM_RIGHT, "anchor")) {
		positioner->anchor = anchor;
	}
}

static void handle_set_gravity(
	struct wl_client *client UNUSED, struct wl_resource *resource, uint32_t gravity) {
	struct positioner *positioner = wl_resource_get_user_data(resource);
	if (check(resource, gravity <= XDG_POSITIONER_GRAVITY_BOTTOM_RIGHT, "gravity")) {
		positioner->gravity = gravity;
	}
}

static void handle_set_constraint_adjustment(
	struct wl_client *client UNUSED, struct wl_resource *resource, uint32_t adjustments) {
	struct positioner *positioner = wl_resource_get_user_data(resource);
	positioner->adjustments = adjustments;
}

static void handle_set_offset(
	struct wl_client *client UNUSED, struct wl_resource *resource, int32_t x, int32_t y) {
	struct positioner *positioner = wl_resource_get_user_data(resource);
	positioner->offset_x = shell_limit(x);
	positioner->offset_y = shell_limit(y);
}

/* A popup keeps its place on its parent until it is repositioned, so these three go unused. */
static void handle_set_reactive(
	struct wl_client *client UNUSED, struct wl_resource *resource UNUSED) {
}

static void handle_set_parent_size(struct wl_client *client UNUSED,
	struct wl_resource *resource UNUSED, int32_t width UNUSED, int32_t height UNUSED) {
}

static void handle_set_parent_configure(
	struct wl_client *client UNUSED, struct wl_resource *resource UNUSED, uint32_t serial UNUSED) {
}

static void destroy_positioner(struct wl_resource *resource) {
	free(wl_resource_get_user_data(resource));
}

void positioner_create(struct wl_client *client UNUSED, struct wl_resource *base, uint32_t id) {
	static const struct xdg_positioner_interface requests = {
		.destroy = resource_handle_destroy,
		.set_size = handle_set_size,
		.set_anchor_rect = handle_set_anchor_rect,
		.set_anchor = handle_set_anchor,
		.set_gravity = handle_set_gravity,
		.set_constraint_adjustment = handle_set_constraint_adjustment,
		.set_offset = handle_set_offset,
		.set_reactive = handle_set_reactive,
		.set_parent_size = handle_set_parent_size,
		.set_parent_configure = handle_set_parent_configure,
	};
	static const struct resource_type type = {
		&xdg_positioner_interface, &requests, destroy_positioner};
	resource_allocate(base, &type, id, sizeof(struct positioner));
}
