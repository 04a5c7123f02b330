/* Whole frames of particles, beside full and erase repaints. */
#include <malloc.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "bench.h"
#include "swarm.h"

enum {
	/* Enough to pass both ends of the motion, and to fill the history. */
	CHECKED_FRAMES = 2 * SWARM_POSES + 3,
	NAME_SIZE = 96,
};

/* The layer's contenders come first, each at the index of its mode. */
enum {
	MODES = DMG_PAINT_DAMAGE + 1,
	PIXMAN_FULL = MODES,
	PIXMAN_ERASE,
	CONTENDERS,
};

static const char *const mode_names[MODES] = {
	[DMG_PAINT_AUTO] = "auto",
	[DMG_PAINT_FULL] = "our full",
	[DMG_PAINT_ERASE] = "our erase",
	[DMG_PAINT_DAMAGE] = "our damage",
};

/* Asking for this row runs all those that it sums up. */
static const char mean_name[] = "frames, geometric mean";

static size_t image_bytes(pixman_image_t *image) {
	return (size_t)pixman_image_get_stride(image) * (size_t)pixman_image_get_height(image);
}

static void run_frames(const struct contender *contender) {
	for (int frame = 0; frame < CHECKED_FRAMES; frame++) {
		contender->run(contender->state);
	}
}

/* Runs contenders that have yet to paint, and compares each with a full repaint by pixman. */
static void check_pixels(const struct swarm *swarm, struct contender *contenders, size_t count) {
	struct swarm reference = *swarm;
	pixman_image_t *expected = bench_image(PIXMAN_x8r8g8b8, swarm->spec.width, swarm->spec.height);
	reference.buffers[0] = reference.buffers[1] = expected;
	pixman_painter_run(&(struct pixman_painter){.swarm = &reference, .frame = CHECKED_FRAMES - 1});
	bench_require(!bench_same_pixels(expected, swarm->background), "particles to show");
	for (size_t i = 0; i < count; i++) {
		for (size_t buffer = 0; buffer < 2; buffer++) {
			memset(pixman_image_get_data(swarm->buffers[buffer]), 0, image_bytes(expected));
		}
		run_frames(&contenders[i]);
		bench_require(bench_same_pixels(expected, swarm->buffers[(CHECKED_FRAMES - 1) % 2]),
			"the same pixels as a full repaint");
	}
	pixman_image_unref(expected);
}

static struct contender layer_contender(
	struct layer_painter *painter, const struct swarm *swarm, enum dmg_paint_mode mode) {
	layer_painter_init(painter, swarm, mode);
	return (struct contender){.name = mode_names[mode], .run = layer_painter_run, .state = painter};
}

/* Leaves only names and times in the contenders. */
static void time_frames(struct contender contenders[static CONTENDERS], struct swarm_spec spec) {
	struct swarm swarm;
	swarm_init(&swarm, spec);
	struct pixman_painter full = {.swarm = &swarm};
	struct pixman_painter erase = {.swarm = &swarm, .erase = true};
	contenders[PIXMAN_FULL] =
		(struct contender){.name = "pixman full", .run = pixman_painter_run, .state = &full};
	contenders[PIXMAN_ERASE] =
		(struct contender){.name = "pixman erase", .run = pixman_painter_run, .state = &erase};
	struct layer_painter painters[MODES];
	for (int mode = 0; mode < MODES; mode++) {
		contenders[mode] = layer_contender(&painters[mode], &swarm, (enum dmg_paint_mode)mode);
	}
	check_pixels(&swarm, contenders, CONTENDERS);
	// From here on they paint over each other's frames, which changes the pixels but not the work.
	bench_time(contenders, CONTENDERS);
	for (int i = 0; i < CONTENDERS; i++) {
		contenders[i].state = NULL;
	}
	for (int mode = 0; mode < MODES; mode++) {
		layer_painter_finish(&painters[mode]);
	}
	swarm_finish(&swarm);
}

static void report_beside(const char *name, const struct contender *contenders, int end) {
	for (int i = DMG_PAINT_AUTO + 1; i < end; i++) {
		char row[2 * NAME_SIZE];
		snprintf(row, sizeof(row), "%s / %s", name, contenders[i].name);
		bench_report(row, &contenders[DMG_PAINT_AUTO], &contenders[i], 0);
	}
}

/* Returns how many times faster an AUTO frame is than the faster of pixman's. */
static double compare_frames(const char *name, struct swarm_spec spec, double target) {
	struct contender contenders[CONTENDERS];
	time_frames(contenders, spec);
	const struct contender *ours = &contenders[DMG_PAINT_AUTO];
	const bool full_wins = contenders[PIXMAN_FULL].seconds < contenders[PIXMAN_ERASE].seconds;
	const double ratio =
		bench_report(name, ours, &contenders[full_wins ? PIXMAN_FULL : PIXMAN_ERASE], target);
	report_beside(name, contenders, MODES);
	return ratio;
}

static const char *look(bool opaque) {
	return opaque ? "opaque" : "translucent";
}

static void compare_all_moving(void) {
	static const struct {
		const char *screen;
		int32_t width, height;
		size_t count;
	} cases[] = {
		{"400x400", 400, 400, 6000},
		{"1080p", BENCH_WIDTH, BENCH_HEIGHT, 50},
		{"1080p", BENCH_WIDTH, BENCH_HEIGHT, 1000},
		{"1080p", BENCH_WIDTH, BENCH_HEIGHT, 6000},
		{"4K", 3840, 2160, 1000},
		{"4K", 3840, 2160, 6000},
	};
	const size_t rows = 2 * sizeof(cases) / sizeof(cases[0]);
	const bool mean_wanted = bench_wanted(mean_name);
	double log_sum = 0;
	for (size_t row = 0; row < rows; row++) {
		const size_t i = row / 2;
		const struct swarm_spec spec = {
			cases[i].width, cases[i].height, cases[i].count, 100, row % 2 == 0};
		char name[NAME_SIZE];
		snprintf(
			name, sizeof(name), "frame %s %zu %s", cases[i].screen, spec.count, look(spec.opaque));
		if (mean_wanted || bench_wanted(name)) {
			log_sum += log(compare_frames(name, spec, 1));
		}
	}
	if (mean_wanted) {
		bench_report_ratio(mean_name, "pixman full or erase", exp(log_sum / (double)rows), 2);
	}
}

static void compare_few_moving(bool opaque) {
	char name[NAME_SIZE];
	snprintf(name, sizeof(name), "frame 1%% of 6000 %s", look(opaque));
	if (bench_wanted(name)) {
		compare_frames(name, (struct swarm_spec){BENCH_WIDTH, BENCH_HEIGHT, 6000, 1, opaque}, 15);
	}
}

/* Zero where the allocator does not say. */
static size_t heap_bytes(void) {
#ifdef HAVE_MALLINFO2
	const struct mallinfo2 heap = mallinfo2();
	return heap.uordblks + heap.hblkhd;
#else
	return 0;
#endif
}

/* Ten times the particles may cost twelve times as much, so the ratio is allowance / cost. */
static void compare_scaling(size_t count) {
	char name[NAME_SIZE];
	snprintf(name, sizeof(name), "scaling %zu to %zu", count, 10 * count);
	char time_name[2 * NAME_SIZE];
	char memory_name[2 * NAME_SIZE];
	snprintf(time_name, sizeof(time_name), "%s, time", name);
	snprintf(memory_name, sizeof(memory_name), "%s, memory", name);
	if (!bench_wanted(time_name) && !bench_wanted(memory_name)) {
		return;
	}
	struct swarm swarms[2];
	struct layer_painter painters[2];
	struct contender contenders[2];
	size_t bytes[2];
	for (size_t i = 0; i < 2; i++, count *= 10) {
		swarm_init(&swarms[i], (struct swarm_spec){BENCH_WIDTH, BENCH_HEIGHT, count, 100, false});
		const size_t before = heap_bytes();
		contenders[i] = layer_contender(&painters[i], &swarms[i], DMG_PAINT_AUTO);
		check_pixels(&swarms[i], &contenders[i], 1);
		bytes[i] = heap_bytes() - before;
	}
	bench_time(contenders, 2);
	const struct contender allowance = {
		.name = "12 times a tenth as many", .seconds = 12 * contenders[0].seconds};
	bench_report(time_name, &contenders[1], &allowance, 1);
	if (bytes[1] > 0) {
		bench_report_ratio(
			memory_name, allowance.name, 12 * (double)bytes[0] / (double)bytes[1], 1);
	}
	for (size_t i = 0; i < 2; i++) {
		layer_painter_finish(&painters[i]);
		swarm_finish(&swarms[i]);
	}
}

/* The points of the plot in the manual. */
static void trace_curve(size_t moving_percent) {
	static const size_t counts[] = {100, 300, 1000, 3000, 10000, 30000, 100000};
	for (size_t i = 0; i < sizeof(counts) / sizeof(*counts); i++) {
		char name[NAME_SIZE];
		snprintf(name, sizeof(name), "curve %zu%% of %zu", moving_percent, counts[i]);
		if (bench_wanted(name)) {
			struct contender contenders[CONTENDERS];
			time_frames(contenders,
				(struct swarm_spec){BENCH_WIDTH, BENCH_HEIGHT, counts[i], moving_percent, false});
			report_beside(name, contenders, CONTENDERS);
		}
	}
}

void bench_particles(void) {
	compare_all_moving();
	compare_few_moving(true);
	compare_few_moving(false);
	compare_scaling(600);
	compare_scaling(6000);
	trace_curve(100);
	trace_curve(1);
}
