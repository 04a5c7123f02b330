/* Draws faults and waste with cairo. */
#include "pictures.h"

#include <math.h>

#include "base/box.h"

enum {
	MAX_PICTURE_SIDE = 2048,
	/* A detail's size in the picture's pixels, and the margin around the fault in the buffer's. */
	DETAIL_WIDTH = 360,
	DETAIL_HEIGHT = 240,
	DETAIL_MARGIN = 6,
	MAX_ZOOM = 8,
	/* A fault's shorter side is enlarged to this, even if its longer side is then cut off. */
	MIN_THICKNESS = 6,
	CHECKER_SIDE = 8,
};

const struct waste_band picture_waste_bands[WASTE_BAND_COUNT] = {
	{1, 0xffe066, "once"},
	{2, 0xffa033, "2 to 9 times"},
	{10, 0xe0452b, "10 to 99 times"},
	{100, 0x70104d, "100 times or more"},
};

struct viewpoint picture_whole(pixman_image_t *image) {
	const int32_t width = pixman_image_get_width(image), height = pixman_image_get_height(image);
	return (struct viewpoint){
		{0, 0, width, height}, 1, dmg_divide_up(dmg_max(width, height), MAX_PICTURE_SIDE)};
}

static pixman_box32_t largest_box(const struct fault *fault) {
	int count;
	const pixman_box32_t *boxes = pixman_region32_rectangles(&fault->wrong, &count);
	pixman_box32_t largest = fault->bounds;
	int64_t largest_area = 0;
	for (int i = 0; i < count; i++) {
		const int64_t area = (int64_t)(boxes[i].x2 - boxes[i].x1) * (boxes[i].y2 - boxes[i].y1);
		if (area > largest_area) {
			largest = boxes[i];
			largest_area = area;
		}
	}
	return largest;
}

static int32_t fitting_zoom(const pixman_box32_t *box) {
	return dmg_min(DETAIL_WIDTH / (box->x2 - box->x1 + 2 * DETAIL_MARGIN),
		DETAIL_HEIGHT / (box->y2 - box->y1 + 2 * DETAIL_MARGIN));
}

/* Where `length` pixels start that are centered on from..to, or show its start if it is longer. */
static int32_t detail_start(int32_t from, int32_t to, int32_t length, int32_t limit) {
	const int32_t start = to - from < length ? (from + to - length) / 2 : from - DETAIL_MARGIN;
	return dmg_max(0, dmg_min(start, limit - length));
}

struct viewpoint picture_detail(const struct fault *fault) {
	/* The middle of scattered pixels may hold none of them. */
	const pixman_box32_t box =
		fitting_zoom(&fault->bounds) > 0 ? fault->bounds : largest_box(fault);
	const int32_t thickness = dmg_max(1, dmg_min(box.x2 - box.x1, box.y2 - box.y1));
	const int32_t zoom =
		dmg_min(MAX_ZOOM, dmg_max(fitting_zoom(&box), dmg_divide_up(MIN_THICKNESS, thickness)));

	const struct rect whole = picture_whole(fault->expected).area;
	struct rect area = {
		.width = dmg_min(whole.width, DETAIL_WIDTH / zoom),
		.height = dmg_min(whole.height, DETAIL_HEIGHT / zoom),
	};
	area.x = detail_start(box.x1, box.x2, area.width, whole.width);
	area.y = detail_start(box.y1, box.y2, area.height, whole.height);
	return (struct viewpoint){area, zoom, 1};
}

static void set_color(cairo_t *cairo, uint32_t color, double alpha) {
	cairo_set_source_rgba(
		cairo, (color >> 16) / 255.0, (color >> 8 & 0xff) / 255.0, (color & 0xff) / 255.0, alpha);
}

/* The buffer's pixels that one of the picture's stands for. */
static pixman_box32_t source_box(const struct viewpoint *viewpoint, int32_t column, int32_t row) {
	const struct rect *area = &viewpoint->area;
	const int32_t x = area->x + column * viewpoint->shrink / viewpoint->zoom;
	const int32_t y = area->y + row * viewpoint->shrink / viewpoint->zoom;
	return (pixman_box32_t){x, y, dmg_min(x + viewpoint->shrink, area->x + area->width),
		dmg_min(y + viewpoint->shrink, area->y + area->height)};
}

/* The box's average color, composited over a gray. */
static uint32_t average_over(pixman_image_t *image, const pixman_box32_t *box, uint32_t gray) {
	const bool has_alpha = PIXMAN_FORMAT_A(pixman_image_get_format(image)) > 0;
	const size_t pitch = (size_t)pixman_image_get_stride(image) / 4;
	uint32_t sums[3] = {0}, count = 0;
	for (int32_t y = box->y1; y < box->y2; y++) {
		const uint32_t *row = pixman_image_get_data(image) + (size_t)y * pitch;
		for (int32_t x = box->x1; x < box->x2; x++, count++) {
			const uint32_t behind = has_alpha ? gray * (255 - (row[x] >> 24)) / 255 : 0;
			for (int i = 0; i < 3; i++) {
				sums[i] += (row[x] >> 8 * i & 0xff) + behind;
			}
		}
	}
	uint32_t color = 0;
	for (int i = 0; i < 3 && count > 0; i++) {
		color |= (uint32_t)dmg_min(255, (int32_t)(sums[i] / count)) << 8 * i;
	}
	return color;
}

static uint32_t *picture_row(cairo_surface_t *picture, int32_t y) {
	return (uint32_t *)(cairo_image_surface_get_data(picture) +
		y * cairo_image_surface_get_stride(picture));
}

/*
 * Starts a picture with the image, over a checkerboard that shows where it is translucent. cairo
 * cannot do the scaling: it draws nothing of an image whose side is close to DMG_MAX_SIDE.
 */
static cairo_t *begin_picture(pixman_image_t *image, const struct viewpoint *viewpoint) {
	const int32_t width = dmg_divide_up(viewpoint->area.width * viewpoint->zoom, viewpoint->shrink);
	const int32_t height =
		dmg_divide_up(viewpoint->area.height * viewpoint->zoom, viewpoint->shrink);
	cairo_surface_t *picture = cairo_image_surface_create(CAIRO_FORMAT_RGB24, width, height);
	for (int32_t y = 0; y < height && cairo_surface_status(picture) == CAIRO_STATUS_SUCCESS; y++) {
		uint32_t *row = picture_row(picture, y);
		for (int32_t x = 0; x < width; x++) {
			const pixman_box32_t box = source_box(viewpoint, x, y);
			const bool is_light = (x / CHECKER_SIDE + y / CHECKER_SIDE) % 2 == 1;
			row[x] = average_over(image, &box, is_light ? 0xff : 0xcc);
		}
	}
	cairo_surface_mark_dirty(picture);
	cairo_t *cairo = cairo_create(picture);
	cairo_surface_destroy(picture);
	return cairo;
}

static cairo_surface_t *end_picture(cairo_t *cairo) {
	/* The context's error does not reach its target. An invalid size makes a surface with one. */
	cairo_surface_t *picture = cairo_status(cairo) == CAIRO_STATUS_SUCCESS
		? cairo_surface_reference(cairo_get_target(cairo))
		: cairo_image_surface_create(CAIRO_FORMAT_RGB24, -1, -1);
	cairo_destroy(cairo);
	return picture;
}

/* Makes the picture gray and pale, so that no color in it is taken for a mark. */
static void fade(cairo_t *cairo) {
	set_color(cairo, 0xffffff, 1);
	cairo_set_operator(cairo, CAIRO_OPERATOR_HSL_SATURATION);
	cairo_paint(cairo);
	cairo_set_operator(cairo, CAIRO_OPERATOR_OVER);
	cairo_paint_with_alpha(cairo, 0.65);
}

/* Adds the box to the path, rounded outwards to the picture's pixels and then grown. */
static void add_box(
	cairo_t *cairo, const struct viewpoint *viewpoint, const pixman_box32_t *box, double growth) {
	const double scale = (double)viewpoint->zoom / viewpoint->shrink;
	const double x1 = floor((box->x1 - viewpoint->area.x) * scale) - growth;
	const double y1 = floor((box->y1 - viewpoint->area.y) * scale) - growth;
	const double x2 = ceil((box->x2 - viewpoint->area.x) * scale) + growth;
	const double y2 = ceil((box->y2 - viewpoint->area.y) * scale) + growth;
	cairo_rectangle(cairo, x1, y1, x2 - x1, y2 - y1);
}

static void fill_region(
	cairo_t *cairo, const struct viewpoint *viewpoint, const pixman_region32_t *region) {
	int count;
	const pixman_box32_t *boxes = pixman_region32_rectangles(region, &count);
	for (int i = 0; i < count; i++) {
		add_box(cairo, viewpoint, &boxes[i], 0);
		cairo_fill(cairo);
	}
}

static void outline_region(
	cairo_t *cairo, const struct viewpoint *viewpoint, const pixman_region32_t *region) {
	int count;
	const pixman_box32_t *boxes = pixman_region32_rectangles(region, &count);
	cairo_set_line_width(cairo, 1);
	for (int i = 0; i < count; i++) {
		add_box(cairo, viewpoint, &boxes[i], -0.5);
		cairo_stroke(cairo);
	}
}

static void mark_detail(
	cairo_t *cairo, const struct fault *fault, const struct viewpoint *viewpoint) {
	const struct rect area = picture_detail(fault).area;
	if (area.width == viewpoint->area.width && area.height == viewpoint->area.height) {
		return;
	}
	/* The page shows the picture at about a detail's width, where the line must still be seen. */
	const int32_t side = dmg_max(viewpoint->area.width, viewpoint->area.height) / viewpoint->shrink;
	const double width = 1 + dmg_divide_up(side, DETAIL_WIDTH);
	const pixman_box32_t box = {area.x, area.y, area.x + area.width, area.y + area.height};
	set_color(cairo, COLOR_DETAIL, 1);
	cairo_set_line_width(cairo, width);
	add_box(cairo, viewpoint, &box, width / 2);
	cairo_stroke(cairo);
}

cairo_surface_t *picture_shown(const struct fault *fault, const struct viewpoint *viewpoint) {
	return end_picture(begin_picture(fault->shown, viewpoint));
}

cairo_surface_t *picture_expected(const struct fault *fault, const struct viewpoint *viewpoint) {
	return end_picture(begin_picture(fault->expected, viewpoint));
}

cairo_surface_t *picture_difference(const struct fault *fault, const struct viewpoint *viewpoint) {
	cairo_t *cairo = begin_picture(fault->expected, viewpoint);
	fade(cairo);
	set_color(cairo, COLOR_DECLARED, 0.2);
	fill_region(cairo, viewpoint, &fault->declared);
	set_color(cairo, COLOR_DECLARED, 1);
	outline_region(cairo, viewpoint, &fault->declared);
	mark_detail(cairo, fault, viewpoint);
	set_color(cairo, COLOR_WRONG, 1);
	fill_region(cairo, viewpoint, &fault->wrong);
	return end_picture(cairo);
}

static uint32_t most_waste(const uint32_t *waste, int32_t width, const pixman_box32_t *box) {
	uint32_t most = 0;
	for (int32_t y = box->y1; y < box->y2; y++) {
		for (int32_t x = box->x1; x < box->x2; x++) {
			const uint32_t count = waste[(size_t)y * (size_t)width + (size_t)x];
			most = count > most ? count : most;
		}
	}
	return most;
}

/* Keeps a quarter of the pixel, so that the surface can be recognized under the color. */
static uint32_t tint(uint32_t pixel, uint32_t count) {
	for (int i = WASTE_BAND_COUNT - 1; i >= 0; i--) {
		if (count >= picture_waste_bands[i].min_count) {
			return 3 * (picture_waste_bands[i].color >> 2 & 0x3f3f3f) + (pixel >> 2 & 0x3f3f3f);
		}
	}
	return pixel;
}

cairo_surface_t *picture_waste(const struct surface_findings *surface) {
	const struct viewpoint viewpoint = picture_whole(surface->waste_picture);
	cairo_t *cairo = begin_picture(surface->waste_picture, &viewpoint);
	fade(cairo);
	cairo_surface_t *picture = end_picture(cairo);
	if (cairo_surface_status(picture) != CAIRO_STATUS_SUCCESS) {
		return picture;
	}

	cairo_surface_flush(picture);
	const int32_t width = cairo_image_surface_get_width(picture);
	for (int32_t y = 0; y < cairo_image_surface_get_height(picture); y++) {
		uint32_t *row = picture_row(picture, y);
		for (int32_t x = 0; x < width; x++) {
			const pixman_box32_t box = source_box(&viewpoint, x, y);
			row[x] = tint(row[x], most_waste(surface->waste, viewpoint.area.width, &box));
		}
	}
	cairo_surface_mark_dirty(picture);
	return picture;
}
