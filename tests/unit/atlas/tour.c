#include "tour.h"

#include <stdlib.h>
#include <string.h>

#include "support/bitmap.h"

/* The last has a palette, so that no blit can read it. */
static const pixman_format_code_t formats[] = {PIXMAN_a8r8g8b8, PIXMAN_x8r8g8b8, PIXMAN_a8b8g8r8,
	PIXMAN_b8g8r8a8, PIXMAN_r5g6b5, PIXMAN_r8g8b8, PIXMAN_a8, PIXMAN_a1, PIXMAN_a2r10g10b10,
	PIXMAN_rgb_float, PIXMAN_c8};

struct tour tour_begin(struct dmg_atlas_options options, int32_t keys, uint64_t seed) {
	REQUIRE(options.max_pages <= TOUR_MAX_PAGES);
	const struct tour tour = {.gallery = gallery_create(options), .options = options, .keys = keys};
	tour.gallery->random.state = seed;
	return tour;
}

/* Returns how many texels were damaged. */
static int32_t upload(struct tour *tour) {
	int32_t damaged = 0;
	const struct dmg_atlas_page *page;
	for (uint32_t number = 0; (page = dmg_atlas_page_at(tour->gallery->atlas, number)) != NULL;
		 number++) {
		REQUIRE(number < tour->options.max_pages);
		if (page->image == NULL) {
			continue;
		}
		const int32_t width = pixman_image_get_width(page->image);
		const int32_t height = pixman_image_get_height(page->image);
		REQUIRE(width <= tour->options.max_side && height <= tour->options.max_side);
		struct texture *texture = &tour->textures[number];
		if (texture->generation != page->generation) {
			free(texture->texels);
			texture->texels = calloc((size_t)width * (size_t)height, sizeof(uint32_t));
			texture->generation = page->generation;
		}
		REQUIRE(texture->texels != NULL);
		const uint32_t *texels = pixman_image_get_data(page->image);
		const struct dmg_boxes boxes = dmg_accumulator_boxes(page->damage);
		for (size_t i = 0; i < boxes.count; i++) {
			for (int32_t y = boxes.items[i].y1; y < boxes.items[i].y2; y++) {
				for (int32_t x = boxes.items[i].x1; x < boxes.items[i].x2; x++) {
					texture->texels[y * width + x] = texels[y * width + x];
					damaged++;
				}
			}
		}
		dmg_accumulator_clear(page->damage);
		REQUIRE(memcmp(texture->texels, texels, (size_t)(width * height) * 4) == 0);
	}
	return damaged;
}

static int32_t random_side(const struct tour *tour) {
	struct random *random = &tour->gallery->random;
	const int32_t page = tour->options.page_size;
	return random_between(random, 0, 39) == 39
		? random_between(random, page - page / 4, tour->options.max_side + 1)
		: random_between(random, 0, page / 3 + 1);
}

static void redraw(const struct tour *tour, uint64_t key) {
	const int32_t width = random_side(tour);
	const int32_t height = random_side(tour);
	const int32_t format = random_between(&tour->gallery->random, 0, LENGTH(formats) - 1);
	gallery_draw(tour->gallery, key, formats[format], width, height);
}

static int32_t longest_side(pixman_image_t *image) {
	const int32_t width = pixman_image_get_width(image), height = pixman_image_get_height(image);
	return width > height ? width : height;
}

static int32_t texels_with_gutter(pixman_image_t *image) {
	return (pixman_image_get_width(image) + 2) * (pixman_image_get_height(image) + 2);
}

/* What an empty atlas would say to the image. */
static enum dmg_status verdict(const struct tour *tour, pixman_image_t *image) {
	if (pixman_image_get_format(image) == PIXMAN_c8) {
		return DMG_ERROR_FORMAT;
	}
	return longest_side(image) > tour->options.max_side ? DMG_ERROR_TEXTURE_LIMIT : DMG_OK;
}

/* A victim is the oldest of all; or, for a page of its own, takes its whole page along. */
static void check_victims(const struct tour *tour, uint64_t key, bool oversize) {
	const struct gallery *gallery = tour->gallery;
	for (size_t i = 0; i < gallery->evicted_count; i++) {
		const struct picture *victim = &gallery->pictures[gallery->evicted[i]];
		REQUIRE(
			oversize || i == 0 || gallery->pictures[gallery->evicted[i - 1]].used < victim->used);
		for (size_t other = 0; other < (size_t)tour->keys; other++) {
			const struct picture *survivor = &gallery->pictures[other];
			const pixman_box32_t box = survivor->slot.box;
			if (survivor->present && other != key) {
				REQUIRE(oversize ? survivor->slot.page != victim->slot.page || box.x1 == box.x2 ||
							box.y1 == box.y2
								 : survivor->used > victim->used);
			}
		}
	}
}

/* These return the most texels that the step may damage. */
static int32_t step_get(const struct tour *tour, uint64_t key) {
	struct gallery *gallery = tour->gallery;
	const struct picture *picture = &gallery->pictures[key];
	if (picture->present) {
		REQUIRE(gallery_get(gallery, key) == DMG_OK && gallery->evicted_count == 0);
		return 0;
	}
	redraw(tour, key);
	const bool oversize = longest_side(picture->image) > tour->options.page_size - 2;
	enum dmg_status status = gallery_get(gallery, key);
	check_victims(tour, key, oversize);
	if (status == DMG_ATLAS_FULL) {
		gallery_release(gallery);
		status = gallery_get(gallery, key);
		check_victims(tour, key, oversize);
	}
	REQUIRE(status == verdict(tour, picture->image));
	REQUIRE(status == DMG_OK || gallery->evicted_count == 0);
	return status == DMG_OK ? texels_with_gutter(picture->image) : 0;
}

static int32_t step_load(const struct tour *tour) {
	struct gallery *gallery = tour->gallery;
	uint64_t keys[6];
	const size_t count = (size_t)random_between(&gallery->random, 0, LENGTH(keys));
	for (size_t i = 0; i < count; i++) {
		keys[i] = (uint64_t)random_between(&gallery->random, 0, tour->keys - 1);
		if (!gallery->pictures[keys[i]].present) {
			redraw(tour, keys[i]);
		}
	}
	const enum dmg_status status = gallery_load(gallery, keys, count);
	bool is_explained = status == DMG_OK || status == DMG_ATLAS_FULL;
	int32_t texels = 0;
	for (size_t i = 0; i < count; i++) {
		is_explained |= status == verdict(tour, gallery->pictures[keys[i]].image);
		texels += texels_with_gutter(gallery->pictures[keys[i]].image);
	}
	REQUIRE(is_explained);
	return texels;
}

static int32_t step_refresh(const struct tour *tour, uint64_t key) {
	struct gallery *gallery = tour->gallery;
	struct random *random = &gallery->random;
	pixman_image_t *image = gallery->pictures[key].image;
	const int32_t side = tour->options.page_size / 4 + 1;
	const pixman_box32_t box = random_one_in(random, 4) ? random_extreme_box(random)
														: random_box(random, side, side, side);
	int32_t texels = 0;
	if (gallery->pictures[key].present && box.x1 < box.x2 && box.y1 < box.y2) {
		pixman_region32_t part;
		pixman_region32_init_with_extents(&part, &box);
		pixman_region32_intersect_rect(&part, &part, 0, 0, (unsigned)pixman_image_get_width(image),
			(unsigned)pixman_image_get_height(image));
		const pixman_box32_t inside = *pixman_region32_extents(&part);
		const int32_t width = inside.x2 - inside.x1, height = inside.y2 - inside.y1;
		const pixman_color_t color = {(uint16_t)random_next(random), (uint16_t)random_next(random),
			(uint16_t)random_next(random), (uint16_t)random_next(random)};
		pixman_image_t *paint = pixman_image_create_solid_fill(&color);
		pixman_image_composite32(
			PIXMAN_OP_SRC, paint, NULL, image, 0, 0, 0, 0, inside.x1, inside.y1, width, height);
		pixman_image_unref(paint);
		pixman_region32_fini(&part);
		texels = (width + 2) * (height + 2);
	}
	require_ok(dmg_atlas_refresh(gallery->atlas, key << gallery->key_shift, &box));
	return texels;
}

/* The image is drawn anew, in another size or in the same. */
static int32_t step_replace(const struct tour *tour, uint64_t key) {
	struct gallery *gallery = tour->gallery;
	struct picture *picture = &gallery->pictures[key];
	if (!picture->present) {
		return 0;
	}
	const pixman_box32_t box = picture->slot.box;
	const int32_t width = box.x2 - box.x1, height = box.y2 - box.y1;
	const bool grows = random_one_in(&gallery->random, 2);
	pixman_image_t *old = pixman_image_ref(picture->image);
	gallery_draw(gallery, key, PIXMAN_a8r8g8b8, width, height + grows);
	const bool is_refused = grows && picture->held;
	REQUIRE(dmg_atlas_refresh(gallery->atlas, key << gallery->key_shift, NULL) ==
		(is_refused ? DMG_ERROR_IN_USE : DMG_OK));
	pixman_image_unref(is_refused ? picture->image : old);
	picture->image = is_refused ? old : picture->image;
	picture->present = !grows || is_refused;
	return grows ? 0 : texels_with_gutter(picture->image);
}

static void step_hold(struct gallery *gallery, uint64_t key) {
	struct picture *picture = &gallery->pictures[key];
	struct dmg_atlas_slot slot;
	const enum dmg_status status = dmg_atlas_hold(gallery->atlas, picture->slot.id, &slot);
	REQUIRE(status == (picture->present ? DMG_OK : DMG_ERROR_STALE_HANDLE));
	if (picture->present) {
		REQUIRE(memcmp(&slot.box, &picture->slot.box, sizeof(slot.box)) == 0);
		picture->held = true;
		picture->used = ++gallery->clock;
	}
}

static int32_t step(const struct tour *tour) {
	struct gallery *gallery = tour->gallery;
	const uint64_t key = (uint64_t)random_between(&gallery->random, 0, tour->keys - 1);
	const int32_t choice = random_between(&gallery->random, 0, 99);
	if (choice < 55) {
		return step_get(tour, key);
	}
	if (choice < 60) {
		return step_load(tour);
	}
	if (choice < 75) {
		return choice < 70 ? step_refresh(tour, key) : step_replace(tour, key);
	}
	if (choice < 85) {
		step_hold(gallery, key);
	} else if (choice < 96) {
		const bool held = gallery->pictures[key].held;
		REQUIRE(gallery_remove(gallery, key) == (held ? DMG_ERROR_IN_USE : DMG_OK));
	} else {
		gallery_release(gallery);
	}
	return 0;
}

void tour_step(struct tour *tour) {
	const int32_t most_damage = step(tour);
	REQUIRE(upload(tour) <= most_damage);
	gallery_check(tour->gallery);
	int open = 0;
	for (uint32_t number = 0; number < TOUR_MAX_PAGES; number++) {
		const struct dmg_atlas_page *page = dmg_atlas_page_at(tour->gallery->atlas, number);
		open += page != NULL && page->image != NULL;
	}
	REQUIRE(open <= 1 || tour->gallery->stats->page_pixels * 4 <= tour->options.budget);
}

void tour_end(struct tour *tour) {
	struct gallery *gallery = tour->gallery;
	gallery_release(gallery);
	for (uint64_t key = 0; key < (uint64_t)tour->keys; key++) {
		require_ok(gallery_remove(gallery, key));
	}
	const int32_t side = tour->options.page_size;
	if (side > 2) {
		const uint64_t affordable = tour->options.budget / 4 / (uint64_t)side / (uint64_t)side;
		uint64_t key = 0;
		do {
			require_ok(gallery_add(gallery, key++, side - 2, side - 2));
		} while (key < affordable && key < tour->options.max_pages);
		REQUIRE(gallery_add(gallery, key, 1, 1) == DMG_ATLAS_FULL);
	}
	gallery_check(gallery);
	for (int i = 0; i < TOUR_MAX_PAGES; i++) {
		free(tour->textures[i].texels);
	}
	gallery_destroy(gallery);
}
