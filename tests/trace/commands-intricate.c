/* damage-trace on rectangles that need far more disjoint boxes than there are of them. */
#include <sys/resource.h>

#include "commands.h"
#include "support/suite.h"

enum {
	SIDE = 32000,
	MAX_KILOBYTES = 256 * 1024,
};

enum shape {
	STAGGERED,
	CROSSING,
	/* Frames are upright and level in turn, so only their union crosses. */
	ALTERNATING,
};

struct trace {
	enum shape shape;
	int bars, spacing, frames;
	/* For a log: the request, and how many surfaces send all of the frames. */
	const char *request;
	int surfaces;
};

static pixman_box32_t bar(struct trace trace, int frame, int i) {
	const int at = i * trace.spacing, length = trace.bars * trace.spacing;
	if (trace.shape == STAGGERED) {
		return RECT(at, at / 2, 1, length);
	}
	const bool is_level = (trace.shape == CROSSING ? i : frame) % 2 == 1;
	return is_level ? RECT(0, at, length, 1) : RECT(at, 0, 1, length);
}

static void write_frames(FILE *stream, struct trace trace, int surface) {
	for (int frame = 0; frame < trace.frames; frame++) {
		for (int i = 0; i < trace.bars; i++) {
			const pixman_box32_t box = bar(trace, frame, i);
			const int width = box.x2 - box.x1, height = box.y2 - box.y1;
			if (trace.request) {
				fprintf(stream, "-> wl_surface@%d.%s(%d, %d, %d, %d)\n", surface, trace.request,
					box.x1, box.y1, width, height);
			} else {
				fprintf(stream, "rect %d %d %d %d\n", box.x1, box.y1, width, height);
			}
		}
		if (trace.request) {
			fprintf(stream, "-> wl_surface@%d.commit()\n", surface);
		} else {
			fputs("frame\n", stream);
		}
	}
}

/* In either format, one more frame comes first. */
static struct live_file write_trace(struct trace trace) {
	const struct live_file file = live_create_file();
	FILE *stream = fopen(file.path, "w");
	if (trace.request) {
		fprintf(stream, "-> wl_shm_pool@5.create_buffer(new id wl_buffer@9, 0, %d, %d, 4, 0)\n",
			SIDE, SIDE);
	} else {
		fprintf(stream, "size %d %d\nframe\n", SIDE, SIDE);
		write_frames(stream, trace, 0);
	}
	for (int id = 10; id < 10 + trace.surfaces; id++) {
		fprintf(stream,
			"-> wl_compositor@4.create_surface(new id wl_surface@%d)\n"
			"-> wl_surface@%d.attach(wl_buffer@9, 0, 0)\n-> wl_surface@%d.commit()\n",
			id, id, id);
		write_frames(stream, trace, id);
	}
	ck_assert_int_eq(fclose(stream), 0);
	return file;
}

/* AddressSanitizer keeps freed memory. */
static void expect_bounded_memory(void) {
#ifndef __SANITIZE_ADDRESS__
	struct rusage usage;
	ck_assert_int_eq(getrusage(RUSAGE_CHILDREN, &usage), 0);
	ck_assert_int_lt(usage.ru_maxrss, MAX_KILOBYTES);
#endif
}

static void read_frame(char **dump, pixman_region32_t *region) {
	size_t count = 0, capacity = 0;
	pixman_box32_t *boxes = NULL;
	for (char *line; (line = strsep(dump, "\n")) && strcmp(line, "frame") != 0;) {
		if (line[0] != 'r') {
			continue;
		}
		int32_t numbers[4];
		line += strlen("rect");
		for (int i = 0; i < 4; i++) {
			numbers[i] = (int32_t)strtol(line, &line, 10);
		}
		if (count == capacity) {
			capacity = 2 * capacity + 16;
			pixman_box32_t *grown = realloc(boxes, capacity * sizeof(*boxes));
			require(grown, "out of memory");
			boxes = grown;
		}
		boxes[count++] = RECT(numbers[0], numbers[1], numbers[2], numbers[3]);
	}
	ck_assert(pixman_region32_init_rects(region, boxes, (int)count));
	free(boxes);
}

static void expect_bars_in(pixman_region32_t *region, struct trace trace, int frame) {
	for (int i = 0; i < trace.bars; i++) {
		pixman_box32_t box = bar(trace, frame, i);
		require(
			pixman_region32_contains_rectangle(region, &box) == PIXMAN_REGION_IN, "a bar is lost");
	}
}

static const struct {
	struct trace trace;
	int age;
	const char *flags;
} rounded_cases[] = {
	{{STAGGERED, 8000, 2, 1, NULL, 0}, 1, ""},
	{{STAGGERED, 8000, 2, 2, "damage", 3}, 1, "--space buffer"},
	{{STAGGERED, 8000, 2, 1, "damage_buffer", 1}, 1, "--max-rects 30"},
	{{STAGGERED, 300, 61, 20, NULL, 0}, 1, ""},
	{{CROSSING, 8000, 3, 1, NULL, 0}, 1, ""},
	{{CROSSING, 800, 37, 16, "damage_buffer", 1}, 1, ""},
	{{ALTERNATING, 5000, 5, 3, NULL, 0}, 2, "--age 2"},
	{{ALTERNATING, 5000, 5, 4, "damage", 1}, 3, "--age 3 --max-rects 8"},
};

START_TEST(rounding_loses_nothing_and_keeps_the_dump_in_proportion) {
	const struct trace trace = rounded_cases[_i].trace;
	const struct live_file file = write_trace(trace);
	struct live_process *dump =
		SCRIPT("exec \"$0\" dump \"$1\" $2", file.path, rounded_cases[_i].flags);
	ck_assert_int_eq(live_process_wait(dump), 0);
	assert_output_contains(dump->err, "rounded outward");
	expect_bounded_memory();
	char *rest = dump->out;
	int boxes = 0;
	for (int frame = -1; frame < trace.frames; frame++) {
		pixman_region32_t region;
		read_frame(&rest, &region);
		for (int back = 0; back < rounded_cases[_i].age && back <= frame; back++) {
			expect_bars_in(&region, trace, frame - back);
		}
		if (frame == trace.frames - 1) {
			ck_assert(!pixman_region32_contains_point(&region, SIDE - 1, SIDE - 1, NULL));
		}
		boxes += pixman_region32_n_rects(&region);
		pixman_region32_fini(&region);
	}
	ck_assert_int_le(boxes, (1 << 20) + 64 * trace.bars * trace.frames);
	live_process_destroy(dump);
	unlink(file.path);
}
END_TEST

START_TEST(stats_are_rounded_outward_in_bounded_memory) {
	static const struct trace traces[] = {
		{STAGGERED, 8000, 2, 1, NULL, 0},
		{CROSSING, 2000, 15, 2, NULL, 0},
		{CROSSING, 1400, 15, 1, "damage_buffer", 30},
	};
	const struct trace trace = traces[_i];
	const struct live_file file = write_trace(trace);
	struct live_process *stats = TRACE("stats", "--json", file.path);
	ck_assert_int_eq(live_process_wait(stats), 0);
	assert_output_contains(stats->err, "rounded outward");
	expect_bounded_memory();
	const double crossings = trace.shape == CROSSING ? trace.bars * trace.bars / 4.0 : 0;
	const double exact = live_json_number(stats->out, "exact");
	ck_assert(
		exact >= trace.frames * ((double)trace.bars * trace.bars * trace.spacing - crossings));
	ck_assert(live_json_number(stats->out, "cover") >= exact);
	ck_assert(
		live_json_number(stats->out, "cover") <= live_json_number(stats->out, "bounding_box"));
	live_process_destroy(stats);
	unlink(file.path);
}
END_TEST

START_TEST(one_intricate_frame_and_any_number_of_small_ones_are_exact) {
	const struct trace trace = _i == 0 ? (struct trace){STAGGERED, 900, 20, 1, NULL, 0}
									   : (struct trace){STAGGERED, 500, 2, 12, NULL, 0};
	const struct live_file file = write_trace(trace);
	char *json = output_of(TRACE("stats", "--json", file.path));
	ck_assert_int_eq((int64_t)live_json_number(json, "exact"),
		(int64_t)trace.frames * trace.bars * trace.bars * trace.spacing);
	free(json);
	unlink(file.path);
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_loop_test(
		tests, rounding_loses_nothing_and_keeps_the_dump_in_proportion, 0, LENGTH(rounded_cases));
	tcase_add_loop_test(tests, stats_are_rounded_outward_in_bounded_memory, 0, 3);
	tcase_add_loop_test(tests, one_intricate_frame_and_any_number_of_small_ones_are_exact, 0, 2);
}
