/* Moving particles, and the painter that draws them into two buffers with libdamage. */
#ifndef TESTS_BENCH_PARTICLE_FIXTURE_H
#define TESTS_BENCH_PARTICLE_FIXTURE_H

#include <damage/layer.h>

enum {
	PARTICLE_SIDE = 5,
	/* Motion is precomputed for this many steps, and played back and forth. */
	PARTICLE_STEPS = 16,
};

/* Of an opaque particle. */
#define PARTICLE_COLOR 0xffffc040U

struct particle_spec {
	int32_t width, height;
	size_t count;
	size_t moving_percent;
	bool opaque;
};

struct position {
	int32_t x, y;
};

struct particle_fixture {
	struct particle_spec spec;
	/* The first `moving` particles move. */
	size_t moving;
	/* Every particle in the first step. */
	struct position *start;
	/* The moving ones, step after step, in the form that each painter takes. */
	struct position *positions;
	float *x, *y;
	pixman_image_t *background, *sprite;
	/* All painters share these, so that none has better luck with its pages. */
	pixman_image_t *buffers[2];
};

void particle_fixture_init(struct particle_fixture *fixture, struct particle_spec spec);
void particle_fixture_finish(struct particle_fixture *fixture);

/* Where a frame's step begins in `positions`, `x` and `y`. */
size_t particle_step_offset(const struct particle_fixture *fixture, size_t frame);

struct layer_painter {
	const struct particle_fixture *fixture;
	enum dmg_paint_mode mode;
	struct dmg_tracker *tracker;
	struct dmg_layer *layer;
	dmg_sprite_id *sprites;
	size_t frame;
};

void layer_painter_init(struct layer_painter *painter, const struct particle_fixture *fixture,
	enum dmg_paint_mode mode);
void layer_painter_finish(struct layer_painter *painter);

/* Paints the next frame of a struct layer_painter. AUTO and DAMAGE also cover the frame damage. */
void layer_painter_run(void *state);

#endif
