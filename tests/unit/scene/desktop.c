/* Large random scenes. The model checks small repaints, and these check large ones against those.
 */
#include "desktop.h"

#include <string.h>

#include "fixture.h"

enum {
	TILE_WIDTH = 200,
	TILE_HEIGHT = 100,
	WINDOWS = 5,
	/* More than the painter queues at once. */
	SMALL_COLORS = 150,
};

struct desktop desktop_create(
	uint64_t seed, pixman_format_code_t format, int32_t width, int32_t height) {
	struct desktop desktop = {.random = {seed}, .format = format, .bounds = {0, 0, width, height}};
	assert_ok(dmg_scene_create(&desktop.scene));
	assert_ok(dmg_tracker_create(width, height, NULL, &desktop.tracker));
	assert_ok(dmg_output_create(desktop.scene, desktop.tracker, &desktop.output));
	dmg_scene_set_background(desktop.scene, color_from_pixel(0xff204060));
	return desktop;
}

void desktop_destroy(struct desktop *desktop) {
	dmg_scene_destroy(desktop->scene);
	dmg_tracker_destroy(desktop->tracker);
	for (int32_t i = 0; i < desktop->surface_count; i++) {
		dmg_surface_destroy(desktop->surfaces[i]);
	}
}

static size_t image_bytes(pixman_image_t *image) {
	return (size_t)pixman_image_get_stride(image) * (size_t)pixman_image_get_height(image);
}

struct dmg_node *desktop_add_window(struct desktop *desktop, pixman_format_code_t format,
	int32_t width, int32_t height, pixman_box32_t box) {
	pixman_image_t *image = pixman_image_create_bits(format, width, height, NULL, 0);
	uint32_t *words = pixman_image_get_data(image);
	for (size_t i = 0, count = image_bytes(image) / sizeof(*words); i < count; i++) {
		words[i] = random_next(&desktop->random);
	}
	ck_assert_int_lt(desktop->surface_count, DESKTOP_MAX_SURFACES);
	struct dmg_surface **surface = &desktop->surfaces[desktop->surface_count++];
	assert_ok(dmg_surface_create(NULL, surface));
	assert_ok(dmg_surface_attach(*surface, width, height, PIXMAN_FORMAT_A(format) == 0));
	assert_ok(dmg_surface_set_destination(*surface, box.x2 - box.x1, box.y2 - box.y1));
	dmg_surface_set_image(*surface, image);
	pixman_image_unref(image);
	assert_ok(dmg_surface_commit(*surface));
	struct dmg_node *node = NULL;
	assert_ok(dmg_node_create_surface(dmg_scene_root(desktop->scene), *surface, &node));
	dmg_node_move(node, box.x1, box.y1);
	return node;
}

/* It may reach past the edges. */
static pixman_box32_t random_box(struct desktop *desktop, int32_t width, int32_t height) {
	const int32_t x = random_between(&desktop->random, -20, desktop->bounds.x2 - width + 20);
	const int32_t y = random_between(&desktop->random, -20, desktop->bounds.y2 - height + 20);
	return rect(x, y, width, height);
}

static void add_random_window(struct desktop *desktop, int32_t index) {
	static const pixman_format_code_t formats[] = {
		PIXMAN_a8r8g8b8, PIXMAN_a8r8g8b8, PIXMAN_a8b8g8r8, PIXMAN_x8r8g8b8, PIXMAN_r5g6b5};
	struct random *random = &desktop->random;
	const int32_t width = random_between(random, 1, desktop->bounds.x2 * 3 / 4);
	const int32_t height = random_between(random, 1, desktop->bounds.y2 * 3 / 4);
	const pixman_box32_t box = random_box(desktop, width, height);
	const int32_t percent = index % 2 == 0 ? 100 : random_between(random, 40, 140);
	struct dmg_node *node =
		desktop_add_window(desktop, formats[random_between(random, 0, LENGTH(formats) - 1)],
			(width * percent + 99) / 100, (height * percent + 99) / 100, box);
	const int32_t filter = random_between(random, DMG_FILTER_NEAREST, DMG_FILTER_FAST);
	assert_ok(dmg_node_set_filter(node, (enum dmg_filter)filter));
	dmg_node_set_opacity(node, random_one_in(random, 4) ? 150 : 255);
	if (random_one_in(random, 4)) {
		struct dmg_surface *surface = desktop->surfaces[desktop->surface_count - 1];
		assert_ok(dmg_surface_set_buffer_transform(surface, random_between(random, 1, 7)));
		assert_ok(dmg_surface_commit(surface));
	}
	if (random_one_in(random, 4)) {
		assert_ok(dmg_node_set_backdrop_radius(node, random_between(random, 1, 12)));
	}
}

void desktop_populate(struct desktop *desktop) {
	struct random *random = &desktop->random;
	const int32_t shrink = random_between(random, 1, 2);
	desktop_add_window(desktop, PIXMAN_x8r8g8b8, desktop->bounds.x2 / shrink,
		desktop->bounds.y2 / shrink, rect(3, 5, desktop->bounds.x2, desktop->bounds.y2));
	for (int32_t i = 0; i < WINDOWS; i++) {
		add_random_window(desktop, i);
	}
	for (int32_t i = random_one_in(random, 2) ? SMALL_COLORS : 2; i > 0; i--) {
		const pixman_box32_t box = random_box(desktop, 30, 30);
		struct dmg_node *node = NULL;
		assert_ok(dmg_node_create_color(dmg_scene_root(desktop->scene), 30, 30,
			color_from_pixel(i % 2 == 0 ? BLUE : HALF_BLACK), &node));
		dmg_node_move(node, box.x1, box.y1);
	}
}

pixman_image_t *desktop_target(const struct desktop *desktop) {
	pixman_image_t *image =
		pixman_image_create_bits(desktop->format, desktop->bounds.x2, desktop->bounds.y2, NULL, 0);
	memset(pixman_image_get_data(image), 0x5a, image_bytes(image));
	return image;
}

pixman_image_t *desktop_paint_tiles(const struct desktop *desktop, struct dmg_boxes clip) {
	pixman_image_t *target = desktop_target(desktop);
	for (size_t i = 0; i < clip.count; i++) {
		const pixman_box32_t box = clip.items[i];
		for (int32_t y = box.y1; y < box.y2; y += TILE_HEIGHT) {
			for (int32_t x = box.x1; x < box.x2; x += TILE_WIDTH) {
				const pixman_box32_t tile = {x, y,
					x + TILE_WIDTH < box.x2 ? x + TILE_WIDTH : box.x2,
					y + TILE_HEIGHT < box.y2 ? y + TILE_HEIGHT : box.y2};
				assert_ok(dmg_output_paint(desktop->output, target, one_box(&tile)));
			}
		}
	}
	return target;
}

/* The bits of a word of pixels that are not padding. */
static uint32_t defined_bits(pixman_format_code_t format) {
	const uint32_t depth = PIXMAN_FORMAT_DEPTH(format);
	return PIXMAN_FORMAT_BPP(format) == 32 ? UINT32_MAX >> (32 - depth) : UINT32_MAX;
}

void desktop_check(const struct desktop *desktop, struct dmg_boxes clip, pixman_image_t *expected) {
	pixman_image_t *target = desktop_target(desktop);
	assert_ok(dmg_output_paint(desktop->output, target, clip));
	const uint32_t *got = pixman_image_get_data(target), *wanted = pixman_image_get_data(expected);
	const uint32_t defined = defined_bits(desktop->format);
	const size_t row_words = (size_t)pixman_image_get_stride(target) / sizeof(*got);
	for (size_t i = 0, count = image_bytes(target) / sizeof(*got); i < count; i++) {
		if (((got[i] ^ wanted[i]) & defined) != 0) {
			ck_abort_msg("word %zu of row %zu is %08x, not %08x", i % row_words, i / row_words,
				got[i], wanted[i]);
		}
	}
	pixman_image_unref(target);
}
