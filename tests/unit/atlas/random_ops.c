/* The random operations, and the checks of LRU order, damage and budget. */
#include "random_ops.h"

#include <stdlib.h>
#include <string.h>

#include "support/bitmap.h"

/* The last has a palette, so that no blit can read it. */
static const pixman_format_code_t formats[] = {PIXMAN_a8r8g8b8, PIXMAN_x8r8g8b8, PIXMAN_a8b8g8r8,
	PIXMAN_b8g8r8a8, PIXMAN_r5g6b5, PIXMAN_r8g8b8, PIXMAN_a8, PIXMAN_a1, PIXMAN_a2r10g10b10,
	PIXMAN_rgb_float, PIXMAN_c8};

struct random_ops random_ops_begin(struct dmg_atlas_options options, int32_t keys, uint64_t seed) {
	REQUIRE(options.max_pages <= RANDOM_OPS_MAX_PAGES);
	const struct random_ops ops = {
		.fixture = fixture_create(options), .options = options, .keys = keys};
	ops.fixture->random.state = seed;
	return ops;
}

/* Returns how many texels were damaged. */
static int32_t upload(struct random_ops *ops) {
	int32_t damaged = 0;
	const struct dmg_atlas_page *page;
	for (uint32_t number = 0; (page = dmg_atlas_page_at(ops->fixture->atlas, number)) != NULL;
		 number++) {
		REQUIRE(number < ops->options.max_pages);
		if (page->image == NULL) {
			continue;
		}
		const int32_t width = pixman_image_get_width(page->image);
		const int32_t height = pixman_image_get_height(page->image);
		REQUIRE(width <= ops->options.max_side && height <= ops->options.max_side);
		struct texture *texture = &ops->textures[number];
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

static int32_t random_side(const struct random_ops *ops) {
	struct random *random = &ops->fixture->random;
	const int32_t page = ops->options.page_size;
	return random_between(random, 0, 39) == 39
		? random_between(random, page - page / 4, ops->options.max_side + 1)
		: random_between(random, 0, page / 3 + 1);
}

static void redraw(const struct random_ops *ops, uint64_t key) {
	const int32_t width = random_side(ops);
	const int32_t height = random_side(ops);
	const int32_t format = random_between(&ops->fixture->random, 0, LENGTH(formats) - 1);
	fixture_draw(ops->fixture, key, formats[format], width, height);
}

static int32_t longest_side(pixman_image_t *image) {
	const int32_t width = pixman_image_get_width(image), height = pixman_image_get_height(image);
	return width > height ? width : height;
}

static int32_t texels_with_gutter(pixman_image_t *image) {
	return (pixman_image_get_width(image) + 2) * (pixman_image_get_height(image) + 2);
}

/* The status of inserting the image into an empty atlas. */
static enum dmg_status expected_status(const struct random_ops *ops, pixman_image_t *image) {
	if (pixman_image_get_format(image) == PIXMAN_c8) {
		return DMG_ERROR_FORMAT;
	}
	return longest_side(image) > ops->options.max_side ? DMG_ERROR_TEXTURE_LIMIT : DMG_OK;
}

/* Victims go in LRU order, except that an oversize image evicts whole pages. */
static void check_victims(const struct random_ops *ops, uint64_t key, bool oversize) {
	const struct atlas_fixture *fixture = ops->fixture;
	for (size_t i = 0; i < fixture->evicted_count; i++) {
		const struct model_entry *victim = &fixture->model[fixture->evicted[i]];
		REQUIRE(oversize || i == 0 || fixture->model[fixture->evicted[i - 1]].used < victim->used);
		for (size_t other = 0; other < (size_t)ops->keys; other++) {
			const struct model_entry *survivor = &fixture->model[other];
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
static int32_t step_get(const struct random_ops *ops, uint64_t key) {
	struct atlas_fixture *fixture = ops->fixture;
	const struct model_entry *entry = &fixture->model[key];
	if (entry->present) {
		REQUIRE(fixture_get(fixture, key) == DMG_OK && fixture->evicted_count == 0);
		return 0;
	}
	redraw(ops, key);
	const bool oversize = longest_side(entry->image) > ops->options.page_size - 2;
	enum dmg_status status = fixture_get(fixture, key);
	check_victims(ops, key, oversize);
	if (status == DMG_ATLAS_FULL) {
		fixture_release(fixture);
		status = fixture_get(fixture, key);
		check_victims(ops, key, oversize);
	}
	REQUIRE(status == expected_status(ops, entry->image));
	REQUIRE(status == DMG_OK || fixture->evicted_count == 0);
	return status == DMG_OK ? texels_with_gutter(entry->image) : 0;
}

static int32_t step_load(const struct random_ops *ops) {
	struct atlas_fixture *fixture = ops->fixture;
	uint64_t keys[6];
	const size_t count = (size_t)random_between(&fixture->random, 0, LENGTH(keys));
	for (size_t i = 0; i < count; i++) {
		keys[i] = (uint64_t)random_between(&fixture->random, 0, ops->keys - 1);
		if (!fixture->model[keys[i]].present) {
			redraw(ops, keys[i]);
		}
	}
	const enum dmg_status status = fixture_load(fixture, keys, count);
	bool is_explained = status == DMG_OK || status == DMG_ATLAS_FULL;
	int32_t texels = 0;
	for (size_t i = 0; i < count; i++) {
		is_explained |= status == expected_status(ops, fixture->model[keys[i]].image);
		texels += texels_with_gutter(fixture->model[keys[i]].image);
	}
	REQUIRE(is_explained);
	return texels;
}

static int32_t step_refresh(const struct random_ops *ops, uint64_t key) {
	struct atlas_fixture *fixture = ops->fixture;
	struct random *random = &fixture->random;
	pixman_image_t *image = fixture->model[key].image;
	const int32_t side = ops->options.page_size / 4 + 1;
	const pixman_box32_t box = random_one_in(random, 4) ? random_extreme_box(random)
														: random_box(random, side, side, side);
	int32_t texels = 0;
	if (fixture->model[key].present && box.x1 < box.x2 && box.y1 < box.y2) {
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
	require_ok(dmg_atlas_refresh(fixture->atlas, key << fixture->key_shift, &box));
	return texels;
}

/* Replaces the source image with one of the same or another size. */
static int32_t step_replace(const struct random_ops *ops, uint64_t key) {
	struct atlas_fixture *fixture = ops->fixture;
	struct model_entry *entry = &fixture->model[key];
	if (!entry->present) {
		return 0;
	}
	const pixman_box32_t box = entry->slot.box;
	const int32_t width = box.x2 - box.x1, height = box.y2 - box.y1;
	const bool grows = random_one_in(&fixture->random, 2);
	pixman_image_t *old = pixman_image_ref(entry->image);
	fixture_draw(fixture, key, PIXMAN_a8r8g8b8, width, height + grows);
	const bool is_refused = grows && entry->held;
	REQUIRE(dmg_atlas_refresh(fixture->atlas, key << fixture->key_shift, NULL) ==
		(is_refused ? DMG_ERROR_IN_USE : DMG_OK));
	pixman_image_unref(is_refused ? entry->image : old);
	entry->image = is_refused ? old : entry->image;
	entry->present = !grows || is_refused;
	return grows ? 0 : texels_with_gutter(entry->image);
}

static void step_hold(struct atlas_fixture *fixture, uint64_t key) {
	struct model_entry *entry = &fixture->model[key];
	struct dmg_atlas_slot slot;
	const enum dmg_status status = dmg_atlas_hold(fixture->atlas, entry->slot.id, &slot);
	REQUIRE(status == (entry->present ? DMG_OK : DMG_ERROR_STALE_HANDLE));
	if (entry->present) {
		REQUIRE(memcmp(&slot.box, &entry->slot.box, sizeof(slot.box)) == 0);
		entry->held = true;
		entry->used = ++fixture->clock;
	}
}

static int32_t step(const struct random_ops *ops) {
	struct atlas_fixture *fixture = ops->fixture;
	const uint64_t key = (uint64_t)random_between(&fixture->random, 0, ops->keys - 1);
	const int32_t choice = random_between(&fixture->random, 0, 99);
	if (choice < 55) {
		return step_get(ops, key);
	}
	if (choice < 60) {
		return step_load(ops);
	}
	if (choice < 75) {
		return choice < 70 ? step_refresh(ops, key) : step_replace(ops, key);
	}
	if (choice < 85) {
		step_hold(fixture, key);
	} else if (choice < 96) {
		const bool held = fixture->model[key].held;
		REQUIRE(fixture_remove(fixture, key) == (held ? DMG_ERROR_IN_USE : DMG_OK));
	} else {
		fixture_release(fixture);
	}
	return 0;
}

void random_ops_step(struct random_ops *ops) {
	const int32_t max_damage = step(ops);
	REQUIRE(upload(ops) <= max_damage);
	fixture_check(ops->fixture);
	int open = 0;
	for (uint32_t number = 0; number < RANDOM_OPS_MAX_PAGES; number++) {
		const struct dmg_atlas_page *page = dmg_atlas_page_at(ops->fixture->atlas, number);
		open += page != NULL && page->image != NULL;
	}
	REQUIRE(open <= 1 || ops->fixture->stats->page_pixels * 4 <= ops->options.budget);
}

void random_ops_end(struct random_ops *ops) {
	struct atlas_fixture *fixture = ops->fixture;
	fixture_release(fixture);
	for (uint64_t key = 0; key < (uint64_t)ops->keys; key++) {
		require_ok(fixture_remove(fixture, key));
	}
	const int32_t side = ops->options.page_size;
	if (side > 2) {
		const uint64_t affordable = ops->options.budget / 4 / (uint64_t)side / (uint64_t)side;
		uint64_t key = 0;
		do {
			require_ok(fixture_add(fixture, key++, side - 2, side - 2));
		} while (key < affordable && key < ops->options.max_pages);
		REQUIRE(fixture_add(fixture, key, 1, 1) == DMG_ATLAS_FULL);
	}
	fixture_check(fixture);
	for (int i = 0; i < RANDOM_OPS_MAX_PAGES; i++) {
		free(ops->textures[i].texels);
	}
	fixture_destroy(fixture);
}
