/* Seeded random numbers that are the same on every machine. */
#ifndef TESTS_SUPPORT_RANDOM_H
#define TESTS_SUPPORT_RANDOM_H

#include <stdbool.h>
#include <stdint.h>

/* Any state is a good seed. */
struct random {
	uint64_t state;
};

/* SplitMix64. Stays pseudo-random in fuzz targets too, so use it for pixel noise. */
static inline uint32_t random_next(struct random *random) {
	uint64_t bits = random->state += 0x9e3779b97f4a7c15U;
	bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
	bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
	return (uint32_t)((bits ^ (bits >> 31)) >> 32);
}

/* Enough random bits for a value up to `greatest`. A fuzz target reads them from its input. */
#ifdef FUZZING
uint32_t random_choice(struct random *random, uint32_t greatest);
#else
#define random_choice(random, greatest) random_next(random)
#endif

/* From low to high, both included. */
static inline int32_t random_between(struct random *random, int32_t low, int32_t high) {
	const int64_t span = (int64_t)high - low;
	return (int32_t)(low + (int64_t)random_choice(random, (uint32_t)span) % (span + 1));
}

static inline bool random_one_in(struct random *random, uint32_t chances) {
	return random_choice(random, chances - 1) % chances == 0;
}

static inline float random_float(struct random *random, float low, float high) {
	return low + (high - low) * (float)(random_choice(random, UINT32_MAX) >> 8) / (float)(1 << 24);
}

#endif
