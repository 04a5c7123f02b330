/* The GL renderers against the CPU and each other, headless. */
#include <stdlib.h>
#include <string.h>

#include "demo.h"

#define SCENE "--size 331x203 --frames 12"
#define SHAPES "--count 80 --sprite-size 24 --images 30 --rotate --zoom"
/* Each step passes 1/2400 of the world, whose images would fill this atlas ten times. */
#define WORLD "--size 160x100 --scroll --count 60 --sprite-size 14 --images 640 --frames 600"
#define JSON_FLAGS "--backend headless --no-hud --json "

/* Two levels for each blended layer, of which few pixels have more than three. */
enum {
	TOLERANCE = 6
};

static const char *const scenes[] = {
	"--count 300 --moving 10",
	SHAPES " --moving 10",
	"--scroll --count 40 --sprite-size 20 --images 50 --opaque --mode fill",
	"--count 20 --sprite-size 20 --highlight",
	"--motion fireworks --count 400 --sprite-size 3",
	SHAPES " --motion fireworks --count 20",
};

/* Unrefs both. */
static void expect_within_tolerance(pixman_image_t *cpu, pixman_image_t *gl) {
	const int width = pixman_image_get_width(cpu), height = pixman_image_get_height(cpu);
	const uint32_t *first = pixman_image_get_data(cpu), *second = pixman_image_get_data(gl);
	ck_assert_int_eq(pixman_image_get_stride(gl) * pixman_image_get_height(gl), 4 * width * height);
	int mismatches = 0;
	for (int i = 0; i < width * height; i++) {
		for (int shift = 0; shift < 24; shift += 8) {
			mismatches +=
				abs((int)(first[i] >> shift & 255) - (int)(second[i] >> shift & 255)) > TOLERANCE;
		}
	}
	// An edge through a pixel's centre may go either way.
	ck_assert_int_le(mismatches, 6);
	pixman_image_unref(cpu);
	pixman_image_unref(gl);
}

START_TEST(gl_paints_what_the_cpu_does) {
	expect_within_tolerance(
		demo_render(SCENE " %s", scenes[_i]), demo_render(SCENE " %s --renderer gl", scenes[_i]));
}
END_TEST

/* Returns a finished --json run, for the caller to free. */
static struct live_process *measure(const char *flags) {
	return demo_run(JSON_FLAGS "%s", flags);
}

static double measure_field(const char *flags, const char *name) {
	return demo_take_field(measure(flags), name);
}

START_TEST(partial_and_unbatched_frames_equal_a_full_one) {
#define SPARSE SCENE " " SHAPES " --moving 2 --renderer gl"
	static const char *const variants[] = {
		"--buffers 1", "--buffers 3 --mode damage", "--renderer gl-unbatched"};
	ck_assert_double_eq(measure_field(SPARSE " --mode full", "repainted_percent"), 100);
	ck_assert_double_lt(measure_field(SPARSE, "repainted_percent"), 40);
	pixman_image_t *full = demo_render(SPARSE " --mode full");
	for (int i = 0; i < LENGTH(variants); i++) {
		ck_assert_msg(
			demo_differences(full, demo_render(SPARSE " %s", variants[i])) == 0, "%s", variants[i]);
	}
	pixman_image_unref(full);
}
END_TEST

START_TEST(forty_thousand_sprites_are_one_draw_call) {
	ck_assert_double_eq(measure_field("--count 40000 --sprite-size 16 --rotate --zoom --images 200 "
									  "--renderer gl --frames 2",
							"draw_calls"),
		1);
}
END_TEST

START_TEST(draw_calls_are_those_of_the_busiest_frame) {
	ck_assert_double_eq(
		measure_field(SCENE " --count 70 --moving 1 --renderer gl-unbatched", "draw_calls"), 70);
	ck_assert_double_eq(measure_field(SCENE " --count 70", "draw_calls"), 0);
}
END_TEST

START_TEST(the_world_scrolls_through_a_small_atlas) {
	struct live_process *small = measure(WORLD " --renderer gl --atlas-size 144");
	ck_assert_double_gt(live_json_number(small->out, "evictions"), 20);
	ck_assert_double_eq(live_json_number(small->out, "draw_calls"), 1);
	live_process_destroy(small);
	expect_within_tolerance(
		demo_render(WORLD), demo_render(WORLD " --renderer gl --atlas-size 144"));
}
END_TEST

START_TEST(a_screen_that_overflows_the_atlas_takes_several_passes) {
#define ATLAS_OVERFLOW SCENE " " SHAPES " --renderer gl --atlas-size 64"
	ck_assert_double_gt(measure_field(ATLAS_OVERFLOW, "draw_calls"), 1);
	expect_within_tolerance(demo_render(SCENE " " SHAPES), demo_render(ATLAS_OVERFLOW));
}
END_TEST

START_TEST(a_comparison_lists_the_gl_renderers_last) {
	struct live_process *process = measure(SCENE " --count 30 --compare");
	const char *gl = strstr(process->out, "\"renderer\":\"gl\",\"draw_calls\":1,");
	ck_assert_ptr_nonnull(gl);
	ck_assert_ptr_nonnull(strstr(gl, "\"renderer\":\"gl-unbatched\""));
	ck_assert_ptr_null(strstr(gl, "\"cpu\""));
	ck_assert_int_eq(live_count(process->out, "\"gl_renderer\":\""), 2);
	live_process_destroy(process);
}
END_TEST

START_TEST(without_a_driver_only_gl_fails) {
	setenv("__EGL_VENDOR_LIBRARY_FILENAMES", "/dev/null", 1);
	live_expect_failure(demo_spawn(NULL, JSON_FLAGS SCENE " --renderer gl"), 1, "cannot start GL");
	ck_assert_double_eq(measure_field(SCENE, "frames"), 12);
	struct live_process *process = demo_spawn(NULL, JSON_FLAGS SCENE " --count 30 --compare");
	live_process_wait(process);
	ck_assert_int_eq(live_count(process->out, "\n"), 5);
	live_expect_failure(process, 0, "cannot start GL");
	unsetenv("__EGL_VENDOR_LIBRARY_FILENAMES");
}
END_TEST

START_TEST(a_shader_that_does_not_compile_fails_with_the_drivers_log) {
	// This makes Mesa take every shader for a version that GLES lacks.
	setenv("force_glsl_version", "110", 1);
	setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);
	live_expect_failure(
		demo_spawn(NULL, JSON_FLAGS SCENE " --renderer gl"), 1, "1.10 is not supported");
	unsetenv("MESA_SHADER_CACHE_DISABLE");
	unsetenv("force_glsl_version");
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_loop_test(tests, gl_paints_what_the_cpu_does, 0, LENGTH(scenes));
	tcase_add_test(tests, partial_and_unbatched_frames_equal_a_full_one);
	tcase_add_test(tests, forty_thousand_sprites_are_one_draw_call);
	tcase_add_test(tests, draw_calls_are_those_of_the_busiest_frame);
	tcase_add_test(tests, the_world_scrolls_through_a_small_atlas);
	tcase_add_test(tests, a_screen_that_overflows_the_atlas_takes_several_passes);
	tcase_add_test(tests, a_comparison_lists_the_gl_renderers_last);
	tcase_add_test(tests, without_a_driver_only_gl_fails);
	tcase_add_test(tests, a_shader_that_does_not_compile_fails_with_the_drivers_log);
}
