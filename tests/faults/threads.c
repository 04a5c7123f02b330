/* Independent objects on separate threads. Also meant to run under ThreadSanitizer. */
#include <pthread.h>

#include "animation.h"
#include "support/suite.h"

enum {
	THREADS = 2 * ANIMATION_KINDS,
	ROUNDS = 8,
};

struct worker {
	pthread_t thread;
	pthread_barrier_t *start;
	enum animation_kind kind;
	bool switches_kernels, succeeded;
	uint64_t checksum;
};

static pixman_image_t *same_image(void *image, uint64_t key) {
	(void)key;
	return image;
}

/* Exercises the modules that the animations do not use. */
static bool use_an_atlas_and_the_verifier(void) {
	pixman_image_t *image = pixman_image_create_bits(PIXMAN_r5g6b5, 8, 8, NULL, 0);
	const struct dmg_atlas_options options = {
		.size = sizeof(options), .source = same_image, .data = image, .page_size = 32};
	struct dmg_atlas *atlas = NULL;
	struct dmg_atlas_slot slot;
	struct dmg_verdict verdict = {.size = sizeof(verdict)};
	const bool succeeded = dmg_atlas_create(&options, &atlas) == DMG_OK &&
		dmg_atlas_get(atlas, 1, &slot) == DMG_OK &&
		dmg_verify(image, image, (struct dmg_boxes){0}, &verdict) == DMG_OK;
	dmg_atlas_destroy(atlas);
	pixman_image_unref(image);
	return succeeded;
}

static void *work(void *data) {
	struct worker *worker = data;
	if (worker->start != NULL) {
		pthread_barrier_wait(worker->start);
	}
	struct animation *animation = animation_create(worker->kind);
	worker->succeeded = true;
	for (int round = 0; round < ROUNDS; round++) {
		worker->succeeded &= animation_run(animation, 100) && use_an_atlas_and_the_verifier();
		if (worker->switches_kernels) {
			worker->succeeded &=
				dmg_kernels_select(round % 2 == 0 ? DMG_KERNELS_C : DMG_KERNELS_AUTO) == DMG_OK;
		}
	}
	worker->checksum = animation_checksum(animation);
	animation_destroy(animation);
	return NULL;
}

/* Each test is a new process, so the threads race to initialise the CPU dispatch. */
START_TEST(concurrent_results_equal_serial_results) {
	pthread_barrier_t start;
	ck_assert_int_eq(pthread_barrier_init(&start, NULL, THREADS), 0);
	struct worker workers[THREADS];
	for (int i = 0; i < THREADS; i++) {
		workers[i] = (struct worker){.start = &start,
			.kind = (enum animation_kind)(i % ANIMATION_KINDS),
			.switches_kernels = i < _i};
		ck_assert_int_eq(pthread_create(&workers[i].thread, NULL, work, &workers[i]), 0);
	}
	for (int i = 0; i < THREADS; i++) {
		ck_assert_int_eq(pthread_join(workers[i].thread, NULL), 0);
	}
	pthread_barrier_destroy(&start);
	for (int i = 0; i < THREADS; i++) {
		struct worker serial = {.kind = workers[i].kind};
		work(&serial);
		ck_assert(serial.succeeded && workers[i].succeeded);
		ck_assert_uint_eq(workers[i].checksum, serial.checksum);
	}
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_loop_test(tests, concurrent_results_equal_serial_results, 0, 3);
}
