/* Chooses each particle's path, and follows it in fixed point. */
#include "drift.h"

#include <math.h>

#include "noise.h"

enum property {
	START_X,
	START_Y,
	HEADING,
	SPEED,
	START_ANGLE,
	ANGULAR_SPEED,
	VARIANT,
	PROPERTY_COUNT
};

static uint32_t random_property(const struct drift *drift, uint32_t particle, enum property which) {
	return noise_bits(drift->seed, (uint64_t)particle * PROPERTY_COUNT + which);
}

void drift_init(struct drift *drift, uint64_t seed) {
	drift->seed = seed;
	// The circle's radius is a 64th of the buffer's width.
	for (int i = 0; i < SINE_STEPS; i++) {
		drift->sine[i] = (int32_t)lround(sin(2 * M_PI * i / SINE_STEPS) * (1 << 25));
	}
}

struct path drift_path(const struct drift *drift, uint32_t particle) {
	// One to two pixels a step at 1280x720.
	const double speed = 26000 + random_property(drift, particle, SPEED) % 26000;
	const double heading =
		(0.1 + 0.8 * random_property(drift, particle, HEADING) / UINT32_MAX) * M_PI_2;
	const uint32_t spin = random_property(drift, particle, ANGULAR_SPEED);
	const int32_t angular_rate = 300 + (int32_t)(spin / 2 % 500);
	return (struct path){
		.start_x = random_property(drift, particle, START_X),
		.start_y = random_property(drift, particle, START_Y),
		.speed_x = (uint16_t)(speed * cos(heading)),
		.speed_y = (uint16_t)(speed * sin(heading) * 1.25),
		.start_angle = (uint16_t)random_property(drift, particle, START_ANGLE),
		.angular_speed = (int16_t)(spin % 2 ? angular_rate : -angular_rate),
	};
}

uint32_t drift_variant(const struct drift *drift, uint32_t particle) {
	return random_property(drift, particle, VARIANT);
}

static float bounce(uint32_t phase, int32_t range) {
	const uint32_t across = phase >> 31 ? ~phase : phase;
	const int64_t pixel = ((int64_t)across * range + (1 << 30)) >> 31;
	return (float)pixel;
}

static inline void position_at(
	const struct drift *drift, const struct path *path, uint32_t ticks, float *x, float *y) {
	const uint32_t angle =
		(((uint32_t)path->start_angle << 16) + ((uint32_t)path->angular_speed << 8) * ticks) >>
		(32 - SINE_BITS);
	const int32_t orbit_x = drift->sine[(angle + SINE_STEPS / 4) % SINE_STEPS];
	const int32_t orbit_y = drift->sine[angle] * 3 / 2;
	*x = bounce(path->start_x + path->speed_x * ticks + (uint32_t)orbit_x, drift->range_x);
	*y = bounce(path->start_y + path->speed_y * ticks + (uint32_t)orbit_y, drift->range_y);
}

void drift_compute(const struct drift *drift, uint32_t ticks, const struct path *paths,
	uint32_t count, float *x, float *y) {
	for (uint32_t i = 0; i < count; i++) {
		position_at(drift, &paths[i], ticks, &x[i], &y[i]);
	}
}
