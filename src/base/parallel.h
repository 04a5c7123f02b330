/* Shares numbered bands among the threads that a caller has lent. */
#ifndef DMG_BASE_PARALLEL_H
#define DMG_BASE_PARALLEL_H

#include <damage/base.h>

/* Paints one band. Calls that run at once have different workers, so each can have its scratch. */
typedef enum dmg_status (*dmg_band_function)(void *context, int32_t worker, int32_t band);

/* Validates and copies a caller's parallel-for. NULL gives one thread. */
enum dmg_status dmg_parallel_set(
	struct dmg_parallel_for *out, const struct dmg_parallel_for *given);

/*
 * Paints each band once, on at most `max_workers`, and returns an error if any band did. With one
 * worker the bands are painted here and in order. A zeroed `parallel` has one.
 */
enum dmg_status dmg_parallel_bands(const struct dmg_parallel_for *parallel, int32_t max_workers,
	int32_t band_count, dmg_band_function paint, void *context);

#endif
