/* Runs frames on a simulated swapchain and screen, and checks each against a full repaint. */
#include "monitor.h"

#include <stdlib.h>
#include <string.h>

#include "fake_threads.h"
#include "fixture.h"
#include "monitor_queries.h"
#include "overdraw.h"
#include "random_ops.h"
#include "renderer.h"

#define POISON 0xdeadbeefU

static pixman_box32_t bounds(const struct monitor *monitor) {
	return rect(0, 0, monitor->view.width, monitor->view.height);
}

void monitor_expect(const struct monitor *monitor, bool holds, const char *otherwise) {
	if (!holds) {
		ck_abort_msg("seed %d, step %d: %s", (int)monitor->seed, monitor->step, otherwise);
	}
}

void monitor_configure(struct monitor *monitor, enum output_property property) {
	static const int32_t scales[] = {120, 120, 120, 150, 180, 240, 132, 210, 90, 60, 167};
	struct random *random = &monitor->model->random;
	struct view *view = &monitor->view;
	if (property == PROPERTY_POSITION) {
		view->x = random_between(random, -10, 15);
		view->y = random_between(random, -10, 15);
		dmg_output_move(monitor->output, view->x, view->y);
	} else if (property == PROPERTY_SCALE) {
		view->scale_120 = scales[random_between(random, 0, sizeof(scales) / sizeof(*scales) - 1)];
		assert_ok(dmg_output_set_scale(monitor->output, view->scale_120));
	} else if (property == PROPERTY_TRANSFORM) {
		view->transform = (enum dmg_transform)random_between(random, 0, 7);
		assert_ok(dmg_output_set_transform(monitor->output, view->transform));
	} else {
		const pixman_box32_t old = bounds(monitor);
		view->width = random_between(random, monitor->min_side, monitor->max_side);
		view->height = random_between(random, monitor->min_side, monitor->max_side);
		assert_ok(dmg_tracker_resize(monitor->tracker, view->width, view->height));
		// The scene does not hear of this.
		monitor->needs_frame |= view->width != old.x2 || view->height != old.y2;
	}
	monitor->reconfigured = true;
}

static void note_update_request(void *data) {
	((struct monitor *)data)->needs_update = true;
}

static void note_frame_request(void *data) {
	((struct monitor *)data)->needs_frame = true;
}

static void end_read(void *data, const struct dmg_draw *draw) {
	(void)data, (void)draw;
}

static void set_listener(struct monitor *monitor) {
	const struct dmg_output_listener listener = {.size = sizeof(listener),
		.data = monitor,
		.needs_update = note_update_request,
		.needs_frame = note_frame_request,
		// With this the painter takes another path.
		.end_read = monitor->view.index == 1 ? end_read : NULL};
	assert_ok(dmg_output_set_listener(monitor->output, &listener));
}

struct monitor *monitor_create(struct model *model, int32_t index, int32_t min_side,
	int32_t max_side, const struct dmg_history_options *options) {
	struct monitor *monitor = calloc(1, sizeof(*monitor));
	ck_assert_ptr_nonnull(monitor);
	monitor->model = model;
	monitor->min_side = min_side;
	monitor->max_side = max_side;
	monitor->format = random_one_in(&model->random, 2) ? PIXMAN_a8r8g8b8 : PIXMAN_x8r8g8b8;
	assert_ok(dmg_tracker_create(1, 1, options, &monitor->tracker));
	assert_ok(dmg_output_create(model->scene, monitor->tracker, &monitor->output));
	monitor->view.index = index;
	monitor->view.taken_as_opaque = monitor->taken_as_opaque;
	set_listener(monitor);
	model->outputs[index] = monitor->output;
	for (int32_t i = 0; i < MAX_ITEMS; i++) {
		model->items[i].on_output[index] = (struct item_on_output){0};
	}
	for (int property = 0; property < PROPERTY_COUNT; property++) {
		monitor_configure(monitor, (enum output_property)property);
	}
	return monitor;
}

void monitor_destroy(struct monitor *monitor) {
	dmg_tracker_destroy(monitor->tracker);
	free(monitor);
}

static pixman_image_t *begin_painting(struct monitor *monitor, uint32_t *pixels) {
	monitor->model->painting = &monitor->view;
	return pixman_image_create_bits(
		monitor->format, monitor->view.width, monitor->view.height, pixels, VIEW_SIDE * 4);
}

static void paint(struct monitor *monitor, uint32_t *pixels, struct dmg_boxes clip) {
	pixman_image_t *target = begin_painting(monitor, pixels);
	assert_ok(dmg_output_paint(monitor->output, target, clip));
	pixman_image_unref(target);
}

static void paint_frame(struct monitor *monitor, uint32_t *pixels, struct dmg_frame *frame) {
	pixman_image_t *target = begin_painting(monitor, pixels);
	assert_ok(dmg_output_paint_frame(monitor->output, target, frame));
	pixman_image_unref(target);
}

static void render(struct monitor *monitor, uint32_t *pixels, struct dmg_boxes clip) {
	const struct dmg_plan *plan;
	assert_ok(dmg_output_plan(monitor->output, clip, &plan));
	render_plan(plan, &monitor->view, pixels);
}

static bool differ(const struct monitor *monitor, uint32_t first, uint32_t second) {
	return (first ^ second) << (monitor->format == PIXMAN_x8r8g8b8 ? 8 : 0) != 0;
}

/* Expects the reference picture inside `area`, and POISON outside. */
static void check(
	const struct monitor *monitor, const uint32_t *pixels, pixman_box32_t area, const char *what) {
	const struct view *view = &monitor->view;
	for (int32_t y = 0; y < view->height; y++) {
		for (int32_t x = 0; x < view->width; x++) {
			const int32_t at = y * VIEW_SIDE + x;
			const uint32_t expected =
				box_contains_point(area, x, y) ? monitor->expected[at] : POISON;
			if (differ(monitor, pixels[at], expected)) {
				ck_abort_msg("seed %d, step %d, scale %d, transform %d: %s has %08x at %d,%d, "
							 "not %08x",
					(int)monitor->seed, monitor->step, view->scale_120, view->transform, what,
					pixels[at], x, y, expected);
			}
		}
	}
}

static void poison(uint32_t *pixels, struct dmg_boxes boxes) {
	for (size_t i = 0; i < boxes.count; i++) {
		for (int32_t y = boxes.items[i].y1; y < boxes.items[i].y2; y++) {
			for (int32_t x = boxes.items[i].x1; x < boxes.items[i].x2; x++) {
				pixels[y * VIEW_SIDE + x] = POISON;
			}
		}
	}
}

static void mark_boxes(uint32_t *marks, struct dmg_boxes boxes, uint32_t bit) {
	for (size_t i = 0; i < boxes.count; i++) {
		for (int32_t y = boxes.items[i].y1; y < boxes.items[i].y2; y++) {
			for (int32_t x = boxes.items[i].x1; x < boxes.items[i].x2; x++) {
				marks[y * VIEW_SIDE + x] |= bit;
			}
		}
	}
}

static bool has_blurs(const struct model *model) {
	for (const struct item *item = model->items; item < model->items + MAX_ITEMS; item++) {
		if (item->kind != UNUSED && item->radius > 0) {
			return true;
		}
	}
	return false;
}

static void read_full_plan(struct monitor *monitor, struct pixel_counts *counts) {
	const struct dmg_plan *plan;
	assert_ok(dmg_output_plan(monitor->output, BOXES(bounds(monitor)), &plan));
	// A blur's backdrop may be rounded out to fewer boxes.
	const bool blurs = has_blurs(monitor->model);
	const int32_t overdraw = count_overdraw(plan, &monitor->view, blurs);
	monitor_expect(monitor, overdraw == 0 || blurs, "the plan paints pixels that are hidden");
	counts->overdrawn += overdraw;
	memset(monitor->taken_as_opaque, 0, sizeof(monitor->taken_as_opaque));
	for (size_t i = 0; i < plan->draw_count; i++) {
		const struct dmg_draw *draw = plan->draws[i];
		if (draw->opaque_clip.count > 0) {
			const struct item *item = draw->surface != NULL
				? model_find_surface(monitor->model, draw->surface)
				: dmg_node_data(draw->node);
			mark_boxes(monitor->taken_as_opaque, draw->opaque_clip, item_bit(item));
		}
	}
}

static void check_painting_one_box(struct monitor *monitor) {
	struct random *random = &monitor->model->random;
	const pixman_box32_t whole = bounds(monitor);
	const int32_t width = whole.x2 < 20 ? 1 : 20, height = whole.y2 < 15 ? 1 : 15;
	const int32_t x = random_between(random, 0, whole.x2 - width);
	const pixman_box32_t box = rect(x, random_between(random, 0, whole.y2 - height), width, height);
	poison(monitor->scratch, one_box(&whole));
	(monitor->frames % 2 == 0 ? paint : render)(monitor, monitor->scratch, one_box(&box));
	check(monitor, monitor->scratch, box, "a single box");
}

/* Removing a node that the library reports as hidden must change no pixel. */
static void check_visibility(struct monitor *monitor) {
	struct item *item = model_pick(monitor->model);
	if (item->node == NULL || dmg_output_shows_node(monitor->output, item->node)) {
		return;
	}
	const bool visible = item->visible;
	item->visible = false;
	model_paint(monitor->model, &monitor->view, monitor->scratch);
	item->visible = visible;
	check(monitor, monitor->scratch, bounds(monitor), "the scene without a hidden node");
}

static void check_scanout(struct monitor *monitor) {
	const struct dmg_draw *draw = dmg_output_scanout(monitor->output);
	if (draw != NULL) {
		poison(monitor->scratch, BOXES(bounds(monitor)));
		render_plan(
			&(struct dmg_plan){.draws = &draw, .draw_count = 1}, &monitor->view, monitor->scratch);
		check(monitor, monitor->scratch, bounds(monitor), "the buffer for scan-out");
	}
}

static void present(
	struct monitor *monitor, struct dmg_frame *frame, int32_t buffer, struct pixel_counts *counts) {
	memcpy(monitor->scratch, monitor->screen, sizeof(monitor->screen));
	const int64_t damaged =
		copy_boxes(monitor->screen, monitor->buffers[buffer], dmg_frame_damage(frame));
	if (!monitor->reconfigured) {
		counts->all += monitor->view.width * monitor->view.height;
		counts->damaged += damaged;
		for (int32_t i = 0; i < monitor->view.height * VIEW_SIDE; i++) {
			counts->changed += differ(monitor, monitor->screen[i], monitor->scratch[i]);
		}
	}
	assert_ok(dmg_frame_commit(frame));
	monitor->buffer_frame[buffer] = ++monitor->frames;
	monitor->reconfigured = false;
}

/* An owner that waits for the listener must miss no frame. */
static enum dmg_status update(struct monitor *monitor) {
	const bool is_announced = monitor->needs_update || monitor->needs_frame;
	const enum dmg_status status = dmg_output_update(monitor->output);
	ck_assert_int_ge(status, DMG_OK);
	monitor_expect(monitor, (status == DMG_OK) == (is_announced && monitor->needs_frame),
		"the listener and the damage disagree");
	return status;
}

void monitor_run_frame(struct monitor *monitor, struct pixel_counts *counts) {
	struct model *model = monitor->model;
	struct random *random = &model->random;
	const pixman_box32_t whole = bounds(monitor);
	const enum dmg_status status = update(monitor);
	read_full_plan(monitor, counts);
	model_paint(model, &monitor->view, monitor->expected);
	check_visibility(monitor);
	check_scanout(monitor);
	monitor_check_queries(monitor);
	check_painting_one_box(monitor);

	if (status == DMG_OK) {
		const int32_t buffer = random_between(random, 0, BUFFERS - 1);
		const int32_t buffer_frame = monitor->buffer_frame[buffer];
		const bool known = buffer_frame > 0 && monitor->frames - buffer_frame < 4;
		struct dmg_frame *frame = NULL;
		assert_ok(dmg_tracker_begin_age(
			monitor->tracker, known ? monitor->frames + 1 - buffer_frame : 0, &frame));
		const struct dmg_boxes repaint = dmg_frame_repaint(frame);
		poison(monitor->buffers[buffer], repaint);
		if (random_one_in(random, 15)) {
			assert_ok(dmg_frame_abort(frame));
			return;
		}
		if (monitor->frames % 3 == 0) {
			paint(monitor, monitor->buffers[buffer], repaint);
		} else if (monitor->frames % 3 == 1) {
			render(monitor, monitor->buffers[buffer], repaint);
		} else {
			paint_frame(monitor, monitor->buffers[buffer], frame);
		}
		check(monitor, monitor->buffers[buffer], whole, "the buffer");
		present(monitor, frame, buffer, counts);
	}
	check(monitor, monitor->screen, whole, "the screen");
	ck_assert_int_eq(dmg_output_update(monitor->output), DMG_IDLE);
	monitor->needs_update = monitor->needs_frame = false;
}

static uint32_t *paint_whole(struct dmg_output *painted, const struct view *view, int filler) {
	const size_t bytes = (size_t)view->width * (size_t)view->height * sizeof(uint32_t);
	uint32_t *pixels = malloc(bytes);
	ck_assert_ptr_nonnull(pixels);
	memset(pixels, filler, bytes);
	pixman_image_t *target = pixman_image_create_bits(
		PIXMAN_a8r8g8b8, view->width, view->height, pixels, view->width * 4);
	assert_ok(dmg_output_paint(painted, target, BOXES(rect(0, 0, view->width, view->height))));
	pixman_image_unref(target);
	return pixels;
}

int32_t monitor_check_threads(const struct monitor *monitor) {
	struct view view = monitor->view;
	view.width = 1280;
	view.height = 1000;
	view.scale_120 = 1900;
	struct dmg_tracker *large_tracker = NULL;
	struct dmg_output *large = create_output_like(monitor->model, &view, &large_tracker);
	monitor->model->painting = &view;
	uint32_t *expected = paint_whole(large, &view, 0x11);

	struct fake_threads threads = {0};
	const struct dmg_parallel_for parallel = fake_parallel_for(&threads, 3);
	assert_ok(dmg_output_set_parallel_for(large, &parallel));
	uint32_t *pixels = paint_whole(large, &view, 0x22);
	ck_assert_msg(memcmp(pixels, expected, (size_t)view.width * (size_t)view.height * 4) == 0,
		"seed %d: threads paint other pixels", (int)monitor->seed);
	monitor->model->painting = NULL;
	free(pixels);
	free(expected);
	dmg_output_destroy(large);
	dmg_tracker_destroy(large_tracker);
	return threads.calls;
}
