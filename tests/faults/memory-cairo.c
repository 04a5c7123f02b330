/* Allocation failures in the cairo helpers, and inside cairo. */
#include <damage/cairo.h>

#include "screen.h"

static void square_path(cairo_t *cairo, size_t step) {
	cairo_rectangle(cairo, 3 + 2 * (double)step, 2 + (double)step, 6, 5);
}

/* Draws this step's square in an isolated group, on grey. */
static bool draw(cairo_t *cairo, size_t step) {
	cairo_set_source_rgb(cairo, 0.5, 0.5, 0.5);
	// Failures in the caller's own cairo calls are not under test.
	heap_exempt(true);
	cairo_paint(cairo);
	heap_exempt(step >= FIRST_FAULT_FREE_FRAME);
	cairo_t *isolated;
	if (!dmg_cairo_needs_drawing(cairo, 0, 0, 40, 24)) {
		return true;
	}
	if (!ok_unless_oom(dmg_cairo_isolate(cairo, 0, 0, 40, 24, &isolated))) {
		return false;
	}
	cairo_set_source_rgb(isolated, 1, 0, 0);
	square_path(isolated, step);
	cairo_fill(isolated);
	return ok_unless_oom(dmg_cairo_merge(cairo, isolated));
}

static void damage_square(struct screen *screen, size_t step) {
	cairo_surface_t *surface = NULL;
	retry_on_oom(dmg_cairo_surface_create(screen->buffers[0], &surface));
	cairo_t *cairo = cairo_create(surface);
	cairo_scale(cairo, 2, 2);
	square_path(cairo, step);
	(step % 2 == 0 ? dmg_cairo_damage_fill : dmg_cairo_damage_stroke)(
		cairo, dmg_tracker_damage(screen->tracker));
	cairo_destroy(cairo);
	cairo_surface_destroy(surface);
}

static void draw_frames(void) {
	// cairo 1.16 leaks a clip that it fails to build.
	fault_allow_leaks();
	struct screen screen = screen_create();
	for (size_t step = FIRST_FAULT_FREE_FRAME - 4; step < SCREEN_FRAMES; step++) {
		damage_square(&screen, step - 1);
		damage_square(&screen, step);
		const struct dmg_canvas canvas = screen_begin(&screen, step);
		cairo_t *cairo;
		bool is_painted = ok_unless_oom(dmg_cairo_begin(&canvas, 2, &cairo));
		if (is_painted) {
			is_painted = draw(cairo, step);
			is_painted &= ok_unless_oom(dmg_cairo_end(cairo));
		}
		if (is_painted) {
			fault_match_image(step, canvas.image);
		}
		screen_end(&screen, canvas, step, is_painted);
	}
	screen_destroy(screen);
}

static void convert_regions(void) {
	pixman_box32_t boxes[200];
	for (int32_t i = 0; i < LENGTH(boxes); i++) {
		boxes[i] = RECT(i % 20 * 4, i / 20 * 4, 2, 2);
	}
	const struct dmg_boxes all = {boxes, LENGTH(boxes)};
	cairo_region_t *region = NULL;
	retry_on_oom(dmg_cairo_region_create(all, &region));
	pixman_region32_t read;
	pixman_region32_init(&read);
	const bool is_exact = ok_unless_oom(dmg_cairo_region_read(&read, region));
	verify(boxes_contain(dmg_boxes_from_region(&read), all));
	verify(!is_exact || boxes_contain(all, dmg_boxes_from_region(&read)));
	pixman_region32_fini(&read);
	cairo_region_destroy(region);
}

void (*const fault_scripts[])(void) = {draw_frames, convert_regions};
const int fault_script_count = LENGTH(fault_scripts);
