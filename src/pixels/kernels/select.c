/* The choice of an instruction set, and the calls that go straight to it. */
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "kernels.h"

/* Of the sets that one processor can run, the later is the faster. */
static const struct {
	const char *name;
	const struct dmg_kernel_set *(*find)(void);
} sets[] = {
	[DMG_KERNELS_AUTO] = {"auto", NULL},
	[DMG_KERNELS_C] = {"c", dmg_kernel_set_c},
	[DMG_KERNELS_SSE2] = {"sse2", dmg_kernel_set_sse2},
	[DMG_KERNELS_AVX2] = {"avx2", dmg_kernel_set_avx2},
	[DMG_KERNELS_NEON] = {"neon", dmg_kernel_set_neon},
};
static const size_t set_count = sizeof(sets) / sizeof(*sets);

static const struct dmg_kernel_set *_Atomic current;

static const struct dmg_kernel_set *default_set(void) {
	const char *wanted = getenv("DMG_KERNELS");
	const struct dmg_kernel_set *best = dmg_kernel_set_c();
	for (size_t i = DMG_KERNELS_C; i < set_count; i++) {
		const struct dmg_kernel_set *set = sets[i].find();
		if (set == NULL) {
			continue;
		}
		best = set;
		if (wanted != NULL && strcmp(wanted, sets[i].name) == 0) {
			break;
		}
	}
	return best;
}

/* Kept out of line so that every later call is a load and a jump. */
__attribute__((cold, noinline)) static const struct dmg_kernel_set *choose_once(void) {
	const struct dmg_kernel_set *set = default_set();
	const struct dmg_kernel_set *earlier = NULL;
	return atomic_compare_exchange_strong(&current, &earlier, set) ? set : earlier;
}

const struct dmg_kernel_set *dmg_kernel_set_current(void) {
	const struct dmg_kernel_set *set = atomic_load_explicit(&current, memory_order_relaxed);
	return set != NULL ? set : choose_once();
}

enum dmg_status dmg_kernels_select(enum dmg_kernels kernels) {
	if ((size_t)kernels >= set_count) {
		return DMG_ERROR_INVALID;
	}
	const struct dmg_kernel_set *set =
		kernels == DMG_KERNELS_AUTO ? default_set() : sets[kernels].find();
	if (set == NULL) {
		return DMG_ERROR_UNSUPPORTED;
	}
	atomic_store(&current, set);
	return DMG_OK;
}

enum dmg_kernels dmg_kernels_current(void) {
	return dmg_kernel_set_current()->id;
}

const char *dmg_kernels_name(enum dmg_kernels kernels) {
	return (size_t)kernels < set_count ? sets[kernels].name : NULL;
}

void dmg_stamps_draw(uint8_t *target, ptrdiff_t stride, const struct dmg_stamp *stamps,
	size_t count, const struct dmg_ink *inks) {
	dmg_kernel_set_current()->draw_stamps(target, stride, stamps, count, inks);
}

void dmg_stamps_erase(uint8_t *target, ptrdiff_t stride, const struct dmg_stamp *stamps,
	size_t count, const struct dmg_ink *background) {
	dmg_kernel_set_current()->erase_stamps(target, stride, stamps, count, background);
}

void dmg_warp_draw(const struct dmg_warp *warp, const struct dmg_spans *spans) {
	// Vector kernels load two texels at once, and find them with a 16-bit multiplication.
	const bool suits_vectors = (!warp->is_bilinear || warp->u.to_next != 0) &&
		warp->stride % 4 == 0 && warp->stride / 4 <= INT16_MAX && warp->stride / 4 >= INT16_MIN;
	(suits_vectors ? dmg_kernel_set_current() : dmg_kernel_set_c())->draw_warp(warp, spans);
}
