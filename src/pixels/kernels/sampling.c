/* Picks the sampling kernels of the current instruction set. */
#include "sampling.h"

#include "base/cpu.h"

const struct dmg_sampling_kernels *dmg_sampling_current(void) {
	switch (dmg_kernels_current()) {
#if DMG_X86
	case DMG_KERNELS_AVX2:
		return &dmg_sampling_avx2;
#endif
#if DMG_X86 || DMG_NEON
	case DMG_KERNELS_SSE2:
	case DMG_KERNELS_NEON:
		return &dmg_sampling_128;
#endif
	default:
		return &dmg_sampling_c;
	}
}
