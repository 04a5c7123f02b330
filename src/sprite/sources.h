/* Plans how the kernels draw each image into a target, and keeps the copies that quads sample. */
#ifndef DMG_SPRITE_SOURCES_H
#define DMG_SPRITE_SOURCES_H

#include "pixels/job.h"
#include "sprite/layer.h"

#define DMG_NO_FORMAT ((pixman_format_code_t)0)

/* Plans a job that does not fade, and returns what makes the blit kernels do the same. */
struct dmg_blit_source dmg_plan_blit_source(struct dmg_job *job);

/* The same for blending a8r8g8b8 samples into a target. It has no pixels. */
struct dmg_blit_source dmg_plan_samples(pixman_format_code_t target);

/* Plans and converts what these rectangles need, so that drawing them only reads the layer. */
enum dmg_status dmg_layer_prepare_sources(struct dmg_layer *layer, pixman_format_code_t target,
	const struct dmg_blit_rect *rects, size_t count);

/* The a8r8g8b8 pixels of an image whose quad has been prepared: its own, or the copy. */
static inline struct dmg_plane dmg_image_argb(const struct dmg_layer_image *image) {
	const struct dmg_plane *own = &image->plane;
	return own->format == PIXMAN_a8r8g8b8
		? *own
		: (struct dmg_plane){
			  image->argb, (ptrdiff_t)own->width * 4, own->width, own->height, PIXMAN_a8r8g8b8, 32};
}

/* Brings a box of the copy up to date. */
enum dmg_status dmg_image_convert(const struct dmg_layer_image *image, pixman_box32_t box);

#endif
