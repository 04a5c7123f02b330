/*
 * Changes are found by comparing each record with the one that it replaces. To cover them with few
 * spans, one pass adds each run of stale records, and closes the shortest gap whenever there is a
 * span too many. The longest gaps remain, so no other choice of spans holds fewer records.
 */
#include "backend/egl/painter/records.h"

void dmg_gl_records_reset(struct dmg_gl_records *records) {
	free(records->array.items);
	free(records->stale.items);
	*records = (struct dmg_gl_records){0};
}

static struct dmg_gl_record record_of(const struct dmg_gl_item *item, const struct dmg_quad *quad,
	const struct dmg_atlas_slot *slot) {
	return (struct dmg_gl_record){
		.x = quad->x,
		.y = quad->y,
		.across_x = quad->across_x,
		.across_y = quad->across_y,
		.down_x = quad->down_x,
		.down_y = quad->down_y,
		.source_origin = dmg_gl_pair(slot->box.x1 + quad->source_x, slot->box.y1 + quad->source_y),
		.source_size = dmg_gl_pair(quad->source_width, quad->source_height),
		.color = quad->color,
		.sampling = dmg_gl_pair((int32_t)slot->page, quad->filter == DMG_FILTER_BILINEAR),
		.box_start = item->box_start,
		.box_end = item->box_end,
	};
}

/* By member, since memcmp() would wait for the new record to be stored. */
static bool is_same(const struct dmg_gl_record *a, const struct dmg_gl_record *b) {
	return a->x == b->x && a->y == b->y && a->across_x == b->across_x &&
		a->across_y == b->across_y && a->down_x == b->down_x && a->down_y == b->down_y &&
		a->source_origin == b->source_origin && a->source_size == b->source_size &&
		a->color == b->color && a->sampling == b->sampling && a->box_start == b->box_start &&
		a->box_end == b->box_end;
}

bool dmg_gl_records_update(struct dmg_gl_records *records, size_t capacity,
	const struct dmg_gl_batch *batch, const struct dmg_quad *quads,
	const struct dmg_gl_pages *pages) {
	const size_t count = batch->end - batch->first, old_count = records->array.count;
	if (!DMG_RESERVE(&records->array, capacity) || !DMG_RESERVE(&records->stale, capacity)) {
		return false;
	}
	const struct dmg_gl_item *const items = &batch->list->array.items[batch->first];
	const struct dmg_gl_image *const images = pages->images.items;
	struct dmg_gl_record *const out = records->array.items;
	uint8_t *const stale = records->stale.items;
	bool has_changed = false;
	for (size_t i = 0; i < count; i++) {
		const struct dmg_quad *quad = &quads[items[i].slot];
		const struct dmg_gl_record record = record_of(&items[i], quad, &images[quad->image].slot);
		if (i >= old_count || !is_same(&out[i], &record)) {
			out[i] = record;
			stale[i] = UINT8_MAX;
			has_changed = true;
		}
	}
	records->array.count = records->stale.count = count;
	records->has_changed = has_changed;
	return true;
}

/* Returns the length of the gap. */
static size_t close_shortest_gap(struct dmg_gl_spans *spans) {
	struct dmg_gl_span *const items = spans->items;
	size_t best = 0, shortest = SIZE_MAX;
	for (size_t i = 1; i < spans->count; i++) {
		const size_t gap = items[i].first - items[i - 1].end;
		if (gap <= shortest) {
			best = i;
			shortest = gap;
		}
	}
	items[best - 1].end = items[best].end;
	spans->count--;
	memmove(&items[best], &items[best + 1], (spans->count - best) * sizeof(*items));
	return shortest;
}

bool dmg_gl_records_find_stale(
	const struct dmg_gl_records *records, uint8_t copy_bit, struct dmg_gl_spans *spans) {
	const uint8_t *const stale = records->stale.items;
	const size_t count = records->stale.count;
	size_t covered = 0;
	spans->count = 0;
	for (size_t i = 0; i < count && covered <= count / 2; i++) {
		if ((stale[i] & copy_bit) == 0) {
			continue;
		}
		const size_t first = i;
		while (i < count && (stale[i] & copy_bit) != 0) {
			i++;
		}
		spans->items[spans->count++] = (struct dmg_gl_span){first, i};
		covered += i - first + (spans->count > DMG_GL_MAX_SPANS ? close_shortest_gap(spans) : 0);
	}
	return covered <= count / 2;
}

void dmg_gl_records_mark_fresh(struct dmg_gl_records *records, uint8_t copy_bit) {
	uint8_t *const stale = records->stale.items;
	const size_t count = records->stale.count;
	for (size_t i = 0; i < count; i++) {
		stale[i] &= (uint8_t)~copy_bit;
	}
}
