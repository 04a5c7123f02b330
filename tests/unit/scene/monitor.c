#include "monitor.h"

#include <stdlib.h>
#include <string.h>

#include "fixture.h"

#define JUNK 0xdeadbeefU

static pixman_box32_t bounds(const struct monitor *monitor) {
	return rect(0, 0, monitor->view.width, monitor->view.height);
}

void monitor_configure(struct monitor *monitor, enum aspect aspect) {
	static const int32_t scales[] = {120, 120, 120, 150, 180, 240, 132, 210, 90, 60, 167};
	struct random *random = &monitor->model->random;
	struct view *view = &monitor->view;
	if (aspect == ASPECT_POSITION) {
		view->x = random_between(random, -10, 15);
		view->y = random_between(random, -10, 15);
		dmg_output_move(monitor->output, view->x, view->y);
	} else if (aspect == ASPECT_SCALE) {
		view->scale_120 = scales[random_between(random, 0, sizeof(scales) / sizeof(*scales) - 1)];
		assert_ok(dmg_output_set_scale(monitor->output, view->scale_120));
	} else if (aspect == ASPECT_TRANSFORM) {
		view->transform = (enum dmg_transform)random_between(random, 0, 7);
		assert_ok(dmg_output_set_transform(monitor->output, view->transform));
	} else {
		view->width = random_between(random, monitor->shortest_side, monitor->longest_side);
		view->height = random_between(random, monitor->shortest_side, monitor->longest_side);
		assert_ok(dmg_tracker_resize(monitor->tracker, view->width, view->height));
	}
	monitor->reconfigured = true;
}

struct monitor *monitor_create(struct model *model, int32_t shortest_side, int32_t longest_side) {
	struct monitor *monitor = calloc(1, sizeof(*monitor));
	ck_assert_ptr_nonnull(monitor);
	monitor->model = model;
	monitor->shortest_side = shortest_side;
	monitor->longest_side = longest_side;
	monitor->format = random_one_in(&model->random, 2) ? PIXMAN_a8r8g8b8 : PIXMAN_x8r8g8b8;
	assert_ok(dmg_tracker_create(1, 1, NULL, &monitor->tracker));
	assert_ok(dmg_output_create(model->scene, monitor->tracker, &monitor->output));
	for (int aspect = 0; aspect < ASPECT_COUNT; aspect++) {
		monitor_configure(monitor, (enum aspect)aspect);
	}
	return monitor;
}

void monitor_destroy(struct monitor *monitor) {
	dmg_tracker_destroy(monitor->tracker);
	free(monitor);
}

static void paint(struct monitor *monitor, uint32_t *pixels, struct dmg_boxes clip) {
	pixman_image_t *target = pixman_image_create_bits(
		monitor->format, monitor->view.width, monitor->view.height, pixels, VIEW_SIDE * 4);
	monitor->model->painting = &monitor->view;
	assert_ok(dmg_output_paint(monitor->output, target, clip));
	pixman_image_unref(target);
}

static bool differ(const struct monitor *monitor, uint32_t first, uint32_t second) {
	return (first ^ second) << (monitor->format == PIXMAN_x8r8g8b8 ? 8 : 0) != 0;
}

/* The expected picture inside `area`, and junk outside. */
static void check(
	const struct monitor *monitor, const uint32_t *pixels, pixman_box32_t area, const char *what) {
	const struct view *view = &monitor->view;
	for (int32_t y = 0; y < view->height; y++) {
		for (int32_t x = 0; x < view->width; x++) {
			const int32_t at = y * VIEW_SIDE + x;
			const uint32_t expected = box_holds(area, x, y) ? monitor->expected[at] : JUNK;
			if (differ(monitor, pixels[at], expected)) {
				ck_abort_msg("seed %d, step %d, scale %d, transform %d: %s has %08x at %d,%d, "
							 "not %08x",
					(int)monitor->seed, monitor->step, view->scale_120, view->transform, what,
					pixels[at], x, y, expected);
			}
		}
	}
}

/* Copies `source` into the boxes, or junk for NULL, and returns their area. */
static int64_t overwrite(uint32_t *pixels, const uint32_t *source, struct dmg_boxes boxes) {
	int64_t area = 0;
	for (size_t i = 0; i < boxes.count; i++) {
		for (int32_t y = boxes.items[i].y1; y < boxes.items[i].y2; y++) {
			for (int32_t x = boxes.items[i].x1; x < boxes.items[i].x2; x++, area++) {
				pixels[y * VIEW_SIDE + x] = source != NULL ? source[y * VIEW_SIDE + x] : JUNK;
			}
		}
	}
	return area;
}

static void check_painting_one_box(struct monitor *monitor) {
	struct random *random = &monitor->model->random;
	const pixman_box32_t whole = bounds(monitor);
	const int32_t width = whole.x2 < 20 ? 1 : 20, height = whole.y2 < 15 ? 1 : 15;
	const int32_t x = random_between(random, 0, whole.x2 - width);
	const pixman_box32_t box = rect(x, random_between(random, 0, whole.y2 - height), width, height);
	overwrite(monitor->scratch, NULL, one_box(&whole));
	paint(monitor, monitor->scratch, one_box(&box));
	check(monitor, monitor->scratch, box, "a lone box");
}

/* What the library calls unseen can go without changing a pixel. */
static void check_visibility(struct monitor *monitor) {
	struct item *item = model_pick(monitor->model);
	if (item->node == NULL || dmg_output_shows_node(monitor->output, item->node)) {
		return;
	}
	const bool visible = item->visible;
	item->visible = false;
	model_paint(monitor->model, &monitor->view, monitor->scratch);
	item->visible = visible;
	check(monitor, monitor->scratch, bounds(monitor), "the scene without an unseen node");
}

static void present(
	struct monitor *monitor, struct dmg_frame *frame, int32_t buffer, struct tally *tally) {
	memcpy(monitor->scratch, monitor->screen, sizeof(monitor->screen));
	const int64_t damaged =
		overwrite(monitor->screen, monitor->buffers[buffer], dmg_frame_damage(frame));
	if (!monitor->reconfigured) {
		tally->all += monitor->view.width * monitor->view.height;
		tally->damaged += damaged;
		for (int32_t i = 0; i < monitor->view.height * VIEW_SIDE; i++) {
			tally->changed += differ(monitor, monitor->screen[i], monitor->scratch[i]);
		}
	}
	assert_ok(dmg_frame_commit(frame));
	monitor->held[buffer] = ++monitor->frames;
	monitor->reconfigured = false;
}

void monitor_run_frame(struct monitor *monitor, struct tally *tally) {
	struct model *model = monitor->model;
	struct random *random = &model->random;
	const pixman_box32_t whole = bounds(monitor);
	const enum dmg_status status = dmg_output_update(monitor->output);
	ck_assert_int_ge(status, DMG_OK);
	if (model->lies) {
		overwrite(monitor->expected, NULL, one_box(&whole));
		paint(monitor, monitor->expected, one_box(&whole));
	} else {
		model_paint(model, &monitor->view, monitor->expected);
		check_visibility(monitor);
	}
	check_painting_one_box(monitor);

	if (status == DMG_OK) {
		const int32_t buffer = random_between(random, 0, BUFFERS - 1);
		const int32_t held = monitor->held[buffer];
		const bool known = held > 0 && monitor->frames - held < 4;
		struct dmg_frame *frame = NULL;
		assert_ok(dmg_tracker_begin_age(
			monitor->tracker, known ? monitor->frames + 1 - held : 0, &frame));
		const struct dmg_boxes repaint = dmg_frame_repaint(frame);
		overwrite(monitor->buffers[buffer], NULL, repaint);
		if (random_one_in(random, 15)) {
			assert_ok(dmg_frame_abort(frame));
			return;
		}
		paint(monitor, monitor->buffers[buffer], repaint);
		check(monitor, monitor->buffers[buffer], whole, "the buffer");
		present(monitor, frame, buffer, tally);
	}
	check(monitor, monitor->screen, whole, "the screen");
	ck_assert_int_eq(dmg_output_update(monitor->output), DMG_IDLE);
}
