/* CPU dispatch: detects the instruction sets and keeps the process-wide choice of one. */
#include "base/cpu.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* Of the sets that one processor supports, the later is the faster. */
static const char *const names[] = {
	[DMG_KERNELS_AUTO] = "auto",
	[DMG_KERNELS_C] = "c",
	[DMG_KERNELS_SSE2] = "sse2",
	[DMG_KERNELS_AVX2] = "avx2",
	[DMG_KERNELS_NEON] = "neon",
};
static const size_t set_count = sizeof(names) / sizeof(*names);

/* DMG_KERNELS_AUTO until first use. */
static _Atomic enum dmg_kernels current;

static bool is_supported(enum dmg_kernels kernels) {
#if DMG_X86
	__builtin_cpu_init();
	if (kernels == DMG_KERNELS_SSE2) {
		return __builtin_cpu_supports("sse2");
	}
	if (kernels == DMG_KERNELS_AVX2) {
		return __builtin_cpu_supports("avx2");
	}
#endif
	return kernels == DMG_KERNELS_C || (DMG_NEON && kernels == DMG_KERNELS_NEON);
}

static enum dmg_kernels default_kernels(void) {
	const char *wanted = getenv("DMG_KERNELS");
	enum dmg_kernels best = DMG_KERNELS_C;
	for (enum dmg_kernels kernels = DMG_KERNELS_C; kernels < set_count; kernels++) {
		if (!is_supported(kernels)) {
			continue;
		}
		best = kernels;
		if (wanted != NULL && strcmp(wanted, names[kernels]) == 0) {
			break;
		}
	}
	return best;
}

/* Out of line, so that later calls of dmg_kernels_current() are a single load. */
__attribute__((cold, noinline)) static enum dmg_kernels detect_once(void) {
	const enum dmg_kernels kernels = default_kernels();
	enum dmg_kernels earlier = DMG_KERNELS_AUTO;
	return atomic_compare_exchange_strong(&current, &earlier, kernels) ? kernels : earlier;
}

enum dmg_kernels dmg_kernels_current(void) {
	const enum dmg_kernels kernels = atomic_load_explicit(&current, memory_order_relaxed);
	return kernels != DMG_KERNELS_AUTO ? kernels : detect_once();
}

enum dmg_status dmg_kernels_select(enum dmg_kernels kernels) {
	if ((size_t)kernels >= set_count) {
		return DMG_ERROR_INVALID;
	}
	if (kernels == DMG_KERNELS_AUTO) {
		kernels = default_kernels();
	} else if (!is_supported(kernels)) {
		return DMG_ERROR_UNSUPPORTED;
	}
	atomic_store(&current, kernels);
	return DMG_OK;
}

const char *dmg_kernels_name(enum dmg_kernels kernels) {
	return (size_t)kernels < set_count ? names[kernels] : NULL;
}
