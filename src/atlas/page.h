/* The pixels of one page. */
#ifndef DMG_ATLAS_PAGE_H
#define DMG_ATLAS_PAGE_H

#include <damage/atlas.h>

#include "base/list.h"
#include "pixels/plane.h"

#define DMG_GUTTER 1

struct dmg_page {
	/* What dmg_atlas_page_at() returns. */
	struct dmg_atlas_page info;
	struct dmg_plane plane;
	uint32_t number;
	/* The atlas's clock at the last use of any image in the page. */
	uint64_t last_used;
	/* Of dmg_entry::page_link. */
	struct dmg_list entries;
	/* Its top shelf, or NULL for a page dedicated to one large image. */
	struct dmg_span *top;
};

/* Returns a transparent page without damage, or NULL if out of memory. */
struct dmg_page *dmg_page_create(int32_t width, int32_t height);

void dmg_page_destroy(struct dmg_page *page);

static inline uint64_t dmg_page_pixels(const struct dmg_page *page) {
	return (uint64_t)page->plane.width * (uint64_t)page->plane.height;
}

/*
 * Copies `part` of an image into its slot, updates the gutter next to that part, and adds damage.
 * `part` must be inside the image and not empty.
 */
enum dmg_status dmg_page_write(
	struct dmg_page *page, pixman_box32_t slot_box, pixman_image_t *image, pixman_box32_t part);

#endif
