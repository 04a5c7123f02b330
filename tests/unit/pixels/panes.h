/* Made-up screens: panes of text, photos or video that move and scroll at a steady speed. */
#ifndef TESTS_UNIT_PIXELS_PANES_H
#define TESTS_UNIT_PIXELS_PANES_H

#include "replay.h"

enum content {
	CONTENT_TEXT = 1,
	CONTENT_PHOTO,
	/* A word here and there. */
	CONTENT_SPARSE,
	/* Short lines on rows of two colours. */
	CONTENT_LIST,
	/* One long line over and over, but for a number at its start. */
	CONTENT_LOG,
	/* The same with no number. */
	CONTENT_REPEATED,
	CONTENT_CHECKERS,
	CONTENT_FLAT,
	/* A new photo in each frame. */
	CONTENT_VIDEO,
	/* Flat bars that are 40 rows tall, as in a timeline. */
	CONTENT_BARS,
};

enum {
	LINE_HEIGHT = 15,
	MAX_PANES = 8,
};

struct offset {
	int32_t x, y;
};

struct pane {
	/* In frame 0. */
	pixman_box32_t box;
	enum content content;
	/* How far the box moves in each frame, and how far the content moves within it. */
	struct offset drag, scroll;
};

/* From the bottom up, over a flat background. Those that are not used have empty boxes. */
struct panes {
	struct pane items[MAX_PANES];
};

void panes_paint(const struct panes *panes, int32_t frame, struct raster target);

/* Where each pane that changes is in two frames, as a program would declare it. */
struct dmg_boxes panes_damage(const struct panes *panes, int32_t from, int32_t to,
	pixman_box32_t boxes[static 2 * MAX_PANES]);

/* Whether the pixel shows a point of a pane that was also on the screen in the frame before. */
bool panes_showed_before(
	const struct panes *panes, int32_t frame, struct raster screen, int32_t x, int32_t y);

#endif
