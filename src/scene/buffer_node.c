/* A buffer node is a leaf whose content space is its buffer's, as for a surface's content. */
#include "scene/buffer_node.h"

#include "base/options.h"
#include "region/region.h"
#include "region/transform.h"
#include "scene/node.h"
#include "scene/tree.h"

enum dmg_status dmg_node_create_buffer(
	struct dmg_node *parent, int32_t width, int32_t height, struct dmg_node **out) {
	struct dmg_buffer_source *source = calloc(1, sizeof(*source));
	const enum dmg_status status = source != NULL
		? dmg_leaf_create(parent, DMG_NODE_BUFFER, width, height, out)
		: DMG_ERROR_NO_MEMORY;
	if (status != DMG_OK) {
		free(source);
		return status;
	}
	(*out)->source = source;
	(*out)->placement = DMG_PLACE_SIZE;
	(*out)->filter = DMG_FILTER_BILINEAR;
	return DMG_OK;
}

/* Takes what the image says of itself. False if the caller said otherwise. */
static bool read_image(struct dmg_buffer *buffer) {
	const int32_t width = pixman_image_get_width(buffer->image);
	const int32_t height = pixman_image_get_height(buffer->image);
	const bool agrees = (buffer->width == 0 || buffer->width == width) &&
		(buffer->height == 0 || buffer->height == height);
	buffer->width = width;
	buffer->height = height;
	buffer->is_opaque |= PIXMAN_FORMAT_A(pixman_image_get_format(buffer->image)) == 0;
	return agrees;
}

static enum dmg_status read_buffer(struct dmg_buffer *buffer, const struct dmg_buffer *given) {
	const enum dmg_status status = dmg_options_read(buffer, sizeof(*buffer), given);
	if (status != DMG_OK || given == NULL) {
		return status;
	}
	if ((buffer->image != NULL && !read_image(buffer)) || buffer->width <= 0 ||
		buffer->height <= 0) {
		return DMG_ERROR_INVALID;
	}
	// Mapping anything checks the size, the transform and the crop.
	const struct dmg_mapping mapping = {
		.size = sizeof(mapping),
		.buffer_width = buffer->width,
		.buffer_height = buffer->height,
		.transform = buffer->transform,
		.crop = buffer->crop,
	};
	pixman_box32_t box = {0};
	return dmg_box_to_surface(&box, box, &mapping, DMG_ROUND_OUTWARD);
}

enum dmg_status dmg_node_set_buffer(
	struct dmg_node *node, const struct dmg_buffer *buffer, const pixman_region32_t *damage) {
	struct dmg_buffer next;
	const enum dmg_status status =
		node->kind == DMG_NODE_BUFFER ? read_buffer(&next, buffer) : DMG_ERROR_INVALID;
	if (status != DMG_OK) {
		return status;
	}
	struct dmg_buffer_source *source = node->source;
	pixman_image_t *previous = source->image;
	source->image = next.image != NULL ? pixman_image_ref(next.image) : NULL;
	if (previous != NULL) {
		pixman_image_unref(previous);
	}
	source->opaque.is_whole = next.is_opaque;
	// The update would miss a mapping that changes and changes back.
	const struct dmg_node_state *old = &node->pending;
	const bool is_remapped = old->buffer_width != next.width || old->buffer_height != next.height ||
		old->transform != next.transform || memcmp(&old->crop, &next.crop, sizeof(next.crop)) != 0;
	node->pending.buffer_width = next.width;
	node->pending.buffer_height = next.height;
	node->pending.transform = next.transform;
	node->pending.crop = next.crop;
	const pixman_box32_t whole = {0, 0, next.width, next.height};
	dmg_leaf_damage(node, next.width, next.height,
		damage != NULL && !is_remapped && !dmg_region_is_broken(damage)
			? dmg_boxes_from_region(damage)
			: (struct dmg_boxes){&whole, 1});
	node->has_buffer = buffer != NULL;
	node->is_source_changed = true;
	return DMG_OK;
}

void dmg_buffer_node_read(struct dmg_node *node) {
	const struct dmg_node_state *state = &node->pending;
	const bool swaps_axes = dmg_orientation_from_transform(state->transform).swaps_axes;
	const struct dmg_fixed_rect crop = state->crop.width != 0
		? state->crop
		: (struct dmg_fixed_rect){0, 0,
			  (swaps_axes ? state->buffer_height : state->buffer_width) * DMG_SUBPIXELS,
			  (swaps_axes ? state->buffer_width : state->buffer_height) * DMG_SUBPIXELS};
	const struct dmg_opaque_region *opaque = &node->source->opaque;
	dmg_leaf_set_opaque(node, opaque->is_whole, (struct dmg_boxes){opaque->boxes, opaque->count},
		(struct dmg_mapping){
			.size = sizeof(struct dmg_mapping),
			.buffer_width = state->buffer_width,
			.buffer_height = state->buffer_height,
			.transform = state->transform,
			.crop = crop,
			.scale_x = {state->width * DMG_SUBPIXELS, crop.width},
			.scale_y = {state->height * DMG_SUBPIXELS, crop.height},
		});
}
