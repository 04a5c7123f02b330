/* Random numbers that depend on nothing but their arguments, so every run draws the same. */
#ifndef PARTICLES_NOISE_H
#define PARTICLES_NOISE_H

#include <stdint.h>

/* The index-th number of a stream. */
static inline uint32_t noise_bits(uint64_t stream, uint64_t index) {
	uint64_t bits = (stream + 1) * 0xd1342543de82ef95U + index * 0x2545f4914f6cdd1dU;
	for (int round = 0; round < 2; round++) {
		bits = (bits ^ (bits >> 32)) * 0xd6e8feb86659fd93U;
	}
	return (uint32_t)(bits >> 32);
}

/* The same, from 0 up to 1. */
static inline float noise_unit(uint64_t stream, uint64_t index) {
	return (float)(noise_bits(stream, index) >> 8) / (float)(1 << 24);
}

#endif
