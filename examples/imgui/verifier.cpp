/* --verify: compares a partial repaint with a full one. */
#include "verifier.h"

#include "common.h"

#include <GLES2/gl2.h>
#include <cinttypes>
#include <memory>

namespace {

using Image = std::unique_ptr<pixman_image_t, pixman_bool_t (*)(pixman_image_t *)>;

/* The image has the bottom row first. Its channels may be in any order, as all are compared. */
Image read_framebuffer(int32_t width, int32_t height) {
	Image image(pixman_image_create_bits_no_clear(PIXMAN_a8b8g8r8, width, height, nullptr, 0),
		pixman_image_unref);
	if (image) {
		glReadPixels(
			0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, pixman_image_get_data(image.get()));
	}
	return image;
}

} // namespace

dmg_status verifier_check(
	Verifier &verifier, pixman_box32_t bounds, uint64_t frame, void (*draw_whole)()) {
	const Image partial = read_framebuffer(bounds.x2, bounds.y2);
	draw_whole();
	const Image whole = read_framebuffer(bounds.x2, bounds.y2);
	if (!partial || !whole) {
		return DMG_ERROR_NO_MEMORY;
	}
	dmg_verdict verdict = {};
	verdict.size = sizeof(verdict);
	// With no damage claimed, every pixel that differs is a miss.
	const dmg_status status = dmg_verify(partial.get(), whole.get(), {}, &verdict);
	verifier.verified_frames += status == DMG_OK;
	if (verdict.missed_pixels > 0 && verifier.wrong_frames++ == 0) {
		const pixman_box32_t box = verdict.missed_bounds;
		cli_error("frame %" PRIu64 " differs from a full repaint in %" PRIu64
				  " pixels, within %dx%d at %d,%d",
			frame, verdict.missed_pixels, box.x2 - box.x1, box.y2 - box.y1, box.x1,
			bounds.y2 - box.y2);
	}
	return status;
}
