/* A compositor with a renderer of its own, and no scene: one window on a rotated, scaled output. */
#include <damage/damage.h>
#include <stdio.h>

enum {
	WIDTH = 1920,
	HEIGHT = 1080,
	WINDOW_X = 100,
	WINDOW_Y = 50
};

/* The client draws at scale 2. */
static const struct dmg_mapping window = {.size = sizeof(window),
	.buffer_width = 800,
	.buffer_height = 600,
	.scale_x = {1, 2},
	.scale_y = {1, 2},
	.filter = DMG_FILTER_BILINEAR};

/* The output is at scale 1.5. */
static const struct dmg_mapping output = {.size = sizeof(output),
	.buffer_width = WIDTH,
	.buffer_height = HEIGHT,
	.transform = DMG_TRANSFORM_90,
	.scale_x = {120, 180},
	.scale_y = {120, 180}};

/* A vertex shader would take the matrix as it is. pixman has rows first, and counts in pixels. */
static bool to_buffer_pixels(const struct dmg_mapping *mapping, pixman_f_transform_t *out) {
	float matrix[9];
	if (dmg_mapping_matrix(mapping, matrix) != DMG_OK) {
		return false;
	}
	for (int i = 0; i < 9; i++) {
		out->m[i % 3][i / 3] = matrix[i];
	}
	return pixman_f_transform_scale(out, NULL, mapping->buffer_width, mapping->buffer_height);
}

/* From the output's pixels to the layout, to the window's surface, to its buffer. */
static bool set_sampling(pixman_image_t *buffer) {
	pixman_f_transform_t to_output, to_window, path;
	pixman_transform_t fixed;
	if (!to_buffer_pixels(&output, &to_output) || !to_buffer_pixels(&window, &to_window) ||
		!pixman_f_transform_invert(&path, &to_output)) {
		return false;
	}
	pixman_f_transform_translate(&path, NULL, -WINDOW_X, -WINDOW_Y);
	pixman_f_transform_multiply(&path, &to_window, &path);
	return pixman_transform_from_pixman_f_transform(&fixed, &path) &&
		pixman_image_set_transform(buffer, &fixed) &&
		pixman_image_set_filter(buffer, PIXMAN_FILTER_BILINEAR, NULL, 0);
}

static void render(pixman_image_t *target, pixman_image_t *buffer) {
	pixman_image_composite32(PIXMAN_OP_SRC, buffer, NULL, target, 0, 0, 0, 0, 0, 0, WIDTH, HEIGHT);
}

static bool repaint(struct dmg_tracker *tracker, pixman_image_t *screen, pixman_image_t *buffer) {
	struct dmg_frame *frame;
	if (dmg_tracker_begin_buffer(tracker, screen, &frame) != DMG_OK) {
		return false;
	}
	// pixman copies the region, although it does not declare it const.
	pixman_region32_t clip = *dmg_frame_repaint_region(frame);
	if (!pixman_image_set_clip_region32(screen, &clip)) {
		dmg_frame_abort(frame);
		return false;
	}
	render(screen, buffer);
	const pixman_box32_t box = dmg_frame_damage_region(frame)->extents;
	printf("damage: %dx%d at %d,%d\n", box.x2 - box.x1, box.y2 - box.y1, box.x1, box.y1);
	return dmg_frame_commit(frame) == DMG_OK;
}

int main(void) {
	pixman_image_t *buffer = pixman_image_create_bits(
		PIXMAN_x8r8g8b8, window.buffer_width, window.buffer_height, NULL, 0);
	pixman_image_t *screen = pixman_image_create_bits(PIXMAN_x8r8g8b8, WIDTH, HEIGHT, NULL, 0);
	pixman_image_t *full = pixman_image_create_bits(PIXMAN_x8r8g8b8, WIDTH, HEIGHT, NULL, 0);
	struct dmg_tracker *tracker;
	if (buffer == NULL || screen == NULL || full == NULL || !set_sampling(buffer) ||
		dmg_tracker_create(WIDTH, HEIGHT, NULL, &tracker) != DMG_OK) {
		return 1;
	}
	bool ok = repaint(tracker, screen, buffer);

	// The client draws a letter, and commits it with its damage.
	const struct dmg_boxes letter = {&(pixman_box32_t){60, 80, 80, 120}, 1};
	ok = ok && dmg_image_fill(buffer, letter, (pixman_color_t){0xffff, 0, 0, 0xffff}) == DMG_OK;
	dmg_accumulator_add_mapped(
		dmg_tracker_damage(tracker), letter, &window, WINDOW_X, WINDOW_Y, &output);
	ok = ok && repaint(tracker, screen, buffer);

	render(full, buffer);
	struct dmg_verdict verdict = {.size = sizeof(verdict)};
	ok = ok && dmg_verify(screen, full, (struct dmg_boxes){0}, &verdict) == DMG_OK;
	printf("%d pixels differ from a full repaint\n", (int)verdict.missed_pixels);

	dmg_tracker_destroy(tracker);
	pixman_image_unref(full);
	pixman_image_unref(screen);
	pixman_image_unref(buffer);
	return !ok;
}
