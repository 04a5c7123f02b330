/* Random use of an atlas, checked after every step. */
#include "gallery.h"

#include <stdlib.h>
#include <string.h>

enum {
	SIDE = 96,
	MAX_SIDE = 128,
	MAX_PAGES = 4,
	KEYS = 160,
	STEPS = 1200,
};

/* What a renderer would have: it learns of pixels only through the damage. */
struct texture {
	uint64_t generation;
	uint32_t texels[MAX_SIDE * MAX_SIDE];
};

static const pixman_format_code_t formats[] = {PIXMAN_a8r8g8b8, PIXMAN_x8r8g8b8, PIXMAN_a8b8g8r8,
	PIXMAN_b8g8r8a8, PIXMAN_r5g6b5, PIXMAN_r8g8b8, PIXMAN_a8, PIXMAN_a1, PIXMAN_a2r10g10b10};

/* Returns how many texels were damaged. */
static int32_t upload(const struct gallery *gallery, struct texture *textures) {
	int32_t damaged = 0;
	const struct dmg_atlas_page *page;
	for (uint32_t number = 0; (page = dmg_atlas_page_at(gallery->atlas, number)) != NULL;
		 number++) {
		REQUIRE(number < MAX_PAGES);
		if (page->image == NULL) {
			continue;
		}
		struct texture *texture = &textures[number];
		if (texture->generation != page->generation) {
			memset(texture, 0, sizeof(*texture));
			texture->generation = page->generation;
		}
		const int32_t width = pixman_image_get_width(page->image);
		const int32_t height = pixman_image_get_height(page->image);
		REQUIRE(width <= MAX_SIDE && height <= MAX_SIDE);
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

static int32_t random_side(struct random *random) {
	return random_one_in(random, 60) ? random_between(random, SIDE - 8, MAX_SIDE)
									 : random_between(random, 0, 30);
}

/* A victim is the oldest of all; or, for a page of its own, takes its whole page along. */
static void check_victims(const struct gallery *gallery, uint64_t key, bool oversize) {
	for (size_t i = 0; i < gallery->evicted_count; i++) {
		const struct picture *victim = &gallery->pictures[gallery->evicted[i]];
		REQUIRE(
			oversize || i == 0 || gallery->pictures[gallery->evicted[i - 1]].used < victim->used);
		for (size_t other = 0; other < KEYS; other++) {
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
static int32_t step_get(struct gallery *gallery, uint64_t key) {
	struct random *random = &gallery->random;
	const struct picture *picture = &gallery->pictures[key];
	if (picture->present) {
		REQUIRE(gallery_get(gallery, key) == DMG_OK && gallery->evicted_count == 0);
		return 0;
	}
	const int32_t width = random_side(random);
	const int32_t height = random_side(random);
	const size_t format = random_next(random) % (sizeof(formats) / sizeof(*formats));
	gallery_draw(gallery, key, formats[format], width, height);
	const bool oversize = width > SIDE - 2 || height > SIDE - 2;
	enum dmg_status status = gallery_get(gallery, key);
	check_victims(gallery, key, oversize);
	if (status == DMG_ATLAS_FULL) {
		gallery_release(gallery);
		status = gallery_get(gallery, key);
		check_victims(gallery, key, oversize);
	}
	REQUIRE(status == DMG_OK);
	return (width + 2) * (height + 2);
}

static int32_t step_refresh(struct gallery *gallery, uint64_t key) {
	struct random *random = &gallery->random;
	pixman_image_t *image = gallery->pictures[key].image;
	if (image == NULL) {
		return 0;
	}
	const int32_t x = random_between(random, -8, 20);
	const int32_t y = random_between(random, -8, 20);
	const int32_t width = random_between(random, 0, 24);
	const int32_t height = random_between(random, 0, 24);
	const pixman_color_t color = {(uint16_t)random_next(random), (uint16_t)random_next(random),
		(uint16_t)random_next(random), (uint16_t)random_next(random)};
	pixman_image_t *paint = pixman_image_create_solid_fill(&color);
	pixman_image_composite32(PIXMAN_OP_SRC, paint, NULL, image, 0, 0, 0, 0, x, y, width, height);
	pixman_image_unref(paint);
	const pixman_box32_t box = {x, y, x + width, y + height};
	REQUIRE(dmg_atlas_refresh(gallery->atlas, key, &box) == DMG_OK);
	return gallery->pictures[key].present ? (width + 2) * (height + 2) : 0;
}

static void step_hold(struct gallery *gallery, uint64_t key) {
	struct picture *picture = &gallery->pictures[key];
	struct dmg_slot slot;
	const enum dmg_status status = dmg_atlas_hold(gallery->atlas, picture->slot.id, &slot);
	REQUIRE(status == (picture->present ? DMG_OK : DMG_ERROR_STALE_HANDLE));
	if (picture->present) {
		REQUIRE(memcmp(&slot.box, &picture->slot.box, sizeof(slot.box)) == 0);
		picture->held = true;
		picture->used = ++gallery->clock;
	}
}

static int32_t step(struct gallery *gallery) {
	const uint64_t key = random_next(&gallery->random) % KEYS;
	const int32_t choice = random_between(&gallery->random, 0, 99);
	if (choice < 60) {
		return step_get(gallery, key);
	}
	if (choice < 75) {
		return step_refresh(gallery, key);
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

START_TEST(random_use_keeps_every_promise_and_all_space_comes_back) {
	const uint64_t pages = (uint64_t)(1 + _i % 3);
	const uint64_t budget = pages * SIDE * SIDE * 4;
	struct gallery *gallery = gallery_create((struct dmg_atlas_options){
		.page_size = SIDE, .max_side = MAX_SIDE, .budget = budget, .max_pages = MAX_PAGES});
	gallery->random.state = (uint64_t)_i;
	struct texture *textures = calloc(MAX_PAGES, sizeof(*textures));
	REQUIRE(textures != NULL);
	for (int i = 0; i < STEPS; i++) {
		const int32_t most_damage = step(gallery);
		REQUIRE(upload(gallery, textures) <= most_damage);
		gallery_check(gallery);
		int open = 0;
		for (uint32_t number = 0; number < MAX_PAGES; number++) {
			const struct dmg_atlas_page *page = dmg_atlas_page_at(gallery->atlas, number);
			open += page != NULL && page->image != NULL;
		}
		REQUIRE(open <= 1 || gallery->stats->page_pixels * 4 <= budget);
	}
	ck_assert_uint_gt(gallery->stats->evictions, 0);
	gallery_release(gallery);
	for (uint64_t key = 0; key < KEYS; key++) {
		assert_ok(gallery_remove(gallery, key));
	}
	for (uint64_t key = 0; key < pages; key++) {
		assert_ok(gallery_add(gallery, key, SIDE - 2, SIDE - 2));
	}
	ck_assert_int_eq(gallery_add(gallery, pages, 1, 1), DMG_ATLAS_FULL);
	gallery_check(gallery);
	free(textures);
	gallery_destroy(gallery);
}

void add_tests(TCase *tests) {
	tcase_add_loop_test(
		tests, random_use_keeps_every_promise_and_all_space_comes_back, 0, test_rounds(12));
}
