/* Hostile clients against surfaces with no output, each beside its time limit. */
#include <stdlib.h>

#include "bench.h"

enum {
	BARS = 32,
	LINED_SURFACES = 100,
	CHILDREN = 1000,
};

static void check(enum dmg_status status) {
	bench_require(status == DMG_OK, "a surface accepts each request");
}

static struct dmg_surface *create_shown(int32_t scale) {
	struct dmg_surface *surface;
	check(dmg_surface_create(NULL, &surface));
	check(dmg_surface_set_buffer_scale(surface, scale));
	check(dmg_surface_attach(surface, BENCH_WIDTH, BENCH_HEIGHT, false));
	check(dmg_surface_commit(surface));
	return surface;
}

struct opaque_case {
	int32_t bars;
	bool has_scene;
};

static void alternate_opaque_regions(void *state) {
	const struct opaque_case *shape = state;
	pixman_region32_t regions[2];
	for (int side = 0; side < 2; side++) {
		pixman_box32_t boxes[BARS];
		for (int32_t i = 0; i < shape->bars; i++) {
			boxes[i] = side == 0 ? (pixman_box32_t){0, 32 * i, BENCH_WIDTH, 32 * i + 16}
								 : (pixman_box32_t){56 * i, 0, 56 * i + 16, BENCH_HEIGHT};
		}
		bench_require(pixman_region32_init_rects(&regions[side], boxes, shape->bars), "memory");
	}
	struct dmg_surface *surface = create_shown(1);
	struct dmg_scene *scene = NULL;
	if (shape->has_scene) {
		struct dmg_node *node;
		check(dmg_scene_create(&scene));
		check(dmg_node_create_surface(dmg_scene_root(scene), surface, &node));
	}
	for (int i = 0; i < 10000; i++) {
		dmg_surface_set_opaque_region(surface, &regions[i % 2]);
		check(dmg_surface_commit(surface));
	}
	dmg_scene_destroy(scene);
	dmg_surface_destroy(surface);
	pixman_region32_fini(&regions[0]);
	pixman_region32_fini(&regions[1]);
}

static void damage_lines(void *state) {
	const int32_t scale = *(int32_t *)state;
	for (int i = 0; i < LINED_SURFACES; i++) {
		struct dmg_surface *surface = create_shown(scale);
		for (int32_t at = 0; at < BENCH_WIDTH; at += 8) {
			dmg_surface_damage_buffer(surface, at, 0, 1, BENCH_HEIGHT);
			dmg_surface_damage_buffer(surface, 0, at, BENCH_WIDTH, 1);
		}
		check(dmg_surface_commit(surface));
		dmg_surface_destroy(surface);
	}
}

/* Each round queues a restack and a child's commit behind others, and the root never commits. */
static void commit_nested(void *state) {
	(void)state;
	struct dmg_surface **surfaces = bench_calloc(3 + CHILDREN, sizeof(void *));
	for (int i = 0; i < 3 + CHILDREN; i++) {
		surfaces[i] = create_shown(1);
		if (i > 0) {
			check(dmg_subsurface_link(surfaces[i], surfaces[i < 3 ? i - 1 : 2]));
		}
	}
	for (int i = 0; i < 1000000 / 3; i++) {
		struct dmg_surface *child = surfaces[3 + i % CHILDREN];
		check(dmg_subsurface_place_above(child, surfaces[2]));
		dmg_surface_damage(child, i % 7, 0, 10, 10);
		check(dmg_surface_commit(child));
		check(dmg_surface_commit(surfaces[2]));
		check(dmg_surface_commit(surfaces[1]));
	}
	for (int i = 0; i < 3 + CHILDREN; i++) {
		dmg_surface_destroy(surfaces[i]);
	}
	free(surfaces);
}

static void row(const char *name, void (*run)(void *state), void *state, double limit) {
	if (bench_wanted(name)) {
		struct contender ours = {"libdamage", .run = run, .state = state};
		bench_time(&ours, 1);
		bench_report(name, &ours, &(struct contender){"the limit", .seconds = limit}, 1);
	}
}

void bench_surface(void) {
	row("surface/opaque/32 rows and columns", alternate_opaque_regions,
		&(struct opaque_case){BARS, false}, 0.15);
	row("surface/opaque/32 in a scene", alternate_opaque_regions, &(struct opaque_case){BARS, true},
		0.15);
	// The most that is still worked out exactly.
	row("surface/opaque/5 rows and columns", alternate_opaque_regions,
		&(struct opaque_case){5, false}, 0.15);
	// The rest of a frame's 50 ms is for the scene.
	row("surface/lines/scale 1", damage_lines, &(int32_t){1}, 0.02);
	row("surface/lines/scale 2", damage_lines, &(int32_t){2}, 0.02);
	row("surface/a million nested commits", commit_nested, NULL, 1);
}
