/*
 * The particles. A position is a function of the seed, the particle's number, the time and the
 * buffer's size. Nothing is integrated, so the order of resizes and frames leaves no trace.
 */
#ifndef PARTICLES_SWARM_H
#define PARTICLES_SWARM_H

#include <damage/layer.h>

/* Time is counted in ticks, so that motion can also follow a clock between steps. */
enum {
	SWARM_STEPS_PER_SECOND = 60,
	SWARM_TICKS_PER_STEP = 64,
};

struct swarm_options {
	uint64_t seed;
	int32_t sprite_size;
	bool opaque;
	double moving_percent;
	/* How many different shapes, or 0 for dots. */
	uint32_t images;
	/* The particles stand in a world of several screens, whose images change along its length. */
	bool scrolls;
};

/* What time does to the particles that move. Without `moves` they stay where they have got to. */
struct swarm_motion {
	bool moves, turns, zooms;
};

struct swarm;

/* Makes a swarm of no particles, and adds its images to the layer. */
enum dmg_status swarm_create(
	struct dmg_layer *layer, const struct swarm_options *options, struct swarm **out);

/* Leaves the sprites to their layer. Takes NULL. */
void swarm_destroy(struct swarm *swarm);

/* Adds or removes the last particles. After an error, as many as fitted are there. */
enum dmg_status swarm_set_count(struct swarm *swarm, uint32_t count);

/* Spreads the particles over a buffer of this size. */
enum dmg_status swarm_resize(struct swarm *swarm, int32_t width, int32_t height);

/* A new swarm only moves. */
enum dmg_status swarm_set_motion(struct swarm *swarm, struct swarm_motion motion);

/* Puts the moving particles where they are at this time. */
enum dmg_status swarm_set_time(struct swarm *swarm, uint64_t ticks);

uint32_t swarm_count(const struct swarm *swarm);

/* Whether time changes any particle. */
bool swarm_is_moving(const struct swarm *swarm);

#endif
