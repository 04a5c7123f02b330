/* A scene of moving particles, and the ways to paint its frames into two buffers. */
#ifndef TESTS_BENCH_SWARM_H
#define TESTS_BENCH_SWARM_H

#include <damage/layer.h>

enum {
	SWARM_SIDE = 5,
	/* Motion is worked out beforehand for this many poses, and played back and forth. */
	SWARM_POSES = 16,
};

struct swarm_spec {
	int32_t width, height;
	size_t count;
	size_t moving_percent;
	bool opaque;
};

struct swarm_place {
	int32_t x, y;
};

struct swarm {
	struct swarm_spec spec;
	/* The first `moving` particles move. */
	size_t moving;
	/* Every particle in the first pose. */
	struct swarm_place *start;
	/* The moving ones, pose after pose, in the form that each painter takes. */
	struct swarm_place *places;
	float *x, *y;
	pixman_image_t *background, *sprite;
	/* All painters share these, so that none has better luck with its pages. */
	pixman_image_t *buffers[2];
};

void swarm_init(struct swarm *swarm, struct swarm_spec spec);
void swarm_finish(struct swarm *swarm);

/* What a program would write on pixman alone. Set `swarm` and `erase`, and zero the rest. */
struct pixman_painter {
	const struct swarm *swarm;
	/* Whether to restore each particle's old place instead of the whole background. */
	bool erase;
	size_t frame;
};

/* Paints the next frame of a struct pixman_painter. */
void pixman_painter_run(void *state);

struct layer_painter {
	const struct swarm *swarm;
	enum dmg_paint_mode mode;
	struct dmg_tracker *tracker;
	struct dmg_layer *layer;
	dmg_sprite_id *sprites;
	size_t frame;
};

void layer_painter_init(
	struct layer_painter *painter, const struct swarm *swarm, enum dmg_paint_mode mode);
void layer_painter_finish(struct layer_painter *painter);

/* Paints the next frame of a struct layer_painter. AUTO and DAMAGE also cover the frame damage. */
void layer_painter_run(void *state);

#endif
