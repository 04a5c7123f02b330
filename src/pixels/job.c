/* Plans and runs a job: in the kernels, with memcpy(), or in pixman. */
#include "job.h"

#include <errno.h>

enum {
	/* pixman computes offsets in int, so it is shown no more of an image than this. */
	MAX_PIXMAN_BYTES = 1 << 30,
	MIN_STREAMED_BYTES = 2 << 20,
};

bool dmg_should_stream(const struct dmg_plane *target, uint64_t pixels) {
	return pixels * (uint64_t)target->bits / 8 >= MIN_STREAMED_BYTES;
}

static bool plan_color(struct dmg_job *job) {
	const pixman_format_code_t format = job->target.format;
	if (!dmg_format_is_8888(format)) {
		return false;
	}
	const bool translucent = job->blend && job->color.alpha < 0xff00;
	job->params = (struct dmg_blend_params){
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
	struct dmg_blend_params *params = &job->params;
	const bool opaque = PIXMAN_FORMAT_A(from) == 0;
	params->alpha_shift = dmg_format_alpha_shift(to);
	params->color = opaque ? 0xffU << params->alpha_shift : 0;
	params->opacity = job->opacity;
	if (job->opacity < UINT8_MAX) {
		params->op = DMG_OP_BLEND_FADED;
	} else if (opaque) {
		params->op = to == from ? DMG_OP_COPY : DMG_OP_COPY_OPAQUE;
	} else {
		params->op = job->blend ? DMG_OP_BLEND : DMG_OP_COPY;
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
		job->params.op = DMG_OP_COPY;
	} else if (dmg_format_is_writable(job->target.format) &&
		(!dmg_job_has_source(job) || dmg_format_is_readable(job->source.format))) {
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

/*
 * pixman gets a new image, so that no clip or transform on the caller's applies. It has only the
 * rows from `y1` up to `y2`.
 */
static pixman_image_t *wrap(const struct dmg_plane *plane, int32_t y1, int32_t y2) {
	return pixman_image_create_bits(plane->format, plane->width, y2 - y1,
		(void *)dmg_plane_at(plane, 0, y1), (int)plane->stride);
}

static void release(pixman_image_t *image) {
	if (image != NULL) {
		pixman_image_unref(image);
	}
}

/* Paints what lies in both the clip and `bounds`, which is inside the job's. */
static enum dmg_status composite(
	const struct dmg_job *job, pixman_box32_t bounds, struct dmg_boxes clip) {
	const bool faded = job->opacity < UINT8_MAX;
	const pixman_color_t opacity = {.alpha = (uint16_t)(job->opacity * 0x101)};
	pixman_image_t *target = wrap(&job->target, bounds.y1, bounds.y2);
	pixman_image_t *source = dmg_job_has_source(job)
		? wrap(&job->source, bounds.y1 + job->dy, bounds.y2 + job->dy)
		: pixman_image_create_solid_fill(&job->color);
	pixman_image_t *mask = faded ? pixman_image_create_solid_fill(&opacity) : NULL;
	bool has_memory = target != NULL && source != NULL && (mask != NULL || !faded);
	for (size_t i = 0; has_memory && i < clip.count; i++) {
		const pixman_box32_t box = dmg_box_intersect(clip.items[i], bounds);
		if (!dmg_box_is_empty(box)) {
			const int32_t y = box.y1 - bounds.y1;
			// If pixman cannot allocate a scanline it draws nothing, and only errno shows that.
			errno = 0;
			pixman_image_composite32(job->blend ? PIXMAN_OP_OVER : PIXMAN_OP_SRC, source, mask,
				target, box.x1 + job->dx, y, 0, 0, box.x1, y, box.x2 - box.x1, box.y2 - box.y1);
			has_memory = errno != ENOMEM;
		}
	}
	release(mask);
	release(source);
	release(target);
	return has_memory ? DMG_OK : DMG_ERROR_NO_MEMORY;
}

static int32_t max_pixman_rows(const struct dmg_plane *plane) {
	return dmg_max((int32_t)(MAX_PIXMAN_BYTES / (llabs(plane->stride) + 1)), 1);
}

static enum dmg_status run_in_pixman(const struct dmg_job *job, struct dmg_boxes clip) {
	const int32_t rows = dmg_min(max_pixman_rows(&job->target), max_pixman_rows(&job->source));
	if (job->bounds.y2 - job->bounds.y1 <= rows) {
		return composite(job, job->bounds, clip);
	}
	enum dmg_status status = DMG_OK;
	for (size_t i = 0; i < clip.count; i++) {
		pixman_box32_t rest = dmg_box_intersect(clip.items[i], job->bounds);
		for (; !dmg_box_is_empty(rest) && status == DMG_OK; rest.y1 += rows) {
			const pixman_box32_t band = {
				rest.x1, rest.y1, rest.x2, dmg_min(rest.y1 + rows, rest.y2)};
			status = composite(job, band, (struct dmg_boxes){&band, 1});
		}
	}
	return status;
}

enum dmg_status dmg_job_run(const struct dmg_job *job, struct dmg_boxes clip) {
	if (job->method == DMG_METHOD_PIXMAN) {
		return run_in_pixman(job, clip);
	}
	if (job->method == DMG_METHOD_BYTES) {
		copy_bytes(job, clip);
	} else {
		const struct dmg_rows rows = dmg_job_rows(job, job->bounds);
		dmg_kernel_set_current()->paint(&job->params, &rows, job->bounds, clip);
	}
	return DMG_OK;
}
