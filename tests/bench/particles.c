/* Whole frames of particles, beside full repaints, erasing and dirty cells. */
#include <malloc.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "particle_peers.h"

enum {
	/* Enough to pass both ends of the motion, and to fill the history. */
	CHECKED_FRAMES = 2 * PARTICLE_STEPS + 3,
};

/* The layer's contenders come first, each at the index of its mode. */
enum {
	MODES = DMG_PAINT_DAMAGE + 1,
	PIXMAN_FULL = MODES,
	PIXMAN_ERASE,
	C_FULL,
	C_ERASE,
	/* Only when few particles move: cells of 4, 8 and 16 pixels. */
	CELLS,
	CONTENDERS = CELLS + 3,
};

static const char *const mode_names[MODES] = {
	[DMG_PAINT_AUTO] = "auto",
	[DMG_PAINT_FULL] = "our full",
	[DMG_PAINT_ERASE] = "our erase",
	[DMG_PAINT_DAMAGE] = "our damage",
};

/* Selecting this row runs all the rows that it averages. */
static const char mean_name[] = "frames, geometric mean";
static const char pixman_name[] = "pixman full or erase";
static const char c_loops_name[] = "C full or erase";

static size_t image_bytes(pixman_image_t *image) {
	return (size_t)pixman_image_get_stride(image) * (size_t)pixman_image_get_height(image);
}

static void run_frames(const struct contender *contender) {
	for (int frame = 0; frame < CHECKED_FRAMES; frame++) {
		contender->run(contender->state);
	}
}

/* Runs contenders that have not painted yet, and compares each with a full repaint by pixman. */
static void check_pixels(
	const struct particle_fixture *fixture, struct contender *contenders, size_t count) {
	struct particle_fixture reference = *fixture;
	pixman_image_t *expected =
		bench_image(PIXMAN_x8r8g8b8, fixture->spec.width, fixture->spec.height);
	reference.buffers[0] = reference.buffers[1] = expected;
	particle_peer_pixman(
		&(struct particle_peer){.fixture = &reference, .frame = CHECKED_FRAMES - 1});
	bench_require(!bench_same_pixels(expected, fixture->background), "particles to show");
	for (size_t i = 0; i < count; i++) {
		for (size_t buffer = 0; buffer < 2; buffer++) {
			memset(pixman_image_get_data(fixture->buffers[buffer]), 0, image_bytes(expected));
		}
		run_frames(&contenders[i]);
		bench_require(bench_same_pixels(expected, fixture->buffers[(CHECKED_FRAMES - 1) % 2]),
			"the same pixels as a full repaint");
	}
	pixman_image_unref(expected);
}

static struct contender layer_contender(struct layer_painter *painter,
	const struct particle_fixture *fixture, enum dmg_paint_mode mode) {
	layer_painter_init(painter, fixture, mode);
	return (struct contender){.name = mode_names[mode], .run = layer_painter_run, .state = painter};
}

/* Names and times only. */
struct frame_times {
	struct contender all[CONTENDERS];
	/* The fastest of each kind of peer. `cells` is set only when few particles move. */
	struct contender pixman, c_loops, cells;
};

/* The note names the one that won. */
static struct contender fastest_as(const char *name, const struct contender *first, size_t count) {
	const struct contender *fastest = bench_fastest(first, count);
	return (struct contender){.name = name, .note = fastest->name, .seconds = fastest->seconds};
}

static struct frame_times time_frames(struct particle_spec spec) {
	static const struct {
		const char *name;
		void (*run)(void *peer);
		bool erase;
		int32_t cell_side;
	} kinds[CONTENDERS] = {
		[PIXMAN_FULL] = {"pixman full", particle_peer_pixman, false, 0},
		[PIXMAN_ERASE] = {"pixman erase", particle_peer_pixman, true, 0},
		[C_FULL] = {"C full", particle_peer_c_loops, false, 0},
		[C_ERASE] = {"C erase", particle_peer_c_loops, true, 0},
		[CELLS] = {"4-pixel cells", particle_peer_cells, false, 4},
		[CELLS + 1] = {"8-pixel cells", particle_peer_cells, false, 8},
		[CELLS + 2] = {"16-pixel cells", particle_peer_cells, false, 16},
	};
	struct particle_fixture fixture;
	particle_fixture_init(&fixture, spec);
	struct frame_times times = {0};
	struct layer_painter painters[MODES];
	for (int mode = 0; mode < MODES; mode++) {
		times.all[mode] = layer_contender(&painters[mode], &fixture, (enum dmg_paint_mode)mode);
	}
	const size_t count = spec.moving_percent < 100 ? CONTENDERS : CELLS;
	struct particle_peer peers[CONTENDERS];
	for (size_t i = MODES; i < count; i++) {
		particle_peer_init(&peers[i], &fixture, kinds[i].erase, kinds[i].cell_side);
		times.all[i] =
			(struct contender){.name = kinds[i].name, .run = kinds[i].run, .state = &peers[i]};
	}
	check_pixels(&fixture, times.all, count);
	// From here on they paint over each other's frames, which changes the pixels but not the work.
	bench_time(times.all, count);
	for (size_t i = 0; i < count; i++) {
		times.all[i].state = NULL;
		if (i < MODES) {
			layer_painter_finish(&painters[i]);
		} else {
			particle_peer_finish(&peers[i]);
		}
	}
	particle_fixture_finish(&fixture);
	times.pixman = fastest_as(pixman_name, &times.all[PIXMAN_FULL], 2);
	times.c_loops = fastest_as(c_loops_name, &times.all[C_FULL], 2);
	if (count > CELLS) {
		times.cells = fastest_as("dirty cells", &times.all[CELLS], count - CELLS);
	}
	return times;
}

/* Prints the row "name / peer". */
static void report_suffixed(
	const char *name, const struct frame_times *times, const struct contender *peer) {
	char row[2 * BENCH_NAME_SIZE];
	snprintf(row, sizeof(row), "%s / %s", name, peer->name);
	bench_report(row, &times->all[DMG_PAINT_AUTO], peer, 0);
}

/* How many times faster an AUTO frame is than each kind of peer. */
struct speedups {
	double pixman, c_loops;
};

static struct speedups compare_frames(const char *name, struct particle_spec spec, double target) {
	const struct frame_times times = time_frames(spec);
	const struct contender *ours = &times.all[DMG_PAINT_AUTO];
	struct speedups speedups;
	speedups.pixman = bench_report(name, ours, &times.pixman, target);
	speedups.c_loops = bench_report(name, ours, &times.c_loops, 0);
	if (times.cells.name != NULL) {
		bench_report(name, ours, &times.cells, 0);
	}
	for (int mode = DMG_PAINT_AUTO + 1; mode < MODES; mode++) {
		report_suffixed(name, &times, &times.all[mode]);
	}
	return speedups;
}

static const char *opacity_name(bool opaque) {
	return opaque ? "opaque" : "translucent";
}

static void compare_all_moving(void) {
	static const struct {
		const char *screen;
		int32_t width, height;
		size_t count;
		double target;
	} cases[] = {
		{"400x400", 400, 400, 6000, 1},
		{"1080p", BENCH_WIDTH, BENCH_HEIGHT, 50, 0},
		{"1080p", BENCH_WIDTH, BENCH_HEIGHT, 1000, 1},
		{"1080p", BENCH_WIDTH, BENCH_HEIGHT, 6000, 1},
		{"4K", 3840, 2160, 1000, 1},
		{"4K", 3840, 2160, 6000, 1},
	};
	const size_t rows = 2 * ARRAY_LENGTH(cases);
	const bool mean_wanted = bench_wanted(mean_name);
	struct speedups log_sums = {0};
	for (size_t row = 0; row < rows; row++) {
		const size_t i = row / 2;
		const struct particle_spec spec = {
			cases[i].width, cases[i].height, cases[i].count, 100, row % 2 == 0};
		char name[BENCH_NAME_SIZE];
		snprintf(name, sizeof(name), "frame %s %zu %s", cases[i].screen, spec.count,
			opacity_name(spec.opaque));
		if (mean_wanted || bench_wanted(name)) {
			const struct speedups speedups = compare_frames(name, spec, cases[i].target);
			log_sums.pixman += log(speedups.pixman);
			log_sums.c_loops += log(speedups.c_loops);
		}
	}
	if (mean_wanted) {
		bench_report_ratio(mean_name, pixman_name, exp(log_sums.pixman / (double)rows), 2);
		bench_report_ratio(mean_name, c_loops_name, exp(log_sums.c_loops / (double)rows), 0);
	}
}

static void compare_few_moving(bool opaque) {
	char name[BENCH_NAME_SIZE];
	snprintf(name, sizeof(name), "frame 1%% of 6000 %s", opacity_name(opaque));
	if (bench_wanted(name)) {
		compare_frames(
			name, (struct particle_spec){BENCH_WIDTH, BENCH_HEIGHT, 6000, 1, opaque}, 15);
	}
}

/* Zero without mallinfo2(). */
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
	char name[BENCH_NAME_SIZE];
	snprintf(name, sizeof(name), "scaling %zu to %zu", count, 10 * count);
	char time_name[2 * BENCH_NAME_SIZE];
	char memory_name[2 * BENCH_NAME_SIZE];
	snprintf(time_name, sizeof(time_name), "%s, time", name);
	snprintf(memory_name, sizeof(memory_name), "%s, memory", name);
	if (!bench_wanted(time_name) && !bench_wanted(memory_name)) {
		return;
	}
	struct particle_fixture fixtures[2];
	struct layer_painter painters[2];
	struct contender contenders[2];
	size_t bytes[2];
	for (size_t i = 0; i < 2; i++, count *= 10) {
		particle_fixture_init(
			&fixtures[i], (struct particle_spec){BENCH_WIDTH, BENCH_HEIGHT, count, 100, false});
		const size_t before = heap_bytes();
		contenders[i] = layer_contender(&painters[i], &fixtures[i], DMG_PAINT_AUTO);
		check_pixels(&fixtures[i], &contenders[i], 1);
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
		particle_fixture_finish(&fixtures[i]);
	}
}

/* The points of the plot in docs/performance.md. */
static void measure_curve(size_t moving_percent) {
	static const size_t counts[] = {100, 300, 1000, 3000, 10000, 30000, 100000};
	for (size_t i = 0; i < ARRAY_LENGTH(counts); i++) {
		char name[BENCH_NAME_SIZE];
		snprintf(name, sizeof(name), "curve %zu%% of %zu", moving_percent, counts[i]);
		if (bench_wanted(name)) {
			const struct frame_times times = time_frames((struct particle_spec){
				BENCH_WIDTH, BENCH_HEIGHT, counts[i], moving_percent, false});
			for (int peer = DMG_PAINT_AUTO + 1; peer < CELLS; peer++) {
				report_suffixed(name, &times, &times.all[peer]);
			}
			if (times.cells.name != NULL) {
				report_suffixed(name, &times, &times.cells);
			}
		}
	}
}

void bench_particles(void) {
	compare_all_moving();
	compare_few_moving(true);
	compare_few_moving(false);
	compare_scaling(600);
	compare_scaling(6000);
	measure_curve(100);
	measure_curve(1);
}
