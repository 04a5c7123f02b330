/*
 * Random frame sequences over real pixels. Each pixel holds the number of the change that last
 * touched it, so a buffer differs from the reference exactly where it is stale.
 */
#define SIDE 72

#include "picture.h"
#include "support/heap.h"

enum {
	DEPTH = 6,
	MAX_BUFFERS = 4,
	VIEWERS = 2,
	TILE_SIZE = 4
};

enum variant {
	BY_IDENTITY = 1,
	TILED = 2,
	LOW_MEMORY = 4,
	/* Chooses between age and identity for each frame. */
	MIXED = 8,
	VARIANTS = 16,
	/* For each variant. The last few have an alignment. */
	SEEDS = 11,
};

struct buffer {
	struct picture pixels;
	/* The frame that it shows, or 0 if it is not to be trusted. */
	uint64_t frame;
	/* How many buffers had been presented by then, as a swapchain counts them. */
	int32_t presents;
	/* Whether that frame was begun by identity. */
	bool was_named;
	/* Whether any buffer has been spoiled since, so that an age may be wrong. */
	bool age_is_doubtful;
};

static struct run {
	struct random random;
	enum variant variant;
	int seed, step;
	struct dmg_tracker *tracker;
	int32_t width, height;
	struct alignment align;
	struct buffer reference, screen, buffers[MAX_BUFFERS], viewers[VIEWERS];
	/* The history may merge unbuffered frames with earlier ones, back to this frame. */
	struct buffer last_buffered, viewers_last_buffered[VIEWERS];
	int32_t buffer_count, presents;
	uint32_t changes;
	uint64_t frames;
	struct buffer *previous;
	/* How the open frame was begun. */
	bool by_identity;
	int partial_repaints, copies;
} run;

#define check(condition) require(condition, "seed %d, step %d: %s", run.seed, run.step, #condition)

static void copy_boxes(struct buffer *to, const struct buffer *from, struct dmg_copy copy) {
	bitmap_destroy(bitmap_from_boxes(run.width, run.height, copy.boxes));
	check(boxes_are_aligned(copy.boxes, run.align, run.width, run.height));
	picture_copy(&to->pixels, &from->pixels, copy, BOX(0, 0, run.width, run.height));
}

static void draw(struct buffer *picture, struct dmg_boxes boxes) {
	copy_boxes(picture, &run.reference, (struct dmg_copy){boxes, 0, 0});
}

static void check_up_to_date(const struct buffer *picture) {
	check(picture_equal(&picture->pixels, &run.reference.pixels, BOX(0, 0, run.width, run.height)));
}

/* Checks an upper bound, so that damaging everything does not pass. */
static void check_no_more_than_stale(const struct buffer *picture, struct dmg_boxes boxes) {
	if (picture->frame == 0 || run.frames - picture->frame >= DEPTH || (run.variant & LOW_MEMORY)) {
		return;
	}
	const struct bitmap stale = bitmap_create(run.width, run.height);
	for (int32_t y = 0; y < run.height; y++) {
		for (int32_t x = 0; x < run.width; x++) {
			stale.pixels[y * run.width + x] =
				picture->pixels.at[y][x] != run.reference.pixels.at[y][x];
		}
	}
	// An aligned tile is a single block here.
	const bool has_tiles = (run.variant & TILED) && run.align.x == 1 && run.align.y == 1;
	const struct bitmap upper_bound = bitmap_round_to_tiles(stale, has_tiles ? TILE_SIZE : 1);
	bitmap_align(upper_bound, run.align);
	const struct bitmap given = bitmap_from_boxes(run.width, run.height, boxes);
	const bool may_be_full = (run.variant & TILED) &&
		bitmap_area(upper_bound) * 4 >= (uint64_t)run.width * (uint64_t)run.height * 3;
	check(may_be_full || bitmap_contains(upper_bound, given));
	bitmap_destroy(stale);
	bitmap_destroy(upper_bound);
	bitmap_destroy(given);
}

static void change_reference(pixman_box32_t box) {
	run.changes++;
	for (int32_t y = box.y1 < 0 ? 0 : box.y1; y < box.y2 && y < SIDE; y++) {
		for (int32_t x = box.x1 < 0 ? 0 : box.x1; x < box.x2 && x < SIDE; x++) {
			run.reference.pixels.at[y][x] = run.changes;
		}
	}
}

static void invalidate(struct buffer *picture) {
	memset(&picture->pixels, 0xee, sizeof(picture->pixels));
	picture->frame = 0;
	run.previous = run.previous == picture ? NULL : run.previous;
}

/* One given by age may be any buffer, and so may one that was presented by age. */
static void spoil(struct buffer *buffer, bool by_identity) {
	invalidate(buffer);
	for (int i = 0; i < MAX_BUFFERS; i++) {
		struct buffer *other = &run.buffers[i];
		other->frame = by_identity && other->was_named ? other->frame : 0;
		other->age_is_doubtful = true;
	}
}

/* Until heap_stop(), allocations may fail. */
static void limit_allocations(void) {
	heap_watch(run.variant & LOW_MEMORY ? random_between(&run.random, 0, 1) : HEAP_UNLIMITED);
}

static void change_something(void) {
	if (random_one_in(&run.random, 40)) {
		run.width = run.width % 2 ? SIDE - 2 * random_between(&run.random, 0, 9) : 61;
		run.height = random_between(&run.random, 50, SIDE);
		require_ok(dmg_tracker_resize(run.tracker, run.width, run.height));
		change_reference(EVERYWHERE);
		for (int i = 0; i < MAX_BUFFERS; i++) {
			invalidate(&run.buffers[i]);
		}
	}
	for (int32_t count = random_between(&run.random, 0, 8); count > 0; count--) {
		const pixman_box32_t box = random_box(&run.random, run.width, run.height, 14);
		change_reference(box);
		limit_allocations();
		dmg_accumulator_add_box(dmg_tracker_damage(run.tracker), box);
		heap_stop();
	}
}

static void paint(struct buffer *buffer, struct dmg_frame *frame) {
	limit_allocations();
	const struct dmg_boxes repaint = dmg_frame_repaint(frame);
	heap_stop();
	if (run.by_identity ? buffer->was_named : !buffer->age_is_doubtful) {
		check_no_more_than_stale(buffer, repaint);
	}
	run.partial_repaints += dmg_boxes_area(repaint) < 2000;

	const int32_t method = random_between(&run.random, 0, 2);
	limit_allocations();
	const struct dmg_copy_plan plan = method == 0
		? dmg_frame_copy_plan(frame)
		: (struct dmg_copy_plan){.draw = method == 1
				  ? repaint
				  : dmg_frame_repaint_cover(frame, (struct dmg_budget){3, 20}).boxes};
	heap_stop();
	for (size_t i = 0; i < plan.copy_count; i++) {
		check(run.previous != NULL);
		copy_boxes(buffer, run.previous, plan.copies[i]);
		run.copies++;
	}
	if (plan.copy_count > 0) {
		check_no_more_than_stale(&run.screen, plan.draw);
	}
	draw(buffer, plan.draw);
	check_up_to_date(buffer);
}

static void abort_frame(struct buffer *buffer, struct dmg_frame *frame) {
	require_ok(dmg_frame_abort(frame));
	if (buffer == NULL) {
		return;
	}
	spoil(buffer, run.by_identity);
	// The swapchain may or may not count the failed frame, and goes on giving ages.
	if (random_one_in(&run.random, 2)) {
		buffer->presents = ++run.presents;
	}
}

static void update_viewer(int index) {
	struct dmg_history *history = dmg_tracker_history(run.tracker);
	check(dmg_history_last_frame(history) == run.frames);
	struct buffer *viewer = &run.viewers[index];
	struct dmg_accumulator *missed = NULL;
	const struct dmg_accumulator_options exact = {.size = sizeof(exact), .exact_boxes = 4000};
	require_ok(dmg_accumulator_create(run.width, run.height, &exact, &missed));
	dmg_history_changes_since(history, viewer->frame, missed);
	check_no_more_than_stale(&run.viewers_last_buffered[index], dmg_accumulator_boxes(missed));
	draw(viewer, dmg_accumulator_boxes(missed));
	check_up_to_date(viewer);
	viewer->frame = run.frames;
	run.viewers_last_buffered[index] = run.last_buffered;
	dmg_accumulator_destroy(missed);
}

static void run_frame(void) {
	struct buffer *buffer = &run.buffers[random_between(&run.random, 0, run.buffer_count - 1)];
	struct dmg_frame *frame = NULL;
	run.by_identity =
		run.variant & MIXED ? random_one_in(&run.random, 2) : run.variant & BY_IDENTITY;
	limit_allocations();
	enum dmg_status status;
	if (random_one_in(&run.random, 10)) {
		buffer = NULL;
		status = dmg_tracker_begin_unbuffered(run.tracker, &frame);
	} else if (run.by_identity) {
		status = dmg_tracker_begin_buffer(run.tracker, buffer, &frame);
	} else {
		status = dmg_tracker_begin_age(
			run.tracker, buffer->presents == 0 ? 0 : run.presents - buffer->presents + 1, &frame);
	}
	heap_stop();
	check(status == DMG_OK);
	if (buffer != NULL) {
		paint(buffer, frame);
	}
	if (random_one_in(&run.random, 12)) {
		abort_frame(buffer, frame);
		return;
	}
	check_no_more_than_stale(&run.screen, dmg_frame_damage(frame));
	draw(&run.screen,
		run.step % 2 ? dmg_frame_damage(frame)
					 : dmg_frame_damage_cover(frame, (struct dmg_budget){4, 0}).boxes);
	check_up_to_date(&run.screen);
	limit_allocations();
	status = dmg_frame_commit(frame);
	heap_stop();
	check(status == DMG_OK);
	run.screen.frame = ++run.frames;
	run.previous = buffer;
	if (buffer != NULL) {
		buffer->frame = run.frames;
		buffer->presents = ++run.presents;
		buffer->was_named = run.by_identity;
		buffer->age_is_doubtful = false;
		run.last_buffered = *buffer;
	}
	update_viewer(random_one_in(&run.random, 6));
}

START_TEST(buffers_screen_and_viewers_repaint_exactly_the_stale_pixels) {
	int partial_repaints = 0, copies = 0;
	const struct alignment aligns[] = {{3, 2}, {1, 8}, {DMG_MAX_SIDE, 1}};
	for (int seed = 0; seed < SEEDS; seed++) {
		const int from_end = SEEDS - 1 - seed;
		run = (struct run){.random = {(uint64_t)(seed * VARIANTS + _i)},
			.variant = (enum variant)_i,
			.seed = seed,
			.align = from_end < LENGTH(aligns) ? aligns[from_end] : (struct alignment){1, 1},
			.width = SIDE,
			.height = SIDE,
			.buffer_count = 1 + seed % MAX_BUFFERS};
		const struct dmg_history_options options = {.size = sizeof(options),
			.depth = DEPTH,
			.exact_boxes = _i & TILED ? 5 : 4000,
			.tile_size = TILE_SIZE,
			.align_x = (size_t)run.align.x,
			.align_y = (size_t)run.align.y};
		assert_ok(dmg_tracker_create(SIDE, SIDE, &options, &run.tracker));
		change_reference(EVERYWHERE);
		for (; run.step < 100; run.step++) {
			change_something();
			if ((_i & BY_IDENTITY) && random_one_in(&run.random, 20)) {
				spoil(&run.buffers[0], true);
				dmg_history_forget_buffer(dmg_tracker_history(run.tracker), &run.buffers[0]);
			}
			run_frame();
		}
		dmg_tracker_destroy(run.tracker);
		partial_repaints += run.partial_repaints;
		copies += run.copies;
	}
	ck_assert_int_gt(partial_repaints, 100);
	ck_assert_int_gt(copies, 20);
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_loop_test(
		tests, buffers_screen_and_viewers_repaint_exactly_the_stale_pixels, 0, VARIANTS);
}
