/* A GL renderer that keeps a picture in a texture and shows it through a swapper, on real Mesa. */
#include <damage/egl.h>

#include <GLES3/gl3.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "native.h"
#include "support/random.h"
#include "support/suite.h"

enum {
	WIDTH = 320,
	HEIGHT = 240,
};

static const enum live_kind kinds[] = {LIVE_WESTON, LIVE_XVFB};
static const pixman_box32_t all = {0, 0, WIDTH, HEIGHT};

static struct live_server *server;
static struct native native;
static struct dmg_tracker *tracker;
static struct dmg_egl_swapper *swapper;
/* The reference image: what a full repaint would give. */
static pixman_image_t *picture;
static struct random seed;

static bool has_feature(enum dmg_egl_feature feature) {
	return (dmg_egl_swapper_features(swapper) & feature) != 0;
}

/* Changes every pixel of a box, in the picture and the texture, without telling the tracker. */
static void change_without_damage(pixman_box32_t box) {
	uint32_t *pixels = pixman_image_get_data(picture);
	for (int32_t y = box.y1; y < box.y2; y++) {
		for (int32_t x = box.x1; x < box.x2; x++) {
			pixels[y * WIDTH + x] ^= random_next(&seed) | 1;
		}
	}
	assert_ok(dmg_egl_upload(picture, (struct dmg_boxes){&box, 1}));
}

static void change(pixman_box32_t box) {
	change_without_damage(box);
	dmg_accumulator_add_box(dmg_tracker_damage(tracker), box);
}

static void draw(struct dmg_boxes boxes) {
	const int32_t top = dmg_tracker_bounds(tracker).y2;
	for (const pixman_box32_t *box = boxes.items; box < boxes.items + boxes.count; box++) {
		glScissor(box->x1, top - box->y2, box->x2 - box->x1, box->y2 - box->y1);
		glBlitFramebuffer(
			0, 0, WIDTH, HEIGHT, 0, top, WIDTH, top - HEIGHT, GL_COLOR_BUFFER_BIT, GL_NEAREST);
	}
	ck_assert_uint_eq(glGetError(), GL_NO_ERROR);
}

/* Paints until the swapper is idle, and returns the pixels drawn. */
static uint64_t present(void) {
	uint64_t drawn = 0;
	struct dmg_frame *frame;
	struct dmg_boxes repaint;
	enum dmg_status status;
	while ((status = dmg_egl_swapper_begin(swapper, &frame, &repaint)) == DMG_OK) {
		draw(repaint);
		drawn += dmg_boxes_area(repaint);
		assert_ok(dmg_egl_swapper_commit(swapper, NULL));
	}
	ck_assert_int_eq(status, DMG_IDLE);
	native_sync(&native);
	return drawn;
}

static uint64_t present_random_frames(int frames) {
	uint64_t drawn = 0;
	for (int i = 0; i < frames; i++) {
		for (int left = 1 + i % 5; left > 0; left--) {
			const int32_t side = random_between(&seed, 1, 24);
			const int32_t x = random_between(&seed, 0, WIDTH - side);
			const int32_t y = random_between(&seed, 0, HEIGHT - side);
			change((pixman_box32_t){x, y, x + side, y + side});
		}
		drawn += present();
	}
	return drawn;
}

static void start(enum live_kind kind) {
	server =
		live_server_start((struct live_options){.kind = kind, .width = WIDTH, .height = HEIGHT});
	native_open(&native, server);
	assert_ok(dmg_tracker_create(WIDTH, HEIGHT, NULL, &tracker));
	assert_ok(dmg_egl_swapper_create(native.display, native.surface, tracker, NULL, &swapper));
	if (kind == LIVE_WESTON && getenv("DMG_TEST_LATEST") != NULL) {
		ck_assert(has_feature(DMG_EGL_BUFFER_AGE) && has_feature(DMG_EGL_SWAP_WITH_DAMAGE));
	}
	GLuint names[2];
	glGenTextures(1, &names[0]);
	glGenFramebuffers(1, &names[1]);
	glBindTexture(GL_TEXTURE_2D, names[0]);
	glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, WIDTH, HEIGHT);
	glBindFramebuffer(GL_READ_FRAMEBUFFER, names[1]);
	glFramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, names[0], 0);
	glEnable(GL_SCISSOR_TEST);
	picture = pixman_image_create_bits(PIXMAN_x8r8g8b8, WIDTH, HEIGHT, NULL, 0);
	change(all);
	present();
	live_expect_screen(server, picture);
}

static void finish(void) {
	dmg_egl_swapper_destroy(swapper);
	dmg_tracker_destroy(tracker);
	pixman_image_unref(picture);
	live_server_stop(server);
}

START_TEST(hundreds_of_partial_frames_equal_a_full_repaint) {
	start(kinds[_i]);
	uint64_t drawn = 0;
	for (int i = 0; i < 3; i++) {
		drawn += present_random_frames(100);
		live_expect_screen(server, picture);
	}
	const uint64_t whole = (uint64_t)300 * WIDTH * HEIGHT;
	if (!has_feature(DMG_EGL_BUFFER_AGE)) {
		ck_assert_uint_eq(drawn, whole);
	} else if (kinds[_i] == LIVE_WESTON) {
		ck_assert_uint_lt(drawn, whole / 3);
	}
}
END_TEST

START_TEST(the_picture_is_right_after_a_resize_and_an_abort) {
	start(kinds[_i]);
	static const int32_t margins[] = {57, 20, 0};
	for (int i = 0; i < 3; i++) {
		present_random_frames(10);
		native_resize(&native, WIDTH + margins[i], HEIGHT + margins[i]);
		// In one round, the tracker is resized a few frames late.
		present_random_frames(i == 1 ? 3 : 0);
		assert_ok(dmg_tracker_resize(tracker, WIDTH + margins[i], HEIGHT + margins[i]));
		present();
		live_expect_screen(server, picture);
	}
	present_random_frames(10);
	change((pixman_box32_t){10, 20, 40, 60});
	struct dmg_frame *frame;
	struct dmg_boxes repaint;
	assert_ok(dmg_egl_swapper_begin(swapper, &frame, &repaint));
	glScissor(0, 0, WIDTH, HEIGHT);
	glClear(GL_COLOR_BUFFER_BIT);
	assert_ok(dmg_egl_swapper_abort(swapper));
	present_random_frames(10);
	live_expect_screen(server, picture);
}
END_TEST

START_TEST(damage_requests_equal_the_frame_damage) {
	// libwayland prints each request on standard error.
	FILE *log = tmpfile();
	const int saved_stderr = dup(STDERR_FILENO);
	ck_assert(log != NULL && saved_stderr >= 0 && dup2(fileno(log), STDERR_FILENO) >= 0);
	setenv("WAYLAND_DEBUG", "client", 1);
	start(LIVE_WESTON);
	present_random_frames(10);
	const off_t before = lseek(STDERR_FILENO, 0, SEEK_CUR);
	present();
	change((pixman_box32_t){10, 20, 40, 60});
	change((pixman_box32_t){250, 190, 320, 240});
	present();
	static char protocol_log[16384];
	ck_assert_int_gt(pread(STDERR_FILENO, protocol_log, sizeof(protocol_log) - 1, before), 0);
	ck_assert_int_ge(dup2(saved_stderr, STDERR_FILENO), 0);
	ck_assert_int_eq(fclose(log), 0);

	ck_assert_int_eq(live_count(protocol_log, ".commit()"), 1);
	const bool matches = has_feature(DMG_EGL_SWAP_WITH_DAMAGE)
		? live_count(protocol_log, ".damage") == 2 &&
			strstr(protocol_log, ".damage_buffer(10, 20, 30, 40)") &&
			strstr(protocol_log, ".damage_buffer(250, 190, 70, 50)")
		: live_count(protocol_log, ".damage") == 1 &&
			strstr(protocol_log, "(0, 0, 2147483647, 2147483647)");
	ck_assert_msg(matches, "%s", live_tail(protocol_log));
}
END_TEST

START_TEST(a_withheld_rectangle_stays_stale_only_where_damage_is_sent) {
	start(LIVE_WESTON);
	present_random_frames(10);
	live_expect_screen(server, picture);
	change((pixman_box32_t){10, 20, 40, 60});
	change_without_damage((pixman_box32_t){200, 100, 210, 110});
	// Both changes are drawn, so only the swap's damage rectangles can keep one off the screen.
	struct dmg_frame *frame;
	struct dmg_boxes repaint;
	assert_ok(dmg_egl_swapper_begin(swapper, &frame, &repaint));
	draw((struct dmg_boxes){&all, 1});
	assert_ok(dmg_egl_swapper_commit(swapper, NULL));
	native_sync(&native);
	pixman_image_t *screen = live_screenshot(server);
	ck_assert_uint_eq(live_count_differences(screen, picture, 0, 0),
		has_feature(DMG_EGL_SWAP_WITH_DAMAGE) ? 100 : 0);
	pixman_image_unref(screen);
}
END_TEST

void add_tests(TCase *tests) {
	live_require(LIVE_WESTON);
	live_require(LIVE_XVFB);
	tcase_add_checked_fixture(tests, NULL, finish);
	tcase_add_loop_test(tests, hundreds_of_partial_frames_equal_a_full_repaint, 0, 2);
	tcase_add_loop_test(tests, the_picture_is_right_after_a_resize_and_an_abort, 0, 2);
	tcase_add_test(tests, damage_requests_equal_the_frame_damage);
	tcase_add_test(tests, a_withheld_rectangle_stays_stale_only_where_damage_is_sent);
}
