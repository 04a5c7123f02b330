/* The verifier on a 1080p frame, beside copying the claimed boxes and calling memcmp(). */
#include "plain.h"

static const size_t frame_bytes = sizeof(uint32_t) * BENCH_WIDTH * BENCH_HEIGHT;

struct verify_fixture {
	/* `patched` is the peer's own copy of the previous frame. */
	pixman_image_t *previous, *full, *patched;
	struct dmg_boxes claimed;
	struct dmg_verdict verdict;
	bool peer_found_miss;
};

static void run_verify(void *state) {
	struct verify_fixture *fixture = state;
	dmg_verify(fixture->previous, fixture->full, fixture->claimed, &fixture->verdict);
}

static void run_patch_and_memcmp(void *state) {
	struct verify_fixture *fixture = state;
	uint32_t *patched = pixman_image_get_data(fixture->patched);
	const uint32_t *full = pixman_image_get_data(fixture->full);
	for (size_t i = 0; i < fixture->claimed.count; i++) {
		plain_copy_box(patched, full, BENCH_WIDTH, fixture->claimed.items[i]);
	}
	fixture->peer_found_miss = memcmp(patched, full, frame_bytes) != 0;
}

static void require_verdict(struct verify_fixture *fixture, bool has_miss) {
	run_verify(fixture);
	run_patch_and_memcmp(fixture);
	bench_require(
		(fixture->verdict.missed_pixels > 0) == has_miss && fixture->peer_found_miss == has_miss,
		"misses exactly when the changes are not claimed");
}

static void measure(const char *name, struct dmg_boxes changed) {
	if (!bench_wanted(name)) {
		return;
	}
	struct verify_fixture fixture = {.verdict.size = sizeof(fixture.verdict)};
	pixman_image_t **const images[] = {&fixture.previous, &fixture.full, &fixture.patched};
	for (size_t i = 0; i < ARRAY_LENGTH(images); i++) {
		*images[i] = bench_image(PIXMAN_x8r8g8b8, BENCH_WIDTH, BENCH_HEIGHT);
	}
	dmg_image_fill(fixture.full, changed, (pixman_color_t){.alpha = 0xffff});
	require_verdict(&fixture, true);
	fixture.claimed = changed;
	require_verdict(&fixture, false);
	struct contender both[] = {
		{.run = run_verify, .state = &fixture},
		{.name = "patch and memcmp",
			.run = run_patch_and_memcmp,
			.state = &fixture,
			.note = "it only says yes or no"},
	};
	bench_time(both, 2);
	bench_report(name, &both[0], &both[1], 0);
	for (size_t i = 0; i < ARRAY_LENGTH(images); i++) {
		pixman_image_unref(*images[i]);
	}
}

void bench_verify(void) {
	static pixman_box32_t scatter[BENCH_SCATTER_BOXES];
	bench_scatter(scatter);
	measure("verify 12000 boxes", (struct dmg_boxes){scatter, BENCH_SCATTER_BOXES});
	const pixman_box32_t whole = {0, 0, BENCH_WIDTH, BENCH_HEIGHT};
	measure("verify a whole frame", (struct dmg_boxes){&whole, 1});
}
