#include "hud.h"

#include <cairo.h>
#include <damage/pixels.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum row {
	ROW_RATE,
	ROW_CPU,
	ROW_REPAINTED,
	ROW_SENT,
	ROW_COUNT,
	ROW_MODE,
	ROW_DRAW_CALLS,
	/* With its kernels or GL driver, across the whole panel. */
	ROW_RENDERER,
	ROWS
};

/* The layout, in surface space. */
enum {
	MARGIN = 16,
	PADDING = 16,
	WIDTH = 272,
	CORNER = 10,
	FIRST_ROW = 36,
	ROW_HEIGHT = 20,
	BASELINE = 15,
	VALUES_LEFT = 96,
	HINTS_TOP = FIRST_ROW + ROWS * ROW_HEIGHT + 16,
	HINT_PITCH = 21,
	HEIGHT = HINTS_TOP + 3 * HINT_PITCH + 8,
	TEXT_SIZE = 13,
	/* Each glyph has a cell in the sheet, with room for ink to the left of its origin. */
	CELL_WIDTH = 18,
	CELL_BEARING = 2,
};

enum {
	FIRST_GLYPH = ' ',
	GLYPHS = '~' - ' ' + 1,
	TEXT_BYTES = 48
};

struct hud {
	struct dmg_layer *layer;
	double scale;
	/* The panel without its values, the panel as shown, and the sheet of glyphs. */
	pixman_image_t *blank, *shown, *sheet;
	int32_t advances[GLYPHS];
	char texts[ROWS][TEXT_BYTES];
	dmg_image_id image;
	dmg_sprite_id sprite;
};

static int32_t to_pixels(const struct hud *hud, int32_t length) {
	return (int32_t)lround(length * hud->scale);
}

static void set_font(cairo_t *cairo, cairo_font_weight_t weight, double size) {
	cairo_select_font_face(cairo, "sans-serif", CAIRO_FONT_SLANT_NORMAL, weight);
	cairo_set_font_size(cairo, size);
}

/* Returns a context in surface space. */
static cairo_t *begin_drawing(const struct hud *hud, pixman_image_t *image) {
	cairo_surface_t *surface =
		cairo_image_surface_create_for_data((unsigned char *)pixman_image_get_data(image),
			CAIRO_FORMAT_ARGB32, pixman_image_get_width(image), pixman_image_get_height(image),
			pixman_image_get_stride(image));
	cairo_t *cairo = cairo_create(surface);
	cairo_surface_destroy(surface);
	// Subpixel antialiasing is wrong on a translucent panel.
	cairo_font_options_t *options = cairo_font_options_create();
	cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
	cairo_set_font_options(cairo, options);
	cairo_font_options_destroy(options);
	cairo_scale(cairo, hud->scale, hud->scale);
	cairo_set_line_width(cairo, 1);
	set_font(cairo, CAIRO_FONT_WEIGHT_NORMAL, TEXT_SIZE);
	return cairo;
}

static enum dmg_status end_drawing(cairo_t *cairo) {
	const cairo_status_t status = cairo_status(cairo);
	cairo_destroy(cairo);
	// Other faults, such as a system without fonts, only leave text out.
	return status == CAIRO_STATUS_NO_MEMORY ? DMG_ERROR_NO_MEMORY : DMG_OK;
}

static void trace_rounded(
	cairo_t *cairo, double x, double y, double width, double height, double radius) {
	cairo_new_path(cairo);
	cairo_arc(cairo, x + width - radius, y + radius, radius, -M_PI_2, 0);
	cairo_arc(cairo, x + width - radius, y + height - radius, radius, 0, M_PI_2);
	cairo_arc(cairo, x + radius, y + height - radius, radius, M_PI_2, M_PI);
	cairo_arc(cairo, x + radius, y + radius, radius, M_PI, 3 * M_PI_2);
	cairo_close_path(cairo);
}

static double text_width(cairo_t *cairo, const char *text) {
	cairo_text_extents_t extents;
	cairo_text_extents(cairo, text, &extents);
	return extents.x_advance;
}

static void write_label(cairo_t *cairo, double x, double baseline, const char *text) {
	cairo_set_source_rgb(cairo, 0.60, 0.65, 0.80);
	cairo_move_to(cairo, x, baseline);
	cairo_show_text(cairo, text);
}

static void draw_hints(cairo_t *cairo) {
	static const struct {
		const char *key, *action;
		int x, line;
	} hints[] = {
		{"M", "mode", 0, 0},
		{"+ \u2212", "count", 70, 0},
		{"H", "highlight", 162, 0},
		{"Q", "quit", 0, 1},
		{"Space", "pause", 70, 1},
		{"R", "renderer", 162, 1},
		{"V", "move", 0, 2},
		{"T", "turn", 70, 2},
		{"Z", "zoom", 128, 2},
		{"A", "atlas", 191, 2},
	};
	set_font(cairo, CAIRO_FONT_WEIGHT_NORMAL, 11);
	for (size_t i = 0; i < sizeof(hints) / sizeof(*hints); i++) {
		const double x = PADDING + hints[i].x, y = HINTS_TOP + hints[i].line * HINT_PITCH;
		const double width = round(text_width(cairo, hints[i].key)) + 10;
		trace_rounded(cairo, x, y, width, 17, 4);
		cairo_set_source_rgba(cairo, 0.7, 0.8, 1, 0.16);
		cairo_fill(cairo);
		cairo_set_source_rgb(cairo, 0.88, 0.91, 1);
		cairo_move_to(cairo, x + 5, y + 13);
		cairo_show_text(cairo, hints[i].key);
		write_label(cairo, x + width + 6, y + 13, hints[i].action);
	}
}

static enum dmg_status draw_panel(const struct hud *hud) {
	static const char *const labels[ROWS] = {
		"Frame rate", "CPU time", "Repainted", "Boxes sent", "Particles", "Mode", "Draw calls", ""};
	cairo_t *cairo = begin_drawing(hud, hud->blank);
	trace_rounded(cairo, 0.5, 0.5, WIDTH - 1, HEIGHT - 1, CORNER);
	cairo_set_source_rgba(cairo, 0.035, 0.045, 0.115, 0.9);
	cairo_fill_preserve(cairo);
	cairo_move_to(cairo, PADDING, HINTS_TOP - 10.5);
	cairo_line_to(cairo, WIDTH - PADDING, HINTS_TOP - 10.5);
	cairo_set_source_rgba(cairo, 0.7, 0.8, 1, 0.18);
	cairo_stroke(cairo);

	for (int row = 0; row < ROWS; row++) {
		write_label(cairo, PADDING, FIRST_ROW + row * ROW_HEIGHT + BASELINE, labels[row]);
	}
	set_font(cairo, CAIRO_FONT_WEIGHT_BOLD, 15);
	cairo_set_source_rgb(cairo, 0.47, 0.94, 0.80);
	cairo_move_to(cairo, PADDING, 28);
	cairo_show_text(cairo, "libdamage");
	draw_hints(cairo);
	return end_drawing(cairo);
}

static enum dmg_status draw_sheet(struct hud *hud) {
	cairo_t *cairo = begin_drawing(hud, hud->sheet);
	cairo_set_source_rgb(cairo, 0.95, 0.96, 1);
	for (int i = 0; i < GLYPHS; i++) {
		const char text[] = {(char)(FIRST_GLYPH + i), '\0'};
		const int32_t x = i * to_pixels(hud, CELL_WIDTH) + to_pixels(hud, CELL_BEARING);
		cairo_move_to(cairo, x / hud->scale, BASELINE);
		cairo_show_text(cairo, text);
		hud->advances[i] = (int32_t)lround(text_width(cairo, text) * hud->scale);
	}
	return end_drawing(cairo);
}

static pixman_image_t *create_image(int32_t width, int32_t height) {
	return pixman_image_create_bits(PIXMAN_a8r8g8b8, width, height, NULL, 0);
}

static enum dmg_status clear_values(struct hud *hud, const pixman_box32_t *box) {
	return dmg_image_blit(hud->shown, (struct dmg_boxes){box, 1}, hud->blank, NULL, 0, 0);
}

static enum dmg_status build(struct hud *hud) {
	const pixman_box32_t all = {0, 0, to_pixels(hud, WIDTH), to_pixels(hud, HEIGHT)};
	hud->blank = create_image(all.x2, all.y2);
	hud->shown = create_image(all.x2, all.y2);
	hud->sheet = create_image(GLYPHS * to_pixels(hud, CELL_WIDTH), to_pixels(hud, ROW_HEIGHT));
	enum dmg_status status =
		hud->blank && hud->shown && hud->sheet ? draw_panel(hud) : DMG_ERROR_NO_MEMORY;
	if (status == DMG_OK) {
		status = draw_sheet(hud);
	}
	if (status == DMG_OK) {
		status = clear_values(hud, &all);
	}
	if (status == DMG_OK) {
		status = dmg_layer_add_image(hud->layer, hud->shown, &hud->image);
	}
	if (status == DMG_OK) {
		const float margin = (float)to_pixels(hud, MARGIN);
		status = dmg_sprite_add(hud->layer, hud->image, margin, margin, &hud->sprite);
	}
	return status == DMG_OK ? dmg_sprite_set_z(hud->layer, hud->sprite, 1) : status;
}

enum dmg_status hud_create(struct dmg_layer *layer, double scale, struct hud **out) {
	struct hud *hud = calloc(1, sizeof(*hud));
	if (!hud) {
		return DMG_ERROR_NO_MEMORY;
	}
	hud->layer = layer;
	hud->scale = scale;
	const enum dmg_status status = build(hud);
	if (status != DMG_OK) {
		hud_destroy(hud);
		return status;
	}
	*out = hud;
	return DMG_OK;
}

void hud_destroy(struct hud *hud) {
	if (!hud) {
		return;
	}
	if (hud->sprite) {
		dmg_sprite_remove(hud->layer, hud->sprite);
	}
	if (hud->image) {
		dmg_layer_remove_image(hud->layer, hud->image);
	}
	pixman_image_t *const images[] = {hud->blank, hud->shown, hud->sheet};
	for (size_t i = 0; i < sizeof(images) / sizeof(*images); i++) {
		if (images[i]) {
			pixman_image_unref(images[i]);
		}
	}
	free(hud);
}

/* The sheet holds printable ASCII only. */
static int glyph_for(char character) {
	return (character >= FIRST_GLYPH && character < FIRST_GLYPH + GLYPHS ? character : '?') -
		FIRST_GLYPH;
}

/* Returns how many characters of the text fit the width. */
static size_t fit_text(const struct hud *hud, const char *text, int32_t width) {
	size_t length = 0;
	for (; text[length] && hud->advances[glyph_for(text[length])] <= width; length++) {
		width -= hud->advances[glyph_for(text[length])];
	}
	return length;
}

/* Writes as much as fits against the panel's right side. */
static enum dmg_status write_value(struct hud *hud, int row, const char *text) {
	const int32_t top = FIRST_ROW + row * ROW_HEIGHT;
	const pixman_box32_t box = {
		to_pixels(hud, row == ROW_RENDERER ? PADDING - CELL_BEARING : VALUES_LEFT),
		to_pixels(hud, top), to_pixels(hud, WIDTH - PADDING + CELL_BEARING),
		to_pixels(hud, top + ROW_HEIGHT)};
	const int32_t cell_width = to_pixels(hud, CELL_WIDTH);
	int32_t x = to_pixels(hud, WIDTH - PADDING - CELL_BEARING);
	enum dmg_status status = clear_values(hud, &box);
	for (size_t i = fit_text(hud, text, x - box.x1); i-- > 0 && status == DMG_OK;) {
		const int glyph = glyph_for(text[i]);
		const pixman_box32_t cell =
			dmg_box_from_rect(glyph * cell_width, 0, cell_width, to_pixels(hud, ROW_HEIGHT));
		x -= hud->advances[glyph];
		status = dmg_image_blend(
			hud->shown, (struct dmg_boxes){&box, 1}, hud->sheet, &cell, x, box.y1, 255);
	}
	return status == DMG_OK ? dmg_layer_damage_image(hud->layer, hud->image, &box) : status;
}

static void describe(const struct hud_content *content, char texts[ROWS][TEXT_BYTES]) {
	const struct figures *figures = &content->figures;
	if (content->state) {
		snprintf(texts[ROW_RATE], TEXT_BYTES, "%s", content->state);
	} else if (figures->frames > 0) {
		snprintf(texts[ROW_RATE], TEXT_BYTES, "%.1f fps", figures->frames_per_second);
	}
	if (figures->frames > 0) {
		snprintf(texts[ROW_CPU], TEXT_BYTES, "%.2f ms a frame", figures->cpu_ms);
		snprintf(texts[ROW_REPAINTED], TEXT_BYTES, "%.1f%%", 100 * figures->repainted_share);
		snprintf(texts[ROW_SENT], TEXT_BYTES, "%.0f (%.0f%% of area)", figures->sent_boxes,
			100 * figures->sent_share);
	}
	snprintf(texts[ROW_COUNT], TEXT_BYTES, "%" PRIu32, content->count);
	if (strcmp(content->mode, content->painted_mode) == 0) {
		snprintf(texts[ROW_MODE], TEXT_BYTES, "%s", content->mode);
	} else {
		snprintf(texts[ROW_MODE], TEXT_BYTES, "%s (%s)", content->mode, content->painted_mode);
	}
	snprintf(texts[ROW_DRAW_CALLS], TEXT_BYTES, "%" PRIu64, content->draw_calls);
	if (content->gl_name) {
		// Versions follow the name in brackets, and would not fit.
		const char *details = strstr(content->gl_name, " (");
		snprintf(texts[ROW_RENDERER], TEXT_BYTES, "%s on %.*s", content->renderer,
			details ? (int)(details - content->gl_name) : TEXT_BYTES, content->gl_name);
	} else {
		snprintf(texts[ROW_RENDERER], TEXT_BYTES, "%s with %s kernels", content->renderer,
			dmg_kernels_name(dmg_kernels_current()));
	}
}

enum dmg_status hud_show(struct hud *hud, const struct hud_content *content) {
	char texts[ROWS][TEXT_BYTES] = {{0}};
	describe(content, texts);
	enum dmg_status status = DMG_OK;
	for (int row = 0; row < ROWS && status == DMG_OK; row++) {
		if (strcmp(texts[row], hud->texts[row]) != 0) {
			memcpy(hud->texts[row], texts[row], TEXT_BYTES);
			status = write_value(hud, row, texts[row]);
		}
	}
	return status;
}
