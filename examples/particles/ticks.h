/* Time is in ticks, finer than steps, so that motion can also follow a real-time clock. */
#ifndef PARTICLES_TICKS_H
#define PARTICLES_TICKS_H

enum {
	STEPS_PER_SECOND = 60,
	TICKS_PER_STEP = 64,
};

#endif
