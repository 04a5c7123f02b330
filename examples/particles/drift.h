/* Drift: where each particle is at a time. There is no state between frames. */
#ifndef PARTICLES_DRIFT_H
#define PARTICLES_DRIFT_H

#include <stdint.h>

enum {
	SINE_BITS = 10,
	SINE_STEPS = 1 << SINE_BITS,
};

/*
 * A particle drifts in a straight line, circles about that line, and bounces off the edges. On each
 * axis, 32 bits of phase are one trip across the buffer and back.
 */
struct path {
	uint32_t start_x, start_y;
	/* Phase per tick. Unsigned: half of the start phases are on the return trip. */
	uint16_t speed_x, speed_y;
	uint16_t start_angle;
	int16_t angular_speed;
};

struct drift {
	uint64_t seed;
	/* How far a sprite's corner can go, in buffer pixels. Negative for a sprite that is larger. */
	int32_t range_x, range_y;
	int32_t sine[SINE_STEPS];
};

/* The caller sets the ranges. */
void drift_init(struct drift *drift, uint64_t seed);

struct path drift_path(const struct drift *drift, uint32_t particle);

/* A random number that chooses the particle's image. */
uint32_t drift_variant(const struct drift *drift, uint32_t particle);

/* Computes the top left corners of `count` particles. The time may wrap around. */
void drift_compute(const struct drift *drift, uint32_t ticks, const struct path *paths,
	uint32_t count, float *x, float *y);

#endif
