/* Subtracts a box from the tints in batches, since a region would allocate. */
#include "tint.h"

enum {
	BATCH = 256,
	MAX_PIECES = 4,
};

/* Writes the parts of `box` above, below, left and right of `hole`. Returns how many there are. */
static size_t subtract(pixman_box32_t box, pixman_box32_t hole, pixman_box32_t *pieces) {
	if (box.x2 <= hole.x1 || box.x1 >= hole.x2 || box.y2 <= hole.y1 || box.y1 >= hole.y2) {
		*pieces = box;
		return 1;
	}
	size_t count = 0;
	if (box.y1 < hole.y1) {
		pieces[count++] = (pixman_box32_t){box.x1, box.y1, box.x2, hole.y1};
		box.y1 = hole.y1;
	}
	if (box.y2 > hole.y2) {
		pieces[count++] = (pixman_box32_t){box.x1, hole.y2, box.x2, box.y2};
		box.y2 = hole.y2;
	}
	if (box.x1 < hole.x1) {
		pieces[count++] = (pixman_box32_t){box.x1, box.y1, hole.x1, box.y2};
	}
	if (box.x2 > hole.x2) {
		pieces[count++] = (pixman_box32_t){hole.x2, box.y1, box.x2, box.y2};
	}
	return count;
}

enum dmg_status tint_draw(struct dmg_highlight *highlight, pixman_box32_t excluded,
	tint_blend_func *blend, void *target) {
	enum dmg_status status = DMG_OK;
	struct dmg_tint tint;
	for (size_t index = 0; status == DMG_OK && dmg_highlight_tint(highlight, index, &tint);
		 index++) {
		for (size_t i = 0; status == DMG_OK && i < tint.boxes.count;) {
			pixman_box32_t pieces[BATCH];
			size_t count = 0;
			while (i < tint.boxes.count && count + MAX_PIECES <= BATCH) {
				count += subtract(tint.boxes.items[i++], excluded, pieces + count);
			}
			status = blend(target, (struct dmg_boxes){pieces, count}, tint.color);
		}
	}
	return status;
}
