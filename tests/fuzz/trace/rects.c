/* Generates a .rects file with varied whitespace and comments, possibly truncated. */
#include <string.h>

#include "../clipped.h"
#include "parts.h"

enum {
	MAX_STEPS = 64
};

pixman_box32_t choose_rect(struct random *random) {
	if (random_one_in(random, 4)) {
		return random_extreme_box(random);
	}
	const pixman_box32_t box = random_box(random, 20, 12, 10);
	return BOX(box.x1, box.y1, box.x2 - box.x1, box.y2 - box.y1);
}

/* Returns the number of lines that it wrote. */
static int write_line(
	struct random *random, FILE *trace, const char *keyword, const int32_t *numbers, int count) {
	static const char *const starts[] = {"", "  ", "\t", "\n", "# rect 1 1 1 1\n", " \t\n"};
	static const char *const gaps[] = {" ", "\t", "   "};
	static const char *const ends[] = {"", " ", "#", " # frame", "\t# -> wl_surface@3.commit()"};
	const char *const start = CHOOSE(random, starts);
	fprintf(trace, "%s%s", start, keyword);
	const char *const gap = CHOOSE(random, gaps);
	for (int i = 0; i < count; i++) {
		fprintf(trace, "%s%d", gap, numbers[i]);
	}
	fprintf(trace, "%s\n", CHOOSE(random, ends));
	return strchr(start, '\n') != NULL ? 2 : 1;
}

void write_rects(struct random *random, FILE *trace, FILE *expected) {
	pixman_region32_t damage;
	pixman_region32_init(&damage);
	int32_t size[2] = {0};
	int rects = 0, frames = 0, lines = 0;
	for (int step = 0; step == 0 || (step < MAX_STEPS && fuzz_has_input()); step++) {
		const int32_t kind = step == 0 ? 0 : random_between(random, 0, 5);
		if (kind == 0) {
			size[0] = choose_side(random, 255);
			size[1] = choose_side(random, 255);
			lines += write_line(random, trace, "size", size, LENGTH(size));
			pixman_region32_intersect_rect(
				&damage, &damage, 0, 0, (unsigned)size[0], (unsigned)size[1]);
		} else if (kind < 3) {
			lines += write_line(random, trace, "frame", NULL, 0);
			fprintf(expected, "1.1 %d:", rects);
			print_view(expected, (struct trace_view){size[0], size[1], clipped_boxes(&damage)});
			fputs("\n", expected);
			pixman_region32_clear(&damage);
			rects = 0;
			frames++;
		} else {
			const pixman_box32_t rect = choose_rect(random);
			lines += write_line(
				random, trace, "rect", (int32_t[]){rect.x1, rect.y1, rect.x2, rect.y2}, 4);
			clipped_add(&damage, BOXES(BOX(0, 0, rect.x2, rect.y2)), rect.x1, rect.y1,
				BOX(0, 0, size[0], size[1]));
			rects++;
		}
	}
	const int cut = random_between(random, 0, 16);
	fprintf(trace, "%.*s", cut, "rect 10 -2 30 40");
	if (rects > 0 || cut >= 4) {
		fprintf(expected,
			"warning: line %d: the last frame has no \"frame\" line, and is left out\n",
			lines + (cut > 0));
	}
	fputs(frames > 0 ? "end 1.1  <>\n" : "", expected);
	pixman_region32_fini(&damage);
}
