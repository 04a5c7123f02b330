/* Jobs that are left to pixman. It sees wrappers, so nothing set on a caller's image applies. */
#include <errno.h>

#include "job.h"

/* An indexed format needs a palette, which cannot be read from the caller's image. */
static bool format_suits(pixman_format_code_t format, pixman_bool_t supported) {
	const int type = PIXMAN_FORMAT_TYPE(format);
	// pixman draws its float formats, but leaves them out of the supported ones.
	return (supported && type != PIXMAN_TYPE_COLOR && type != PIXMAN_TYPE_GRAY) ||
		format == PIXMAN_rgba_float || format == PIXMAN_rgb_float;
}

bool dmg_format_is_convertible(pixman_format_code_t format) {
	return format_suits(format, pixman_format_supported_source(format));
}

bool dmg_job_suits_pixman(const struct dmg_job *job) {
	const pixman_format_code_t to = job->target.format;
	return format_suits(to, pixman_format_supported_destination(to)) &&
		(!dmg_job_has_source(job) || dmg_format_is_convertible(job->source.format));
}

static pixman_image_t *wrap(const struct dmg_plane *plane) {
	return pixman_image_create_bits(
		plane->format, plane->width, plane->height, (void *)plane->pixels, (int)plane->stride);
}

static void release(pixman_image_t *image) {
	if (image != NULL) {
		pixman_image_unref(image);
	}
}

enum dmg_status dmg_job_run_in_pixman(const struct dmg_job *job, struct dmg_boxes clip) {
	const bool faded = job->opacity < UINT8_MAX;
	const pixman_color_t opacity = {.alpha = (uint16_t)(job->opacity * 0x101)};
	pixman_image_t *target = wrap(&job->target);
	pixman_image_t *source =
		dmg_job_has_source(job) ? wrap(&job->source) : pixman_image_create_solid_fill(&job->color);
	pixman_image_t *mask = faded ? pixman_image_create_solid_fill(&opacity) : NULL;
	bool has_memory = target != NULL && source != NULL && (mask != NULL || !faded);
	for (size_t i = 0; has_memory && i < clip.count; i++) {
		const pixman_box32_t box = dmg_box_intersect(clip.items[i], job->bounds);
		if (!dmg_box_is_empty(box)) {
			// Without memory for a row pixman draws nothing, and only malloc() says so.
			errno = 0;
			pixman_image_composite32(job->blend ? PIXMAN_OP_OVER : PIXMAN_OP_SRC, source, mask,
				target, box.x1 + job->dx, box.y1 + job->dy, 0, 0, box.x1, box.y1, box.x2 - box.x1,
				box.y2 - box.y1);
			has_memory = errno != ENOMEM;
		}
	}
	release(mask);
	release(source);
	release(target);
	return has_memory ? DMG_OK : DMG_ERROR_NO_MEMORY;
}
