/* Finding and combining moves takes bounded work, and no memory once frames are steady. */
#include "meter.h"
#include "support/heap.h"
#include "unit/pixels/panes.h"

enum {
	WIDTH = 1280,
	HEIGHT = 720,
};

#define SCREEN \
	{ 0, 0, WIDTH, HEIGHT }

/* Two frames that are shown in turn. */
struct stream {
	struct dmg_move_detector *detector;
	pixman_image_t *shadow, *frames[2];
	struct dmg_boxes declared;
	int next;
};

static pixman_image_t *paint(const struct panes *panes, int32_t frame) {
	pixman_image_t *image = pixman_image_create_bits(PIXMAN_x8r8g8b8, WIDTH, HEIGHT, NULL, 0);
	panes_paint(panes, frame, (struct raster){WIDTH, HEIGHT, pixman_image_get_data(image)});
	return image;
}

static struct stream stream_create(const struct panes *panes) {
	static pixman_box32_t boxes[2 * MAX_PANES];
	struct stream s = {
		.shadow = paint(panes, 1),
		.frames = {paint(panes, 0), paint(panes, 1)},
		.declared = panes_damage(panes, 0, 1, boxes),
	};
	assert_ok(dmg_move_detector_create(&s.detector));
	return s;
}

static void stream_destroy(struct stream *s) {
	dmg_move_detector_destroy(s->detector);
	pixman_image_unref(s->shadow);
	pixman_image_unref(s->frames[0]);
	pixman_image_unref(s->frames[1]);
}

/* Returns the average steps of a frame. */
static int64_t detect(struct stream *s, int frames) {
	const int64_t start = meter_steps();
	for (int i = 0; i < frames; i++) {
		struct dmg_copy_plan plan;
		require_ok(dmg_move_detector_refine(
			s->detector, s->shadow, s->frames[s->next++ % 2], s->declared, &plan));
	}
	return (meter_steps() - start) / frames;
}

static int64_t refine(struct stream *s) {
	struct dmg_accumulator *changes;
	assert_ok(dmg_accumulator_create(WIDTH, HEIGHT, NULL, &changes));
	const int64_t start = meter_steps();
	assert_ok(dmg_image_refine(s->shadow, s->frames[s->next++ % 2], s->declared, changes));
	dmg_accumulator_boxes(changes);
	const int64_t steps = meter_steps() - start;
	dmg_accumulator_destroy(changes);
	return steps;
}

static const struct panes video = {{{.box = SCREEN, CONTENT_VIDEO}}};

static const struct panes screens[] = {
	{{{SCREEN, CONTENT_TEXT, .scroll = {0, -LINE_HEIGHT}}}},
	{{{SCREEN, CONTENT_PHOTO, .scroll = {31, 17}}}},
	{{{SCREEN, CONTENT_SPARSE, .scroll = {0, -400}}}},
	{{{.box = SCREEN, CONTENT_VIDEO}}},
	// In these, each sample matches at many distances.
	{{{SCREEN, CONTENT_CHECKERS, .scroll = {1, 2}}}},
	{{{SCREEN, CONTENT_REPEATED, .scroll = {0, -4}}}},
	{{{SCREEN, CONTENT_LOG, .scroll = {0, -HEIGHT - 4}}}},
	{{{SCREEN, CONTENT_CHECKERS, .scroll = {1, 0}}, {.box = {200, 0, 300, HEIGHT}, CONTENT_VIDEO},
		{.box = {0, 300, WIDTH, 400}, CONTENT_VIDEO}}},
	{{{SCREEN, CONTENT_TEXT, .scroll = {0, -30}},
		{{50, 50, 400, 300}, CONTENT_PHOTO, .drag = {9, 4}},
		{{450, 50, 800, 300}, CONTENT_TEXT, .drag = {-9, 14}},
		{{850, 50, 1200, 300}, CONTENT_LIST, .drag = {3, -8}},
		{{50, 400, 400, 650}, CONTENT_LOG, .drag = {800, 0}},
		{{450, 400, 800, 650}, CONTENT_PHOTO, .scroll = {0, 5}},
		{{850, 400, 1200, 650}, CONTENT_PHOTO, .drag = {-800, 0}}}},
};

/* Each further move may add two. */
START_TEST(a_search_costs_a_few_comparisons_of_the_screen) {
	int64_t comparisons = 6;
	for (int i = 1; i < MAX_PANES; i++) {
		const struct pane *pane = &screens[_i].items[i];
		comparisons += pane->box.x2 > 0 && pane->content != CONTENT_VIDEO ? 2 : 0;
	}
	struct stream s = stream_create(&video);
	const int64_t plain = refine(&s);
	stream_destroy(&s);
	s = stream_create(&screens[_i]);
	heap_watch(HEAP_UNLIMITED);
	const int64_t steps = detect(&s, 1);
	ck_assert_int_le(heap_stop().peak, 1 << 20);
	ck_assert_int_le(steps, comparisons * plain);
	stream_destroy(&s);
}
END_TEST

START_TEST(overlapping_damage_costs_no_more_than_the_screen) {
	pixman_box32_t boxes[50];
	for (int i = 0; i < (int)LENGTH(boxes); i++) {
		boxes[i] = BOX(i, i, WIDTH, HEIGHT);
	}
	struct stream s = stream_create(&screens[0]);
	const int64_t once = detect(&s, 2);
	s.declared = (struct dmg_boxes){boxes, LENGTH(boxes)};
	ck_assert_int_le(detect(&s, 2), once * 5 / 4);
	stream_destroy(&s);
}
END_TEST

START_TEST(steady_frames_allocate_nothing) {
	struct stream s = stream_create(&screens[_i]);
	detect(&s, 4);
	heap_watch(HEAP_UNLIMITED);
	detect(&s, 4);
	ck_assert_int_eq(heap_stop().requests, 0);
	stream_destroy(&s);
}
END_TEST

START_TEST(memory_for_a_burst_is_given_back) {
	struct stream s = stream_create(&screens[0]);
	heap_watch(HEAP_UNLIMITED);
	detect(&s, 2);
	s.declared = BOXES(RECT(0, 0, 8, 16));
	detect(&s, 600);
	const struct heap_stats heap = heap_stop();
	ck_assert_int_le(heap.growth, heap.peak / 4);
	stream_destroy(&s);
}
END_TEST

START_TEST(the_search_backs_off_on_video) {
	struct stream s = stream_create(&video);
	const int64_t plain = refine(&s), first = detect(&s, 1);
	detect(&s, 30);
	const int64_t later = detect(&s, 32);
	ck_assert_int_le(later, plain * 5 / 4);
	ck_assert_int_le(later - plain, (first - plain) / 4);
	stream_destroy(&s);
}
END_TEST

/* A glyph changes, and the program declares either that or the whole screen. */
START_TEST(typing_costs_what_comparing_does) {
	struct stream s = stream_create(&(struct panes){
		{{.box = SCREEN, CONTENT_TEXT}, {.box = {70, 90, 77, 105}, CONTENT_VIDEO}}});
	const pixman_box32_t screen = SCREEN;
	if (_i == 1) {
		s.declared = (struct dmg_boxes){&screen, 1};
	}
	detect(&s, 2);
	const int64_t plain = refine(&s);
	ck_assert_int_le(detect(&s, 4), plain * 23 / 20 + 300);
	stream_destroy(&s);
}
END_TEST

/* Pushes a plan of scattered copies that are the same in each frame. */
static void push_copies(struct dmg_history *history, int count) {
	static pixman_box32_t boxes[4000];
	static struct dmg_copy copies[LENGTH(boxes)];
	struct random random = {1};
	for (int i = 0; i < count; i++) {
		boxes[i] = random_box(&random, WIDTH, HEIGHT, 400);
		copies[i] = (struct dmg_copy){{&boxes[i], 1}, i % 7 - 3, 1 + i % 5};
	}
	dmg_history_push_plan(
		history, (struct dmg_copy_plan){copies, (size_t)count, BOXES(RECT(9, 9, 30, 30))}, NULL);
}

static struct dmg_history *history_create(uint32_t depth) {
	struct dmg_history *history;
	const struct dmg_history_options options = {.size = sizeof(options), .depth = depth};
	assert_ok(dmg_history_create(WIDTH, HEIGHT, &options, &history));
	push_copies(history, 0);
	return history;
}

/* The steps to push frames and then to plan for a viewer that missed them all. */
static int64_t steps_to_catch_up(int frames, int copies) {
	struct dmg_history *history = history_create((uint32_t)frames);
	const int64_t start = meter_steps();
	for (int i = 0; i < frames; i++) {
		push_copies(history, copies);
	}
	dmg_history_plan_since(history, 1);
	const int64_t steps = meter_steps() - start;
	dmg_history_destroy(history);
	return steps;
}

START_TEST(combining_moves_is_linear_in_frames_and_copies) {
	ck_assert_int_le(steps_to_catch_up(256, 30), 2 * 16 * steps_to_catch_up(16, 30));
	ck_assert_int_le(steps_to_catch_up(2, 4000), 2 * 16 * steps_to_catch_up(2, 250));
}
END_TEST

START_TEST(steady_plans_allocate_nothing) {
	struct dmg_history *history = history_create(8);
	for (uint64_t frame = 2; frame < 80; frame++) {
		if (frame == 40) {
			heap_watch(HEAP_UNLIMITED);
		}
		push_copies(history, 12);
		dmg_history_plan_since(history, frame - 1 - frame % 4);
	}
	ck_assert_int_eq(heap_stop().requests, 0);
	dmg_history_destroy(history);
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_loop_test(tests, a_search_costs_a_few_comparisons_of_the_screen, 0, LENGTH(screens));
	tcase_add_test(tests, overlapping_damage_costs_no_more_than_the_screen);
	tcase_add_loop_test(tests, steady_frames_allocate_nothing, 0, LENGTH(screens));
	tcase_add_test(tests, memory_for_a_burst_is_given_back);
	tcase_add_test(tests, the_search_backs_off_on_video);
	tcase_add_loop_test(tests, typing_costs_what_comparing_does, 0, 2);
	tcase_add_test(tests, combining_moves_is_linear_in_frames_and_copies);
	tcase_add_test(tests, steady_plans_allocate_nothing);
}
