/* A job is one validated blit, blend or fill. */
#ifndef DMG_PIXELS_JOB_H
#define DMG_PIXELS_JOB_H

#include "base/box.h"
#include "kernels/kernels.h"
#include "plane.h"

enum dmg_method {
	DMG_METHOD_KERNELS,
	/* A copy between equal formats whose pixels are whole bytes, but not two or four. */
	DMG_METHOD_BYTES,
	DMG_METHOD_PIXMAN,
};

struct dmg_job {
	struct dmg_plane target;
	/* All zero if the job paints `color`. */
	struct dmg_plane source;
	pixman_color_t color;
	/* In the target's space and inside both images. */
	pixman_box32_t bounds;
	/* The offset from target to source coordinates. */
	int32_t dx, dy;
	bool blend;
	uint8_t opacity;
	/* A hint that nothing reads the target soon, so it may be written with non-temporal stores. */
	bool streams;
	enum dmg_method method;
	/* For the kernels. */
	struct dmg_blend_params params;
};

static inline bool dmg_job_has_source(const struct dmg_job *job) {
	return job->source.bits != 0;
}

/* The box is in the target's space and inside the bounds. */
static inline struct dmg_rows dmg_job_rows(const struct dmg_job *job, pixman_box32_t box) {
	struct dmg_rows rows = {
		dmg_plane_at(&job->target, box.x1, box.y1), NULL, job->target.stride, job->source.stride};
	if (dmg_job_has_source(job)) {
		rows.source = dmg_plane_at(&job->source, box.x1 + job->dx, box.y1 + job->dy);
	}
	return rows;
}

/* Whether so many pixels of a target are better written past the cache. */
bool dmg_should_stream(const struct dmg_plane *target, uint64_t pixels);

/* Sets `method` and `params` from the other members. */
enum dmg_status dmg_job_plan(struct dmg_job *job);

/* Runs a planned job whose source and target share no memory. */
enum dmg_status dmg_job_run(const struct dmg_job *job, struct dmg_boxes clip);

#endif
