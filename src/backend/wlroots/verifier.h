/* Checks an output's frames against full repaints, on any renderer. */
#ifndef DMG_WLROOTS_VERIFIER_H
#define DMG_WLROOTS_VERIFIER_H

#include <wlr/render/swapchain.h>

#include "output_painter.h"

/* All zero is a verifier that has seen no frame. */
struct dmg_wlr_verifier {
	/* Like a buffer of the swapchain. */
	struct wlr_buffer *repaint_buffer;
	/* Read back from the frame, from the full repaint, and from the last committed frame. */
	pixman_image_t *frame, *repaint, *previous;
};

/* Frees everything. Call it too when the swapchain is replaced. */
void dmg_wlr_verifier_reset(struct dmg_wlr_verifier *verifier);

/* Counts the stale pixels of a painted buffer of the swapchain, whose frame damage is given. */
enum dmg_status dmg_wlr_verifier_check(struct dmg_wlr_verifier *verifier,
	struct dmg_wlr_painter *painter, struct wlr_swapchain *swapchain, struct wlr_buffer *buffer,
	struct dmg_boxes damage, uint64_t *stale_pixels);

/* Says that the frame that was checked last has been committed. */
void dmg_wlr_verifier_commit(struct dmg_wlr_verifier *verifier);

#endif
