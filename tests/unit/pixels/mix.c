/* The mix behind group opacity and rounded corners, against its formula for each pixel. */
#include "pixels/mix.h"
#include "mix_oracle.h"

static struct dmg_plane plane_of(const struct canvas *canvas) {
	struct dmg_plane plane;
	assert_ok(dmg_plane_from_image(&plane, canvas->image));
	return plane;
}

static void check(struct random *random, const struct mix_format *format, int32_t side,
	const struct dmg_mix_mask *mask) {
	struct canvas target = canvas_create(random, format->code, side, side);
	struct canvas below = canvas_create(random, format->code, side, side);
	struct canvas expected = canvas_clone(&target);
	const int32_t x = random_between(random, 0, side / 3), y = random_between(random, 0, side / 3);
	const pixman_box32_t box = {
		x, y, random_between(random, x + 1, side), random_between(random, y + 1, side)};
	const struct dmg_plane plane = plane_of(&target), all_below = plane_of(&below);
	const struct dmg_plane saved = dmg_plane_view(&all_below, box);
	dmg_mix(&plane, box, &saved, mask);
	expect_mix(&expected, &below, format, box, mask->opacity, mask->box, mask->corner_radius);
	assert_same_canvas(&target, &expected, (struct dmg_boxes){0});
	canvas_destroy(&target);
	canvas_destroy(&below);
	canvas_destroy(&expected);
}

START_TEST(any_format_and_mask_follows_the_formula) {
	use_kernels(_i);
	struct random random = {(uint64_t)_i};
	for (int round = 0; round < test_rounds(1500); round++) {
		const int32_t x = random_between(&random, -20, 20), y = random_between(&random, -20, 20);
		const int32_t width = random_between(&random, 1, 80);
		const int32_t height = random_between(&random, 1, 80);
		const int32_t most = (width < height ? width : height) / 2;
		const int32_t radii[] = {0, most, random_between(&random, 0, most)};
		const int32_t opacities[] = {
			0, 1, 255, 255, 254, random_between(&random, 2, 253), random_between(&random, 2, 253)};
		const struct dmg_mix_mask mask = {
			(uint8_t)PICK(&random, opacities), {x, y, x + width, y + height}, PICK(&random, radii)};
		check(&random, &mix_formats[round % LENGTH(mix_formats)], 70, &mask);
	}
}

START_TEST(a_huge_corner_is_exact_where_it_crosses_the_target) {
	struct random random = {10};
	for (int round = 0; round < test_rounds(100); round++) {
		const int32_t radius = random_between(&random, 100, 1 << random_between(&random, 8, 28));
		// The middle of the arc, or its top.
		const int32_t x = 20 - (round % 2 ? (int32_t)(radius * 0.2928932188) : radius);
		const int32_t y = round % 2 ? x : 20;
		check(&random, &mix_formats[0], 60,
			&(struct dmg_mix_mask){255, {x, y, x + 2 * radius, y + 2 * radius}, radius});
	}
}

START_TEST(formats_without_integer_channels_in_whole_bytes_are_refused) {
	static const pixman_format_code_t refused[] = {
		PIXMAN_rgba_float, PIXMAN_a1, PIXMAN_r1g2b1, PIXMAN_c8, PIXMAN_yuy2};
	struct random random = {20};
	for (int i = 0; i < LENGTH(refused) + LENGTH(mix_formats); i++) {
		const bool is_refused = i < LENGTH(refused);
		struct canvas canvas = canvas_create(
			&random, is_refused ? refused[i] : mix_formats[i - LENGTH(refused)].code, 8, 8);
		const struct dmg_plane plane = plane_of(&canvas);
		ck_assert(dmg_can_mix(&plane) != is_refused);
		canvas_destroy(&canvas);
	}
}

void add_tests(TCase *tests) {
	add_kernel_test(tests, any_format_and_mask_follows_the_formula);
	tcase_add_test(tests, a_huge_corner_is_exact_where_it_crosses_the_target);
	tcase_add_test(tests, formats_without_integer_channels_in_whole_bytes_are_refused);
}
