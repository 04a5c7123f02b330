/* Places layer surfaces by their anchors, and takes their exclusive zones out of the work area. */
#include <string.h>

#include "layer.h"
#include "resource.h"

struct span {
	int32_t start, length;
};

struct area {
	struct span x, y;
};

static struct span place_on_axis(const struct layer_axis *axis, struct span bounds) {
	const int32_t start = bounds.start + (axis->anchors_start ? axis->start_margin : 0);
	const int32_t end = bounds.start + bounds.length - (axis->anchors_end ? axis->end_margin : 0);
	if (axis->length == 0) {
		return (struct span){start, end > start ? end - start : 1};
	}
	const int32_t slack = end - start - axis->length;
	const int32_t offset = axis->anchors_start == axis->anchors_end ? slack / 2
		: axis->anchors_end											? slack
																	: 0;
	return (struct span){start + offset, axis->length};
}

void layer_send_size(struct layer_surface *layer, int32_t width, int32_t height) {
	struct wl_resource *resource = layer->view.resource;
	zwlr_layer_surface_v1_send_configure(
		resource, resource_next_serial(resource), (uint32_t)width, (uint32_t)height);
	layer->view.configured = true;
}

static void place(struct layer_surface *layer, struct area bounds) {
	struct view *view = &layer->view;
	const struct span x = place_on_axis(&layer->current.x, bounds.x);
	const struct span y = place_on_axis(&layer->current.y, bounds.y);
	const struct rect before = layer->place;
	layer->place = (struct rect){x.start, y.start, x.length, y.length};
	if (!view->configured || x.length != before.width || y.length != before.height) {
		layer_send_size(layer, x.length, y.length);
	}
	if (x.start != before.x || y.start != before.y) {
		view_move(view, x.start, y.start);
	}
}

static bool has_one_anchor(const struct layer_axis *axis) {
	return axis->anchors_start != axis->anchors_end;
}

/* A zone needs one edge to lie along, which a corner or the centre does not give. */
static bool has_zone(const struct layer_state *state) {
	return state->exclusive_zone > 0 && has_one_anchor(&state->x) != has_one_anchor(&state->y);
}

/* At least one unit is left, since a configured size of 0 would mean any size. */
static void reserve(struct span *span, const struct layer_axis *axis, int32_t zone) {
	if (!has_one_anchor(axis)) {
		return;
	}
	const int32_t wanted = zone + (axis->anchors_start ? axis->start_margin : axis->end_margin);
	const int32_t taken = wanted < 0 ? 0 : wanted < span->length ? wanted : span->length - 1;
	span->start += axis->anchors_start ? taken : 0;
	span->length -= taken;
}

bool layer_arrange(struct server *server) {
	const struct area screen = {{0, server->screen.width}, {0, server->screen.height}};
	struct area work = screen;
	struct layer_surface *layer;
	/* Higher layers, and then older surfaces, are nearer to the edge. */
	for (uint32_t level = LAYER_COUNT; level-- > 0;) {
		wl_list_for_each (layer, &server->layer_surfaces, link) {
			const struct layer_state *state = &layer->current;
			if (!layer->is_arranged || state->layer != level || !has_zone(state)) {
				continue;
			}
			place(layer, work);
			if (layer->view.group) {
				reserve(&work.x, &state->x, state->exclusive_zone);
				reserve(&work.y, &state->y, state->exclusive_zone);
			}
		}
	}
	wl_list_for_each (layer, &server->layer_surfaces, link) {
		if (layer->is_arranged && !has_zone(&layer->current)) {
			place(layer, layer->current.exclusive_zone < 0 ? screen : work);
		}
	}
	const struct rect before = server->work_area;
	server->work_area = (struct rect){work.x.start, work.y.start, work.x.length, work.y.length};
	return memcmp(&before, &server->work_area, sizeof(before)) != 0;
}
