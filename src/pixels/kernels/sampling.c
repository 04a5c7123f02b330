/* The sampling kernels for any processor: SSE2 on x86-64 and NEON on ARM64. */
#include "kernels.h"

#define LANES 4
#define TARGET
#include "sampling_loops.h"

const struct dmg_sampling_kernels *dmg_sampling_kernels_current(void) {
#if DMG_X86
	if (dmg_kernels_current() == DMG_KERNELS_AVX2) {
		return dmg_sampling_kernels_avx2();
	}
#endif
	return &kernels;
}
