/* Lays out a row of sprites, moves one of them, and lets the layer paint each frame. */
#include <damage/damage.h>
#include <stdio.h>

#define SIDE 8
#define SPRITES 50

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

static bool play(struct dmg_tracker *tracker, struct dmg_layer *layer, pixman_image_t *buffer,
	pixman_image_t *square) {
	const pixman_color_t black = {.alpha = 0xffff};
	const pixman_color_t red = {.red = 0xffff, .alpha = 0xffff};
	const pixman_box32_t all = {0, 0, SIDE, SIDE};
	dmg_image_id image = 0;
	dmg_sprite_id sprite = 0;
	bool ok = dmg_image_fill(square, (struct dmg_boxes){&all, 1}, red) == DMG_OK &&
		dmg_layer_set_background(layer, black, NULL) == DMG_OK &&
		dmg_layer_add_image(layer, square, &image) == DMG_OK;
	for (int i = 0; i < SPRITES && ok; i++) {
		ok = dmg_sprite_add(layer, image, (float)i * 12, 100, &sprite) == DMG_OK;
	}
	// The move damages the sprite's old place and its new one.
	return ok && paint_frame(tracker, layer, buffer) &&
		dmg_sprite_move(layer, sprite, 300, 200) == DMG_OK && paint_frame(tracker, layer, buffer);
}

int main(void) {
	static uint32_t buffer_pixels[640 * 480];
	static uint32_t square_pixels[SIDE * SIDE];
	pixman_image_t *images[] = {
		pixman_image_create_bits(PIXMAN_x8r8g8b8, 640, 480, buffer_pixels, 640 * 4),
		pixman_image_create_bits(PIXMAN_a8r8g8b8, SIDE, SIDE, square_pixels, SIDE * 4),
	};
	struct dmg_tracker *tracker = NULL;
	struct dmg_layer *layer = NULL;
	const bool ok = dmg_tracker_create(640, 480, NULL, &tracker) == DMG_OK &&
		dmg_layer_create(dmg_tracker_damage(tracker), &layer) == DMG_OK &&
		play(tracker, layer, images[0], images[1]);
	dmg_layer_destroy(layer);
	dmg_tracker_destroy(tracker);
	for (int i = 0; i < 2; i++) {
		if (images[i] != NULL) {
			pixman_image_unref(images[i]);
		}
	}
	return !ok;
}
