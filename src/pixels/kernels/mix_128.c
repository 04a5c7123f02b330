/* The mixing kernel in SSE2 and NEON. */
#include "mix_loops.h"

size_t dmg_mix_vectors_128(uint8_t *target, const uint8_t *saved, size_t size, uint8_t share,
	const struct dmg_word_layout *layout) {
	return mix_vectors(target, saved, size, share, layout);
}
