/* Times a piece of work beside its peer and reports the ratio. */
#ifndef TESTS_BENCH_BENCH_H
#define TESTS_BENCH_BENCH_H

#include <damage/damage.h>

/* One way to do the work. `run` does it once, and is called many times. */
struct contender {
	const char *name;
	void (*run)(void *state);
	void *state;
	/* Set by bench_time(): the median time of one run. */
	double seconds;
};

/* Whether the command line asks for the row with this name. */
bool bench_wanted(const char *name);

/* Seconds on a steady clock. */
double bench_now(void);

/* Sorts the values. */
double bench_median(double *values, size_t count);

/* Warms the contenders up, then times them in turns, so that noise falls on all alike. */
void bench_time(struct contender *contenders, size_t count);

/* Prints a row with the ratio peer / ours, which it returns. A target of 0 means "reported only".
 */
double bench_report(
	const char *name, const struct contender *ours, const struct contender *peer, double target);

/* Prints a row whose ratio is not that of two times. More is better. */
void bench_report_ratio(const char *name, const char *peer, double ratio, double target);

/* Runs rows in a child process, which takes the libraries that they start with it. */
void bench_apart(void (*run)(const void *data), const void *data);

/* Ends the benchmark with a message that says what was expected. */
_Noreturn void bench_fail(const char *what);

static inline void bench_require(bool condition, const char *what) {
	if (!condition) {
		bench_fail(what);
	}
}

/* A 32-bit image of seeded noise, opaque and with every page touched. */
pixman_image_t *bench_image(pixman_format_code_t format, int32_t width, int32_t height);

/* Whether two 32-bit images have the same red, green and blue. */
bool bench_same_pixels(pixman_image_t *a, pixman_image_t *b);

enum {
	BENCH_WIDTH = 1920,
	BENCH_HEIGHT = 1080,
	BENCH_SCATTER_BOXES = 12000,
};

/* The old and new places of 6,000 squares of 5x5 that move one pixel on 1080p. */
void bench_scatter(pixman_box32_t boxes[static BENCH_SCATTER_BOXES]);

/* The groups of rows. */
void bench_accumulator(void);
void bench_atlas(void);
void bench_blit(void);
void bench_compare(void);
void bench_covers(void);
void bench_gl(void);
void bench_particles(void);
void bench_scene(void);
void bench_toolkit(void);
void bench_trace(void);
void bench_verify(void);
void bench_sprites(void);
void bench_worst(void);

#endif
