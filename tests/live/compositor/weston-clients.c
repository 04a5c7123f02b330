/* Weston's demo clients under --verify. */
#include "real_client.h"

static const char *const simple_options[][3] = {
	{NULL},
	{"--transform=90"},
	{"--scale=2"},
	{"--use-viewport"},
	{"--transform=flipped-270", "--scale=2", "--use-viewport"},
};

START_TEST(simple_damage_leaves_no_stale_pixel) {
	const char *const *options = simple_options[_i / 2];
	const char *request = _i % 2 == 1 ? "--use-damage-buffer" : "--version=3";
	verify_on_all_outputs(&(struct real_client){
		.program =
			LIVE_COMMAND("weston-simple-damage", request, options[0], options[1], options[2]),
		.buffers = 30,
		.surfaces = 1,
		.repainted_percent = 3,
	});
}
END_TEST

/* Damage is relative to the surface's contents, so the old buffer's pixels cannot be reused. */
START_TEST(a_new_transform_for_each_frame_leaves_no_stale_pixel) {
	verify_on_all_outputs(&(struct real_client){
		.program = LIVE_COMMAND(
			"weston-simple-damage", "--rotating-transform", _i == 1 ? "--use-damage-buffer" : NULL),
		.buffers = 30,
		.surfaces = 1,
		.repainted_percent = 25,
	});
}
END_TEST

START_TEST(subsurfaces_leave_no_stale_pixel) {
	verify_on_all_outputs(&(struct real_client){
		.program = LIVE_COMMAND("weston-subsurfaces"),
		.buffers = 60,
		.surfaces = 3,
		.repainted_percent = 10,
	});
}
END_TEST

void add_tests(TCase *tests) {
	live_require_program("weston-simple-damage");
	live_require_program("weston-subsurfaces");
	tcase_add_loop_test(tests, simple_damage_leaves_no_stale_pixel, 0, 2 * LENGTH(simple_options));
	tcase_add_loop_test(tests, a_new_transform_for_each_frame_leaves_no_stale_pixel, 0, 2);
	tcase_add_test(tests, subsurfaces_leave_no_stale_pixel);
}
