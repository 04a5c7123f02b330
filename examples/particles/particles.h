/*
 * The particle system. A position is a pure function of the seed, the particle's index, the count,
 * the time and the buffer's size, so it does not depend on the order of keys, resizes and frames.
 */
#ifndef PARTICLES_PARTICLES_H
#define PARTICLES_PARTICLES_H

#include <damage/layer.h>

#include "ticks.h"

enum motion_kind {
	MOTION_DRIFT,
	MOTION_FIREWORKS,
	MOTION_COUNT
};

/* In enum order, NULL-terminated. */
extern const char *const motion_names[];

struct particle_options {
	uint64_t seed;
	int32_t sprite_size;
	bool opaque;
	double moving_percent;
	/* How many different shapes, or 0 for dots. */
	uint32_t images;
	/* Scroll through a world of several screens, whose images change along its length. */
	bool scrolls;
};

/* Which properties of the moving particles are animated. Without `moves`, positions freeze. */
struct particle_motion {
	enum motion_kind kind;
	bool moves, rotates, zooms;
};

struct particle_system;

/* Creates an empty particle system, and adds its images to the layer. */
enum dmg_status particles_create(
	struct dmg_layer *layer, const struct particle_options *options, struct particle_system **out);

/* The sprites stay in their layer. Accepts NULL. */
void particles_destroy(struct particle_system *particles);

/* Adds or removes particles at the end. After an error, those already added remain. */
enum dmg_status particles_set_count(struct particle_system *particles, uint32_t count);

/* Spreads the particles over a buffer of this size. */
enum dmg_status particles_resize(struct particle_system *particles, int32_t width, int32_t height);

/* Initially they drift, and only `moves` is set. */
enum dmg_status particles_set_motion(
	struct particle_system *particles, struct particle_motion motion);

/* Puts the moving particles where they are at this time. */
enum dmg_status particles_set_time(struct particle_system *particles, uint64_t ticks);

uint32_t particles_count(const struct particle_system *particles);

/* Whether time changes any particle. */
bool particles_are_moving(const struct particle_system *particles);

#endif
