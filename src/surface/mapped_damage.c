/* Maps damage between buffer space and surface space. */
#include "surface/mapped_damage.h"

#include "base/box.h"

static struct dmg_mapping unfiltered(const struct dmg_geometry *geometry) {
	struct dmg_mapping mapping = geometry->mapping;
	mapping.filter = DMG_FILTER_NEAREST;
	return mapping;
}

void dmg_damage_to_surface(
	struct dmg_box_set *set, struct dmg_boxes boxes, const struct dmg_geometry *geometry) {
	if (dmg_geometry_is_identity(geometry)) {
		dmg_box_set_add_boxes(set, boxes);
		return;
	}
	const struct dmg_mapping mapping = unfiltered(geometry);
	for (size_t i = 0; i < boxes.count; i++) {
		pixman_box32_t box;
		if (dmg_box_to_surface(&box, boxes.items[i], &mapping, DMG_ROUND_OUTWARD) != DMG_OK) {
			box = (pixman_box32_t){0, 0, set->width, set->height};
		}
		dmg_box_set_add(set, box);
	}
}

static pixman_box32_t to_buffer(pixman_box32_t box, const struct dmg_mapping *mapping) {
	return dmg_box_to_buffer(&box, box, mapping, DMG_ROUND_OUTWARD) == DMG_OK
		? box
		: (pixman_box32_t){0, 0, mapping->buffer_width, mapping->buffer_height};
}

void dmg_damage_to_buffer(
	struct dmg_box_set *set, struct dmg_boxes boxes, const struct dmg_geometry *geometry) {
	if (boxes.count == 0) {
		return;
	}
	const struct dmg_mapping mapping = unfiltered(geometry);
	const pixman_box32_t crop =
		to_buffer((pixman_box32_t){0, 0, geometry->width, geometry->height}, &mapping);
	for (size_t i = 0; i < boxes.count; i++) {
		const pixman_box32_t box = to_buffer(boxes.items[i], &mapping);
		// A filter may read one pixel past the crop, which surface-space damage cannot reach.
		dmg_box_set_add(set,
			(pixman_box32_t){box.x1 - (box.x1 == crop.x1), box.y1 - (box.y1 == crop.y1),
				box.x2 + (box.x2 == crop.x2), box.y2 + (box.y2 == crop.y2)});
	}
}
