/* Follows a change up the stack: opaque areas hide it, and each blur that samples it spreads it. */
#include "scene/output.h"

/* Past this many, the boxes under a blur are spread as one. */
enum {
	MAX_SPREAD_BOXES = 128
};

/* Takes from output->spread what the leaves with labels between the two hide. */
static bool hide(struct dmg_output *output, uint64_t above, uint64_t below) {
	struct dmg_scene *scene = output->scene;
	struct dmg_cull *cull = &output->cull;
	if (cull->work_left <= 0) {
		return true;
	}
	dmg_output_search(output, dmg_boxes_extents(dmg_box_array_view(&output->spread)));
	cull->work_left -= (int64_t)(scene->grid.visited + 3 * scene->grid.found.count);
	cull->stack.count = 0;
	for (size_t i = 0; i < scene->grid.found.count; i++) {
		const struct dmg_node *leaf = scene->leaves.items[scene->grid.found.items[i]];
		if (leaf->first_label > above && leaf->first_label < below &&
			!dmg_output_stack_leaf(output, leaf, true)) {
			return false;
		}
	}
	if (cull->stack.count == 0) {
		return true;
	}
	output->spare.count = 0;
	for (size_t i = 0; i < output->spread.count; i++) {
		if (!dmg_cull_box(cull, output->spread.items[i], NULL, &output->spare)) {
			return false;
		}
	}
	const struct dmg_box_array hidden = output->spread;
	output->spread = output->spare;
	output->spare = hidden;
	return true;
}

static bool spread_through(struct dmg_output *output, const struct dmg_blur *blur) {
	struct dmg_box_array *spread = &output->spread;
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

struct dmg_blur dmg_output_blur(const struct dmg_output *output, struct dmg_list *link) {
	const struct dmg_node *leaf = dmg_container_of(link, struct dmg_node, blur_link);
	const struct dmg_view view = dmg_view_of(output, &leaf->shown);
	return (struct dmg_blur){
		leaf, leaf->first_label, dmg_box_intersect(view.box, view.footprint), view.backdrop_radius};
}

/* The lowest blur above the label that samples any of output->spread. */
static struct dmg_blur next_blur_up(const struct dmg_output *output, uint64_t above) {
	struct dmg_list *const blurs = &output->scene->blurs;
	const pixman_box32_t extents = dmg_boxes_extents(dmg_box_array_view(&output->spread));
	struct dmg_blur lowest = {.label = UINT64_MAX};
	for (struct dmg_list *link = blurs->next; link != blurs; link = link->next) {
		const struct dmg_blur blur = dmg_output_blur(output, link);
		if (blur.label > above && blur.label < lowest.label &&
			dmg_box_overlaps(dmg_box_grow(extents, blur.radius), blur.area)) {
			lowest = blur;
		}
	}
	return lowest;
}

bool dmg_output_spread(struct dmg_output *output, pixman_box32_t box, uint64_t label) {
	output->spread.count = 0;
	if (!dmg_box_is_empty(box) && !dmg_box_array_push(&output->spread, box)) {
		return false;
	}
	uint64_t hidden_up_to = label;
	while (output->spread.count > 0) {
		const struct dmg_blur blur = next_blur_up(output, label);
		if (!hide(output, hidden_up_to, blur.label)) {
			return false;
		}
		if (blur.leaf == NULL) {
			break;
		}
		if (!spread_through(output, &blur)) {
			return false;
		}
		label = blur.label;
		// The blur's own opaque area lies over what it has spread.
		hidden_up_to = blur.label - 1;
	}
	return true;
}
