/* Does to real pixels what it tells the history, and replays what the history tells viewers. */
#include "viewer_model.h"

static void add_noise(struct viewer_model *m, struct raster raster, pixman_box32_t box) {
	box = raster_clip(raster, box);
	for (int32_t y = box.y1; y < box.y2; y++) {
		for (int32_t x = box.x1; x < box.x2; x++) {
			*raster_at(raster, x, y) = random_next(&m->random);
		}
	}
}

struct viewer_model viewer_model_create(
	int32_t width, int32_t height, struct dmg_history_options options, bool has_tracker) {
	struct viewer_model m = {
		.align = {options.align_x > 0 ? (int32_t)options.align_x : 1,
			options.align_y > 0 ? (int32_t)options.align_y : 1},
		.live = raster_create(width, height),
		.begun = raster_create(width, height),
		.shown = raster_create(width, height),
		.scratch = raster_create(width, height),
	};
	options.size = sizeof(options);
	if (has_tracker) {
		require_ok(dmg_tracker_create(width, height, &options, &m.tracker));
		m.history = dmg_tracker_history(m.tracker);
	} else {
		require_ok(dmg_history_create(width, height, &options, &m.history));
	}
	require_ok(dmg_accumulator_create(width, height, NULL, &m.damage));
	viewer_model_damage(&m, EVERYWHERE);
	viewer_model_commit(&m, true);
	for (int i = 0; i < VIEWER_COUNT; i++) {
		m.viewers[i].picture = raster_create(width, height);
		viewer_model_update(&m, i);
	}
	return m;
}

void viewer_model_destroy(struct viewer_model *m) {
	if (m->tracker != NULL) {
		dmg_tracker_destroy(m->tracker);
	} else {
		dmg_history_destroy(m->history);
	}
	dmg_accumulator_destroy(m->damage);
	raster_destroy(m->live);
	raster_destroy(m->begun);
	raster_destroy(m->shown);
	raster_destroy(m->scratch);
	for (int i = 0; i < VIEWER_COUNT; i++) {
		raster_destroy(m->viewers[i].picture);
	}
}

static void resize_raster(
	struct viewer_model *m, struct raster *raster, int32_t width, int32_t height) {
	*raster = (struct raster){width, height, raster->pixels};
	add_noise(m, *raster, EVERYWHERE);
}

void viewer_model_resize(struct viewer_model *m, int32_t width, int32_t height) {
	require_ok(m->tracker != NULL ? dmg_tracker_resize(m->tracker, width, height)
								  : dmg_history_resize(m->history, width, height));
	if (width == m->live.width && height == m->live.height) {
		return;
	}
	require_ok(dmg_accumulator_resize(m->damage, width, height));
	resize_raster(m, &m->live, width, height);
	resize_raster(m, &m->begun, width, height);
	resize_raster(m, &m->shown, width, height);
	resize_raster(m, &m->scratch, width, height);
	raster_copy(m->shown, m->live);
	for (int i = 0; i < VIEWER_COUNT; i++) {
		resize_raster(m, &m->viewers[i].picture, width, height);
	}
}

void viewer_model_damage(struct viewer_model *m, pixman_box32_t box) {
	add_noise(m, m->live, box);
	dmg_accumulator_add_box(m->tracker != NULL ? dmg_tracker_damage(m->tracker) : m->damage, box);
}

/* Copies from the scratch raster. A pixel whose source is outside `source` gets noise. */
static void move_pixels(
	struct viewer_model *m, pixman_box32_t box, int64_t dx, int64_t dy, pixman_box32_t source) {
	box = raster_clip(m->live, box);
	source = raster_clip(m->live, source);
	for (int32_t y = box.y1; y < box.y2; y++) {
		for (int32_t x = box.x1; x < box.x2; x++) {
			*raster_at(m->live, x, y) = box_contains_point(source, x - dx, y - dy)
				? *raster_at(m->scratch, x - dx, y - dy)
				: random_next(&m->random);
		}
	}
}

void viewer_model_scroll(struct viewer_model *m, pixman_box32_t area, int32_t dx, int32_t dy,
	struct dmg_boxes overlays) {
	dmg_tracker_scroll(m->tracker, area, dx, dy, overlays);
	if (dx == 0 && dy == 0) {
		return;
	}
	// What an overlay hid comes out as new pixels, and the overlay stays.
	raster_copy(m->scratch, m->live);
	const struct bitmap is_overlay = raster_mask(m->live, overlays);
	move_pixels(m, area, dx, dy, area);
	area = raster_clip(m->live, area);
	for (int32_t y = area.y1; y < area.y2; y++) {
		for (int32_t x = area.x1; x < area.x2; x++) {
			if (bitmap_get(is_overlay, x, y)) {
				*raster_at(m->live, x, y) = *raster_at(m->scratch, x, y);
			} else if (bitmap_get(is_overlay, (int64_t)x - dx, (int64_t)y - dy)) {
				*raster_at(m->live, x, y) = random_next(&m->random);
			}
		}
	}
}

void viewer_model_begin(struct viewer_model *m, bool is_buffered) {
	// What viewers get must not depend on the buffer's age.
	const int32_t age = (int32_t)(random_next(&m->random) % 4);
	require_ok(is_buffered ? dmg_tracker_begin_age(m->tracker, age, &m->open_frame)
						   : dmg_tracker_begin_unbuffered(m->tracker, &m->open_frame));
	if (random_next(&m->random) % 2 == 0) {
		dmg_frame_copy_plan(m->open_frame);
	}
	raster_copy(m->begun, m->live);
}

void viewer_model_abort(struct viewer_model *m) {
	require_ok(dmg_frame_abort(m->open_frame));
	m->open_frame = NULL;
}

void viewer_model_commit(struct viewer_model *m, bool is_buffered) {
	if (m->tracker == NULL) {
		if (is_buffered) {
			dmg_history_push(m->history, m->damage, NULL);
		} else {
			dmg_history_push_unbuffered(m->history, m->damage);
		}
		dmg_accumulator_clear(m->damage);
		raster_copy(m->shown, m->live);
		return;
	}
	if (m->open_frame == NULL) {
		viewer_model_begin(m, is_buffered);
	}
	require_ok(dmg_frame_commit(m->open_frame));
	m->open_frame = NULL;
	raster_copy(m->shown, m->begun);
}

void viewer_model_push_plan(struct viewer_model *m, struct dmg_copy_plan plan) {
	raster_copy(m->scratch, m->live);
	for (size_t i = 0; i < plan.copy_count; i++) {
		const struct dmg_copy copy = plan.copies[i];
		for (size_t j = 0; j < copy.boxes.count; j++) {
			move_pixels(m, copy.boxes.items[j], copy.dx, copy.dy, EVERYWHERE);
		}
	}
	for (size_t i = 0; i < plan.draw.count; i++) {
		add_noise(m, m->live, plan.draw.items[i]);
	}
	const uint64_t frame = dmg_history_last_frame(m->history) + 1;
	require(dmg_history_push_plan(m->history, plan, NULL) == frame, "a frame is misnumbered");
	raster_copy(m->shown, m->live);
}

void viewer_model_scroll_frame(
	struct viewer_model *m, pixman_box32_t area, int32_t dx, int32_t dy) {
	if (m->tracker != NULL) {
		viewer_model_scroll(m, area, dx, dy, NO_BOXES);
		viewer_model_commit(m, true);
		return;
	}
	const pixman_box32_t kept = {area.x1 + (dx > 0 ? dx : 0), area.y1 + (dy > 0 ? dy : 0),
		area.x2 + (dx < 0 ? dx : 0), area.y2 + (dy < 0 ? dy : 0)};
	const pixman_box32_t exposed[] = {{area.x1, area.y1, area.x2, kept.y1},
		{area.x1, kept.y1, kept.x1, kept.y2}, {kept.x2, kept.y1, area.x2, kept.y2},
		{area.x1, kept.y2, area.x2, area.y2}};
	const struct dmg_copy copy = {{&kept, 1}, dx, dy};
	viewer_model_push_plan(m, (struct dmg_copy_plan){&copy, 1, {exposed, 4}});
}

struct replay viewer_model_update(struct viewer_model *m, int index) {
	struct viewer *viewer = &m->viewers[index];
	const int32_t width = m->shown.width, height = m->shown.height;
	const bool is_known = dmg_history_changes_since(m->history, viewer->frame, m->damage);
	replay_plan((struct dmg_copy_plan){.draw = dmg_accumulator_boxes(m->damage)}, viewer->picture,
		m->shown);
	dmg_accumulator_clear(m->damage);

	m->plan = dmg_history_plan_since(m->history, viewer->frame);
	const struct replay replay = replay_plan(m->plan, viewer->picture, m->shown);
	require(is_known || (replay.copy_count == 0 && replay.drawn_pixels == width * height),
		"an unknown frame does not get everything");
	require(boxes_are_aligned(m->plan.draw, m->align, width, height), "the rest is not aligned");
	for (size_t i = 0; i < m->plan.copy_count; i++) {
		require(boxes_are_aligned(m->plan.copies[i].boxes, m->align, width, height),
			"a copy is not aligned");
	}
	raster_copy(viewer->picture, m->shown);
	viewer->frame = dmg_history_last_frame(m->history);
	return replay;
}
