/* Regions and boxes under a mapping, beside wlroots' region helpers and pixman. */
#include <stdio.h>

#include "bench.h"

#ifdef HAVE_WLROOTS
#include <wlr/util/box.h>
#include <wlr/util/region.h>
#endif

struct mapping_case {
	const char *name;
	enum dmg_transform transform;
	struct dmg_ratio scale;
	int32_t offset;
	bool is_cropped;
	/* For a region of one box, and for larger ones. The peers check no argument. */
	double small_target, target;
};

static const struct mapping_case cases[] = {
	{"identity", .scale = {1, 1}, .small_target = 0.3, .target = 0.6},
	{"move", .scale = {1, 1}, .offset = 100, .small_target = 0.3, .target = 0.8},
	{"crop", .scale = {1, 1}, .is_cropped = true, .small_target = 0.3, .target = 0.7},
	{"scale 2", .scale = {2, 1}, .small_target = 0.5, .target = 2},
	{"scale 0.5", .scale = {1, 2}, .small_target = 0.5, .target = 0.7},
	{"scale 1.25", .scale = {150, 120}, .small_target = 0.5, .target = 0.7},
	{"flip", DMG_TRANSFORM_FLIPPED, {1, 1}, .small_target = 0.5, .target = 2},
	{"rotate 90", DMG_TRANSFORM_90, {1, 1}, .small_target = 0.5, .target = 0.7},
};

static const struct mapping_case *const rotation = &cases[ARRAY_LENGTH(cases) - 1];

struct work {
	const struct mapping_case *kind;
	struct dmg_mapping mapping;
	pixman_region32_t *region, out;
};

static void map_ours(void *state) {
	struct work *work = state;
	dmg_region_to_surface(&work->out, work->region, &work->mapping, DMG_ROUND_OUTWARD);
}

static void move_with_pixman(void *state) {
	struct work *work = state;
	pixman_region32_copy(&work->out, work->region);
	pixman_region32_translate(&work->out, work->kind->offset, work->kind->offset);
}

static void crop_with_pixman(void *state) {
	struct work *work = state;
	pixman_region32_intersect_rect(&work->out, work->region, 0, 0, BENCH_WIDTH / 2, BENCH_HEIGHT);
}

#ifdef HAVE_WLROOTS

static void scale_with_wlroots(void *state) {
	struct work *work = state;
	const struct dmg_ratio scale = work->kind->scale;
	wlr_region_scale(&work->out, work->region, (float)scale.numerator / (float)scale.denominator);
}

static void transform_with_wlroots(void *state) {
	struct work *work = state;
	wlr_region_transform(&work->out, work->region, (enum wl_output_transform)work->kind->transform,
		BENCH_WIDTH, BENCH_HEIGHT);
}

#endif

static struct contender peer_of(struct work *work) {
	if (work->kind->is_cropped) {
		return (struct contender){"pixman intersect", crop_with_pixman, .state = work};
	}
	if (work->kind->offset != 0) {
		return (struct contender){"pixman copy, translate", move_with_pixman, .state = work};
	}
#ifdef HAVE_WLROOTS
	if (work->kind->scale.numerator != work->kind->scale.denominator) {
		return (struct contender){"wlr_region_scale", scale_with_wlroots, .state = work};
	}
	return (struct contender){"wlr_region_transform", transform_with_wlroots, .state = work};
#else
	return (struct contender){0};
#endif
}

static struct work work_of(const struct mapping_case *kind, pixman_region32_t *region) {
	struct work work = {kind,
		{.size = sizeof(work.mapping),
			.buffer_width = BENCH_WIDTH,
			.buffer_height = BENCH_HEIGHT,
			.transform = kind->transform,
			.scale_x = kind->scale,
			.scale_y = kind->scale,
			.x = kind->offset,
			.y = kind->offset},
		.region = region};
	if (kind->is_cropped) {
		work.mapping.crop =
			(struct dmg_fixed_rect){0, 0, BENCH_WIDTH / 2 * 256, BENCH_HEIGHT * 256};
	}
	pixman_region32_init(&work.out);
	return work;
}

#ifdef HAVE_WLROOTS

static void map_our_box(void *state) {
	struct work *work = state;
	dmg_box_to_surface(
		&work->out.extents, work->region->extents, &work->mapping, DMG_ROUND_OUTWARD);
}

static void map_box_with_wlroots(void *state) {
	struct work *work = state;
	const pixman_box32_t from = work->region->extents;
	struct wlr_box box = {from.x1, from.y1, from.x2 - from.x1, from.y2 - from.y1}, clipped;
	wlr_box_intersection(&clipped, &box, &(struct wlr_box){0, 0, BENCH_WIDTH, BENCH_HEIGHT});
	wlr_box_transform(
		&box, &clipped, (enum wl_output_transform)work->kind->transform, BENCH_WIDTH, BENCH_HEIGHT);
	work->out.extents = (pixman_box32_t){box.x, box.y, box.x + box.width, box.y + box.height};
}

static void compare_box(const struct mapping_case *kind, double target) {
	char name[BENCH_NAME_SIZE];
	snprintf(name, sizeof(name), "mapping/%s/a plain box", kind->name);
	pixman_region32_t region = {{100, 200, 300, 250}, NULL};
	struct work ours = work_of(kind, &region), theirs = ours;
	struct contender contenders[] = {{"libdamage", map_our_box, .state = &ours},
		{"wlr_box clip, transform", map_box_with_wlroots, .state = &theirs}};
	if (bench_wanted(name)) {
		bench_time(contenders, ARRAY_LENGTH(contenders));
		bench_require(pixman_region32_equal(&ours.out, &theirs.out), "the peer's box");
		bench_report(name, &contenders[0], &contenders[1], target);
	}
}

#endif

static void compare(
	const char *shape, pixman_region32_t *region, const struct mapping_case *kind, double target) {
	char name[BENCH_NAME_SIZE];
	snprintf(name, sizeof(name), "mapping/%s/%s", kind->name, shape);
	struct work ours = work_of(kind, region), theirs = ours;
	struct contender contenders[] = {{"libdamage", map_ours, .state = &ours}, peer_of(&theirs)};
	if (contenders[1].run != NULL && bench_wanted(name)) {
		bench_time(contenders, ARRAY_LENGTH(contenders));
		bench_require(pixman_region32_equal(&ours.out, &theirs.out), "the peer's region");
		bench_report(name, &contenders[0], &contenders[1], target);
	}
	pixman_region32_fini(&ours.out);
	pixman_region32_fini(&theirs.out);
}

static void compare_scattered(const char *shape, const pixman_box32_t *boxes, int count) {
	pixman_region32_t region;
	pixman_region32_init_rects(&region, boxes, count);
	pixman_region32_intersect_rect(&region, &region, 0, 0, BENCH_WIDTH, BENCH_HEIGHT);
	for (const struct mapping_case *kind = cases; kind < cases + ARRAY_LENGTH(cases); kind++) {
		compare(shape, &region, kind, count == 1 ? kind->small_target : kind->target);
	}
	pixman_region32_fini(&region);
}

/* Rows that each start one pixel further right. With gaps between them, rotating multiplies them.
 */
static void compare_staggered(const char *shape, int32_t count, int32_t pitch, double target) {
	pixman_box32_t rows[BENCH_HEIGHT];
	for (int32_t i = 0; i < count; i++) {
		rows[i] = (pixman_box32_t){i, pitch * i, i + 800, pitch * i + 1};
	}
	pixman_region32_t region;
	pixman_region32_init_rects(&region, rows, count);
	compare(shape, &region, rotation, target);
	pixman_region32_fini(&region);
}

void bench_mapping(void) {
	static pixman_box32_t boxes[BENCH_SCATTER_BOXES];
	bench_scatter(boxes);
#ifdef HAVE_WLROOTS
	compare_box(&cases[0], 1);
	compare_box(rotation, 0.5);
#endif
	compare_scattered("1 box", boxes, 1);
	compare_scattered("8 squares", boxes, 16);
	compare_scattered("6000 squares", boxes, BENCH_SCATTER_BOXES);
	compare_staggered("100 staggered bars", 100, 2, 1);
	compare_staggered("a slope of 1000 rows", 1000, 1, 10);
}
