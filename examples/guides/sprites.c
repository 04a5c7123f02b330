/* Lays out sprites of a PNG, moves one of them, and saves the frame that the layer paints. */
#include <damage/cairo.h>
#include <damage/damage.h>
#include <stdio.h>

#define WIDTH 640
#define HEIGHT 480
#define SPRITES 50

/* Returns premultiplied pixels, or says what went wrong and returns NULL. */
static pixman_image_t *load_png(const char *path) {
	cairo_surface_t *png = cairo_image_surface_create_from_png(path);
	if (cairo_surface_status(png) != CAIRO_STATUS_SUCCESS) {
		// cairo 1.16 reports a file that is not a PNG as a lack of memory.
		fprintf(stderr, "%s: not a readable PNG (%s)\n", path,
			cairo_status_to_string(cairo_surface_status(png)));
		cairo_surface_destroy(png);
		return NULL;
	}
	// The format that cairo chose depends on the file, so paint it into one that we know.
	const bool is_opaque = cairo_surface_get_content(png) == CAIRO_CONTENT_COLOR;
	pixman_image_t *image = pixman_image_create_bits(is_opaque ? PIXMAN_x8r8g8b8 : PIXMAN_a8r8g8b8,
		cairo_image_surface_get_width(png), cairo_image_surface_get_height(png), NULL, 0);
	cairo_surface_t *surface = NULL;
	bool ok = image != NULL && dmg_cairo_surface_create(image, &surface) == DMG_OK;
	if (ok) {
		cairo_t *cairo = cairo_create(surface);
		cairo_set_source_surface(cairo, png, 0, 0);
		cairo_paint(cairo);
		ok = cairo_status(cairo) == CAIRO_STATUS_SUCCESS;
		cairo_destroy(cairo);
	}
	cairo_surface_destroy(surface);
	cairo_surface_destroy(png);
	if (!ok) {
		fprintf(stderr, "%s: too large\n", path);
		if (image != NULL) {
			pixman_image_unref(image);
		}
	}
	return ok ? image : NULL;
}

static bool save_png(pixman_image_t *image, const char *path) {
	cairo_surface_t *surface;
	if (dmg_cairo_surface_create(image, &surface) != DMG_OK) {
		return false;
	}
	const cairo_status_t status = cairo_surface_write_to_png(surface, path);
	cairo_surface_destroy(surface);
	if (status != CAIRO_STATUS_SUCCESS) {
		fprintf(stderr, "%s: %s\n", path, cairo_status_to_string(status));
	}
	return status == CAIRO_STATUS_SUCCESS;
}

static bool paint_frame(
	struct dmg_tracker *tracker, struct dmg_layer *layer, pixman_image_t *buffer) {
	struct dmg_frame *frame;
	if (dmg_tracker_begin_buffer(tracker, buffer, &frame) != DMG_OK) {
		return false;
	}
	if (dmg_layer_paint_frame(layer, buffer, frame, DMG_PAINT_DAMAGE) != DMG_OK) {
		dmg_frame_abort(frame);
		return false;
	}
	const struct dmg_paint_stats *stats = dmg_layer_stats(layer);
	printf("restored %d pixels, drew %d of %d sprites\n", (int)stats->restored_pixels,
		(int)stats->drawn_sprites, SPRITES);
	return dmg_frame_commit(frame) == DMG_OK;
}

static bool run(struct dmg_tracker *tracker, struct dmg_layer *layer, pixman_image_t *buffer,
	pixman_image_t *picture) {
	const pixman_color_t white = {0xffff, 0xffff, 0xffff, 0xffff};
	dmg_image_id image = 0;
	dmg_sprite_id sprite = 0;
	bool ok = dmg_layer_set_background(layer, white, NULL) == DMG_OK &&
		dmg_layer_add_image(layer, picture, &image) == DMG_OK;
	for (int i = 0; i < SPRITES && ok; i++) {
		const int x = i % 10 * 40, y = i / 10 * 40;
		ok = dmg_sprite_add(layer, image, (float)x, (float)y, &sprite) == DMG_OK;
	}
	// The move damages the sprite's old place and its new one.
	return ok && paint_frame(tracker, layer, buffer) &&
		dmg_sprite_move(layer, sprite, 500, 350) == DMG_OK && paint_frame(tracker, layer, buffer);
}

int main(int argc, char **argv) {
	if (argc < 2 || argc > 3) {
		fprintf(stderr, "usage: sprites SPRITE.png [FRAME.png]\n");
		return 2;
	}
	pixman_image_t *picture = load_png(argv[1]);
	if (picture == NULL) {
		return 1;
	}
	pixman_image_t *buffer = pixman_image_create_bits(PIXMAN_x8r8g8b8, WIDTH, HEIGHT, NULL, 0);
	struct dmg_tracker *tracker = NULL;
	struct dmg_layer *layer = NULL;
	const bool ok = buffer != NULL && dmg_tracker_create(WIDTH, HEIGHT, NULL, &tracker) == DMG_OK &&
		dmg_layer_create(dmg_tracker_damage(tracker), &layer) == DMG_OK &&
		run(tracker, layer, buffer, picture) && (argc == 2 || save_png(buffer, argv[2]));
	dmg_layer_destroy(layer);
	dmg_tracker_destroy(tracker);
	if (buffer != NULL) {
		pixman_image_unref(buffer);
	}
	pixman_image_unref(picture);
	return !ok;
}
