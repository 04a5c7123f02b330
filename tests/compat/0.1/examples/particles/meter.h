/* Running totals, and the figures for the frames between two readings of them. */
#ifndef PARTICLES_METER_H
#define PARTICLES_METER_H

#include <stdint.h>

#define NS_PER_MS INT64_C(1000000)
#define NS_PER_SECOND INT64_C(1000000000)

struct meter {
	uint64_t frames;
	uint64_t buffer_pixels, repainted_pixels, sent_pixels, sent_boxes;
	int64_t paint_ns;
	/* Set in a reading only. */
	int64_t wall_ns, cpu_ns;
};

/* Times and boxes are means for one frame. Shares are of the buffer, and 1 is all of it. */
struct figures {
	uint64_t frames;
	double seconds, frames_per_second;
	/* All that the process did, and of that the painting alone. */
	double cpu_ms, paint_ms;
	double repainted_share, sent_share, sent_boxes;
};

/* The monotonic clock. */
int64_t meter_now_ns(void);

/* Returns the totals with the clocks as they stand. */
struct meter meter_read(const struct meter *meter);

/* All zero if no frame lies between the readings. */
struct figures meter_figures(const struct meter *from, const struct meter *to);

#endif
