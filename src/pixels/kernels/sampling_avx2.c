/* The sampling kernels with eight pixels in a vector. */
#include "kernels.h"

#if DMG_X86
#define LANES 8
#define TARGET __attribute__((target("avx2")))
#include "sampling_loops.h"

const struct dmg_sampling_kernels *dmg_sampling_kernels_avx2(void) {
	return &kernels;
}
#endif
