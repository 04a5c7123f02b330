/* Plans and runs a job: in the kernels, or in pixman. */
#include "job.h"

#include <errno.h>

enum {
	/* pixman computes offsets in int, so it is shown no more of an image than this. */
	MAX_PIXMAN_BYTES = 1 << 30,
	/*
	 * A little under a frame of 1080p. Less than that often stays cached, with its source, until
	 * the next frame or a screen capture, and non-temporal stores then lose.
	 */
	MIN_STREAMED_BYTES = 7 << 20,
};

bool dmg_should_stream(const struct dmg_plane *target, uint64_t pixels) {
	return pixels * (uint64_t)target->bits / 8 >= MIN_STREAMED_BYTES;
}

/* pixman multiplies by the reciprocal, which rounds differently from a division. */
static float to_float(uint32_t channel) {
	return (float)channel * (1.0F / UINT16_MAX);
}

static uint32_t quantize(float channel, int bits) {
	return (uint32_t)dmg_min((int32_t)(channel * (float)(1 << bits)), (1 << bits) - 1);
}

/* A colour keeps its 16 bits until it is stored. */
static void plan_color_2101010(struct dmg_job *job) {
	const bool is_rgb = dmg_format_is_rgb(job->target.format);
	struct dmg_blend_params *params = &job->params;
	float *channels = params->channels;
	channels[0] = to_float(is_rgb ? job->color.blue : job->color.red);
	channels[1] = to_float(job->color.green);
	channels[2] = to_float(is_rgb ? job->color.red : job->color.blue);
	channels[3] = to_float(job->color.alpha);
	if (job->blend && job->color.alpha < UINT16_MAX) {
		params->op = DMG_OP_BLEND_COLOR;
		params->target_depth = DMG_DEPTH_2101010;
	} else {
		params->color = quantize(channels[0], 10) | quantize(channels[1], 10) << 10 |
			quantize(channels[2], 10) << 20 | quantize(channels[3], 2) << 30;
	}
}

static bool plan_color(struct dmg_job *job) {
	const enum dmg_depth depth = dmg_format_depth(job->target.format);
	if (depth == DMG_DEPTH_OTHER) {
		return false;
	}
	struct dmg_blend_params *params = &job->params;
	*params = (struct dmg_blend_params){
		.op = DMG_OP_FILL, .alpha_shift = dmg_format_alpha_shift(job->target.format)};
	if (depth == DMG_DEPTH_2101010) {
		plan_color_2101010(job);
		return true;
	}
	const uint32_t pixel = dmg_format_pack(job->target.format, job->color);
	params->target_depth = depth;
	params->color = pixel;
	if (job->blend && job->color.alpha < 0xff00) {
		params->op = DMG_OP_BLEND_COLOR;
	} else if (depth == DMG_DEPTH_565) {
		params->color =
			((pixel >> 8 & 0xf800) | (pixel >> 5 & 0x7e0) | (pixel >> 3 & 0x1f)) * 0x10001;
	}
	return true;
}

static bool replaces(const struct dmg_job *job) {
	return !job->blend ||
		(job->opacity == UINT8_MAX && PIXMAN_FORMAT_A((uint32_t)job->source.format) == 0);
}

static bool is_plain_copy(const struct dmg_job *job) {
	const pixman_format_code_t to = job->target.format, from = job->source.format;
	if (to == from) {
		// Neighbours in YUY2 share their colour.
		return replaces(job) && job->source.bits % 8 == 0 && from != PIXMAN_yuy2;
	}
	// Alpha may be copied into padding.
	return replaces(job) && PIXMAN_FORMAT_TYPE(to) == PIXMAN_FORMAT_TYPE(from) &&
		PIXMAN_FORMAT_A((uint32_t)to) == 0 && dmg_format_depth(to) == dmg_format_depth(from) &&
		dmg_format_depth(to) != DMG_DEPTH_OTHER;
}

static bool plan_image(struct dmg_job *job) {
	const pixman_format_code_t to = job->target.format, from = job->source.format;
	const enum dmg_op blend = job->opacity < UINT8_MAX ? DMG_OP_BLEND_FADED : DMG_OP_BLEND;
	job->params = (struct dmg_blend_params){
		.op = replaces(job) ? DMG_OP_CONVERT : blend,
		.source_depth = dmg_format_depth(from),
		.target_depth = dmg_format_depth(to),
		.shuffle = dmg_format_shuffle(to, from),
		.swaps = dmg_format_is_rgb(to) != dmg_format_is_rgb(from),
		.is_opaque = PIXMAN_FORMAT_A((uint32_t)from) == 0,
		.alpha_shift = dmg_format_alpha_shift(to),
		.opacity = job->opacity,
		.channels = {to_float(job->opacity * 0x101U)},
	};
	return job->params.source_depth != DMG_DEPTH_OTHER &&
		job->params.target_depth != DMG_DEPTH_OTHER;
}

enum dmg_status dmg_job_plan(struct dmg_job *job) {
	if (dmg_job_has_source(job) && is_plain_copy(job)) {
		const int32_t bits = job->target.bits;
		const enum dmg_depth depth = bits == 32 ? DMG_DEPTH_8888 : DMG_DEPTH_565;
		job->method = bits == 32 || bits == 16 ? DMG_METHOD_KERNELS : DMG_METHOD_BYTES;
		job->params = (struct dmg_blend_params){
			.op = DMG_OP_COPY, .source_depth = depth, .target_depth = depth};
	} else if (dmg_job_has_source(job) ? plan_image(job) : plan_color(job)) {
		job->method = DMG_METHOD_KERNELS;
	} else if (dmg_format_is_writable(job->target.format) &&
		(!dmg_job_has_source(job) || dmg_format_is_readable(job->source.format))) {
		job->method = DMG_METHOD_PIXMAN;
	} else {
		return DMG_ERROR_FORMAT;
	}
	return DMG_OK;
}

static enum dmg_stores stores_of(const struct dmg_job *job) {
	return job->streams ? DMG_STORES_STREAMED : DMG_STORES_CACHED;
}

/* Copies rows as 16-bit pixels, and then the byte that may be left of each. */
static void copy_bytes(const struct dmg_job *job, pixman_box32_t box) {
	const struct dmg_rows rows = dmg_job_rows(job, box);
	const int32_t bytes = (box.x2 - box.x1) * (job->target.bits / 8);
	const pixman_box32_t pairs = {0, 0, bytes / 2, box.y2 - box.y1};
	dmg_kernel_set_current()->paint(
		&job->params, &rows, &pairs, (struct dmg_boxes){&pairs, 1}, stores_of(job));
	for (int32_t y = 0; bytes % 2 == 1 && y < pairs.y2; y++) {
		rows.target[y * rows.target_stride + bytes - 1] =
			rows.source[y * rows.source_stride + bytes - 1];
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

/* Out of line, so that a small job in the kernels does not pay for this one's registers. */
__attribute__((noinline)) static enum dmg_status run_other(
	const struct dmg_job *job, struct dmg_boxes clip) {
	if (job->method == DMG_METHOD_PIXMAN) {
		return run_in_pixman(job, clip);
	}
	for (size_t i = 0; i < clip.count; i++) {
		const pixman_box32_t box = dmg_box_intersect(clip.items[i], job->bounds);
		if (!dmg_box_is_empty(box)) {
			copy_bytes(job, box);
		}
	}
	return DMG_OK;
}

enum dmg_status dmg_job_run(const struct dmg_job *job, struct dmg_boxes clip) {
	if (job->method != DMG_METHOD_KERNELS) {
		return run_other(job, clip);
	}
	const struct dmg_rows rows = dmg_job_rows(job, job->bounds);
	dmg_kernel_set_current()->paint(&job->params, &rows, &job->bounds, clip, stores_of(job));
	return DMG_OK;
}
