/* What the widgets do. Every change of state adds its damage, and nothing here paints. */
#include "ui.h"

#include <linux/input-event-codes.h>
#include <math.h>
#include <string.h>

enum {
	BLINK_MS = 500,
	/* The caret then stays lit, so that a window left alone never wakes. */
	BLINKS = 20,
	STEP_MS = 50,
	TOOLTIP_MS = 400,
	ROWS_PER_NOTCH = 3,
};

static void damage_box(struct ui *ui, pixman_box32_t box) {
	dmg_accumulator_add_box(dmg_tracker_damage(ui->tracker), box);
}

static void damage(struct ui *ui, enum widget widget) {
	if (widget != WIDGET_CARET || !ui->forgets_caret) {
		damage_box(ui, ui->boxes[widget]);
	}
}

/* Moving, showing and hiding are all the same: damage the old place and the new. */
static void place(struct ui *ui, enum widget widget, pixman_box32_t box) {
	if (memcmp(&box, &ui->boxes[widget], sizeof(box)) != 0) {
		damage(ui, widget);
		ui->boxes[widget] = box;
		damage(ui, widget);
	}
}

static bool is_shown(const struct ui *ui, enum widget widget) {
	return box_width(ui->boxes[widget]) > 0;
}

static int32_t pixels(const struct ui *ui, double units) {
	return (int32_t)lround(units * ui->scale);
}

static pixman_box32_t box_at(const struct ui *ui, double x, double y, double width, double height) {
	return dmg_box_from_rect(pixels(ui, x), pixels(ui, y), pixels(ui, width), pixels(ui, height));
}

/* The text field */

double ui_text_width(const struct ui *ui, const char *text) {
	cairo_glyph_t *glyphs = NULL;
	int count = 0;
	if (cairo_scaled_font_text_to_glyphs(
			ui->font, 0, 0, text, -1, &glyphs, &count, NULL, NULL, NULL) != CAIRO_STATUS_SUCCESS) {
		return -1;
	}
	cairo_text_extents_t extents;
	cairo_scaled_font_glyph_extents(ui->font, glyphs, count, &extents);
	cairo_glyph_free(glyphs);
	return extents.x_advance;
}

static void show_caret(struct ui *ui, bool is_lit) {
	const pixman_box32_t field = ui->boxes[WIDGET_FIELD];
	const double x = fmin(field.x1 / ui->scale + UI_PADDING + ui_text_width(ui, ui->text),
		field.x2 / ui->scale - UI_PADDING);
	place(ui, WIDGET_CARET, box_at(ui, x, field.y1 / ui->scale + 8, is_lit ? 2 : 0, 18));
}

static void set_typing(struct ui *ui, bool is_typing) {
	if (is_typing != ui->is_typing) {
		damage(ui, WIDGET_FIELD);
	}
	ui->is_typing = is_typing;
	ui->blinks_left = BLINKS;
	ui->blink_time = is_typing ? ui->now + BLINK_MS : UI_NEVER;
	show_caret(ui, is_typing);
}

static void blink(struct ui *ui) {
	show_caret(ui, !is_shown(ui, WIDGET_CARET));
	ui->blink_time = --ui->blinks_left > 0 ? ui->now + BLINK_MS : UI_NEVER;
}

static void edit(struct ui *ui, const struct window_key *key) {
	size_t length = strlen(ui->text);
	const size_t added = strlen(key->text);
	const bool is_printable =
		(uint8_t)key->text[0] >= ' ' && key->text[0] != '\x7f' && ui_text_width(ui, key->text) >= 0;
	if (key->keysym == XKB_KEY_BackSpace) {
		// Back over the continuation bytes of UTF-8.
		while (length > 0 && ((uint8_t)ui->text[--length] & 0xc0) == 0x80) {
		}
		ui->text[length] = '\0';
	} else if (is_printable && length + added < sizeof(ui->text)) {
		memcpy(ui->text + length, key->text, added + 1);
	} else {
		return;
	}
	damage(ui, WIDGET_FIELD);
	set_typing(ui, true);
}

/* The progress bar and the spinner */

static void set_progress(struct ui *ui, int32_t progress) {
	// Only the strip that the bar's round end has crossed.
	pixman_box32_t strip = ui->boxes[WIDGET_PROGRESS];
	const double step = (double)box_width(strip) / UI_PROGRESS_STEPS;
	strip.x2 = strip.x1 + (int32_t)ceil(step * fmax(progress, ui->progress));
	strip.x1 += (int32_t)fmax(step * fmin(progress, ui->progress) - box_height(strip) - 1, 0);
	damage_box(ui, strip);
	damage(ui, WIDGET_SPINNER);
	ui->progress = progress;
}

static void set_running(struct ui *ui, bool is_running) {
	if (is_running && ui->progress == UI_PROGRESS_STEPS) {
		set_progress(ui, 0);
	}
	ui->step_time = is_running ? ui->now + STEP_MS : UI_NEVER;
	damage(ui, WIDGET_RUN);
	damage(ui, WIDGET_SPINNER);
}

static void step(struct ui *ui) {
	set_progress(ui, ui->progress + 1);
	ui->step_time = ui->now + STEP_MS;
	if (ui->progress == UI_PROGRESS_STEPS) {
		set_running(ui, false);
	}
}

/* The list */

void ui_scroll_to(struct ui *ui, double offset) {
	const pixman_box32_t list = ui->boxes[WIDGET_LIST];
	const int32_t before = ui->list_offset;
	const double range = UI_ROWS * ui->row_height - box_height(list);
	ui->list_offset = (int32_t)lround(fmin(fmax(offset, 0), range));
	if (ui->list_offset != before) {
		// The tooltip lies over the list and stays put, so it must not be copied along.
		const struct dmg_boxes overlays = {&ui->boxes[WIDGET_TOOLTIP], 1};
		dmg_tracker_scroll(ui->tracker, list, 0, before - ui->list_offset, overlays);
	}
	pixman_box32_t thumb = ui->boxes[WIDGET_SCROLLBAR];
	const int32_t length = pixels(ui, 32);
	thumb.y1 += (int32_t)lround(ui->list_offset / range * (box_height(thumb) - length));
	thumb.y2 = thumb.y1 + length;
	place(ui, WIDGET_THUMB, thumb);
}

static void damage_selected_row(struct ui *ui) {
	const pixman_box32_t list = ui->boxes[WIDGET_LIST];
	const int32_t top = list.y1 + ui->selected_row * ui->row_height - ui->list_offset;
	const int32_t bottom = top + ui->row_height;
	damage_box(ui,
		(pixman_box32_t){
			list.x1, top > list.y1 ? top : list.y1, list.x2, bottom < list.y2 ? bottom : list.y2});
}

/* Damage is added where the row is at that moment: a scroll takes earlier damage along. */
static void select_row(struct ui *ui, int32_t row) {
	damage_selected_row(ui);
	ui->selected_row = row < 0 ? 0 : row >= UI_ROWS ? UI_ROWS - 1 : row;
	const int32_t top = ui->selected_row * ui->row_height;
	const int32_t least = top + ui->row_height - box_height(ui->boxes[WIDGET_LIST]);
	ui_scroll_to(ui, fmin(fmax(ui->list_offset, least), top));
	damage_selected_row(ui);
}

/* The pointer and its tooltip */

const char *ui_hint(const struct ui *ui) {
	static const char *const hints[WIDGET_NONE + 1] = {
		[WIDGET_RUN] = "Esc stops everything that moves",
		[WIDGET_RESET] = "Empty the progress bar",
		[WIDGET_QUIT] = "Ctrl+Q",
		[WIDGET_LIST] = "Scroll with the wheel or the arrow keys",
	};
	return hints[ui->hovered];
}

static void show_tooltip(struct ui *ui) {
	const double width = ceil(ui_text_width(ui, ui_hint(ui))) + 2 * (UI_PADDING + UI_SHADOW);
	const double height = 28 + 2 * UI_SHADOW;
	const pixman_box32_t bounds = dmg_tracker_bounds(ui->tracker);
	const double x = fmin(ui->pointer_x / ui->scale, bounds.x2 / ui->scale - width);
	const double y = fmin(ui->pointer_y / ui->scale + 12, bounds.y2 / ui->scale - height);
	place(ui, WIDGET_TOOLTIP, box_at(ui, x, y, width, height));
	ui->tooltip_time = UI_NEVER;
}

static void hover(struct ui *ui, enum widget widget) {
	if (widget == ui->hovered) {
		return;
	}
	for (enum widget button = WIDGET_RUN; button <= WIDGET_QUIT; button++) {
		if (button == widget || button == ui->hovered) {
			damage(ui, button);
		}
	}
	ui->hovered = widget;
	place(ui, WIDGET_TOOLTIP, (pixman_box32_t){0});
	ui->tooltip_time = ui_hint(ui) ? ui->now + TOOLTIP_MS : UI_NEVER;
}

static void move_pointer(struct ui *ui, double x, double y) {
	ui->pointer_x = x;
	ui->pointer_y = y;
	enum widget found = WIDGET_NONE;
	for (enum widget widget = 0; widget <= WIDGET_SCROLLBAR; widget++) {
		const pixman_box32_t box = ui->boxes[widget];
		if (x >= box.x1 && x < box.x2 && y >= box.y1 && y < box.y2) {
			found = widget;
		}
	}
	hover(ui, found);
	if (is_shown(ui, WIDGET_TOOLTIP)) {
		show_tooltip(ui);
	}
}

static void click(struct ui *ui) {
	const pixman_box32_t list = ui->boxes[WIDGET_LIST];
	const double y = ui->pointer_y - list.y1;
	set_typing(ui, ui->hovered == WIDGET_FIELD);
	if (ui->hovered == WIDGET_RUN) {
		set_running(ui, ui->step_time == UI_NEVER);
	} else if (ui->hovered == WIDGET_RESET) {
		set_running(ui, false);
		set_progress(ui, 0);
	} else if (ui->hovered == WIDGET_QUIT) {
		ui->wants_quit = true;
	} else if (ui->hovered == WIDGET_LIST) {
		select_row(ui, ((int32_t)y + ui->list_offset) / ui->row_height);
	} else if (ui->hovered == WIDGET_SCROLLBAR) {
		ui_scroll_to(ui, y / box_height(list) * UI_ROWS * ui->row_height);
	}
}

/* The whole window */

static void press(struct ui *ui, const struct window_key *key) {
	const int32_t page = box_height(ui->boxes[WIDGET_LIST]) / ui->row_height;
	switch (key->keysym) {
	case XKB_KEY_Up:
	case XKB_KEY_Down:
		select_row(ui, ui->selected_row + (key->keysym == XKB_KEY_Up ? -1 : 1));
		break;
	case XKB_KEY_Page_Up:
	case XKB_KEY_Page_Down:
		select_row(ui, ui->selected_row + (key->keysym == XKB_KEY_Page_Up ? -page : page));
		break;
	case XKB_KEY_Home:
	case XKB_KEY_End:
		select_row(ui, key->keysym == XKB_KEY_Home ? 0 : UI_ROWS - 1);
		break;
	case XKB_KEY_Escape:
		set_typing(ui, false);
		set_running(ui, false);
		break;
	default:
		// Ctrl+Q types this control character.
		ui->wants_quit |= key->text[0] == '\x11';
		edit(ui, key);
	}
}

void ui_handle(struct ui *ui, const struct window_event *event) {
	const struct window_pointer *pointer = &event->pointer;
	if (event->type == WINDOW_EVENT_KEY && event->key.pressed) {
		press(ui, &event->key);
	} else if (event->type == WINDOW_EVENT_POINTER_MOTION) {
		move_pointer(ui, pointer->x, pointer->y);
	} else if (event->type == WINDOW_EVENT_POINTER_LEAVE) {
		hover(ui, WIDGET_NONE);
	} else if (event->type == WINDOW_EVENT_POINTER_BUTTON && pointer->pressed &&
		pointer->button == BTN_LEFT) {
		click(ui);
	} else if (event->type == WINDOW_EVENT_POINTER_SCROLL) {
		ui_scroll_to(ui, ui->list_offset + pointer->scroll_y * ROWS_PER_NOTCH * ui->row_height);
	}
}

void ui_advance(struct ui *ui, int64_t now) {
	ui->now = now;
	if (ui->blink_time <= now) {
		blink(ui);
	}
	if (ui->step_time <= now) {
		step(ui);
	}
	if (ui->tooltip_time <= now) {
		show_tooltip(ui);
	}
}

int64_t ui_next_time(const struct ui *ui) {
	const int64_t time = ui->blink_time < ui->step_time ? ui->blink_time : ui->step_time;
	return time < ui->tooltip_time ? time : ui->tooltip_time;
}

static cairo_scaled_font_t *create_font(double scale) {
	cairo_matrix_t size;
	cairo_matrix_t to_pixels;
	cairo_matrix_init_scale(&size, 13, 13);
	cairo_matrix_init_scale(&to_pixels, scale, scale);
	cairo_font_face_t *face =
		cairo_toy_font_face_create("sans-serif", CAIRO_FONT_SLANT_NORMAL, CAIRO_FONT_WEIGHT_NORMAL);
	cairo_font_options_t *options = cairo_font_options_create();
	cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
	cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_ON);
	cairo_scaled_font_t *font = cairo_scaled_font_create(face, &size, &to_pixels, options);
	cairo_font_options_destroy(options);
	cairo_font_face_destroy(face);
	return font;
}

void ui_lay_out(struct ui *ui, double scale) {
	const double top_row = (double)ui->list_offset / ui->row_height;
	ui->scale = scale;
	cairo_scaled_font_destroy(ui->font);
	ui->font = create_font(scale);
	ui->row_height = pixels(ui, 26);

	const pixman_box32_t bounds = dmg_tracker_bounds(ui->tracker);
	const double width = fmax(bounds.x2 / scale, 400);
	const double height = fmax(bounds.y2 / scale, 160);
	ui->boxes[WIDGET_FIELD] = box_at(ui, 16, 16, width - 284, 34);
	ui->boxes[WIDGET_RUN] = box_at(ui, width - 260, 16, 76, 34);
	ui->boxes[WIDGET_RESET] = box_at(ui, width - 176, 16, 76, 34);
	ui->boxes[WIDGET_QUIT] = box_at(ui, width - 92, 16, 76, 34);
	ui->boxes[WIDGET_PROGRESS] = box_at(ui, 16, 70, width - 68, 8);
	ui->boxes[WIDGET_SPINNER] = box_at(ui, width - 40, 62, 24, 24);
	ui->boxes[WIDGET_LIST] = box_at(ui, 16, 98, width - 46, height - 114);
	ui->boxes[WIDGET_SCROLLBAR] = box_at(ui, width - 24, 98, 8, height - 114);
	hover(ui, WIDGET_NONE);
	set_typing(ui, ui->is_typing);
	ui_scroll_to(ui, top_row * ui->row_height);
	dmg_accumulator_add_all(dmg_tracker_damage(ui->tracker));
}

void ui_init(struct ui *ui, struct dmg_tracker *tracker, double scale) {
	*ui = (struct ui){
		.tracker = tracker,
		.hovered = WIDGET_NONE,
		.is_typing = true,
		.row_height = 1,
		.step_time = STEP_MS,
		.tooltip_time = UI_NEVER,
	};
	ui_lay_out(ui, scale);
}

void ui_finish(struct ui *ui) {
	cairo_scaled_font_destroy(ui->font);
}
