/* Chooses how a job is carried out. */
#include "job.h"

static bool plan_color(struct dmg_job *job) {
	const pixman_format_code_t format = job->target.format;
	if (!dmg_format_is_8888(format)) {
		return false;
	}
	const bool translucent = job->blend && job->color.alpha < 0xff00;
	job->recipe = (struct dmg_blend_params){
		.op = translucent ? DMG_OP_BLEND_COLOR : DMG_OP_FILL,
		.color = dmg_format_pack(format, job->color),
		.alpha_shift = dmg_format_alpha_shift(format),
	};
	return true;
}

static bool plan_8888(struct dmg_job *job) {
	const pixman_format_code_t to = job->target.format;
	const pixman_format_code_t from = job->source.format;
	if (!dmg_format_is_8888(to) || !dmg_format_is_8888(from) ||
		PIXMAN_FORMAT_TYPE(to) != PIXMAN_FORMAT_TYPE(from)) {
		return false;
	}
	struct dmg_blend_params *recipe = &job->recipe;
	const bool opaque = PIXMAN_FORMAT_A(from) == 0;
	recipe->alpha_shift = dmg_format_alpha_shift(to);
	recipe->color = opaque ? 0xffU << recipe->alpha_shift : 0;
	recipe->opacity = job->opacity;
	if (job->opacity < UINT8_MAX) {
		recipe->op = DMG_OP_BLEND_FADED;
	} else if (opaque) {
		recipe->op = to == from ? DMG_OP_COPY : DMG_OP_COPY_OPAQUE;
	} else {
		recipe->op = job->blend ? DMG_OP_BLEND : DMG_OP_COPY;
	}
	return true;
}

static bool is_plain_copy(const struct dmg_job *job) {
	const pixman_format_code_t format = job->source.format;
	const bool replaces =
		!job->blend || (job->opacity == UINT8_MAX && PIXMAN_FORMAT_A((uint32_t)format) == 0);
	// Neighbours in YUY2 share their colour.
	return replaces && format == job->target.format && job->source.bits % 8 == 0 &&
		format != PIXMAN_yuy2;
}

enum dmg_status dmg_job_plan(struct dmg_job *job) {
	if (dmg_job_has_source(job) ? plan_8888(job) : plan_color(job)) {
		job->method = DMG_METHOD_KERNELS;
	} else if (is_plain_copy(job)) {
		job->method = job->target.bits == 32 ? DMG_METHOD_KERNELS : DMG_METHOD_BYTES;
		job->recipe.op = DMG_OP_COPY;
	} else if (dmg_job_suits_pixman(job)) {
		job->method = DMG_METHOD_PIXMAN;
	} else {
		return DMG_ERROR_FORMAT;
	}
	return DMG_OK;
}

static void copy_bytes(const struct dmg_job *job, struct dmg_boxes clip) {
	for (size_t i = 0; i < clip.count; i++) {
		const pixman_box32_t box = dmg_box_intersect(clip.items[i], job->bounds);
		if (!dmg_box_is_empty(box)) {
			const struct dmg_rows rows = dmg_job_rows(job, box);
			const int32_t bytes = (box.x2 - box.x1) * (job->target.bits / 8);
			dmg_rows_copy(&rows, (size_t)bytes, box.y2 - box.y1);
		}
	}
}

enum dmg_status dmg_job_run(const struct dmg_job *job, struct dmg_boxes clip) {
	if (job->method == DMG_METHOD_PIXMAN) {
		return dmg_job_run_in_pixman(job, clip);
	}
	if (job->method == DMG_METHOD_BYTES) {
		copy_bytes(job, clip);
	} else {
		const struct dmg_rows rows = dmg_job_rows(job, job->bounds);
		dmg_kernel_set_current()->paint(&job->recipe, &rows, job->bounds, clip);
	}
	return DMG_OK;
}
