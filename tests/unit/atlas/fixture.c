/* Mirrors atlas calls in a model, and checks the atlas's pixels against it. */
#include "fixture.h"

#include <stdlib.h>
#include <string.h>

static pixman_image_t *source(void *data, uint64_t key) {
	struct atlas_fixture *fixture = data;
	fixture->fetches++;
	return fixture->model[key >> fixture->key_shift].image;
}

static void evicted(void *data, uint64_t key) {
	struct atlas_fixture *fixture = data;
	key >>= fixture->key_shift;
	REQUIRE(fixture->model[key].present && !fixture->model[key].held);
	fixture->model[key].present = false;
	fixture->evicted[fixture->evicted_count++] = key;
}

struct atlas_fixture *fixture_create(struct dmg_atlas_options options) {
	struct atlas_fixture *fixture = calloc(1, sizeof(*fixture));
	ck_assert_ptr_nonnull(fixture);
	options.size = sizeof(options);
	options.source = source;
	options.evicted = evicted;
	options.data = fixture;
	assert_ok(dmg_atlas_create(&options, &fixture->atlas));
	fixture->stats = dmg_atlas_stats(fixture->atlas);
	return fixture;
}

void fixture_destroy(struct atlas_fixture *fixture) {
	dmg_atlas_destroy(fixture->atlas);
	for (size_t i = 0; i < FIXTURE_KEYS; i++) {
		if (fixture->model[i].image != NULL) {
			pixman_image_unref(fixture->model[i].image);
		}
	}
	free(fixture);
}

void fixture_draw(struct atlas_fixture *fixture, uint64_t key, pixman_format_code_t format,
	int32_t width, int32_t height) {
	struct model_entry *entry = &fixture->model[key];
	if (entry->image != NULL) {
		pixman_image_unref(entry->image);
	}
	entry->image = pixman_image_create_bits(format, width, height, NULL, 0);
	REQUIRE(entry->image != NULL);
	uint32_t *words = pixman_image_get_data(entry->image);
	for (int32_t i = 0; i < pixman_image_get_stride(entry->image) / 4 * height; i++) {
		words[i] = random_next(&fixture->random);
		if (PIXMAN_FORMAT_TYPE(format) == PIXMAN_TYPE_RGBA_FLOAT) {
			memcpy(&words[i], &(float){(float)words[i] / 0x1p32F}, sizeof(float));
		}
	}
}

enum dmg_status fixture_get(struct atlas_fixture *fixture, uint64_t key) {
	struct model_entry *entry = &fixture->model[key];
	const uint64_t fetches = fixture->fetches;
	fixture->evicted_count = 0;
	struct dmg_atlas_slot slot;
	const enum dmg_status status = dmg_atlas_get(fixture->atlas, key << fixture->key_shift, &slot);
	if (entry->present) {
		REQUIRE(status == DMG_OK && fixture->fetches == fetches);
		REQUIRE(slot.id == entry->slot.id && slot.page == entry->slot.page);
		REQUIRE(memcmp(&slot.box, &entry->slot.box, sizeof(slot.box)) == 0);
	} else if (status == DMG_OK) {
		REQUIRE(slot.id != 0 && slot.id != entry->slot.id);
	} else {
		return status;
	}
	*entry = (struct model_entry){entry->image, slot, true, true, ++fixture->clock};
	return status;
}

enum dmg_status fixture_remove(struct atlas_fixture *fixture, uint64_t key) {
	const enum dmg_status status = dmg_atlas_remove(fixture->atlas, key << fixture->key_shift);
	fixture->model[key].present &= status != DMG_OK;
	return status;
}

enum dmg_status fixture_load(struct atlas_fixture *fixture, const uint64_t *keys, size_t count) {
	uint64_t shifted[FIXTURE_KEYS] = {0};
	for (size_t i = 0; i < count; i++) {
		shifted[i] = keys[i] << fixture->key_shift;
		fixture->model[keys[i]].held = fixture->model[keys[i]].present;
	}
	fixture->evicted_count = 0;
	const enum dmg_status status = dmg_atlas_load(fixture->atlas, shifted, count);
	for (size_t i = 0; i < count; i++) {
		// With no source, an image that the load left out cannot come in now.
		struct model_entry *entry = &fixture->model[keys[i]];
		pixman_image_t *image = entry->image;
		entry->image = NULL;
		REQUIRE(fixture_get(fixture, keys[i]) == DMG_OK || status != DMG_OK);
		entry->image = image;
	}
	return status;
}

void fixture_release(struct atlas_fixture *fixture) {
	dmg_atlas_release(fixture->atlas);
	for (size_t i = 0; i < FIXTURE_KEYS; i++) {
		fixture->model[i].held = false;
	}
}

enum dmg_status fixture_add(
	struct atlas_fixture *fixture, uint64_t key, int32_t width, int32_t height) {
	fixture_draw(fixture, key, PIXMAN_a8r8g8b8, width, height);
	return fixture_get(fixture, key);
}

/* pixman's PAD repeat is the oracle for the gutter. `taken` has a byte for each texel. */
static void check_entry(const struct model_entry *entry, pixman_image_t *page, uint8_t *taken) {
	const pixman_box32_t box = entry->slot.box;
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
	pixman_image_set_repeat(entry->image, PIXMAN_REPEAT_PAD);
	pixman_image_composite32(PIXMAN_OP_SRC, entry->image, NULL, expected, -gutter_x, -gutter_y, 0,
		0, 0, 0, width, height);
	pixman_image_set_repeat(entry->image, PIXMAN_REPEAT_NONE);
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

void fixture_check(const struct atlas_fixture *fixture) {
	uint64_t images = 0;
	uint64_t image_pixels = 0;
	for (size_t i = 0; i < FIXTURE_KEYS; i++) {
		const struct model_entry *entry = &fixture->model[i];
		if (entry->present) {
			const pixman_box32_t box = entry->slot.box;
			REQUIRE(box.x2 - box.x1 == pixman_image_get_width(entry->image));
			REQUIRE(box.y2 - box.y1 == pixman_image_get_height(entry->image));
			images++;
			image_pixels += (uint64_t)(box.x2 - box.x1) * (uint64_t)(box.y2 - box.y1);
		}
	}
	uint64_t page_pixels = 0;
	uint64_t seen_pixels = 0;
	const struct dmg_atlas_page *page;
	for (uint32_t number = 0; (page = dmg_atlas_page_at(fixture->atlas, number)) != NULL;
		 number++) {
		if (page->image == NULL) {
			continue;
		}
		const size_t texels = (size_t)pixman_image_get_width(page->image) *
			(size_t)pixman_image_get_height(page->image);
		page_pixels += texels;
		uint8_t *taken = calloc(texels, 1);
		REQUIRE(taken != NULL);
		for (size_t i = 0; i < FIXTURE_KEYS; i++) {
			const struct model_entry *entry = &fixture->model[i];
			const pixman_box32_t box = entry->slot.box;
			const int32_t area = (box.x2 - box.x1) * (box.y2 - box.y1);
			if (entry->present && entry->slot.page == number && area > 0) {
				check_entry(entry, page->image, taken);
				seen_pixels += (uint64_t)area;
			}
		}
		free(taken);
	}
	REQUIRE(seen_pixels == image_pixels && fixture->stats->image_pixels == image_pixels);
	REQUIRE(fixture->stats->images == images && fixture->stats->page_pixels == page_pixels);
}
