/* Random changes to a layer, with every frame compared with the naive painter's. */
#include "layer_fixture.h"

struct scenario {
	int32_t width, height;
	int sprites, images, frames;
};

static void run_frames(struct scenario scenario, int seed) {
	const int buffers = 1 + seed % FIXTURE_MAX_BUFFERS;
	fixture_open_at_random(scenario.width, scenario.height, seed);
	for (int i = 0; i < scenario.sprites; i++) {
		fixture_add_random_sprite(scenario.images);
	}
	enum dmg_paint_mode mode = (enum dmg_paint_mode)pick(4);
	uint32_t rarity = 1;
	for (int frame = 0; frame < scenario.frames; frame++) {
		mode = one_in(4) ? (enum dmg_paint_mode)pick(4) : mode;
		rarity = one_in(5) ? (uint32_t)(one_in(3) ? 1 : 1 + scenario.sprites / 8) : rarity;
		if (!one_in(4)) {
			fixture_update_sprites(rarity, scenario.images);
		}
		for (int32_t changes = one_in(2) ? 0 : pick(5); changes > 0; changes--) {
			fixture_change_one_thing(scenario.images);
		}
		if (one_in(25)) {
			fixture_resize(
				scenario.width + (fixture.width < scenario.width ? 1 : -1) * (1 + pick(70)),
				scenario.height + pick(60) - 30);
		}
		if (one_in(12)) {
			fixture_check_random_clip();
		}
		const int buffer = one_in(6) ? pick(buffers) : frame % buffers;
		(one_in(15) ? fixture_abort : fixture_present)(buffer, mode);
	}
	fixture_close();
}

START_TEST(a_few_sprites_of_any_size_match_the_naive_painter) {
	run_frames((struct scenario){141, 93, 3 + _i % 7 * 6, ALL_IMAGES, 60}, _i);
}
END_TEST

START_TEST(hundreds_of_sprites_of_any_size_match_the_naive_painter) {
	run_frames((struct scenario){331, 207, 300, ALL_IMAGES - _i % 2 * 2, 30}, 100 + _i);
}
END_TEST

START_TEST(thousands_of_small_sprites_match_the_naive_painter) {
	run_frames((struct scenario){_i % 2 ? 643 : 203, _i % 2 ? 357 : 150, 3000,
				   _i < 3 ? _i + 1 : SMALL_IMAGES, 20},
		200 + _i);
}
END_TEST

START_TEST(sprites_on_an_aligned_tracker_match_the_naive_painter) {
	run_frames((struct scenario){203, 150, _i % 2 ? 600 : 20, SMALL_IMAGES, 40},
		FIXTURE_ALIGNED_SEED + _i);
}
END_TEST

START_TEST(bands_on_lent_threads_match_the_naive_painter) {
	// Every seventh seed has one thread. Few sprites are not sorted into bands, and many are.
	const int seed = 301 + _i / 6 * 7 + 1 + _i % 6;
	run_frames(_i % 2 ? (struct scenario){1531, 256, 4000, SMALL_IMAGES, 8}
					  : (struct scenario){701, 397, 200, ALL_IMAGES, 8},
		seed);
	ck_assert_int_gt(fixture.parallel_runs, 0);
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_loop_test(
		tests, a_few_sprites_of_any_size_match_the_naive_painter, 0, test_rounds(30));
	tcase_add_loop_test(
		tests, hundreds_of_sprites_of_any_size_match_the_naive_painter, 0, test_rounds(6));
	tcase_add_loop_test(
		tests, thousands_of_small_sprites_match_the_naive_painter, 0, test_rounds(8));
	tcase_add_loop_test(
		tests, sprites_on_an_aligned_tracker_match_the_naive_painter, 0, test_rounds(6));
	tcase_add_loop_test(tests, bands_on_lent_threads_match_the_naive_painter, 0, test_rounds(6));
}
