/* How the widgets look. The clip stands for the damage: this code would do for a full repaint. */
#include "ui.h"

#include <math.h>
#include <stdio.h>

enum color {
	BACKGROUND = 0xeef1f5,
	PAPER = 0xffffff,
	STRIPE = 0xf7f9fb,
	LINE = 0xd0d7e0,
	INK = 0x1f2733,
	FAINT_INK = 0x76818f,
	ACCENT = 0x2f6fed,
	PALE_ACCENT = 0xdbe7ff,
};

/* A widget being drawn, in units from its own corner. */
struct view {
	const struct ui *ui;
	cairo_t *cairo;
	/* The frame's, which keeps an error. */
	enum dmg_status *status;
	double width, height;
};

/* If any of the box needs drawing, clips to it and returns true. Then call cairo_restore(). */
static bool enter(struct view *view, pixman_box32_t box) {
	cairo_t *cairo = view->cairo;
	const double scale = view->ui->scale;
	if (!dmg_cairo_needs_drawing(cairo, box.x1, box.y1, box_width(box), box_height(box))) {
		return false;
	}
	cairo_save(cairo);
	cairo_rectangle(cairo, box.x1, box.y1, box_width(box), box_height(box));
	cairo_clip(cairo);
	cairo_translate(cairo, box.x1, box.y1);
	cairo_scale(cairo, scale, scale);
	view->width = box_width(box) / scale;
	view->height = box_height(box) / scale;
	return true;
}

/* The nearest length that is whole pixels. */
static double snap(const struct view *view, double units) {
	return round(units * view->ui->scale) / view->ui->scale;
}

static void set_color(cairo_t *cairo, uint32_t rgb, double alpha) {
	cairo_set_source_rgba(
		cairo, (rgb >> 16) / 255.0, (rgb >> 8 & 0xff) / 255.0, (rgb & 0xff) / 255.0, alpha);
}

/* cairo's antialiasing depends on the clip, so curves are drawn in isolation from it. */
static void fill_round_end(
	const struct view *view, cairo_rectangle_t shape, double radius, double x, double width) {
	if (*view->status != DMG_OK ||
		!dmg_cairo_needs_drawing(view->cairo, x, shape.y, width, shape.height)) {
		return;
	}
	cairo_t *isolated;
	*view->status = dmg_cairo_isolate(view->cairo, x, shape.y, width, shape.height, &isolated);
	if (*view->status != DMG_OK) {
		return;
	}
	const double left = shape.x + radius, right = shape.x + shape.width - radius;
	const double top = shape.y + radius, bottom = shape.y + shape.height - radius;
	cairo_arc(isolated, right, top, radius, -M_PI_2, 0);
	cairo_arc(isolated, right, bottom, radius, 0, M_PI_2);
	cairo_arc(isolated, left, bottom, radius, M_PI_2, M_PI);
	cairo_arc(isolated, left, top, radius, M_PI, 3 * M_PI_2);
	cairo_set_source(isolated, cairo_get_source(view->cairo));
	cairo_fill(isolated);
	*view->status = dmg_cairo_merge(view->cairo, isolated);
}

/* The middle is a rectangle on whole pixels, which is exact under any clip, and cheap. */
static void fill_rounded(
	const struct view *view, double x, double y, double width, double height, double radius) {
	const cairo_rectangle_t shape = {
		snap(view, x), snap(view, y), snap(view, width), snap(view, height)};
	radius = fmin(radius, fmin(shape.width, shape.height) / 2);
	const double end = ceil(radius * view->ui->scale) / view->ui->scale;
	if (shape.width <= 2 * end) {
		fill_round_end(view, shape, radius, shape.x, shape.width);
		return;
	}
	fill_round_end(view, shape, radius, shape.x, end);
	fill_round_end(view, shape, radius, shape.x + shape.width - end, end);
	cairo_rectangle(view->cairo, shape.x + end, shape.y, shape.width - 2 * end, shape.height);
	cairo_fill(view->cairo);
}

static void draw_panel(const struct view *view, double inset, uint32_t color) {
	inset = snap(view, inset);
	set_color(view->cairo, color, 1);
	fill_rounded(view, inset, inset, view->width - 2 * inset, view->height - 2 * inset, 6);
}

/* One line, centred from top to bottom. */
static void draw_text(const struct view *view, double x, const char *text, uint32_t color) {
	set_color(view->cairo, color, 1);
	cairo_set_scaled_font(view->cairo, view->ui->font);
	cairo_move_to(view->cairo, snap(view, x), snap(view, view->height / 2 + 4.6));
	cairo_show_text(view->cairo, text);
	cairo_new_path(view->cairo);
}

static void draw_field(const struct view *view) {
	const struct ui *ui = view->ui;
	draw_panel(view, 0, ui->is_typing ? ACCENT : LINE);
	draw_panel(view, 1, PAPER);
	if (ui->text[0]) {
		const double end = view->width - UI_PADDING;
		draw_text(view, fmin(UI_PADDING, end - ui_text_width(ui, ui->text)), ui->text, INK);
	} else {
		draw_text(view, UI_PADDING + 4, "Type here", FAINT_INK);
	}
}

static void draw_button(const struct view *view, enum widget widget, const char *label) {
	const bool is_hovered = view->ui->hovered == widget;
	draw_panel(view, 0, is_hovered ? ACCENT : LINE);
	draw_panel(view, 1, is_hovered ? ACCENT : PAPER);
	draw_text(
		view, (view->width - ui_text_width(view->ui, label)) / 2, label, is_hovered ? PAPER : INK);
}

static void draw_progress(const struct view *view) {
	draw_panel(view, 0, LINE);
	set_color(view->cairo, ACCENT, 1);
	fill_rounded(view, 0, 0, view->width * view->ui->progress / UI_PROGRESS_STEPS, view->height, 6);
}

static void draw_spinner(const struct view *view) {
	const int dots = 10;
	for (int i = 0; i < dots; i++) {
		const double angle = (view->ui->progress - i) * 2 * M_PI / dots;
		const bool is_running = view->ui->step_time != UI_NEVER;
		set_color(view->cairo, is_running ? ACCENT : LINE, is_running ? 1 - (double)i / dots : 1);
		fill_rounded(view, 10 + 9 * cos(angle), 10 + 9 * sin(angle), 4, 4, 2);
	}
}

/* A row of made-up mail. It depends on nothing but its number, or a copy of it would be wrong. */
static void draw_row(const struct view *view, int32_t row) {
	static const char *const teams[] = {"Design", "Support", "Release", "Research", "Accounts"};
	static const uint32_t team_colors[] = {0xe5604d, 0x2aa876, ACCENT, 0x9460d6, 0xe09a1b};
	static const char *const subjects[] = {"Notes from the review", "A question about scale",
		"The plan for next week", "New icons to look at", "Figures for the quarter",
		"Lunch on Friday?", "A draft of the manual"};
	static const char *const previews[] = {
		"Most of it is ready, and the rest should follow once the last comments are in.",
		"Have a look when there is time, and say if anything is missing or unclear.",
		"This replaces the last message, which went out before the sums were done."};
	char number[16];
	snprintf(number, sizeof(number), "%d", row + 1);
	const uint32_t paper = row % 2 ? STRIPE : PAPER;
	set_color(view->cairo, row == view->ui->selected_row ? PALE_ACCENT : paper, 1);
	cairo_paint(view->cairo);
	draw_text(view, 60 - ui_text_width(view->ui, number), number, FAINT_INK);
	set_color(view->cairo, team_colors[row % 5], 1);
	fill_rounded(view, 72, 4, 80, 18, 9);
	draw_text(view, 112 - ui_text_width(view->ui, teams[row % 5]) / 2, teams[row % 5], PAPER);
	draw_text(view, 164, subjects[row % 7], INK);
	draw_text(view, 340, previews[row % 3], FAINT_INK);
}

static void draw_list(const struct view *view) {
	const struct ui *ui = view->ui;
	const pixman_box32_t list = ui->boxes[WIDGET_LIST];
	cairo_identity_matrix(view->cairo);
	int32_t row = ui->list_offset / ui->row_height;
	for (int32_t y = list.y1 - ui->list_offset % ui->row_height; y < list.y2; y += ui->row_height) {
		const pixman_box32_t box = {list.x1, y, list.x2, y + ui->row_height};
		struct view row_view = *view;
		if (enter(&row_view, box)) {
			draw_row(&row_view, row);
			cairo_restore(view->cairo);
		}
		row++;
	}
}

/* The shadow is inside the box, and so a part of the damage. */
static void draw_tooltip(const struct view *view) {
	set_color(view->cairo, INK, 0.035);
	for (int i = 2; i <= UI_SHADOW; i++) {
		fill_rounded(view, i, i + 2, view->width - 2 * i, view->height - 2 * i, 14 - i);
	}
	draw_panel(view, UI_SHADOW, INK);
	draw_text(view, UI_SHADOW + UI_PADDING, ui_hint(view->ui), PAPER);
}

static void draw_widget(const struct view *view, enum widget widget) {
	switch (widget) {
	case WIDGET_FIELD:
		draw_field(view);
		break;
	case WIDGET_RUN:
		draw_button(view, widget, view->ui->step_time == UI_NEVER ? "Start" : "Pause");
		break;
	case WIDGET_RESET:
	case WIDGET_QUIT:
		draw_button(view, widget, widget == WIDGET_RESET ? "Reset" : "Quit");
		break;
	case WIDGET_PROGRESS:
		draw_progress(view);
		break;
	case WIDGET_SPINNER:
		draw_spinner(view);
		break;
	case WIDGET_LIST:
		draw_list(view);
		break;
	case WIDGET_SCROLLBAR:
	case WIDGET_THUMB:
		draw_panel(view, 0, widget == WIDGET_THUMB ? FAINT_INK : LINE);
		break;
	case WIDGET_CARET:
		set_color(view->cairo, INK, 1);
		cairo_paint(view->cairo);
		break;
	case WIDGET_TOOLTIP:
		draw_tooltip(view);
		break;
	case WIDGET_NONE:
		break;
	}
}

enum dmg_status ui_draw(const struct ui *ui, cairo_t *cairo) {
	// The list is opaque, so the background has a hole there: it is traced the other way round.
	const pixman_box32_t bounds = dmg_tracker_bounds(ui->tracker);
	const pixman_box32_t list = ui->boxes[WIDGET_LIST];
	cairo_rectangle(cairo, 0, 0, bounds.x2, bounds.y2);
	cairo_rectangle(cairo, list.x2, list.y1, -box_width(list), box_height(list));
	set_color(cairo, BACKGROUND, 1);
	cairo_fill(cairo);
	enum dmg_status status = DMG_OK;
	struct view view = {.ui = ui, .cairo = cairo, .status = &status};
	for (enum widget widget = 0; widget < WIDGET_COUNT; widget++) {
		if (enter(&view, ui->boxes[widget])) {
			draw_widget(&view, widget);
			cairo_restore(cairo);
		}
	}
	return status;
}

static enum dmg_status draw_and_end(const struct ui *ui, cairo_t *cairo) {
	const enum dmg_status drawn = ui_draw(ui, cairo);
	const enum dmg_status ended = dmg_cairo_end(cairo);
	return drawn != DMG_OK ? drawn : ended;
}

enum dmg_status ui_paint(const struct ui *ui, const struct dmg_canvas *canvas) {
	cairo_t *cairo;
	const enum dmg_status status = dmg_cairo_begin(canvas, 1, &cairo);
	return status == DMG_OK ? draw_and_end(ui, cairo) : status;
}

enum dmg_status ui_paint_whole(const struct ui *ui, pixman_image_t *image) {
	cairo_surface_t *surface;
	const enum dmg_status status = dmg_cairo_surface_create(image, &surface);
	if (status != DMG_OK) {
		return status;
	}
	cairo_t *cairo = cairo_create(surface);
	cairo_surface_destroy(surface);
	return draw_and_end(ui, cairo);
}
