#include "gallery.h"

#include <stdlib.h>
#include <string.h>

static pixman_image_t *source(void *data, uint64_t key) {
	struct gallery *gallery = data;
	gallery->fetches++;
	return gallery->pictures[key >> gallery->key_shift].image;
}

static void evicted(void *data, uint64_t key) {
	struct gallery *gallery = data;
	key >>= gallery->key_shift;
	REQUIRE(gallery->pictures[key].present && !gallery->pictures[key].held);
	gallery->pictures[key].present = false;
	gallery->evicted[gallery->evicted_count++] = key;
}

struct gallery *gallery_create(struct dmg_atlas_options options) {
	struct gallery *gallery = calloc(1, sizeof(*gallery));
	ck_assert_ptr_nonnull(gallery);
	options.size = sizeof(options);
	options.source = source;
	options.evicted = evicted;
	options.data = gallery;
	assert_ok(dmg_atlas_create(&options, &gallery->atlas));
	gallery->stats = dmg_atlas_stats(gallery->atlas);
	return gallery;
}

void gallery_destroy(struct gallery *gallery) {
	dmg_atlas_destroy(gallery->atlas);
	for (size_t i = 0; i < GALLERY_KEYS; i++) {
		if (gallery->pictures[i].image != NULL) {
			pixman_image_unref(gallery->pictures[i].image);
		}
	}
	free(gallery);
}

void gallery_draw(struct gallery *gallery, uint64_t key, pixman_format_code_t format, int32_t width,
	int32_t height) {
	struct picture *picture = &gallery->pictures[key];
	if (picture->image != NULL) {
		pixman_image_unref(picture->image);
	}
	picture->image = pixman_image_create_bits(format, width, height, NULL, 0);
	REQUIRE(picture->image != NULL);
	uint32_t *words = pixman_image_get_data(picture->image);
	for (int32_t i = 0; i < pixman_image_get_stride(picture->image) / 4 * height; i++) {
		words[i] = random_next(&gallery->random);
		if (PIXMAN_FORMAT_TYPE(format) == PIXMAN_TYPE_RGBA_FLOAT) {
			memcpy(&words[i], &(float){(float)words[i] / 0x1p32F}, sizeof(float));
		}
	}
}

enum dmg_status gallery_get(struct gallery *gallery, uint64_t key) {
	struct picture *picture = &gallery->pictures[key];
	const uint64_t fetches = gallery->fetches;
	gallery->evicted_count = 0;
	struct dmg_atlas_slot slot;
	const enum dmg_status status = dmg_atlas_get(gallery->atlas, key << gallery->key_shift, &slot);
	if (picture->present) {
		REQUIRE(status == DMG_OK && gallery->fetches == fetches);
		REQUIRE(slot.id == picture->slot.id && slot.page == picture->slot.page);
		REQUIRE(memcmp(&slot.box, &picture->slot.box, sizeof(slot.box)) == 0);
	} else if (status == DMG_OK) {
		REQUIRE(slot.id != 0 && slot.id != picture->slot.id);
	} else {
		return status;
	}
	*picture = (struct picture){picture->image, slot, true, true, ++gallery->clock};
	return status;
}

enum dmg_status gallery_remove(struct gallery *gallery, uint64_t key) {
	const enum dmg_status status = dmg_atlas_remove(gallery->atlas, key << gallery->key_shift);
	gallery->pictures[key].present &= status != DMG_OK;
	return status;
}

enum dmg_status gallery_load(struct gallery *gallery, const uint64_t *keys, size_t count) {
	uint64_t shifted[GALLERY_KEYS] = {0};
	for (size_t i = 0; i < count; i++) {
		shifted[i] = keys[i] << gallery->key_shift;
		gallery->pictures[keys[i]].held = gallery->pictures[keys[i]].present;
	}
	gallery->evicted_count = 0;
	const enum dmg_status status = dmg_atlas_load(gallery->atlas, shifted, count);
	for (size_t i = 0; i < count; i++) {
		// With no source, an image that the load left out cannot come in now.
		struct picture *picture = &gallery->pictures[keys[i]];
		pixman_image_t *image = picture->image;
		picture->image = NULL;
		REQUIRE(gallery_get(gallery, keys[i]) == DMG_OK || status != DMG_OK);
		picture->image = image;
	}
	return status;
}

void gallery_release(struct gallery *gallery) {
	dmg_atlas_release(gallery->atlas);
	for (size_t i = 0; i < GALLERY_KEYS; i++) {
		gallery->pictures[i].held = false;
	}
}

enum dmg_status gallery_add(struct gallery *gallery, uint64_t key, int32_t width, int32_t height) {
	gallery_draw(gallery, key, PIXMAN_a8r8g8b8, width, height);
	return gallery_get(gallery, key);
}

/* pixman's PAD repeat is the oracle for the gutter. `taken` has a byte for each texel. */
static void check_picture(const struct picture *picture, pixman_image_t *page, uint8_t *taken) {
	const pixman_box32_t box = picture->slot.box;
	const int32_t page_width = pixman_image_get_width(page);
	const int32_t page_height = pixman_image_get_height(page);
	// Only an image that spans its page may lack a gutter.
	const int32_t gutter_x = box.x2 - box.x1 < page_width;
	const int32_t gutter_y = box.y2 - box.y1 < page_height;
	REQUIRE(box.x1 >= gutter_x && box.x2 + gutter_x <= page_width);
	REQUIRE(box.y1 >= gutter_y && box.y2 + gutter_y <= page_height);
	const int32_t width = box.x2 - box.x1 + 2 * gutter_x;
	const int32_t height = box.y2 - box.y1 + 2 * gutter_y;
	pixman_image_t *expected = pixman_image_create_bits(PIXMAN_a8r8g8b8, width, height, NULL, 0);
	pixman_image_set_repeat(picture->image, PIXMAN_REPEAT_PAD);
	pixman_image_composite32(PIXMAN_OP_SRC, picture->image, NULL, expected, -gutter_x, -gutter_y, 0,
		0, 0, 0, width, height);
	pixman_image_set_repeat(picture->image, PIXMAN_REPEAT_NONE);
	const uint32_t *wanted = pixman_image_get_data(expected);
	const uint32_t *texels = pixman_image_get_data(page);
	for (int32_t y = box.y1 - gutter_y; y < box.y2 + gutter_y; y++) {
		for (int32_t x = box.x1 - gutter_x; x < box.x2 + gutter_x; x++) {
			REQUIRE(taken[y * page_width + x] == 0);
			REQUIRE(texels[y * page_width + x] == *wanted);
			taken[y * page_width + x] = 1;
			wanted++;
		}
	}
	pixman_image_unref(expected);
}

void gallery_check(const struct gallery *gallery) {
	uint64_t images = 0;
	uint64_t image_pixels = 0;
	for (size_t i = 0; i < GALLERY_KEYS; i++) {
		const struct picture *picture = &gallery->pictures[i];
		if (picture->present) {
			const pixman_box32_t box = picture->slot.box;
			REQUIRE(box.x2 - box.x1 == pixman_image_get_width(picture->image));
			REQUIRE(box.y2 - box.y1 == pixman_image_get_height(picture->image));
			images++;
			image_pixels += (uint64_t)(box.x2 - box.x1) * (uint64_t)(box.y2 - box.y1);
		}
	}
	uint64_t page_pixels = 0;
	uint64_t seen_pixels = 0;
	const struct dmg_atlas_page *page;
	for (uint32_t number = 0; (page = dmg_atlas_page_at(gallery->atlas, number)) != NULL;
		 number++) {
		if (page->image == NULL) {
			continue;
		}
		const size_t texels = (size_t)pixman_image_get_width(page->image) *
			(size_t)pixman_image_get_height(page->image);
		page_pixels += texels;
		uint8_t *taken = calloc(texels, 1);
		REQUIRE(taken != NULL);
		for (size_t i = 0; i < GALLERY_KEYS; i++) {
			const struct picture *picture = &gallery->pictures[i];
			const pixman_box32_t box = picture->slot.box;
			const int32_t area = (box.x2 - box.x1) * (box.y2 - box.y1);
			if (picture->present && picture->slot.page == number && area > 0) {
				check_picture(picture, page->image, taken);
				seen_pixels += (uint64_t)area;
			}
		}
		free(taken);
	}
	REQUIRE(seen_pixels == image_pixels && gallery->stats->image_pixels == image_pixels);
	REQUIRE(gallery->stats->images == images && gallery->stats->page_pixels == page_pixels);
}
