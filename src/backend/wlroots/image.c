/* Keeps pixman images in step with memory that may move between accesses. */
#include "image.h"

static bool wraps(pixman_image_t *image, struct dmg_wlr_pixels pixels) {
	return image != NULL && pixman_image_get_data(image) == pixels.data &&
		pixman_image_get_format(image) == pixels.format &&
		pixman_image_get_width(image) == pixels.width &&
		pixman_image_get_height(image) == pixels.height &&
		pixman_image_get_stride(image) == (int)pixels.stride;
}

enum dmg_status dmg_wlr_image_wrap(struct dmg_wlr_image *image, struct dmg_wlr_pixels pixels) {
	const uint64_t row_bytes =
		(uint64_t)pixels.width * PIXMAN_FORMAT_BPP((uint32_t)pixels.format) / 8;
	if (pixels.data == NULL || pixels.stride % sizeof(uint32_t) != 0 || pixels.stride > INT32_MAX ||
		pixels.stride < row_bytes) {
		return DMG_ERROR_INVALID;
	}
	if (!wraps(image->pixman, pixels)) {
		dmg_wlr_image_finish(image);
		image->pixman = pixman_image_create_bits(
			pixels.format, pixels.width, pixels.height, pixels.data, (int)pixels.stride);
	}
	return image->pixman != NULL ? DMG_OK : DMG_ERROR_NO_MEMORY;
}

void dmg_wlr_image_finish(struct dmg_wlr_image *image) {
	if (image->pixman != NULL) {
		pixman_image_unref(image->pixman);
	}
	*image = (struct dmg_wlr_image){0};
}

enum dmg_status dmg_wlr_tile_set_format(struct dmg_wlr_tile *tile, pixman_format_code_t format) {
	return dmg_wlr_image_wrap(&tile->image,
		(struct dmg_wlr_pixels){
			tile->rows, format, DMG_WLR_TILE_WIDTH, DMG_WLR_TILE_HEIGHT, sizeof(*tile->rows)});
}
