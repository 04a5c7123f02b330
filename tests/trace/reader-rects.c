/* Tests of the .rects format, and of long lines, large frames and the listener in both formats. */
#include <stdlib.h>
#include <string.h>

#include "reader-transcript.h"

static const char *const equivalent_inputs[] = {
	"size 10 8\nrect -2 1 5 2147483647\nrect 20 0 1 1\nframe\nframe\nsize 0 0\nframe\n",
	("\xef\xbb\xbf# [1.0]  -> wl_surface@3.commit()\r\n\r\n size\t10  8 \r\n"
	 "rect -2 1 5 2147483647 # tall\r\n\t\r\nrect 20 0 1 1\r\nframe\r\nframe\r\nsize 0 0\r\nframe"),
	"# old\rsize 10 8\rrect -2 1 5 2147483647\rrect 20 0 1 1\rframe\rframe\rsize 0 0\rframe\rfra",
};

START_TEST(formatting_does_not_change_the_result) {
	assert_same_text(transcribe(equivalent_inputs[_i]),
		"1.1 2: 10x8 0,1,3,7\n1.1 0: 10x8\n1.1 0: 0x0\nend 1.1  <>\n");
}
END_TEST

static const char *const bad_lines[] = {"rect 1 2 3\n", "rect 1 2 3 4 5", "rect 1 2 3 4.5",
	"rect 1,2,3,4", "rect 1 2 3 2147483648\n", "rect 1 2 3 18446744073709551617\n", "rect1 2 3 4",
	"size -1 5\n", "size 32767 1\n", "frame 1", "frames", "box"};

START_TEST(error_gives_the_line_number) {
	char text[100];
	snprintf(text, sizeof(text), "size 9 9\n\n%s", bad_lines[_i]);
	assert_contains(transcribe(text), "error: line 3: expected");
	snprintf(text, sizeof(text), "size 9 9\nframe\n#\n%s", bad_lines[_i]);
	assert_contains(transcribe(text), "error: line 4: expected");
}
END_TEST

START_TEST(mid_frame_size_clips_earlier_rects) {
	assert_same_text(transcribe("size 4 9\nrect 0 0 20 20\nsize 9 5\nframe\n"),
		"1.1 1: 9x5 0,0,4,5\nend 1.1  <>\n");
}
END_TEST

START_TEST(a_size_comes_first) {
	assert_contains(transcribe("rect 1 2 3 4\nframe\n"), "error: line 1: expected \"size");
}
END_TEST

START_TEST(truncated_frame_is_dropped) {
	static const char whole[] = "size 9 9\nframe\n",
					  text[] = "size 9 9\nframe\nrect -1 2 3 4\nfram";
	for (size_t length = strlen(whole) + strlen("rect"); length < sizeof(text); length++) {
		const char *got = transcribe_bytes(text, length);
		assert_contains(got, "1.1 0: 9x9\nwarning: line ");
		assert_contains(got, "is left out\nend 1.1  <>\n");
	}
}
END_TEST

START_TEST(line_limit_is_one_megabyte) {
	static char text[(1 << 20) + 100];
	const int start = sprintf(text, "size 1 1\nframe\n");
	memset(text + start, '#', (1 << 20) + 1);
	assert_contains(transcribe(text), "error: line 3: the line is longer than 1 MB");
	sprintf(text + start + (1 << 20), "\r\nframe\n");
	assert_same_text(transcribe(text), "1.1 0: 1x1\n1.1 0: 1x1\nend 1.1  <>\n");
}
END_TEST

enum {
	WIDTH = 1920,
	HEIGHT = 1080,
	RECTS = 100000,
};

struct expectation {
	struct bitmap damage;
	uint64_t bytes_read;
};

static bool check_large_frame(void *data, const struct trace_frame *frame) {
	const struct expectation *expected = data;
	if (frame->declared_rects == 0) {
		return true;
	}
	ck_assert_uint_eq(frame->declared_rects, RECTS);
	for (int space = 0; space < TRACE_SPACE_COUNT; space++) {
		const struct bitmap got = bitmap_from_boxes(WIDTH, HEIGHT, frame->views[space].damage);
		ck_assert(bitmap_equal(got, expected->damage));
		bitmap_destroy(got);
	}
	return false;
}

static void note_progress(void *data, uint64_t bytes_read) {
	((struct expectation *)data)->bytes_read = bytes_read;
}

START_TEST(a_large_frame_is_exact) {
	const bool is_log = _i > 0;
	FILE *file = tmpfile();
	fputs(is_log ? "-> wl_compositor@4.create_surface(new id wl_surface@3)\n"
				   "-> wl_shm_pool@5.create_buffer(new id wl_buffer@9, 0, 1920, 1080, 7680, 0)\n"
				   "-> wl_surface@3.attach(wl_buffer@9, 0, 0)\n-> wl_surface@3.commit()\n"
				 : "size 1920 1080\n",
		file);
	struct expectation expected = {.damage = bitmap_create(WIDTH, HEIGHT)};
	struct random random = {1};
	for (int i = 0; i < RECTS; i++) {
		const pixman_box32_t box = random_box(&random, WIDTH, HEIGHT, 5);
		bitmap_set_box(expected.damage, box, true);
		fputs(!is_log	  ? "rect "
				: _i == 1 ? "-> wl_surface@3.damage("
						  : "-> wl_surface@3.damage_buffer(",
			file);
		fprintf(file, is_log ? "%d, %d, %d, %d)\n" : "%d %d %d %d\n", box.x1, box.y1,
			box.x2 - box.x1, box.y2 - box.y1);
	}
	fputs(is_log ? "-> wl_surface@3.commit()\n" : "frame\n", file);
	rewind(file);
	const struct trace_listener listener = {
		.frame = check_large_frame, .progress = note_progress, .data = &expected};
	struct trace_error error;
	ck_assert_int_eq(trace_read(fileno(file), &listener, &error), TRACE_STOPPED);
	ck_assert_uint_ge(expected.bytes_read, 1 << 20);
	fclose(file);
	bitmap_destroy(expected.damage);
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_loop_test(tests, formatting_does_not_change_the_result, 0, LENGTH(equivalent_inputs));
	tcase_add_loop_test(tests, error_gives_the_line_number, 0, LENGTH(bad_lines));
	tcase_add_test(tests, a_size_comes_first);
	tcase_add_test(tests, mid_frame_size_clips_earlier_rects);
	tcase_add_test(tests, truncated_frame_is_dropped);
	tcase_add_test(tests, line_limit_is_one_megabyte);
	tcase_add_loop_test(tests, a_large_frame_is_exact, 0, 3);
}
