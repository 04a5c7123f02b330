/* The choice of kernels, for the targets that paint. */
#ifndef TESTS_FUZZ_KERNELS_H
#define TESTS_FUZZ_KERNELS_H

#include "fuzz.h"

/* Selects one of the sets that this processor has. */
static inline void choose_kernels(struct random *random) {
	enum dmg_kernels usable[8];
	int32_t count = 0;
	for (enum dmg_kernels set = DMG_KERNELS_C;
		 dmg_kernels_name(set) != NULL && count < LENGTH(usable); set++) {
		if (dmg_kernels_select(set) == DMG_OK) {
			usable[count++] = set;
		}
	}
	require(count > 0, "no set of kernels is accepted");
	require_ok(dmg_kernels_select(usable[random_between(random, 0, 255) % count]));
}

#endif
