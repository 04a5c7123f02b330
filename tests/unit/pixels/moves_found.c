/* The moves that a detector must find, with few copies and little left to draw. */
#include "move_fixture.h"

enum {
	WIDTH = 640,
	HEIGHT = 480,
};

#define SCREEN \
	{ 0, 0, WIDTH, HEIGHT }

/* A pane that names no content is tried with each of these. */
static const enum content contents[] = {CONTENT_TEXT, CONTENT_PHOTO, CONTENT_SPARSE};

static const struct move_case {
	const char *name;
	int32_t max_copies;
	struct panes panes;
	/* The share of the moved pixels that no order of copies may be able to keep. */
	int32_t lost_percent;
} cases[] = {
#define CASE(text, copies, ...) \
	{ \
		.name = (text), .max_copies = (copies), .panes = { {__VA_ARGS__} } \
	}
	CASE("up a line", 2, {SCREEN, .scroll = {0, -LINE_HEIGHT}}),
	CASE("down three lines", 2, {SCREEN, .scroll = {0, 3 * LINE_HEIGHT}}),
	CASE("up a pixel", 2, {SCREEN, .scroll = {0, -1}}),
	CASE("right a pixel", 2, {SCREEN, .scroll = {1, 0}}),
	CASE("left", 2, {SCREEN, .scroll = {-37, 0}}),
	CASE("diagonal", 2, {SCREEN, .scroll = {23, -41}}),
	CASE("up most of a page", 2, {SCREEN, .scroll = {0, -360}}),
	CASE("down most of a page", 2, {SCREEN, .scroll = {0, 375}}),
	CASE("right most of a page", 2, {SCREEN, .scroll = {450, 0}}),
	CASE("a narrow pane", 2, {.box = {301, 20, 421, 460}, .scroll = {0, -30}}),
	CASE("a low pane", 2, {.box = {13, 201, 630, 291}, .scroll = {0, -LINE_HEIGHT}}),
	CASE("a drag", 2, {.box = {101, 83, 452, 333}, .drag = {9, 5}}),
	CASE("a drag by a pixel", 2, {.box = {101, 83, 452, 333}, .drag = {-1, -1}}),
	CASE("a jump", 2, {.box = {10, 10, 290, 220}, .drag = {333, 241}}),
	CASE("a drag off the screen", 2, {.box = {-30, 250, 350, 520}, .drag = {-21, 17}}),
	CASE("a drag over a photo", 2, {.box = SCREEN, CONTENT_PHOTO},
		{.box = {101, 83, 452, 333}, .drag = {-14, 11}}),
	CASE("a drag over text", 2, {.box = SCREEN, CONTENT_TEXT},
		{.box = {101, 83, 452, 333}, .drag = {30, 0}}),
	CASE("a drag under a window", 6, {.box = {60, 50, 500, 400}, .drag = {12, 7}},
		{.box = {350, 250, 600, 460}, CONTENT_PHOTO}),
	CASE("two panes side by side", 4, {.box = {0, 0, 317, HEIGHT}, .scroll = {0, -30}},
		{.box = {322, 0, WIDTH, HEIGHT}, .scroll = {0, 45}}),
	CASE("two panes, one above the other", 4, {.box = {0, 0, WIDTH, 235}, .scroll = {0, -15}},
		{.box = {0, 240, WIDTH, HEIGHT}, .scroll = {-21, 0}}),
	CASE("two panes in step around a fixed one", 4, {SCREEN, .scroll = {0, -30}},
		{.box = {250, 0, 390, HEIGHT}, CONTENT_PHOTO}),
	CASE("four panes", 8, {.box = {0, 0, 318, 238}, .scroll = {0, -15}},
		{.box = {322, 0, WIDTH, 238}, .scroll = {0, 30}},
		{.box = {0, 242, 318, HEIGHT}, .scroll = {14, 0}},
		{.box = {322, 242, WIDTH, HEIGHT}, .scroll = {-5, -8}}),
	CASE("a scroll beside a drag", 4, {.box = {0, 0, 300, HEIGHT}, .scroll = {0, -30}},
		{.box = {330, 100, 600, 350}, .drag = {11, -6}}),
	CASE("a scroll inside a dragged window", 6,
		{.box = {80, 40, 540, 420}, CONTENT_PHOTO, .drag = {13, 8}},
		{.box = {82, 110, 538, 418}, .drag = {13, 8}, .scroll = {0, -30}}),
	CASE("a window dragged over a scroll", 10, {SCREEN, .scroll = {0, -15}},
		{.box = {200, 140, 460, 340}, .drag = {10, 6}}),
	{"two windows swap places", 4,
		{{{.box = {20, 100, 300, 380}, .drag = {320, 0}},
			{.box = {340, 100, 620, 380}, .drag = {-320, 0}}}},
		50},
	CASE("a header, a footer, a scrollbar and a cursor", 6, {SCREEN, .scroll = {0, -45}},
		{.box = {0, 0, WIDTH, 50}, CONTENT_PHOTO}, {.box = {0, 460, WIDTH, HEIGHT}, CONTENT_TEXT},
		{.box = {626, 50, WIDTH, 460}, CONTENT_FLAT},
		{.box = {628, 120, 638, 200}, CONTENT_CHECKERS, .drag = {0, 6}},
		{.box = {300, 230, 316, 254}, CONTENT_PHOTO}),
	CASE("a moving cursor", 5, {SCREEN, .scroll = {0, 30}},
		{.box = {300, 230, 316, 254}, CONTENT_PHOTO, .drag = {40, -9}}),
	CASE("a flat band across the page", 3, {SCREEN, .scroll = {0, -20}},
		{.box = {0, 150, WIDTH, 330}, CONTENT_FLAT, .drag = {0, -20}}),
	CASE("a scroll beside video", 2, {.box = {0, 0, 300, HEIGHT}, .scroll = {0, -30}},
		{.box = {300, 0, WIDTH, HEIGHT}, CONTENT_VIDEO}),
	CASE("video in a scrolling page", 6, {SCREEN, .scroll = {0, -30}},
		{.box = {200, 150, 480, 330}, CONTENT_VIDEO, .drag = {0, -30}}),
	CASE("a list", 2, {SCREEN, CONTENT_LIST, .scroll = {0, -2 * LINE_HEIGHT}}),
	CASE(
		"a list, by rows of one colour", 2, {SCREEN, CONTENT_LIST, .scroll = {0, 4 * LINE_HEIGHT}}),
	CASE("a log, by lines", 2, {SCREEN, CONTENT_LOG, .scroll = {0, -2 * LINE_HEIGHT}}),
	CASE("a log, by pixels", 2, {SCREEN, CONTENT_LOG, .scroll = {0, -22}}),
	CASE("repeated lines", 2, {SCREEN, CONTENT_REPEATED, .scroll = {0, -4}}),
	CASE("repeated lines, dragged", 2, {{90, 70, 500, 370}, CONTENT_REPEATED, .drag = {8, 19}}),
	CASE("text among repeated lines", 3, {SCREEN, CONTENT_REPEATED, .scroll = {0, -30}},
		{.box = {0, 180, WIDTH, 300}, .drag = {0, -30}}),
	CASE("a drag over a pattern", 3, {.box = SCREEN, CONTENT_CHECKERS},
		{.box = {101, 83, 452, 333}, .drag = {13, 6}}),
};

static struct move_fixture start(struct layout layout, const struct panes *panes) {
	struct move_fixture f = {0};
	assert_ok(dmg_move_detector_create(&f.detector));
	move_fixture_open(&f, layout, WIDTH, HEIGHT);
	panes_paint(panes, 0, f.frame);
	move_fixture_set_shadow(&f);
	return f;
}

static void finish(struct move_fixture *f) {
	move_fixture_close(f);
	dmg_move_detector_destroy(f->detector);
}

/*
 * Of the pixels that changed but were on the screen before, at most a tenth may be drawn. Nor may
 * the plan draw much that did not change.
 */
static void assert_found(const struct move_fixture *f, const struct move_case *test,
	const struct panes *panes, int32_t frame, const char *variant) {
	const struct bitmap drawn = raster_mask(f->after, f->plan.draw);
	int64_t moved = 0, missed = 0, known = 0, known_drawn = 0;
	for (int32_t y = 0; y < HEIGHT; y++) {
		for (int32_t x = 0; x < WIDTH; x++) {
			const bool has_changed = *raster_at(f->before, x, y) != *raster_at(f->after, x, y);
			const bool is_drawn = bitmap_get(drawn, x, y);
			if ((has_changed || is_drawn) && !panes_showed_before(panes, frame, f->after, x, y)) {
				continue;
			}
			moved += has_changed;
			missed += has_changed && is_drawn;
			known++;
			known_drawn += is_drawn;
		}
	}
	const int64_t percent = 10 + test->lost_percent;
	ck_assert_msg(moved > 0 && missed * 100 <= moved * percent &&
			known_drawn * 100 <= known * percent && (int32_t)f->plan.copy_count <= test->max_copies,
		"%s (%s): %zu copies; draws %lld of %lld moved pixels, and %lld that are not new",
		test->name, variant, f->plan.copy_count, (long long)missed, (long long)moved,
		(long long)known_drawn);
}

START_TEST(a_move_is_found) {
	const struct move_case *test = &cases[_i / LENGTH(contents)];
	const int content = _i % LENGTH(contents);
	struct panes panes = test->panes;
	bool varies = false;
	for (int i = 0; i < MAX_PANES; i++) {
		if (panes.items[i].content == 0) {
			panes.items[i].content = contents[content];
			varies = varies || panes.items[i].box.x2 > 0;
		}
	}
	if (!varies && content > 0) {
		return;
	}
	struct move_fixture f = start(layouts[1], &panes);
	move_fixture_show(&f, &panes, 1);
	assert_found(&f, test, &panes, 1, (const char *[]){"text", "photo", "sparse"}[content]);

	// Many programs declare the whole window.
	raster_copy(f.frame, f.before);
	move_fixture_set_shadow(&f);
	raster_copy(f.frame, f.after);
	move_fixture_refine(&f, BOXES(SCREEN));
	assert_found(
		&f, test, &panes, 1, (const char *[]){"all text", "all photo", "all sparse"}[content]);
	finish(&f);
}
END_TEST

static const struct move_case scroll =
	CASE("a scroll", 2, {.box = {31, 20, 600, 450}, CONTENT_TEXT, .scroll = {0, -LINE_HEIGHT}});

START_TEST(a_move_is_found_in_every_format) {
	const struct move_case drag =
		CASE("a drag", 2, {{101, 83, 452, 333}, CONTENT_TEXT, .drag = {9, -5}});
	struct move_fixture f = start(layouts[_i], &drag.panes);
	move_fixture_show(&f, &drag.panes, 1);
	assert_found(&f, &drag, &drag.panes, 1, "text");
	finish(&f);
}
END_TEST

START_TEST(every_step_of_a_long_scroll_is_found) {
	use_kernels(_i);
	struct move_fixture f = start(layouts[1], &scroll.panes);
	for (int32_t frame = 1; frame <= 8; frame++) {
		move_fixture_show(&f, &scroll.panes, frame);
		assert_found(&f, &scroll, &scroll.panes, frame, "text");
	}
	finish(&f);
}
END_TEST

/* The source and the target of the copy lie apart, and neither may count as a miss. */
START_TEST(every_step_of_a_fast_scroll_is_found) {
	const struct move_case test = CASE("fast", 2, {SCREEN, CONTENT_PHOTO, .scroll = {0, -330}});
	struct move_fixture f = start(layouts[1], &test.panes);
	for (int32_t frame = 1; frame <= 12; frame++) {
		move_fixture_show(&f, &test.panes, frame);
		assert_found(&f, &test, &test.panes, frame, "photo");
	}
	finish(&f);
}
END_TEST

START_TEST(tall_shapes_move_by_their_exact_distance) {
	const struct panes panes = {{{SCREEN, CONTENT_BARS, .scroll = {0, -20}}}};
	struct move_fixture f = start(layouts[1], &panes);
	for (int32_t frame = 1; frame <= 4; frame++) {
		ck_assert_int_eq(move_fixture_show(&f, &panes, frame).copy_count, 1);
		ck_assert_int_eq(f.plan.copies[0].dy, -20);
	}
	finish(&f);
}
END_TEST

/* A terminal declares each line that it draws, and a toolkit may declare tiles. */
START_TEST(a_move_is_found_in_damage_of_many_boxes) {
	const int32_t width = _i == 0 ? WIDTH : 32, height = _i == 0 ? LINE_HEIGHT : 32;
	pixman_box32_t boxes[MAX_CLIP_BOXES];
	size_t count = 0;
	for (int32_t y = 0; y < HEIGHT; y += height) {
		for (int32_t x = 0; x < WIDTH; x += width) {
			boxes[count++] = RECT(x, y, width, height);
		}
	}
	struct move_fixture f = start(layouts[1], &scroll.panes);
	panes_paint(&scroll.panes, 1, f.frame);
	move_fixture_refine(&f, (struct dmg_boxes){boxes, count});
	assert_found(&f, &scroll, &scroll.panes, 1, "text");
	finish(&f);
}
END_TEST

START_TEST(new_content_is_drawn_and_not_copied) {
	const struct panes before = {{{.box = SCREEN, contents[_i]}}};
	const struct panes after = {{[1] = {.box = SCREEN, contents[_i]}}};
	struct move_fixture f = start(layouts[1], &before);
	panes_paint(&after, 0, f.frame);
	ck_assert_int_eq(move_fixture_refine(&f, BOXES(SCREEN)).copy_count, 0);
	finish(&f);
}
END_TEST

START_TEST(a_flat_area_that_scrolls_needs_nothing) {
	const struct panes panes = {{{SCREEN, CONTENT_FLAT, .scroll = {0, -15}}}};
	struct move_fixture f = start(layouts[1], &panes);
	const struct replay replay = move_fixture_show(&f, &panes, 1);
	ck_assert_int_eq(replay.copy_count + replay.drawn_pixels, 0);
	finish(&f);
}
END_TEST

/* Shows two frames of video in turn. Checking each would take too long. */
static void play_video(struct move_fixture *f, pixman_box32_t box, int frames) {
	pixman_image_t *images[2];
	for (int i = 0; i < 2; i++) {
		images[i] = pixman_image_create_bits(f->layout.format, WIDTH, HEIGHT, NULL, 0);
		panes_paint(&(struct panes){{{.box = box, CONTENT_VIDEO}}}, 10 + i,
			(struct raster){WIDTH, HEIGHT, pixman_image_get_data(images[i])});
	}
	for (int i = 0; i < frames; i++) {
		require_ok(dmg_move_detector_refine(
			f->detector, f->shadow.image, images[i % 2], BOXES(box), &f->plan));
	}
	pixman_image_unref(images[0]);
	pixman_image_unref(images[1]);
}

START_TEST(a_scroll_is_found_again_soon_after_long_video) {
	struct move_fixture f = start(layouts[1], &scroll.panes);
	play_video(&f, BOX(0, 0, WIDTH, HEIGHT), 300 + 7 * _i);
	move_fixture_set_shadow(&f);
	int32_t frame = 1;
	while (move_fixture_show(&f, &scroll.panes, frame).copy_count == 0) {
		ck_assert_int_lt(frame++, 20);
	}
	move_fixture_show(&f, &scroll.panes, ++frame);
	assert_found(&f, &scroll, &scroll.panes, frame, "text");
	finish(&f);
}
END_TEST

START_TEST(misses_expire_while_little_changes) {
	struct move_fixture f = start(layouts[1], &scroll.panes);
	play_video(&f, BOX(0, 0, WIDTH, HEIGHT), 20);
	play_video(&f, BOX(0, 0, 8, 16), 20);
	move_fixture_set_shadow(&f);
	move_fixture_show(&f, &scroll.panes, 1);
	assert_found(&f, &scroll, &scroll.panes, 1, "text");
	finish(&f);
}
END_TEST

START_TEST(long_video_does_not_hide_a_scroll_beside_it) {
	const struct move_case test =
		CASE("beside video", 2, {{0, 0, 300, HEIGHT}, CONTENT_TEXT, .scroll = {0, -30}},
			{.box = {340, 0, WIDTH, HEIGHT}, CONTENT_VIDEO});
	struct move_fixture f = start(layouts[1], &test.panes);
	play_video(&f, test.panes.items[1].box, 100 + 7 * _i);
	move_fixture_show(&f, &test.panes, 1);
	assert_found(&f, &test, &test.panes, 1, "text");
	finish(&f);
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_loop_test(tests, a_move_is_found, 0, LENGTH(cases) * LENGTH(contents));
	tcase_add_loop_test(tests, a_move_is_found_in_every_format, 0, LAYOUT_COUNT);
	add_kernel_test(tests, every_step_of_a_long_scroll_is_found);
	tcase_add_test(tests, every_step_of_a_fast_scroll_is_found);
	tcase_add_test(tests, tall_shapes_move_by_their_exact_distance);
	tcase_add_loop_test(tests, a_move_is_found_in_damage_of_many_boxes, 0, 2);
	tcase_add_loop_test(tests, new_content_is_drawn_and_not_copied, 0, LENGTH(contents));
	tcase_add_test(tests, a_flat_area_that_scrolls_needs_nothing);
	tcase_add_loop_test(tests, a_scroll_is_found_again_soon_after_long_video, 0, 2);
	tcase_add_test(tests, misses_expire_while_little_changes);
	tcase_add_loop_test(tests, long_video_does_not_hide_a_scroll_beside_it, 0, 2);
}
