/* The ends of short rows, which SSE2 and AVX2 move in the same way. */
#ifndef DMG_PIXELS_KERNELS_X86_H
#define DMG_PIXELS_KERNELS_X86_H

#include <immintrin.h>
#include <string.h>

KERNEL_INLINE __m128i load_128(const uint8_t *from) {
	return _mm_loadu_si128((const void *)from);
}

KERNEL_INLINE void store_128(uint8_t *to, __m128i pixels) {
	_mm_storeu_si128((void *)to, pixels);
}

/* `piece` is 1, which is the whole row, or 2. */
KERNEL_INLINE __m128i load_ends_128(const uint8_t *head, const uint8_t *tail, int piece) {
	if (piece == 1) {
		// _mm_loadu_si32() is missing or wrong before GCC 11.3.
		int32_t pixel;
		memcpy(&pixel, head, sizeof(pixel));
		return _mm_cvtsi32_si128(pixel);
	}
	return _mm_unpacklo_epi64(
		_mm_loadl_epi64((const void *)head), _mm_loadl_epi64((const void *)tail));
}

KERNEL_INLINE void store_ends_128(uint8_t *head, uint8_t *tail, int piece, __m128i pixels) {
	if (piece == 1) {
		const int32_t pixel = _mm_cvtsi128_si32(pixels);
		memcpy(head, &pixel, sizeof(pixel));
	} else {
		_mm_storel_epi64((void *)head, pixels);
		_mm_storel_epi64((void *)tail, _mm_unpackhi_epi64(pixels, pixels));
	}
}

#endif
