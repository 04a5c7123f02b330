/* Each shape is drawn about the origin, within a radius of 1. */
#include "shapes.h"

#include <cairo.h>
#include <math.h>
#include <stddef.h>

#include "noise.h"

#define TURN (2 * M_PI)

struct style {
	/* In turns of the colour wheel. */
	double hue;
	/* How many petals, points or sides. */
	int points;
	/* From 0 to 1. */
	double plumpness;
};

/* A wheel of soft colours, paler towards a lightness of 1 and darker below 0. */
static double channel(double hue, double lightness) {
	const double pure = 0.64 + 0.36 * cos(TURN * hue);
	return lightness < 0 ? pure * (1 + lightness) : pure + (1 - pure) * lightness;
}

static void set_color(cairo_t *cairo, double hue, double lightness) {
	cairo_set_source_rgb(cairo, channel(hue, lightness), channel(hue - 1.0 / 3, lightness),
		channel(hue - 2.0 / 3, lightness));
}

static void add_stop(cairo_pattern_t *pattern, double offset, double hue, double lightness) {
	cairo_pattern_add_color_stop_rgb(pattern, offset, channel(hue, lightness),
		channel(hue - 1.0 / 3, lightness), channel(hue - 2.0 / 3, lightness));
}

static void set_glow(cairo_t *cairo, double hue) {
	cairo_pattern_t *glow = cairo_pattern_create_radial(-0.15, -0.2, 0, 0, 0, 1);
	add_stop(glow, 0, hue + 0.08, 0.85);
	add_stop(glow, 0.55, hue, 0.1);
	add_stop(glow, 1, hue - 0.08, -0.15);
	cairo_set_source(cairo, glow);
	cairo_pattern_destroy(glow);
}

static void line_to_polar(cairo_t *cairo, double radius, double turns) {
	cairo_line_to(cairo, radius * sin(TURN * turns), -radius * cos(TURN * turns));
}

static void fill_disc(cairo_t *cairo, double x, double y, double radius) {
	cairo_arc(cairo, x, y, radius, 0, TURN);
	cairo_fill(cairo);
}

static void draw_star(cairo_t *cairo, const struct style *style) {
	for (int i = 0; i < 2 * style->points; i++) {
		line_to_polar(cairo, i % 2 ? 0.3 + 0.25 * style->plumpness : 1, 0.5 * i / style->points);
	}
	cairo_fill(cairo);
}

static void draw_flower(cairo_t *cairo, const struct style *style) {
	const double width = (2.2 + 1.2 * style->plumpness) / style->points;
	for (int i = 0; i < style->points; i++) {
		cairo_move_to(cairo, 0, 0);
		cairo_curve_to(cairo, -1.6 * width, -1.3, 1.6 * width, -1.3, 0, 0);
		cairo_rotate(cairo, TURN / style->points);
	}
	cairo_fill(cairo);
	set_color(cairo, 0.12, 0.3);
	fill_disc(cairo, 0, 0, 0.2);
}

static void draw_gem(cairo_t *cairo, const struct style *style) {
	const double table = 0.4 + 0.2 * style->plumpness, step = 1.0 / style->points;
	for (int i = 0; i < style->points; i++) {
		cairo_move_to(cairo, 0, 0);
		line_to_polar(cairo, 1, i * step);
		line_to_polar(cairo, 1, (i + 1) * step);
		set_color(cairo, style->hue, 0.45 * cos(TURN * (i * step + 0.2)));
		cairo_fill(cairo);
	}
	for (int i = 0; i < style->points; i++) {
		line_to_polar(cairo, table, i * step);
	}
	set_glow(cairo, style->hue);
	cairo_fill(cairo);
}

static void draw_snowflake(cairo_t *cairo, const struct style *style) {
	const double fork = 0.4 + 0.2 * style->plumpness;
	for (int i = 0; i < style->points; i++) {
		cairo_move_to(cairo, 0, 0);
		cairo_line_to(cairo, 0, -0.92);
		cairo_move_to(cairo, -0.2, -fork - 0.22);
		cairo_line_to(cairo, 0, -fork);
		cairo_line_to(cairo, 0.2, -fork - 0.22);
		cairo_rotate(cairo, TURN / style->points);
	}
	cairo_set_line_width(cairo, 0.13);
	cairo_set_line_cap(cairo, CAIRO_LINE_CAP_ROUND);
	cairo_stroke(cairo);
}

static void draw_heart(cairo_t *cairo, const struct style *style) {
	const double width = 1.05 + 0.4 * style->plumpness;
	cairo_move_to(cairo, 0, 0.9);
	cairo_curve_to(cairo, -width * 1.3, -0.2, -0.55, -1.3, 0, -0.45);
	cairo_curve_to(cairo, 0.55, -1.3, width * 1.3, -0.2, 0, 0.9);
	cairo_fill(cairo);
}

static void draw_pinwheel(cairo_t *cairo, const struct style *style) {
	for (int i = 0; i < style->points; i++) {
		cairo_move_to(cairo, 0, 0);
		cairo_curve_to(cairo, -0.35 - 0.3 * style->plumpness, -0.35, -0.3, -0.85, 0.2, -0.97);
		cairo_curve_to(cairo, 0, -0.7, -0.05, -0.4, 0, 0);
		set_color(cairo, style->hue + 0.25 * i / style->points, 0.15);
		cairo_fill(cairo);
		cairo_rotate(cairo, TURN / style->points);
	}
}

static void draw_planet(cairo_t *cairo, const struct style *style) {
	fill_disc(cairo, 0, 0, 0.55);
	cairo_save(cairo);
	cairo_rotate(cairo, -0.1 * style->points);
	cairo_scale(cairo, 1, 0.25 + 0.15 * style->plumpness);
	// The far side of the ring is behind the globe.
	cairo_arc(cairo, 0, 0, 0.92, -0.95, M_PI + 0.95);
	cairo_restore(cairo);
	set_color(cairo, style->hue + 0.15, 0.6);
	cairo_set_line_width(cairo, 0.11);
	cairo_stroke(cairo);
}

pixman_image_t *shapes_draw(uint32_t number, int32_t side, bool opaque) {
	static void (*const kinds[])(cairo_t *, const struct style *) = {
		draw_star, draw_flower, draw_gem, draw_snowflake, draw_heart, draw_pinwheel, draw_planet};
	pixman_image_t *image =
		pixman_image_create_bits(opaque ? PIXMAN_x8r8g8b8 : PIXMAN_a8r8g8b8, side, side, NULL, 0);
	if (!image) {
		return NULL;
	}
	// Steps of the golden ratio never come back to a hue.
	const struct style style = {.hue = fmod(0.12 + number * 0.6180339887, 1),
		.points = 5 + (int)(noise_bits(40, number) % 4),
		.plumpness = noise_unit(41, number)};
	cairo_surface_t *surface =
		cairo_image_surface_create_for_data((unsigned char *)pixman_image_get_data(image),
			CAIRO_FORMAT_ARGB32, side, side, pixman_image_get_stride(image));
	cairo_t *cairo = cairo_create(surface);
	if (opaque) {
		set_color(cairo, style.hue, -0.7);
		cairo_paint(cairo);
	}
	cairo_translate(cairo, side / 2.0, side / 2.0);
	cairo_scale(cairo, side * 0.48, side * 0.48);
	set_glow(cairo, style.hue);
	kinds[number % (sizeof(kinds) / sizeof(*kinds))](cairo, &style);
	const bool drawn = cairo_status(cairo) == CAIRO_STATUS_SUCCESS;
	cairo_destroy(cairo);
	cairo_surface_destroy(surface);
	if (!drawn) {
		pixman_image_unref(image);
		return NULL;
	}
	return image;
}
