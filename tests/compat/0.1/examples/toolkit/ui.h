/*
 * The widgets. Each owns a box of whole pixels and draws nothing outside it, so its damage is that
 * box at any scale. ui.c changes their state and says what that damages; draw.c only reads it.
 */
#ifndef EXAMPLES_TOOLKIT_UI_H
#define EXAMPLES_TOOLKIT_UI_H

#include "window.h"

#include <damage/cairo.h>

/* From back to front. */
enum widget {
	WIDGET_FIELD,
	WIDGET_RUN,
	WIDGET_RESET,
	WIDGET_QUIT,
	WIDGET_PROGRESS,
	WIDGET_SPINNER,
	WIDGET_LIST,
	WIDGET_SCROLLBAR,
	WIDGET_THUMB,
	WIDGET_CARET,
	WIDGET_TOOLTIP,
	WIDGET_COUNT,
	WIDGET_NONE = WIDGET_COUNT,
};

enum {
	UI_ROWS = 100000,
	UI_PROGRESS_STEPS = 200,
	/* Lengths are in units, of ui.scale pixels each. */
	UI_PADDING = 10,
	UI_SHADOW = 8,
};

#define UI_NEVER INT64_MAX

struct ui {
	struct dmg_tracker *tracker;
	double scale;
	cairo_scaled_font_t *font;
	/* A hidden widget has an empty box. */
	pixman_box32_t boxes[WIDGET_COUNT];

	enum widget hovered;
	double pointer_x, pointer_y;
	char text[128];
	bool is_typing;
	int32_t progress, selected_row;
	/* In pixels, so that a scroll is a copy at any scale. */
	int32_t row_height, list_offset;

	/* In milliseconds: the present, and when each timer is due. */
	int64_t now, blink_time, step_time, tooltip_time;
	int32_t blinks_left;

	bool wants_quit;
	/* A deliberate bug, for the verifier to find. */
	bool forgets_caret;
};

/* Borrows the tracker. The clock starts at 0. */
void ui_init(struct ui *ui, struct dmg_tracker *tracker, double scale);
void ui_finish(struct ui *ui);

/* Fits the widgets to the tracker's size. */
void ui_lay_out(struct ui *ui, double scale);

/* Takes key and pointer events, and ignores the others. */
void ui_handle(struct ui *ui, const struct window_event *event);

/* Sets the clock and runs the timers that are due. */
void ui_advance(struct ui *ui, int64_t now);

/* When the next timer is due, or UI_NEVER at rest. */
int64_t ui_next_time(const struct ui *ui);

/* Scrolls the list to this offset, or as near as it goes. */
void ui_scroll_to(struct ui *ui, double offset);

/* In units. Negative for text that cairo refuses. */
double ui_text_width(const struct ui *ui, const char *text);

/* The hovered widget's tooltip, or NULL. */
const char *ui_hint(const struct ui *ui);

/* Draws what the clip lets through. User space must be pixels. */
enum dmg_status ui_draw(const struct ui *ui, cairo_t *cairo);

/* Fills the repaint of a frame: copies what it can, and draws the rest. */
enum dmg_status ui_paint(const struct ui *ui, const struct dmg_canvas *canvas);

/* Draws everything, with no regard to damage. */
enum dmg_status ui_paint_whole(const struct ui *ui, pixman_image_t *image);

static inline int32_t box_width(pixman_box32_t box) {
	return box.x2 - box.x1;
}

static inline int32_t box_height(pixman_box32_t box) {
	return box.y2 - box.y1;
}

#endif
