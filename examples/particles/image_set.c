/* Creates a set's images and adds them to the layer. */
#include "image_set.h"

#include <stdlib.h>

enum {
	/* Huge sprites get fewer variants, to keep their images within this size. */
	MAX_IMAGE_BYTES = 64 << 20,
};

enum dmg_status image_set_fill(struct image_set *set, struct dmg_layer *layer,
	image_create_func *create, uint32_t count, int32_t side, bool opaque) {
	set->ids = calloc(count, sizeof(*set->ids));
	enum dmg_status status = set->ids ? DMG_OK : DMG_ERROR_NO_MEMORY;
	for (; set->count < count && status == DMG_OK; set->count++) {
		pixman_image_t *image = create(set->count, side, opaque);
		if (!image) {
			return DMG_ERROR_NO_MEMORY;
		}
		status = dmg_layer_add_image(layer, image, &set->ids[set->count]);
		pixman_image_unref(image);
	}
	return status;
}

void image_set_finish(struct image_set *set) {
	free(set->ids);
}

uint32_t image_set_max_count(int32_t side) {
	const int64_t bytes = (int64_t)side * side * 4;
	return bytes < MAX_IMAGE_BYTES ? (uint32_t)(MAX_IMAGE_BYTES / bytes) : 1;
}
