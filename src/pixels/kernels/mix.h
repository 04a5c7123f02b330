/* The kernels that mix a row with saved pixels, at one share. */
#ifndef DMG_PIXELS_KERNELS_MIX_H
#define DMG_PIXELS_KERNELS_MIX_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The channels of a 32-bit word, which may hold several pixels. Padding counts as a channel. */
struct dmg_word_layout {
	/* Whether each channel is a byte. The rest is not set then. */
	bool is_bytes;
	uint8_t count;
	/* From the lowest bits up. */
	uint8_t widths[16];
};

/* These mix the whole vectors that fit in `size` bytes, and return how many bytes that is. */
size_t dmg_mix_vectors_128(uint8_t *target, const uint8_t *saved, size_t size, uint8_t share,
	const struct dmg_word_layout *layout);
/* Only defined on x86. */
size_t dmg_mix_vectors_avx2(uint8_t *target, const uint8_t *saved, size_t size, uint8_t share,
	const struct dmg_word_layout *layout);

#endif
