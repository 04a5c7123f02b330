/* A toolkit with no window: hovers over each of three buttons in turn, and redraws only those. */
#include <damage/cairo.h>
#include <stdio.h>

#define WIDTH 400
#define HEIGHT 100
#define BUTTONS 3

struct button {
	pixman_box32_t box;
	bool is_hovered;
};

static void set_hovered(struct dmg_tracker *tracker, struct button *button, bool is_hovered) {
	if (button->is_hovered != is_hovered) {
		button->is_hovered = is_hovered;
		dmg_accumulator_add_box(dmg_tracker_damage(tracker), button->box);
	}
}

/* Draws as if for a full repaint, skips what the clip does not touch, and counts the rest. */
static int draw(cairo_t *cairo, const struct button *buttons) {
	cairo_set_source_rgb(cairo, 1, 1, 1);
	cairo_paint(cairo);
	int drawn = 0;
	for (int i = 0; i < BUTTONS; i++) {
		const pixman_box32_t box = buttons[i].box;
		if (dmg_cairo_needs_drawing(cairo, box.x1, box.y1, box.x2 - box.x1, box.y2 - box.y1)) {
			cairo_set_source_rgb(cairo, 0.2, buttons[i].is_hovered ? 0.7 : 0.4, 0.9);
			cairo_rectangle(cairo, box.x1, box.y1, box.x2 - box.x1, box.y2 - box.y1);
			cairo_fill(cairo);
			drawn++;
		}
	}
	return drawn;
}

/* With a window, a presenter fills in the canvas, and commits or aborts. */
static enum dmg_status paint_frame(
	struct dmg_tracker *tracker, pixman_image_t *image, const struct button *buttons) {
	struct dmg_canvas canvas = {.image = image};
	enum dmg_status status = dmg_tracker_begin_buffer(tracker, image, &canvas.frame);
	if (status != DMG_OK) {
		return status;
	}
	cairo_t *cairo;
	status = dmg_cairo_begin(&canvas, 1, &cairo);
	if (status == DMG_OK) {
		printf("drew %d of %d buttons\n", draw(cairo, buttons), BUTTONS);
		status = dmg_cairo_end(cairo);
	}
	if (status != DMG_OK) {
		dmg_frame_abort(canvas.frame);
		return status;
	}
	return dmg_frame_commit(canvas.frame);
}

int main(void) {
	struct button buttons[BUTTONS] = {
		{.box = {20, 30, 120, 70}}, {.box = {150, 30, 250, 70}}, {.box = {280, 30, 380, 70}}};
	pixman_image_t *image = pixman_image_create_bits(PIXMAN_x8r8g8b8, WIDTH, HEIGHT, NULL, 0);
	if (image == NULL) {
		return 1;
	}
	struct dmg_tracker *tracker = NULL;
	enum dmg_status status = dmg_tracker_create(WIDTH, HEIGHT, NULL, &tracker);
	// The pointer starts outside, and then crosses the buttons.
	for (int pointer = -1; pointer < BUTTONS && status == DMG_OK; pointer++) {
		for (int i = 0; i < BUTTONS; i++) {
			set_hovered(tracker, &buttons[i], i == pointer);
		}
		status = paint_frame(tracker, image, buttons);
	}
	dmg_tracker_destroy(tracker);
	pixman_image_unref(image);
	if (status != DMG_OK) {
		fprintf(stderr, "widgets: %s\n", dmg_status_text(status));
	}
	return status != DMG_OK;
}
