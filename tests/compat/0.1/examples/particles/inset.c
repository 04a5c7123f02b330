#include "inset.h"

#include <cairo.h>
#include <math.h>
#include <string.h>

enum {
	MARGIN = 16,
	BORDER = 4,
	SMALLEST_SIDE = 32,
};

static cairo_surface_t *wrap(pixman_image_t *image) {
	return cairo_image_surface_create_for_data((unsigned char *)pixman_image_get_data(image),
		CAIRO_FORMAT_ARGB32, pixman_image_get_width(image), pixman_image_get_height(image),
		pixman_image_get_stride(image));
}

static void draw_page(cairo_t *cairo, pixman_image_t *page, double x, double y, double side) {
	const int width = pixman_image_get_width(page), height = pixman_image_get_height(page);
	const double scale = side / (width > height ? width : height);
	cairo_surface_t *surface = wrap(page);
	cairo_save(cairo);
	cairo_translate(cairo, x, y);
	cairo_scale(cairo, scale, scale);
	cairo_rectangle(cairo, 0, 0, width, height);
	cairo_set_source_rgb(cairo, 0.035, 0.045, 0.115);
	cairo_fill_preserve(cairo);
	cairo_set_source_surface(cairo, surface, 0, 0);
	// The default filter reads every texel, which takes longer than a frame.
	cairo_pattern_set_filter(cairo_get_source(cairo), CAIRO_FILTER_BILINEAR);
	cairo_fill(cairo);
	cairo_restore(cairo);
	cairo_surface_destroy(surface);
}

static void draw_pages(pixman_image_t *image, const struct dmg_atlas *atlas) {
	uint32_t count = 0;
	while (dmg_atlas_page_at(atlas, count)) {
		count++;
	}
	cairo_surface_t *surface = wrap(image);
	cairo_t *cairo = cairo_create(surface);
	cairo_set_source_rgb(cairo, 0.24, 0.28, 0.44);
	cairo_paint(cairo);
	const uint32_t columns = count > 1 ? (uint32_t)ceil(sqrt(count)) : 1;
	const double pitch = (double)(pixman_image_get_width(image) - BORDER) / columns;
	for (uint32_t i = 0; i < count && pitch > BORDER; i++) {
		pixman_image_t *page = dmg_atlas_page_at(atlas, i)->image;
		const uint32_t column = i % columns, row = i / columns;
		if (page) {
			draw_page(cairo, page, BORDER + column * pitch, BORDER + row * pitch, pitch - BORDER);
		}
	}
	cairo_destroy(cairo);
	cairo_surface_destroy(surface);
}

void inset_expire(struct inset *inset, struct dmg_tracker *tracker) {
	inset->expired = true;
	if (inset->image) {
		dmg_accumulator_add_box(dmg_tracker_damage(tracker), inset->box);
	}
}

void inset_hide(struct inset *inset, struct dmg_tracker *tracker) {
	if (inset->image) {
		inset_expire(inset, tracker);
		pixman_image_unref(inset->image);
		inset->image = NULL;
	}
}

void inset_show(struct inset *inset, struct dmg_tracker *tracker, const struct dmg_atlas *atlas) {
	const pixman_box32_t bounds = dmg_tracker_bounds(tracker);
	const int32_t side = (bounds.x2 < bounds.y2 ? bounds.x2 : bounds.y2) / 2;
	const pixman_box32_t box =
		dmg_box_from_rect(bounds.x2 - MARGIN - side, bounds.y2 - MARGIN - side, side, side);
	if (box.x2 != inset->box.x2 || box.y2 != inset->box.y2) {
		inset_hide(inset, tracker);
		inset->box = box;
	}
	if (!inset->image && side >= SMALLEST_SIDE) {
		inset->image = pixman_image_create_bits(PIXMAN_a8r8g8b8, side, side, NULL, 0);
		inset_expire(inset, tracker);
	}
	if (inset->image && inset->expired) {
		draw_pages(inset->image, atlas);
		inset->expired = false;
		inset->is_new = true;
	}
}

bool inset_is_only_damage(const struct inset *inset, struct dmg_tracker *tracker) {
	if (!inset->image) {
		return false;
	}
	const struct dmg_boxes damage = dmg_accumulator_boxes(dmg_tracker_damage(tracker));
	return damage.count == 1 && memcmp(damage.items, &inset->box, sizeof(inset->box)) == 0;
}
