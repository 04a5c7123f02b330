/* Creates pages, and copies images into them with their gutters. */
#include "page.h"

#include "base/box.h"

struct dmg_page *dmg_page_create(int32_t width, int32_t height) {
	struct dmg_page *page = calloc(1, sizeof(*page));
	if (page == NULL) {
		return NULL;
	}
	dmg_list_init(&page->entries);
	page->info.image = pixman_image_create_bits(PIXMAN_a8r8g8b8, width, height, NULL, 0);
	if (dmg_plane_from_image(&page->plane, page->info.image) != DMG_OK ||
		dmg_accumulator_create(width, height, NULL, &page->info.damage) != DMG_OK) {
		dmg_page_destroy(page);
		return NULL;
	}
	return page;
}

void dmg_page_destroy(struct dmg_page *page) {
	if (page->info.image != NULL) {
		pixman_image_unref(page->info.image);
	}
	dmg_accumulator_destroy(page->info.damage);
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
	struct dmg_page *page, pixman_box32_t slot_box, pixman_image_t *image, pixman_box32_t part) {
	const pixman_box32_t inner = dmg_box_translate(part, slot_box.x1, slot_box.y1);
	const enum dmg_status status = dmg_image_blit(
		page->info.image, (struct dmg_boxes){&inner, 1}, image, NULL, slot_box.x1, slot_box.y1);
	if (status != DMG_OK) {
		return status;
	}
	const pixman_box32_t with_gutter = {
		inner.x1 - (inner.x1 == slot_box.x1 ? DMG_GUTTER : 0),
		inner.y1 - (inner.y1 == slot_box.y1 ? DMG_GUTTER : 0),
		inner.x2 + (inner.x2 == slot_box.x2 ? DMG_GUTTER : 0),
		inner.y2 + (inner.y2 == slot_box.y2 ? DMG_GUTTER : 0),
	};
	const pixman_box32_t outer = dmg_box_intersect(
		with_gutter, (pixman_box32_t){0, 0, page->plane.width, page->plane.height});
	repeat_edges(&page->plane, inner, outer);
	dmg_accumulator_add_box(page->info.damage, outer);
	return DMG_OK;
}
