/*
 * Jobs whose source and target share memory. With equal strides and pixel sizes every pixel moves
 * by the same number of bytes, so, as in memmove(), it is enough to go through the target in the
 * order of its addresses. Bands give that order. Anything else goes through scratch memory.
 */
#include "overlap.h"

#include "scratch.h"

enum {
	CHUNK_PIXELS = 1024,
	/* Setting up the copy of a box takes as long as copying this many words. */
	BOX_COST = 64,
};

static bool is_banded(struct dmg_boxes clip) {
	for (size_t i = 1; i < clip.count; i++) {
		const pixman_box32_t before = clip.items[i - 1];
		const pixman_box32_t box = clip.items[i];
		const bool beside = box.y1 == before.y1 && box.y2 == before.y2 && box.x1 >= before.x2;
		if (dmg_box_is_empty(before) || !(beside || box.y1 >= before.y2)) {
			return false;
		}
	}
	return true;
}

/* The index that a loop over `count` items visits at `step`. */
static size_t nth(size_t step, size_t count, bool backward) {
	return backward ? count - 1 - step : step;
}

static void paint_rows(
	const struct dmg_job *job, struct dmg_rows rows, int32_t width, int32_t height) {
	const pixman_box32_t box = {0, 0, width, height};
	dmg_kernel_set_current()->paint(
		&job->params, &rows, &box, (struct dmg_boxes){&box, 1}, DMG_STORES_IN_ORDER);
}

static void move_row(const struct dmg_job *job, struct dmg_rows row, size_t bytes, bool leftward) {
	if (job->params.op == DMG_OP_COPY) {
		memmove(row.target, row.source, bytes);
		return;
	}
	uint32_t chunk[CHUNK_PIXELS];
	const size_t chunks = (bytes + sizeof(chunk) - 1) / sizeof(chunk);
	for (size_t step = 0; step < chunks; step++) {
		const size_t start = nth(step, chunks, leftward) * sizeof(chunk);
		const size_t size = bytes - start < sizeof(chunk) ? bytes - start : sizeof(chunk);
		memcpy(chunk, row.source + start, size);
		const struct dmg_rows part = {row.target + start, (const uint8_t *)chunk, 0, 0};
		paint_rows(job, part, (int32_t)size * 8 / job->target.bits, 1);
	}
}

static void move_box(const struct dmg_job *job, pixman_box32_t box, bool upward, bool leftward) {
	if (dmg_box_is_empty(box)) {
		return;
	}
	const int32_t width = box.x2 - box.x1, height = box.y2 - box.y1;
	const int32_t first = upward ? box.y2 - 1 : box.y1;
	const ptrdiff_t stride = upward ? -job->target.stride : job->target.stride;
	const struct dmg_rows rows = {dmg_plane_at(&job->target, box.x1, first),
		dmg_plane_at(&job->source, box.x1 + job->dx, first + job->dy), stride, stride};
	const size_t bytes = (size_t)width * (size_t)(job->target.bits / 8);
	const uintptr_t target = (uintptr_t)rows.target, source = (uintptr_t)rows.source;
	if (job->method == DMG_METHOD_KERNELS &&
		(leftward ? target - source : source - target) >= bytes) {
		// No row overlaps its own source.
		paint_rows(job, rows, width, height);
		return;
	}
	for (int32_t y = 0; y < height; y++) {
		const struct dmg_rows row = {rows.target + y * stride, rows.source + y * stride, 0, 0};
		move_row(job, row, bytes, leftward);
	}
}

static void move_band(
	const struct dmg_job *job, struct dmg_boxes band, bool upward, bool leftward) {
	// Boxes beside the bounds would be visited in every row.
	for (; band.count > 1 && band.items[0].x2 <= job->bounds.x1; band.count--) {
		band.items++;
	}
	while (band.count > 1 && band.items[band.count - 1].x1 >= job->bounds.x2) {
		band.count--;
	}
	if (band.count == 1) {
		move_box(job, dmg_box_intersect(band.items[0], job->bounds), upward, leftward);
		return;
	}
	const int32_t top = dmg_max(band.items[0].y1, job->bounds.y1);
	const int32_t bottom = dmg_min(band.items[0].y2, job->bounds.y2);
	for (int32_t line = top; line < bottom; line++) {
		const int32_t y = upward ? bottom - 1 - (line - top) : line;
		const pixman_box32_t whole_row = {job->bounds.x1, y, job->bounds.x2, y + 1};
		for (size_t step = 0; step < band.count; step++) {
			const pixman_box32_t box = band.items[nth(step, band.count, leftward)];
			move_box(job, dmg_box_intersect(box, whole_row), upward, leftward);
		}
	}
}

static void move_in_place(const struct dmg_job *job, struct dmg_boxes clip) {
	const int32_t x = job->bounds.x1, y = job->bounds.y1;
	const bool leftward = (uintptr_t)dmg_plane_at(&job->target, x, y) >
		(uintptr_t)dmg_plane_at(&job->source, x + job->dx, y + job->dy);
	const bool upward = leftward == (job->target.stride > 0);
	for (size_t start = 0, end = 0; start < clip.count; start = end) {
		const int32_t top = clip.items[nth(start, clip.count, upward)].y1;
		while (end < clip.count && clip.items[nth(end, clip.count, upward)].y1 == top) {
			end++;
		}
		const struct dmg_boxes band = {&clip.items[upward ? clip.count - end : start], end - start};
		move_band(job, band, upward, leftward);
	}
}

static enum dmg_status save_sources(const struct dmg_job *job, struct dmg_boxes parts,
	struct dmg_scratch scratch, const struct dmg_plane *layout) {
	enum dmg_status status = DMG_OK;
	for (size_t i = 0; i < parts.count && status == DMG_OK; i++) {
		const pixman_box32_t box = dmg_box_intersect(parts.items[i], job->bounds);
		if (!dmg_box_is_empty(box)) {
			const struct dmg_plane saved = dmg_scratch_take(&scratch, layout, box);
			status = dmg_plane_get(&saved, &job->source, dmg_box_translate(box, job->dx, job->dy));
		}
	}
	return status;
}

/* Paints from the next plane of the scratch, which holds the source of `part`. */
static enum dmg_status paint_saved(struct dmg_job job, pixman_box32_t part, struct dmg_boxes clip,
	struct dmg_scratch *scratch, const struct dmg_plane *layout) {
	job.bounds = dmg_box_intersect(part, job.bounds);
	if (dmg_box_is_empty(job.bounds)) {
		return DMG_OK;
	}
	job.source = dmg_scratch_take(scratch, layout, job.bounds);
	job.dx = -job.bounds.x1;
	job.dy = -job.bounds.y1;
	return dmg_job_run(&job, clip);
}

/* Saves the source of each box, or of their bounding box if that is cheaper. */
static enum dmg_status move_through_scratch(const struct dmg_job *job, struct dmg_boxes clip) {
	// YUY2 cannot be written, and nothing is lost in ARGB.
	const struct dmg_plane layout =
		job->source.format == PIXMAN_yuy2 ? dmg_plane_as_8888(&job->source) : job->source;
	const struct dmg_boxes extents = {&job->bounds, 1};
	const bool as_one = dmg_scratch_words(&layout, extents, job->bounds) <=
		dmg_scratch_words(&layout, clip, job->bounds) + (uint64_t)clip.count * BOX_COST;
	const struct dmg_boxes parts = as_one ? extents : clip;
	const uint64_t words = dmg_scratch_words(&layout, parts, job->bounds);
	struct dmg_scratch scratch = {0};
	scratch.items = words <= SIZE_MAX / 8 ? calloc((size_t)words, sizeof(*scratch.items)) : NULL;
	enum dmg_status status =
		scratch.items != NULL ? save_sources(job, parts, scratch, &layout) : DMG_ERROR_NO_MEMORY;
	for (size_t i = 0; i < parts.count && status == DMG_OK; i++) {
		const struct dmg_boxes through = as_one ? clip : (struct dmg_boxes){&clip.items[i], 1};
		status = paint_saved(*job, parts.items[i], through, &scratch, &layout);
	}
	free(scratch.items);
	return status;
}

static pixman_box32_t clipped_extents(struct dmg_boxes clip, pixman_box32_t bounds) {
	pixman_box32_t extents = DMG_BOX_EMPTY;
	for (size_t i = 0; i < clip.count; i++) {
		const pixman_box32_t box = dmg_box_intersect(clip.items[i], bounds);
		if (!dmg_box_is_empty(box)) {
			extents = dmg_box_union(extents, box);
		}
	}
	return extents;
}

static bool may_overlap(const struct dmg_job *job) {
	const pixman_box32_t read = dmg_box_translate(job->bounds, job->dx, job->dy);
	return dmg_planes_may_overlap(&job->target, job->bounds, &job->source, read);
}

enum dmg_status dmg_job_run_overlapping(const struct dmg_job *job, struct dmg_boxes clip) {
	if (!may_overlap(job)) {
		return dmg_job_run(job, clip);
	}
	struct dmg_job tight = *job;
	tight.bounds = clipped_extents(clip, job->bounds);
	if (dmg_box_is_empty(tight.bounds)) {
		return DMG_OK;
	}
	if (!may_overlap(&tight)) {
		return dmg_job_run(&tight, clip);
	}
	if (job->method != DMG_METHOD_PIXMAN && job->target.stride == job->source.stride &&
		job->target.bits == job->source.bits && is_banded(clip)) {
		move_in_place(&tight, clip);
		return DMG_OK;
	}
	return move_through_scratch(&tight, clip);
}
