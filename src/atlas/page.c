#include "page.h"

#include "base/box.h"

struct dmg_page *dmg_page_create(int32_t width, int32_t height) {
	struct dmg_page *page = calloc(1, sizeof(*page));
	if (page == NULL) {
		return NULL;
	}
	dmg_list_init(&page->entries);
	page->shown.image = pixman_image_create_bits(PIXMAN_a8r8g8b8, width, height, NULL, 0);
	if (dmg_plane_from_image(&page->plane, page->shown.image) != DMG_OK ||
		dmg_accumulator_create(width, height, NULL, &page->shown.damage) != DMG_OK) {
		dmg_page_destroy(page);
		return NULL;
	}
	return page;
}

void dmg_page_destroy(struct dmg_page *page) {
	if (page->shown.image != NULL) {
		pixman_image_unref(page->shown.image);
	}
	dmg_accumulator_destroy(page->shown.damage);
	free(page);
}

/* Repeats the edges of `inner` out to `outer`, which is at most one pixel larger on each side. */
static void repeat_edges(
	const struct dmg_plane *plane, pixman_box32_t inner, pixman_box32_t outer) {
	const size_t pixel = sizeof(uint32_t);
	for (int32_t y = inner.y1; y < inner.y2; y++) {
		uint8_t *row = dmg_plane_at(plane, 0, y);
		memmove(row + (size_t)outer.x1 * pixel, row + (size_t)inner.x1 * pixel, pixel);
		memmove(row + (size_t)(outer.x2 - 1) * pixel, row + (size_t)(inner.x2 - 1) * pixel, pixel);
	}
	const size_t bytes = (size_t)(outer.x2 - outer.x1) * pixel;
	memmove(
		dmg_plane_at(plane, outer.x1, outer.y1), dmg_plane_at(plane, outer.x1, inner.y1), bytes);
	memmove(dmg_plane_at(plane, outer.x1, outer.y2 - 1),
		dmg_plane_at(plane, outer.x1, inner.y2 - 1), bytes);
}

enum dmg_status dmg_page_write(
	struct dmg_page *page, pixman_box32_t place, pixman_image_t *image, pixman_box32_t part) {
	const pixman_box32_t inner = dmg_box_translate(part, place.x1, place.y1);
	// A page is too large to be in the cache, and short rows give the processor no run to follow.
	const int32_t right = dmg_min(inner.x2, page->plane.width - 1);
	for (int32_t y = dmg_max(inner.y1 - DMG_GUTTER, 0); y <= inner.y2 && y < page->plane.height;
		 y++) {
		__builtin_prefetch(dmg_plane_at(&page->plane, inner.x1, y), 1);
		__builtin_prefetch(dmg_plane_at(&page->plane, right, y), 1);
	}
	const enum dmg_status status = dmg_image_blit(
		page->shown.image, (struct dmg_boxes){&inner, 1}, image, NULL, place.x1, place.y1);
	if (status != DMG_OK) {
		return status;
	}
	const pixman_box32_t ringed = {
		inner.x1 - (inner.x1 == place.x1 ? DMG_GUTTER : 0),
		inner.y1 - (inner.y1 == place.y1 ? DMG_GUTTER : 0),
		inner.x2 + (inner.x2 == place.x2 ? DMG_GUTTER : 0),
		inner.y2 + (inner.y2 == place.y2 ? DMG_GUTTER : 0),
	};
	const pixman_box32_t outer =
		dmg_box_intersect(ringed, (pixman_box32_t){0, 0, page->plane.width, page->plane.height});
	repeat_edges(&page->plane, inner, outer);
	dmg_accumulator_add_box(page->shown.damage, outer);
	return DMG_OK;
}
