/* The verifier on a 1080p frame, beside the one copy that keeping the previous frame takes. */
#include <string.h>

#include "bench.h"

struct frames {
	pixman_image_t *previous, *full, *spare;
	struct dmg_boxes claimed;
	struct dmg_verdict verdict;
};

static void copy(pixman_image_t *to, pixman_image_t *from) {
	memcpy(pixman_image_get_data(to), pixman_image_get_data(from),
		sizeof(uint32_t) * BENCH_WIDTH * BENCH_HEIGHT);
}

static void run_copy(void *state) {
	const struct frames *frames = state;
	copy(frames->spare, frames->full);
}

static void run_verify(void *state) {
	struct frames *frames = state;
	dmg_verify(frames->previous, frames->full, frames->claimed, &frames->verdict);
}

static void compare(const char *name, struct dmg_boxes changed) {
	if (!bench_wanted(name)) {
		return;
	}
	struct frames frames = {.verdict.size = sizeof(frames.verdict)};
	pixman_image_t **const images[] = {&frames.previous, &frames.full, &frames.spare};
	for (size_t i = 0; i < 3; i++) {
		*images[i] = bench_image(PIXMAN_x8r8g8b8, BENCH_WIDTH, BENCH_HEIGHT);
	}
	copy(frames.full, frames.previous);
	dmg_image_fill(frames.full, changed, (pixman_color_t){.alpha = 0xffff});
	run_verify(&frames);
	bench_require(frames.verdict.missed_pixels > 0, "misses when nothing is claimed");
	frames.claimed = changed;
	struct contender both[] = {
		{.run = run_verify, .state = &frames},
		{.name = "memcpy of the frame", .run = run_copy, .state = &frames},
	};
	bench_time(both, 2);
	bench_require(frames.verdict.missed_pixels == 0, "no misses when the changes are claimed");
	bench_report(name, &both[0], &both[1], 0);
	for (size_t i = 0; i < 3; i++) {
		pixman_image_unref(*images[i]);
	}
}

void bench_verify(void) {
	static pixman_box32_t scatter[BENCH_SCATTER_BOXES];
	bench_scatter(scatter);
	compare("verify 12000 boxes", (struct dmg_boxes){scatter, BENCH_SCATTER_BOXES});
	const pixman_box32_t whole = {0, 0, BENCH_WIDTH, BENCH_HEIGHT};
	compare("verify a whole frame", (struct dmg_boxes){&whole, 1});
}
