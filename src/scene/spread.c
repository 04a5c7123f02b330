/* Follows damage up the z-order: opaque regions occlude it, and blurs that sample it spread it. */
#include "scene/spread.h"

/* Above this count, the boxes under a blur are replaced by their bounding box. */
enum {
	MAX_SPREAD_BOXES = 128
};

/* Subtracts from view->spread the opaque regions of the leaves with above < z < below. */
static bool subtract_occluded(struct dmg_view *view, uint64_t above, uint64_t below) {
	struct dmg_scene *scene = view->scene;
	struct dmg_occlusion *occlusion = &view->occlusion;
	if (occlusion->budget <= 0) {
		return true;
	}
	dmg_view_search(view, dmg_boxes_extents(dmg_box_array_view(&view->spread)));
	occlusion->budget -= (int64_t)(scene->grid.visited + 3 * scene->grid.found.count);
	occlusion->stack.count = 0;
	for (size_t i = 0; i < scene->grid.found.count; i++) {
		const struct dmg_node *leaf = scene->leaves.items[scene->grid.found.items[i]];
		if (leaf->z_first > above && leaf->z_first < below &&
			!dmg_view_push_leaf(view, leaf, true)) {
			return false;
		}
	}
	if (occlusion->stack.count == 0) {
		return true;
	}
	view->spread_scratch.count = 0;
	for (size_t i = 0; i < view->spread.count; i++) {
		if (!dmg_occlusion_cull_box(
				occlusion, view->spread.items[i], NULL, &view->spread_scratch)) {
			return false;
		}
	}
	const struct dmg_box_array previous = view->spread;
	view->spread = view->spread_scratch;
	view->spread_scratch = previous;
	return true;
}

static bool spread_through(struct dmg_view *view, const struct dmg_blur *blur) {
	struct dmg_box_array *spread = &view->spread;
	if (spread->count > MAX_SPREAD_BOXES) {
		spread->items[0] = dmg_boxes_extents(dmg_box_array_view(spread));
		spread->count = 1;
	}
	for (size_t i = spread->count; i-- > 0;) {
		const pixman_box32_t blurred =
			dmg_box_intersect(dmg_box_grow(spread->items[i], blur->radius), blur->area);
		if (dmg_box_contains(blurred, spread->items[i])) {
			spread->items[i] = blurred;
		} else if (!dmg_box_is_empty(blurred) && !dmg_box_array_push(spread, blurred)) {
			return false;
		}
	}
	return true;
}

struct dmg_blur dmg_blur_from_link(const struct dmg_view *view, struct dmg_list *link) {
	const struct dmg_node *leaf = dmg_container_of(link, struct dmg_node, blur_link);
	const struct dmg_projection projection = dmg_view_project(view, &leaf->current);
	return (struct dmg_blur){leaf, leaf->z_first,
		dmg_box_intersect(projection.box, projection.footprint), projection.backdrop_radius};
}

/* The lowest blur above a z value that may sample view->spread. */
static struct dmg_blur next_blur_above(const struct dmg_view *view, uint64_t above) {
	struct dmg_list *const blurs = &view->scene->blurs;
	const pixman_box32_t extents = dmg_boxes_extents(dmg_box_array_view(&view->spread));
	struct dmg_blur lowest = {.z = UINT64_MAX};
	for (struct dmg_list *link = blurs->next; link != blurs; link = link->next) {
		const struct dmg_blur blur = dmg_blur_from_link(view, link);
		if (blur.z > above && blur.z < lowest.z &&
			dmg_box_overlaps(dmg_box_grow(extents, blur.radius), blur.area)) {
			lowest = blur;
		}
	}
	return lowest;
}

bool dmg_spread_damage(struct dmg_view *view, pixman_box32_t box, uint64_t z) {
	view->spread.count = 0;
	if (!dmg_box_is_empty(box) && !dmg_box_array_push(&view->spread, box)) {
		return false;
	}
	uint64_t occluded_up_to = z;
	while (view->spread.count > 0) {
		const struct dmg_blur blur = next_blur_above(view, z);
		if (!subtract_occluded(view, occluded_up_to, blur.z)) {
			return false;
		}
		if (blur.leaf == NULL) {
			break;
		}
		if (!spread_through(view, &blur)) {
			return false;
		}
		z = blur.z;
		// The blur's own opaque region occludes what it has spread.
		occluded_up_to = blur.z - 1;
	}
	return true;
}
