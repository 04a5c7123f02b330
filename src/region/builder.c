/* A region's boxes follow its pixman_region32_data_t in one block, which pixman will free(). */
#include "region/builder.h"

static pixman_box32_t *boxes_of(const struct dmg_region_builder *builder) {
	return (pixman_box32_t *)(builder->data + 1);
}

static bool reserve(struct dmg_region_builder *builder, size_t needed) {
	if (builder->data != NULL && needed <= (size_t)builder->data->size) {
		return true;
	}
	// pixman keeps the size of the block within 32 bits.
	const size_t most = (UINT32_MAX - sizeof(*builder->data)) / sizeof(pixman_box32_t);
	const size_t wanted = needed <= builder->expected ? builder->expected : 2 * needed;
	const size_t size = wanted < most ? wanted : most;
	pixman_region32_data_t *data = needed <= size
		? realloc(builder->data, sizeof(*data) + size * sizeof(pixman_box32_t))
		: NULL;
	if (data == NULL) {
		return false;
	}
	data->size = (long)size;
	builder->data = data;
	return true;
}

/* Bands that touch and have the same edges must be one band. */
static bool extend_last_band(
	struct dmg_region_builder *builder, struct dmg_span rows, const int32_t *edges, size_t boxes) {
	if (builder->count - builder->last_band != boxes || builder->extents.y2 != rows.start) {
		return false;
	}
	pixman_box32_t *band = boxes_of(builder) + builder->last_band;
	for (size_t i = 0; i < boxes; i++) {
		if (band[i].x1 != edges[2 * i] || band[i].x2 != edges[2 * i + 1]) {
			return false;
		}
	}
	for (size_t i = 0; i < boxes; i++) {
		band[i].y2 = rows.end;
	}
	builder->extents.y2 = rows.end;
	return true;
}

void dmg_region_builder_add(
	struct dmg_region_builder *builder, struct dmg_span rows, const int32_t *edges, size_t count) {
	const size_t boxes = count / 2;
	if (boxes == 0 || builder->failed || extend_last_band(builder, rows, edges, boxes)) {
		return;
	}
	if (!reserve(builder, builder->count + boxes)) {
		builder->failed = true;
		return;
	}
	pixman_box32_t *band = boxes_of(builder) + builder->count;
	for (size_t i = 0; i < boxes; i++) {
		band[i] = (pixman_box32_t){edges[2 * i], rows.start, edges[2 * i + 1], rows.end};
	}
	const pixman_box32_t extents = {edges[0], rows.start, edges[count - 1], rows.end};
	builder->extents = builder->count == 0 ? extents : dmg_box_union(builder->extents, extents);
	builder->last_band = builder->count;
	builder->count += boxes;
}

bool dmg_region_builder_finish(struct dmg_region_builder *builder, pixman_region32_t *out) {
	pixman_region32_clear(out);
	if (builder->failed || builder->count <= 1) {
		free(builder->data);
		if (!builder->failed && builder->count == 1) {
			*out = (pixman_region32_t){builder->extents, NULL};
		}
		return !builder->failed;
	}
	builder->data->numRects = (long)builder->count;
	*out = (pixman_region32_t){builder->extents, builder->data};
	return true;
}
