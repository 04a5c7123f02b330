/* damage-imgui with no display. */
#include "live.h"
#include "support/suite.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
	PIXELS = 690 * 300
};

#define IMGUI(...) \
	live_spawn(NULL, \
		LIVE_COMMAND(DAMAGE_IMGUI, "--backend", "headless", "--size", "690x300", __VA_ARGS__))

static struct live_process *succeed(struct live_process *process) {
	ck_assert_msg(live_process_wait(process) == 0, "%s", live_tail(process->err));
	return process;
}

static uint64_t count_differences(const struct live_file files[2]) {
	pixman_image_t *first = live_take_png(&files[0]), *second = live_take_png(&files[1]);
	const uint64_t count = live_count_differences(first, second, 0, 0);
	pixman_image_unref(first);
	pixman_image_unref(second);
	return count;
}

START_TEST(every_scripted_frame_equals_a_full_repaint) {
	// Neither side is a whole number of ImGui's units.
	struct live_process *process = succeed(
		IMGUI("--size", "851x333", "--scale", "1.25", "--buffers", "3", "--verify", "--json"));
	const double frames = live_json_number(process->out, "frames");
	ck_assert_double_eq(live_json_number(process->out, "verified_frames"), frames);
	ck_assert_double_gt(live_json_number(process->out, "changed_frames"), frames / 2);
	ck_assert_double_lt(live_json_number(process->out, "drawn_pixels"), frames * 851 * 333 / 4);
	ck_assert_ptr_nonnull(
		strstr(process->out, "\"text\":\"Only the letter that is typed is drawn.\""));
	live_process_destroy(process);
}
END_TEST

START_TEST(each_script_changes_what_it_should) {
	static const struct {
		const char *name;
		double least_frames, most_pixels_each;
	} scripts[] = {{"typing", 30, 2000}, {"hovering", 8, 30000}, {"plot", 40, 20000},
		{"dragging", 38, PIXELS}, {"scrolling", 38, PIXELS / 2.0}, {"raising", 10, PIXELS}};
	struct live_process *process = succeed(IMGUI("--script", scripts[_i].name, "--json"));
	const double frames = live_json_number(process->out, "changed_frames") - 1;
	ck_assert_double_ge(frames, scripts[_i].least_frames);
	ck_assert_double_lt(live_json_number(process->out, "damaged_pixels") - PIXELS,
		frames * scripts[_i].most_pixels_each);
	live_process_destroy(process);
}
END_TEST

START_TEST(left_alone_it_stops_painting_and_writes_no_file) {
	char folder[] = "/tmp/damage-imgui-XXXXXX";
	ck_assert_ptr_nonnull(mkdtemp(folder));
	struct live_process *process = succeed(live_spawn(NULL,
		LIVE_COMMAND("env", "-C", folder, DAMAGE_IMGUI, "--backend", "headless", "--script", "none",
			"--frames", "400", "--json")));
	ck_assert_int_eq(rmdir(folder), 0);
	ck_assert_double_eq(live_json_number(process->out, "frames"), 400);
	// The metrics window counts the vertices of the frame before.
	ck_assert_double_le(live_json_number(process->out, "painted_frames"), 3);
	live_process_destroy(process);
}
END_TEST

START_TEST(verify_finds_forgotten_damage) {
	// The tenth frame types a letter, and so has no other damage to paint.
	live_expect_failure(IMGUI("--verify", "--forget-damage", "--frames", "12"), 1,
		"frame 10 differs from a full repaint");
}
END_TEST

START_TEST(highlight_tints_what_changed_and_still_verifies) {
	const struct live_file files[] = {live_create_file(), live_create_file()};
	live_process_destroy(succeed(IMGUI("--frames", "25", "--png", files[0].path)));
	live_process_destroy(
		succeed(IMGUI("--frames", "25", "--png", files[1].path, "--highlight", "--verify")));
	// Eight letters are tinted. The tick of the check box is under 100 pixels.
	const uint64_t count = count_differences(files);
	ck_assert_uint_gt(count, 400);
	ck_assert_uint_lt(count, 4000);
}
END_TEST

START_TEST(bad_flags_are_refused_in_one_line) {
	live_expect_failure(IMGUI("--scale", "0"), 2, "--scale");
	live_expect_failure(IMGUI("--buffers", "5"), 2, "--buffers");
	live_expect_failure(IMGUI("--script", "dancing"), 2, "--script");
	live_expect_failure(IMGUI("--mode", "full", "--forget-damage"), 2, "--forget-damage");
	live_expect_failure(IMGUI("--frames", "1", "--png", "/dev/null/a.png"), 1, "cannot write");
	live_expect_failure(IMGUI("--backend", "auto"), 1, "no display");

	struct live_process *process = succeed(IMGUI("--help"));
	ck_assert_ptr_nonnull(strstr(process->out, "usage: damage-imgui"));
	live_process_destroy(process);
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_test(tests, every_scripted_frame_equals_a_full_repaint);
	tcase_add_loop_test(tests, each_script_changes_what_it_should, 0, 6);
	tcase_add_test(tests, left_alone_it_stops_painting_and_writes_no_file);
	tcase_add_test(tests, verify_finds_forgotten_damage);
	tcase_add_test(tests, highlight_tints_what_changed_and_still_verifies);
	tcase_add_test(tests, bad_flags_are_refused_in_one_line);
}
