/* Fireworks: where each spark is at a time, and how bright. There is no state between frames. */
#ifndef PARTICLES_FIREWORKS_H
#define PARTICLES_FIREWORKS_H

#include <stdint.h>

enum spark_hue {
	SPARK_GOLD,
	SPARK_RED,
	SPARK_BLUE,
	SPARK_PINK,
	SPARK_GREEN,
	SPARK_ORANGE,
	SPARK_VIOLET,
	SPARK_SILVER,
	SPARK_HUES
};

struct fireworks {
	uint64_t seed;
	/* The number of sparks, shown or not. */
	uint32_t count;
	int32_t width, height;
};

struct spark {
	/* The centre, in buffer pixels. */
	float x, y;
	enum spark_hue hue;
	/* Zero while it is not shown. */
	uint8_t brightness;
};

/* Computes `count` sparks from the `first` on. The time may wrap around. */
void fireworks_compute(const struct fireworks *fireworks, uint32_t ticks, uint32_t first,
	uint32_t count, struct spark *sparks);

#endif
