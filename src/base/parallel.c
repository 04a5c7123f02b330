/* Workers take the next band when they are free, so one that starts late delays no other. */
#include "base/parallel.h"

#include <stdatomic.h>

#include "base/box.h"

struct band_queue {
	dmg_band_function paint;
	void *context;
	int32_t count;
	_Atomic int32_t next;
	_Atomic enum dmg_status status;
};

enum dmg_status dmg_parallel_set(
	struct dmg_parallel_for *out, const struct dmg_parallel_for *given) {
	if (given != NULL &&
		(given->run == NULL || given->threads < 1 || given->threads > DMG_MAX_THREADS)) {
		return DMG_ERROR_INVALID;
	}
	*out = given != NULL ? *given : (struct dmg_parallel_for){0};
	return DMG_OK;
}

static void work(void *context, int32_t worker) {
	struct band_queue *queue = context;
	for (int32_t band = queue->next++; band < queue->count; band = queue->next++) {
		const enum dmg_status status = queue->paint(queue->context, worker, band);
		if (status != DMG_OK) {
			queue->status = status;
		}
	}
}

enum dmg_status dmg_parallel_bands(const struct dmg_parallel_for *parallel, int32_t max_workers,
	int32_t band_count, dmg_band_function paint, void *context) {
	struct band_queue queue = {paint, context, band_count, 0, DMG_OK};
	const int32_t workers = dmg_min(dmg_min(parallel->threads, max_workers), band_count);
	if (workers > 1) {
		parallel->run(parallel->data, workers, work, &queue);
	} else {
		work(&queue, 0);
	}
	return queue.status;
}
