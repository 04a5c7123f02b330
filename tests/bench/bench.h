/* The benchmark harness: times work beside its peers and prints one row for each pair. */
#ifndef TESTS_BENCH_BENCH_H
#define TESTS_BENCH_BENCH_H

#include <damage/damage.h>

#define ARRAY_LENGTH(array) (sizeof(array) / sizeof(*(array)))

enum {
	BENCH_NAME_SIZE = 128,
	BENCH_WIDTH = 1920,
	BENCH_HEIGHT = 1080,
	BENCH_SCATTER_BOXES = 12000,
};

/* One implementation of the work. `run` does it once, and is called many times. */
struct contender {
	const char *name;
	void (*run)(void *state);
	void *state;
	/* How a peer's result or work differs from ours, or NULL. It is printed with the row. */
	const char *note;
	/* Set by bench_time(): the median time of one run. */
	double seconds;
};

/* Whether a filter selects the row `name`, or one of the rows "name, ..." and "name / ...". */
bool bench_wanted(const char *name);

/* Seconds on the monotonic clock. */
double bench_now(void);

/* Sorts the values in place. */
double bench_median(double *values, size_t count);

/* Warms the contenders up, then times them in alternation, so that noise affects all alike. */
void bench_time(struct contender *contenders, size_t count);

const struct contender *bench_fastest(const struct contender *contenders, size_t count);

/* Prints a row with the ratio peer / ours, and returns it. A target of 0 means none. */
double bench_report(
	const char *name, const struct contender *ours, const struct contender *peer, double target);

/* Prints the row "name, quantity" for something other than time, of which less is better. */
void bench_report_values(const char *name, const char *quantity, const char *peer, double ours,
	double peers, double target);

/* The same with a note, as a contender has. */
void bench_report_noted_values(const char *name, const char *quantity, const char *peer,
	double ours, double peers, double target, const char *note);

/* Prints a row that has only a ratio. More is better. */
void bench_report_ratio(const char *name, const char *peer, double ratio, double target);

/* Runs rows in a child process, so that the global state of their libraries ends with it. */
void bench_in_child(void (*run)(const void *data), const void *data);

/* Rows are pinned to one core. This frees the calling thread and those that it then starts. */
void bench_use_all_cores(bool all);

/* Exits with a message that says what was expected. */
_Noreturn void bench_fail(const char *what);

static inline void bench_require(bool condition, const char *what) {
	if (!condition) {
		bench_fail(what);
	}
}

/* calloc() that exits when out of memory. */
void *bench_calloc(size_t count, size_t size);

/* An opaque 32-bit image of seeded noise, without row padding and with every page touched. */
pixman_image_t *bench_image(pixman_format_code_t format, int32_t width, int32_t height);

/* Whether two 32-bit images have the same red, green and blue. */
bool bench_same_pixels(pixman_image_t *a, pixman_image_t *b);

/* The summed area of boxes, computed without the library. */
double bench_area(struct dmg_boxes boxes);

/* Exits unless the boxes contain all of `damage`. Returns the area of their union. */
double bench_require_covered(struct dmg_boxes boxes, pixman_region32_t *damage);

/* The old and new boxes of 6,000 squares of 5x5 that move one pixel on 1080p. */
void bench_scatter(pixman_box32_t boxes[static BENCH_SCATTER_BOXES]);

/* The groups of rows. */
void bench_accumulator(void);
void bench_atlas(void);
void bench_blit(void);
void bench_client(void);
void bench_compare(void);
void bench_covers(void);
void bench_desktop(void);
void bench_gl(void);
void bench_imgui(void);
void bench_mapping(void);
void bench_layer(void);
void bench_layer_formats(void);
void bench_list(void);
void bench_moves(void);
void bench_painter(void);
void bench_painter_effects(void);
void bench_particles(void);
void bench_scene(void);
void bench_scene_costs(void);
void bench_scene_effects(void);
void bench_sprites(void);
void bench_surface(void);
void bench_sway(void);
void bench_toolkit(void);
void bench_trace(void);
void bench_verify(void);
void bench_vnc(void);
void bench_worst(void);

#endif
