/* Paints a scene's output and its software cursors into a wlr_buffer. */
#ifndef DMG_WLROOTS_OUTPUT_PAINTER_H
#define DMG_WLROOTS_OUTPUT_PAINTER_H

#include <damage/output.h>
#include <wlr/types/wlr_output.h>

#include "base/array.h"
#include "image_textures.h"

struct dmg_wlr_painter {
	struct wlr_output *wlr;
	struct dmg_output *base;
	/* Those of the frame, which the wlr_output may not have yet. */
	int32_t width, height;
	enum wl_output_transform transform;
	struct dmg_wlr_image_textures images;
	/* Those that the software painter has begun to read. */
	DMG_ARRAY(struct wlr_texture *) open_textures;
	uint32_t frames;
	bool is_reading, has_read_failed;
	/* Whether the last painting left out an effect or a node. */
	bool is_incomplete;
};

void dmg_wlr_painter_init(
	struct dmg_wlr_painter *painter, struct wlr_output *wlr, struct dmg_output *base);

void dmg_wlr_painter_finish(struct dmg_wlr_painter *painter);

/* Brings a frame's buffer up to date or, with no frame, paints all of a buffer. */
enum dmg_status dmg_wlr_painter_paint(
	struct dmg_wlr_painter *painter, struct wlr_buffer *buffer, struct dmg_frame *frame);

/*
 * For dmg_output_listener::begin_read. wlroots' SIGBUS guard holds for many buffers and on any
 * thread, so the reads all end with the painting.
 */
pixman_image_t *dmg_wlr_painter_read(struct dmg_wlr_painter *painter, const struct dmg_draw *draw);

/* Maps a box to output space from the upright pixels in which wlroots has its cursors. */
pixman_box32_t dmg_wlr_painter_from_upright(
	const struct dmg_wlr_painter *painter, pixman_box32_t box);

#endif
