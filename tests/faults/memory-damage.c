/* Allocation failures in regions, accumulators, histories, trackers and the debug module. */
#include <string.h>

#include "screen.h"

static enum dmg_status change_region(int step, pixman_region32_t *region) {
	const struct dmg_mapping mapping = {.size = sizeof(mapping),
		.buffer_width = 300,
		.buffer_height = 200,
		.transform = DMG_TRANSFORM_FLIPPED_90,
		.crop = {300, 100, 190 * 256, 280 * 256},
		.scale_x = {150, 120},
		.scale_y = {3, 4},
		.filter = DMG_FILTER_BILINEAR};
	const enum dmg_rounding rounding = step % 2 == 0 ? DMG_ROUND_OUTWARD : DMG_ROUND_INWARD;
	switch (step) {
	case 0:
	case 1:
		return dmg_region_to_surface(region, region, &mapping, rounding);
	case 2:
	case 3:
		return dmg_region_to_buffer(region, region, &mapping, rounding);
	case 4:
	case 5:
		return dmg_region_scale(region, region, (struct dmg_ratio){7, 5}, rounding);
	case 6:
		return dmg_region_grow(region, region, 2, 1);
	case 7:
		return dmg_region_union_box(region, region, RECT(3, 50, 280, 9));
	case 8:
		return dmg_region_intersect_box(region, region, RECT(20, 7, 200, 150));
	default:
		return dmg_region_translate(region, region, INT32_MAX - 150, 0);
	}
}

static void change_regions_in_place(void) {
	pixman_box32_t boxes[60];
	struct random random = {1};
	for (int i = 0; i < LENGTH(boxes); i++) {
		boxes[i] = random_box(&random, 300, 200, 30);
	}
	const struct dmg_boxes all = {boxes, LENGTH(boxes)};
	for (int step = 0; step < 10; step++) {
		pixman_region32_t region, expected;
		pixman_region32_init(&region);
		pixman_region32_init(&expected);
		if (step == 0) {
			retry_on_oom(dmg_region_set_boxes(&region, all));
		}
		heap_exempt(true);
		verify(dmg_region_set_boxes(&expected, all) == DMG_OK);
		verify(
			pixman_region32_copy(&region, &expected) && change_region(step, &expected) == DMG_OK);
		heap_exempt(false);
		if (ok_unless_oom(change_region(step, &region))) {
			verify(pixman_region32_equal(&region, &expected));
		} else if (step < 6 && step % 2 == 1) {
			verify(dmg_boxes_from_region(&region).count == 0);
		} else {
			verify(
				pixman_region32_contains_rectangle(&region, &expected.extents) == PIXMAN_REGION_IN);
		}
		pixman_region32_fini(&region);
		pixman_region32_fini(&expected);
	}
}

static void verify_covers(struct dmg_boxes boxes, struct bitmap added) {
	heap_exempt(true);
	const struct bitmap held = bitmap_from_boxes(added.width, added.height, boxes);
	verify(bitmap_contains(held, added));
	bitmap_destroy(held);
	heap_exempt(false);
}

static void accumulate_and_push_history(void) {
	struct dmg_accumulator *damage = NULL, *since = NULL;
	struct dmg_history *history = NULL;
	const struct dmg_accumulator_options options = {.size = sizeof(options), .exact_boxes = 40};
	retry_on_oom(dmg_accumulator_create(10, 10, &options, &damage));
	retry_on_oom(dmg_accumulator_create(200, 90, NULL, &since));
	retry_on_oom(dmg_history_create(10, 10, NULL, &history));
	retry_on_oom(dmg_history_resize(history, 200, 90));
	retry_on_oom(dmg_accumulator_resize(damage, 200, 90));
	const uint64_t first = dmg_history_push(history, damage, NULL);
	static bool pixels[2][200 * 90];
	const struct bitmap in_frame = {200, 90, pixels[0]}, in_all = {200, 90, pixels[1]};
	memset(pixels, 0, sizeof(pixels));
	struct random random = {2};
	for (uint32_t step = 0; step < 5; step++) {
		for (uint32_t i = 0; i < (step % 2 == 0 ? 9 : 120); i++) {
			const pixman_box32_t box = random_box(&random, 200, 90, 6);
			dmg_accumulator_add_box(damage, box);
			bitmap_set_box(in_frame, box, true);
			bitmap_set_box(in_all, box, true);
		}
		if (step == 3) {
			retry_on_oom(dmg_accumulator_resize(damage, 300, 120));
			retry_on_oom(dmg_accumulator_resize(damage, 200, 90));
		}
		const struct dmg_budget budget = {4 + 20 * step, step % 3 * 30};
		const struct dmg_cover cover = dmg_accumulator_cover(damage, budget);
		verify(cover.boxes.count <= budget.max_boxes);
		verify_covers(cover.boxes, in_frame);
		if (step == 2) {
			dmg_history_push_unbuffered(history, damage);
		} else {
			dmg_history_push(history, damage, NULL);
		}
		dmg_accumulator_clear(damage);
		memset(pixels[0], 0, sizeof(pixels[0]));
	}
	verify(dmg_history_changes_since(history, first, since));
	verify_covers(dmg_accumulator_boxes(since), in_all);
	dmg_history_destroy(history);
	dmg_accumulator_destroy(since);
	dmg_accumulator_destroy(damage);
}

static void change_random_pixels(
	struct screen *screen, uint32_t *pixels, struct random *random, int count) {
	for (int i = 0; i < count; i++) {
		const int32_t x = random_between(random, 0, SCREEN_WIDTH - 1);
		const int32_t y = random_between(random, 0, SCREEN_HEIGHT - 1);
		pixels[y * SCREEN_WIDTH + x] = random_next(random) | 0xff000000;
		dmg_accumulator_add_rect(dmg_tracker_damage(screen->tracker), x, y, 1, 1);
	}
}

/* Moves an area up by three rows, except for an overlay. */
static void scroll(struct screen *screen, uint32_t *pixels, pixman_box32_t area) {
	const pixman_box32_t overlay = RECT(area.x1 + 5, 10, 8, 8);
	for (int32_t y = area.y1; y < area.y2; y++) {
		for (int32_t x = area.x1; x < area.x2; x++) {
			uint32_t *pixel = &pixels[y * SCREEN_WIDTH + x];
			if (x < overlay.x1 || x >= overlay.x2 || y < overlay.y1 || y >= overlay.y2) {
				*pixel = y + 3 < area.y2 ? pixel[3 * SCREEN_WIDTH] : *pixel ^ 0x123;
			}
		}
	}
	dmg_tracker_scroll(screen->tracker, area, 0, -3, BOXES(overlay));
}

static void follow_copy_plan(struct dmg_canvas canvas, pixman_image_t *content) {
	const struct dmg_copy_plan plan = dmg_frame_copy_plan(canvas.frame);
	for (const struct dmg_copy *copy = plan.copies; copy < plan.copies + plan.copy_count; copy++) {
		verify(ok_unless_oom(
			dmg_image_blit(canvas.image, copy->boxes, canvas.previous, NULL, copy->dx, copy->dy)));
	}
	verify(ok_unless_oom(dmg_image_blit(canvas.image, plan.draw, content, NULL, 0, 0)));
}

static void scroll_and_copy_forward_on(struct screen screen) {
	pixman_image_t *content = fault_create_image(PIXMAN_a8r8g8b8, SCREEN_WIDTH, SCREEN_HEIGHT);
	pixman_image_t *viewer = fault_create_image(PIXMAN_a8r8g8b8, SCREEN_WIDTH, SCREEN_HEIGHT);
	uint32_t *pixels = pixman_image_get_data(content);
	struct random random = {3};
	for (size_t step = 0; step < SCREEN_FRAMES; step++) {
		change_random_pixels(&screen, pixels, &random, step % 4 == 3 ? 40 : 3);
		for (int32_t i = 0; i < (int32_t)step % 3; i++) {
			scroll(&screen, pixels, RECT(2 + 40 * i, 4, 30, 36));
		}
		change_random_pixels(&screen, pixels, &random, 2);
		if (step == 5) {
			retry_on_oom(dmg_tracker_resize(screen.tracker, 200, 100));
			retry_on_oom(dmg_tracker_resize(screen.tracker, SCREEN_WIDTH, SCREEN_HEIGHT));
		}
		const struct dmg_canvas canvas = screen_begin(&screen, step);
		follow_copy_plan(canvas, content);
		fault_match_image(step, canvas.image);
		verify(dmg_frame_counters(canvas.frame)->repaint_pixels > 0);
		if (step != 9) {
			const struct dmg_cover cover =
				dmg_frame_damage_cover(canvas.frame, (struct dmg_budget){6, 4});
			verify(ok_unless_oom(dmg_image_blit(viewer, cover.boxes, canvas.image, NULL, 0, 0)));
			fault_match_image(step, viewer);
		}
		screen_end(&screen, canvas, step, step != 9);
	}
	pixman_image_unref(viewer);
	pixman_image_unref(content);
	screen_destroy(screen);
}

static void highlight_and_clean_up_on(struct screen screen) {
	pixman_image_t *content = fault_create_image(PIXMAN_a8r8g8b8, SCREEN_WIDTH, SCREEN_HEIGHT);
	struct dmg_highlight *highlight = NULL;
	const struct dmg_highlight_options options = {.size = sizeof(options), .frames = 3};
	retry_on_oom(dmg_highlight_create(screen.tracker, &options, &highlight));
	struct random random = {4};
	for (size_t step = 0; step < SCREEN_FRAMES; step++) {
		change_random_pixels(
			&screen, pixman_image_get_data(content), &random, step % 4 == 3 ? 40 : 3);
		if (step == FIRST_FAULT_FREE_FRAME) {
			dmg_highlight_destroy(highlight);
			highlight = NULL;
		} else if (highlight != NULL) {
			dmg_highlight_prepare(highlight);
		}
		const struct dmg_canvas canvas = screen_begin(&screen, step);
		follow_copy_plan(canvas, content);
		if (highlight == NULL) {
			fault_match_image(step, canvas.image);
		}
		screen_end(&screen, canvas, step,
			highlight == NULL || ok_unless_oom(dmg_highlight_draw(highlight, canvas.image)));
	}
	pixman_image_unref(content);
	screen_destroy(screen);
}

static void scroll_and_copy_forward(void) {
	scroll_and_copy_forward_on(screen_create());
}

static void highlight_and_clean_up(void) {
	highlight_and_clean_up_on(screen_create());
}

static void scroll_when_aligned(void) {
	scroll_and_copy_forward_on(screen_create_aligned(3, 2));
}

static void highlight_when_aligned(void) {
	highlight_and_clean_up_on(screen_create_aligned(3, 2));
}

void (*const fault_scripts[])(void) = {change_regions_in_place, accumulate_and_push_history,
	scroll_and_copy_forward, highlight_and_clean_up, scroll_when_aligned, highlight_when_aligned};
const int fault_script_count = LENGTH(fault_scripts);
