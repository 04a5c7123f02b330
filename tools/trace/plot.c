/* Renders the heat map, its title and its legend with cairo. */
#include "plot.h"

#include <inttypes.h>
#include <math.h>

#include "failure.h"
#include "format.h"
#include "options.h"

/* The layout, in pixels of the output image. */
enum {
	MARGIN = 24,
	TITLE_BASELINE = 36,
	SUBTITLE_BASELINE = 60,
	MAP_TOP = 76,
	MAP_TARGET_SIZE = 720,
	MIN_MAP_SIZE = 8,
	MIN_CONTENT_WIDTH = 640,
	LEGEND_HEIGHT = 108,
	BAR_HEIGHT = 16,
	SWATCH_WIDTH = 40,
	LINE_HEIGHT = 17,
	TICK_SPACING = 64,
	TITLE_FONT = 19,
	SMALL_FONT = 13,
};

enum {
	BACKGROUND_COLOUR = 0xffffff,
	TEXT_COLOUR = 0x1a1a1a,
	MUTED_COLOUR = 0x5a5a5a,
	NEVER_DAMAGED = 0xd9dde2,
};

/* Lightness decreases monotonically, so the scale works in greyscale and for the colour-blind. */
static const uint32_t palette[] = {
	0xfff3b0, 0xfdc75e, 0xf6903d, 0xe05547, 0xad2a62, 0x681a6e, 0x220f46};

struct plot {
	cairo_t *cairo;
	const struct heat *heat;
	uint64_t frames;
	/* The count at the top of the scale. */
	double peak;
	struct size map;
	int32_t content_width;
};

/* `position` is from 0 to 1. */
static uint32_t colour_at(double position) {
	const size_t last = sizeof(palette) / sizeof(*palette) - 1;
	const double scaled = position * (double)last;
	const size_t stop = scaled < (double)last ? (size_t)scaled : last - 1;
	uint32_t colour = 0;
	for (int shift = 0; shift < 24; shift += 8) {
		const double from = palette[stop] >> shift & 0xff, to = palette[stop + 1] >> shift & 0xff;
		colour |= (uint32_t)lround(from + (to - from) * (scaled - (double)stop)) << shift;
	}
	return colour;
}

/* Logarithmic, so that rare damage shows beside constant damage. */
static double scale_position(const struct plot *plot, double count) {
	return count > 1 ? log(count) / log(plot->peak) : 0;
}

static void set_colour(cairo_t *cairo, uint32_t colour) {
	cairo_set_source_rgb(
		cairo, (colour >> 16) / 255.0, (colour >> 8 & 0xff) / 255.0, (colour & 0xff) / 255.0);
}

static void fill_box(
	cairo_t *cairo, double x, double y, double width, double height, uint32_t colour) {
	set_colour(cairo, colour);
	cairo_rectangle(cairo, x, y, width, height);
	cairo_fill(cairo);
}

static double text_width(cairo_t *cairo, const char *text) {
	cairo_text_extents_t extents;
	cairo_text_extents(cairo, text, &extents);
	return extents.x_advance;
}

/* `anchor` aligns the text at x: 0 is left, 0.5 centred and 1 right. */
static void draw_text(cairo_t *cairo, double x, double baseline, double anchor, const char *text) {
	cairo_move_to(cairo, round(x - anchor * text_width(cairo, text)), baseline);
	cairo_show_text(cairo, text);
}

static void set_font(cairo_t *cairo, double size, cairo_font_weight_t weight, uint32_t colour) {
	cairo_select_font_face(cairo, "sans-serif", CAIRO_FONT_SLANT_NORMAL, weight);
	cairo_set_font_size(cairo, size);
	set_colour(cairo, colour);
}

static bool font_has_glyph(cairo_t *cairo, const char *character) {
	cairo_glyph_t *glyphs = NULL;
	int count = 0;
	const cairo_status_t status = cairo_scaled_font_text_to_glyphs(
		cairo_get_scaled_font(cairo), 0, 0, character, -1, &glyphs, &count, NULL, NULL, NULL);
	const bool has = status == CAIRO_STATUS_SUCCESS && count > 0 && glyphs[0].index != 0;
	cairo_glyph_free(glyphs);
	return has;
}

/* cairo has no font fallback, so a missing glyph is drawn as its code point. */
static void draw_title(const struct plot *plot, const char *title) {
	cairo_t *cairo = plot->cairo;
	set_font(cairo, TITLE_FONT, CAIRO_FONT_WEIGHT_BOLD, TEXT_COLOUR);
	const double limit = MARGIN + plot->content_width - text_width(cairo, "...");
	double x = MARGIN;
	for (size_t length; *title; title += length) {
		const int32_t point = cli_decode_utf8(title, &length);
		char piece[16] = "";
		memcpy(piece, title, length);
		if (!font_has_glyph(cairo, piece)) {
			snprintf(piece, sizeof(piece), "<U+%04" PRIX32 ">", (uint32_t)point);
		}
		const double width = text_width(cairo, piece);
		const bool fits = x + width <= limit;
		draw_text(cairo, x, TITLE_BASELINE, 0, fits ? piece : "...");
		if (!fits) {
			break;
		}
		x += width;
	}
}

static void draw_subtitle(const struct plot *plot, enum trace_space space) {
	const struct heat *heat = plot->heat;
	char cells[64] = "", text[192];
	if (heat->cell_side > 1) {
		snprintf(cells, sizeof(cells), ", averaged over squares of %" PRId32, heat->cell_side);
	}
	snprintf(text, sizeof(text), "%s frame%s, %" PRId32 "x%" PRId32 " pixels in %s space%s",
		format_count(plot->frames).text, format_plural(plot->frames), heat->size.width,
		heat->size.height, space_names[space], cells);
	set_font(plot->cairo, SMALL_FONT, CAIRO_FONT_WEIGHT_NORMAL, MUTED_COLOUR);
	draw_text(plot->cairo, MARGIN, SUBTITLE_BASELINE, 0, text);
}

static void draw_map(const struct plot *plot) {
	const struct heat *heat = plot->heat;
	const struct size map = plot->map;
	fill_box(plot->cairo, MARGIN - 1, MAP_TOP - 1, map.width + 2, map.height + 2, MUTED_COLOUR);
	cairo_surface_t *image = cairo_get_target(plot->cairo);
	cairo_surface_flush(image);
	uint32_t *pixels = (uint32_t *)(void *)cairo_image_surface_get_data(image);
	const int stride = cairo_image_surface_get_stride(image) / (int)sizeof(*pixels);
	for (int32_t y = 0; pixels && y < map.height; y++) {
		for (int32_t x = 0; x < map.width; x++) {
			const double count =
				heat_at(heat, x * heat->columns / map.width, y * heat->rows / map.height);
			pixels[(MAP_TOP + y) * stride + MARGIN + x] =
				count > 0 ? colour_at(scale_position(plot, count)) : NEVER_DAMAGED;
		}
	}
	cairo_surface_mark_dirty(image);
}

static void draw_tick(
	const struct plot *plot, double x, double top, double anchor, uint64_t count) {
	cairo_t *cairo = plot->cairo;
	fill_box(cairo, round(x - anchor), top, 1, 4, TEXT_COLOUR);
	draw_text(cairo, x, top + LINE_HEIGHT, anchor, format_count(count).text);
	if (count <= plot->frames) {
		set_colour(cairo, MUTED_COLOUR);
		draw_text(cairo, x, top + 2 * LINE_HEIGHT, anchor,
			format_share((double)count / (double)plot->frames).text);
	}
}

static void draw_legend(const struct plot *plot) {
	cairo_t *cairo = plot->cairo;
	const int32_t top = MAP_TOP + plot->map.height + 2 * LINE_HEIGHT + 4;
	const int32_t bottom = top + BAR_HEIGHT, left = MARGIN + SWATCH_WIDTH + MARGIN;
	const int32_t width = MARGIN + plot->content_width - left;
	set_font(cairo, SMALL_FONT, CAIRO_FONT_WEIGHT_NORMAL, TEXT_COLOUR);
	draw_text(cairo, MARGIN, top - 8, 0,
		"Frames that damage the pixel, and their share of all frames (logarithmic)");
	draw_text(cairo, MARGIN + SWATCH_WIDTH / 2.0, bottom + LINE_HEIGHT, 0.5, "never");
	fill_box(cairo, MARGIN, top, SWATCH_WIDTH, BAR_HEIGHT, NEVER_DAMAGED);
	for (int32_t x = 0; x < width; x++) {
		fill_box(cairo, left + x, top, 1, BAR_HEIGHT, colour_at(x / (width - 1.0)));
	}

	const uint64_t peak = (uint64_t)plot->peak;
	draw_tick(plot, left, bottom, 0, 1);
	draw_tick(plot, left + width, bottom, 1, peak);
	const double spacing = fmax(TICK_SPACING, text_width(cairo, format_count(peak).text) + 8);
	double last_x = spacing / 2;
	// Ticks at 3, 10, 30, 100 and so on, where their labels fit.
	for (uint64_t count = 3; count < peak; count = count % 3 == 0 ? count / 3 * 10 : count * 3) {
		const double x = scale_position(plot, (double)count) * width;
		if (x - last_x >= spacing && width - x >= 1.5 * spacing) {
			draw_tick(plot, left + x, bottom, 0.5, count);
			last_x = x;
		}
	}
}

static double find_peak(const struct heat *heat) {
	// The scale starts at 1, so its top must be above that.
	double peak = 2;
	for (int32_t row = 0; row < heat->rows; row++) {
		for (int32_t column = 0; column < heat->columns; column++) {
			peak = fmax(peak, heat_at(heat, column, row));
		}
	}
	return ceil(peak);
}

static int32_t larger(int32_t a, int32_t b) {
	return a > b ? a : b;
}

/* Small grids are scaled up by an integer factor, so that all cells have the same size. */
static struct size map_size(const struct heat *heat) {
	const int32_t zoom = larger(1, MAP_TARGET_SIZE / larger(heat->columns, heat->rows));
	return (struct size){
		larger(MIN_MAP_SIZE, zoom * heat->columns), larger(MIN_MAP_SIZE, zoom * heat->rows)};
}

/* Returns NULL if out of memory. */
static char *make_title(const struct surface *surface) {
	char *title = NULL;
	size_t size;
	FILE *stream = open_memstream(&title, &size);
	if (stream) {
		fputs("Damage of ", stream);
		surface_write_name(surface, stream);
		fclose(stream);
	}
	return title;
}

cairo_surface_t *plot_draw(
	const struct heat *heat, const struct surface *surface, enum trace_space space) {
	char *title = make_title(surface);
	if (!title) {
		fail_with_status(DMG_ERROR_NO_MEMORY);
		return NULL;
	}
	const struct size map = map_size(heat);
	const int32_t content_width = larger(map.width, MIN_CONTENT_WIDTH);
	cairo_surface_t *image = cairo_image_surface_create(
		CAIRO_FORMAT_RGB24, content_width + 2 * MARGIN, MAP_TOP + map.height + LEGEND_HEIGHT);
	const struct plot plot = {
		cairo_create(image), heat, surface->frames, find_peak(heat), map, content_width};
	set_colour(plot.cairo, BACKGROUND_COLOUR);
	cairo_paint(plot.cairo);
	draw_title(&plot, title);
	draw_subtitle(&plot, space);
	draw_map(&plot);
	draw_legend(&plot);

	const cairo_status_t status = cairo_status(plot.cairo);
	cairo_destroy(plot.cairo);
	free(title);
	if (status != CAIRO_STATUS_SUCCESS) {
		cli_error("cannot draw the picture: %s", cairo_status_to_string(status));
		cairo_surface_destroy(image);
		return NULL;
	}
	return image;
}
