/* A detector's plans are exact whatever it is given, and bad arguments change nothing. */
#include "move_fixture.h"

static struct move_fixture f;

static void create_detector(void) {
	f = (struct move_fixture){0};
	assert_ok(dmg_move_detector_create(&f.detector));
}

static void destroy_detector(void) {
	dmg_move_detector_destroy(f.detector);
}

static struct panes open_photo(struct layout layout, int32_t width, int32_t height, int32_t dy) {
	const struct panes panes = {{{{0, 0, width, height}, CONTENT_PHOTO, .scroll = {0, dy}}}};
	move_fixture_open(&f, layout, width, height);
	panes_paint(&panes, 0, f.frame);
	move_fixture_set_shadow(&f);
	return panes;
}

START_TEST(random_panes_replay_exactly) {
	use_kernels(_i);
	int64_t copy_count = 0;
	const int rounds = test_rounds(120);
	for (int round = 0; round < rounds; round++) {
		f.random.state = (uint64_t)_i * 1000 + (uint64_t)round;
		move_fixture_open_random(&f);
		copy_count += move_fixture_show_random(&f);
		move_fixture_close(&f);
	}
	ck_assert_int_gt(copy_count, rounds / 4);
}
END_TEST

START_TEST(padding_bits_are_not_changes) {
	open_photo(layouts[_i], 200, 100, 0);
	const struct replay replay = move_fixture_refine(&f, BOXES(EVERYWHERE));
	ck_assert_int_eq(replay.copy_count + replay.drawn_pixels, 0);
	move_fixture_close(&f);
}
END_TEST

START_TEST(one_wrong_bit_in_a_moved_area_is_drawn) {
	const pixman_box32_t places[] = {RECT(0, 0, 1, 1), RECT(256, 0, 1, 1), RECT(0, 122, 1, 1),
		RECT(256, 122, 1, 1), RECT(131, 67, 1, 1)};
	for (int i = 0; i < LENGTH(places); i++) {
		const struct panes panes = open_photo(layouts[_i], 257, 130, -7);
		panes_paint(&panes, 1, f.frame);
		*raster_at(f.frame, places[i].x1, places[i].y1) ^= f.layout.padding & 1 ? 0x100 : 1;
		ck_assert_int_gt(move_fixture_refine(&f, BOXES(EVERYWHERE)).copy_count, 0);
		ck_assert(boxes_contain(f.plan.draw, BOXES(places[i])));
		move_fixture_close(&f);
	}
}
END_TEST

START_TEST(indexed_and_srgb_pixels_move_as_they_are) {
	static const struct layout others[] = {
		{PIXMAN_c8, 1, 0}, {PIXMAN_g8, 1, 0}, {PIXMAN_a8r8g8b8_sRGB, 4, 0}};
	for (int32_t dy = -2; dy <= 2; dy += 4) {
		const struct panes panes = open_photo(others[_i], 300, 200, dy);
		const struct replay replay = move_fixture_show(&f, &panes, 1);
		ck_assert_int_eq(replay.copy_count, 1);
		ck_assert_int_le(replay.drawn_pixels, 300 * 16);
		move_fixture_close(&f);
	}
}
END_TEST

START_TEST(tiny_and_thin_images_replay_exactly) {
	static const int32_t sides[] = {1, 2, 15, 16, 17, 33, 64, 65};
	for (int i = 0; i < LENGTH(sides) * LENGTH(sides) + 2; i++) {
		const int extra = i - LENGTH(sides) * LENGTH(sides);
		const int32_t width = extra < 0 ? sides[i % LENGTH(sides)] : extra == 0 ? DMG_MAX_SIDE : 3;
		const int32_t height = extra < 0 ? sides[i / LENGTH(sides)] : extra == 0 ? 3 : DMG_MAX_SIDE;
		const struct panes panes = open_photo(layouts[i % LAYOUT_COUNT], width, height, -1);
		ck_assert_int_gt(move_fixture_show(&f, &panes, 1).drawn_pixels, 0);
		move_fixture_close(&f);
	}
}
END_TEST

START_TEST(an_empty_image_has_an_empty_plan) {
	pixman_image_t *shadow =
		pixman_image_create_bits(PIXMAN_a8r8g8b8, _i % 2 * 9, _i / 2 * 9, NULL, 0);
	pixman_image_t *image =
		pixman_image_create_bits(PIXMAN_a8r8g8b8, _i % 2 * 9, _i / 2 * 9, NULL, 0);
	struct dmg_copy_plan plan = {.copy_count = 1, .draw.count = 1};
	assert_ok(dmg_move_detector_refine(f.detector, shadow, image, BOXES(EVERYWHERE), &plan));
	ck_assert_uint_eq(plan.copy_count + plan.draw.count, 0);
	pixman_image_unref(image);
	pixman_image_unref(shadow);
}
END_TEST

START_TEST(size_and_format_may_change_between_frames) {
	for (int i = 0; i < LAYOUT_COUNT; i++) {
		const int32_t width = i % 2 == 0 ? 200 + i : 420 - i, height = i % 3 == 0 ? 250 : 120;
		const struct panes panes = open_photo(layouts[i], width, height, -9);
		const struct replay replay = move_fixture_show(&f, &panes, 1);
		ck_assert_int_eq(replay.copy_count, 1);
		ck_assert_int_le(replay.drawn_pixels, width * 16);
		move_fixture_close(&f);
	}
}
END_TEST

START_TEST(declared_boxes_may_overlap_be_empty_or_lie_outside) {
	const struct panes panes = open_photo(layouts[1], 300, 200, -9);
	panes_paint(&panes, 1, f.frame);
	struct replay replay = move_fixture_refine(&f, NO_BOXES);
	ck_assert_int_eq(replay.copy_count + replay.drawn_pixels, 0);
	replay = move_fixture_refine(&f,
		BOXES({300, 0, INT32_MAX, 200}, {INT32_MIN, INT32_MIN, 0, 0}, {200, 150, 100, 50},
			{INT32_MAX, INT32_MAX, INT32_MIN, INT32_MIN}));
	ck_assert_int_eq(replay.copy_count + replay.drawn_pixels, 0);
	replay = move_fixture_refine(&f,
		BOXES({-50, -50, 200, 900}, {5, 5, 5, 5}, {100, INT32_MIN, INT32_MAX, INT32_MAX},
			{-50, -50, 200, 900}, {90, 90, 210, 110}));
	ck_assert_int_le(replay.copy_count, 2);
	ck_assert_int_le(replay.drawn_pixels, 300 * 16);
	move_fixture_close(&f);
}
END_TEST

START_TEST(bad_arguments_are_refused_and_change_nothing) {
	static const struct {
		pixman_format_code_t shadow, image;
		int32_t width, height;
		enum dmg_status status;
	} pairs[] = {
		{PIXMAN_x8r8g8b8, PIXMAN_a8r8g8b8, 8, 8, DMG_ERROR_FORMAT},
		{PIXMAN_a4, PIXMAN_a4, 8, 8, DMG_ERROR_FORMAT},
		{PIXMAN_yuy2, PIXMAN_yuy2, 8, 8, DMG_ERROR_FORMAT},
		{PIXMAN_a8, PIXMAN_a8, 9, 8, DMG_ERROR_INVALID},
		{PIXMAN_a8, PIXMAN_a8, 8, 7, DMG_ERROR_INVALID},
	};
	for (int i = 0; i < LENGTH(pairs); i++) {
		struct canvas a = canvas_create(&f.random, pairs[i].shadow, 8, 8);
		struct canvas b = canvas_create(&f.random, pairs[i].image, pairs[i].width, pairs[i].height);
		struct canvas kept = canvas_clone(&a);
		ck_assert_int_eq(
			dmg_move_detector_refine(f.detector, a.image, b.image, BOXES(EVERYWHERE), &f.plan),
			pairs[i].status);
		ck_assert_mem_eq(a.bytes, kept.bytes, a.size);
		canvas_destroy(&kept);
		canvas_destroy(&b);
		canvas_destroy(&a);
	}
}
END_TEST

START_TEST(null_arguments_are_refused_and_lose_nothing) {
	const struct panes panes = open_photo(layouts[1], 300, 200, -9);
	pixman_image_t *shadow = f.shadow.image, *image = f.image.image;
	const struct dmg_boxes all = BOXES(EVERYWHERE), missing = {NULL, 1};
	const enum dmg_status statuses[] = {
		dmg_move_detector_create(NULL),
		dmg_move_detector_refine(f.detector, NULL, image, all, &f.plan),
		dmg_move_detector_refine(f.detector, shadow, NULL, all, &f.plan),
		dmg_move_detector_refine(f.detector, shadow, image, missing, &f.plan),
		dmg_move_detector_refine(f.detector, shadow, image, all, NULL),
	};
	for (int i = 0; i < LENGTH(statuses); i++) {
		ck_assert_int_eq(statuses[i], DMG_ERROR_INVALID);
	}
	dmg_move_detector_destroy(NULL);
	ck_assert_int_eq(move_fixture_show(&f, &panes, 1).copy_count, 1);
	move_fixture_close(&f);
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_checked_fixture(tests, create_detector, destroy_detector);
	add_kernel_test(tests, random_panes_replay_exactly);
	tcase_add_loop_test(tests, padding_bits_are_not_changes, 0, LAYOUT_COUNT);
	tcase_add_loop_test(tests, one_wrong_bit_in_a_moved_area_is_drawn, 0, LAYOUT_COUNT);
	tcase_add_loop_test(tests, indexed_and_srgb_pixels_move_as_they_are, 0, 3);
	tcase_add_test(tests, tiny_and_thin_images_replay_exactly);
	tcase_add_loop_test(tests, an_empty_image_has_an_empty_plan, 0, 3);
	tcase_add_test(tests, size_and_format_may_change_between_frames);
	tcase_add_test(tests, declared_boxes_may_overlap_be_empty_or_lie_outside);
	tcase_add_test(tests, bad_arguments_are_refused_and_change_nothing);
	tcase_add_test(tests, null_arguments_are_refused_and_lose_nothing);
}
