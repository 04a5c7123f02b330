/* Builds and changes batches of nodes. Buffers share two blocks of pixels. */
#include "scene_fixture.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/random.h"

#define expect(condition) ((condition) ? (void)0 : fail(#condition))
#define expect_ok(call) expect((call) == DMG_OK)

static _Noreturn void fail(const char *what) {
	fprintf(stderr, "expected %s\n", what);
	abort();
}

/* Premultiplied noise. */
static uint32_t *shared_pixels(bool is_opaque) {
	static uint32_t both[2][MAX_BUFFER_SIDE * MAX_BUFFER_SIDE];
	uint32_t *pixels = both[is_opaque];
	struct random random = {1};
	for (size_t i = pixels[0] != 0 ? SIZE_MAX : 0; i < sizeof(*both) / sizeof(**both); i++) {
		pixels[i] = (is_opaque ? 0xff000000 : 0x80000000) | (random_next(&random) & 0x7f7f7f);
	}
	return pixels;
}

void scene_fixture_init(struct scene_fixture *fixture, int32_t width, int32_t height) {
	*fixture = (struct scene_fixture){.bounds = {0, 0, width, height}};
	expect_ok(dmg_scene_create(&fixture->scene));
	expect_ok(dmg_tracker_create(width, height, NULL, &fixture->tracker));
	expect_ok(dmg_output_create(fixture->scene, fixture->tracker, &fixture->output));
	for (size_t i = 0; i < 2; i++) {
		fixture->buffers[i] = pixman_image_create_bits(PIXMAN_a8r8g8b8, width, height, NULL, 0);
		expect(fixture->buffers[i] != NULL);
	}
}

void scene_fixture_finish(struct scene_fixture *fixture) {
	while (fixture->batch_count > 0) {
		scene_fixture_remove_last(fixture);
	}
	dmg_scene_destroy(fixture->scene);
	dmg_tracker_destroy(fixture->tracker);
	pixman_image_unref(fixture->buffers[0]);
	pixman_image_unref(fixture->buffers[1]);
}

pixman_box32_t pattern_box(const struct pattern *pattern, int32_t index) {
	struct random random = {(uint64_t)index << 32};
	const bool is_scattered = pattern->step_x == SCATTER;
	const int64_t along = is_scattered ? random_next(&random) : (int64_t)index * pattern->step_x;
	const int64_t down = is_scattered
		? random_next(&random)
		: (pattern->step_x != 0 ? along / pattern->range_x : index) * pattern->step_y;
	const int32_t x = pattern->x + (int32_t)(along % pattern->range_x);
	const int32_t y = pattern->y + (int32_t)(down % pattern->range_y);
	return (pixman_box32_t){x, y, x + pattern->width, y + pattern->height};
}

static pixman_image_t *create_buffer(const struct batch_spec *spec) {
	const int32_t divisor = spec->content == CONTENT_BUFFER || spec->content == CONTENT_BUFFER_NODE
		? 1
		: spec->content == CONTENT_SCALED ? 2
										  : MAX_BUFFER_SIDE;
	const int32_t width = (spec->pattern.width + divisor - 1) / divisor;
	// A buffer node takes an image with no alpha as opaque, whatever is declared.
	const bool is_opaque = spec->opacity != BATCH_TRANSLUCENT;
	const bool has_alpha = !is_opaque || spec->content == CONTENT_BUFFER_NODE;
	return pixman_image_create_bits(has_alpha ? PIXMAN_a8r8g8b8 : PIXMAN_x8r8g8b8, width,
		(spec->pattern.height + divisor - 1) / divisor, shared_pixels(is_opaque && has_alpha),
		4 * width);
}

static bool declares_inside(const struct batch_spec *spec, enum batch_opacity declared) {
	return declared == BATCH_OPAQUE_INSIDE && spec->pattern.width > 2 && spec->pattern.height > 2;
}

static pixman_region32_t opaque_inside(const struct batch_spec *spec) {
	const int32_t width = spec->pattern.width, height = spec->pattern.height;
	const int32_t x = (width + 7) / 8, y = (height + 7) / 8;
	return (pixman_region32_t){{x, y, width - x, height - y}, NULL};
}

static struct dmg_surface *create_surface(
	const struct batch_spec *spec, enum batch_opacity declared, pixman_image_t *buffer) {
	const int32_t width = spec->pattern.width, height = spec->pattern.height;
	struct dmg_surface *surface = NULL;
	expect_ok(dmg_surface_create(NULL, &surface));
	expect_ok(dmg_surface_attach(surface, pixman_image_get_width(buffer),
		pixman_image_get_height(buffer), declared == BATCH_OPAQUE));
	expect_ok(dmg_surface_set_destination(surface, width, height));
	dmg_surface_set_image(surface, buffer);
	const pixman_region32_t inside = opaque_inside(spec);
	dmg_surface_set_opaque_region(surface, declares_inside(spec, declared) ? &inside : NULL);
	expect_ok(dmg_surface_commit(surface));
	return surface;
}

static struct dmg_node *create_buffer_node(const struct batch *batch, enum batch_opacity declared) {
	const struct pattern *pattern = &batch->spec.pattern;
	const pixman_region32_t inside = opaque_inside(&batch->spec);
	struct dmg_node *node = NULL;
	expect_ok(dmg_node_create_buffer(batch->group, pattern->width, pattern->height, &node));
	expect_ok(dmg_node_set_buffer(node, &batch->buffer, NULL));
	expect_ok(
		dmg_node_set_opaque_region(node, declares_inside(&batch->spec, declared) ? &inside : NULL));
	return node;
}

struct batch *scene_fixture_add(struct scene_fixture *fixture, struct batch_spec spec) {
	const size_t count = (size_t)spec.pattern.count;
	expect(fixture->batch_count < MAX_BATCHES);
	struct batch *batch = &fixture->batches[fixture->batch_count++];
	const enum batch_opacity declared = fixture->is_unculled ? BATCH_TRANSLUCENT : spec.opacity;
	pixman_image_t *buffer = create_buffer(&spec);
	*batch = (struct batch){.spec = spec,
		.nodes = calloc(count, sizeof(*batch->nodes)),
		.surfaces = calloc(count, sizeof(*batch->surfaces)),
		.buffer = {
			.size = sizeof(batch->buffer), .image = buffer, .is_opaque = declared == BATCH_OPAQUE}};
	expect(batch->nodes != NULL && batch->surfaces != NULL && buffer != NULL);
	expect_ok(dmg_node_create_group(dmg_scene_root(fixture->scene), &batch->group));
	for (size_t i = 0; i < count; i++) {
		if (spec.content == CONTENT_COLOR) {
			// Only the top byte of the alpha is painted.
			const uint16_t alpha = spec.opacity == BATCH_TRANSLUCENT ? 0x8080
				: fixture->is_unculled								 ? 0xfffe
																	 : 0xffff;
			const pixman_color_t color = {(uint16_t)(i * 0x1300 & 0x7f00), 0x2020, 0x4040, alpha};
			expect_ok(dmg_node_create_color(
				batch->group, spec.pattern.width, spec.pattern.height, color, &batch->nodes[i]));
		} else if (spec.content == CONTENT_BUFFER_NODE) {
			batch->nodes[i] = create_buffer_node(batch, declared);
		} else {
			batch->surfaces[i] = create_surface(&spec, declared, buffer);
			expect_ok(dmg_node_create_surface(batch->group, batch->surfaces[i], &batch->nodes[i]));
		}
		expect_ok(dmg_node_set_backdrop_radius(batch->nodes[i], spec.backdrop_radius));
	}
	batch_move(batch, spec.pattern.count, 0, 0);
	return batch;
}

void scene_fixture_remove_last(struct scene_fixture *fixture) {
	struct batch *batch = &fixture->batches[--fixture->batch_count];
	dmg_node_destroy(batch->group);
	for (int32_t i = 0; i < batch->spec.pattern.count; i++) {
		dmg_surface_destroy(batch->surfaces[i]);
	}
	pixman_image_unref(batch->buffer.image);
	free(batch->nodes);
	free(batch->surfaces);
}

static void init_checkerboard(
	pixman_region32_t *region, const struct pattern *pattern, int32_t squares) {
	pixman_box32_t boxes[MAX_BACKDROP_SQUARES * MAX_BACKDROP_SQUARES];
	int count = 0;
	expect(squares <= MAX_BACKDROP_SQUARES);
	for (int32_t y = 0; y < squares; y++) {
		for (int32_t x = y % 2; x < squares; x += 2) {
			boxes[count++] =
				(pixman_box32_t){pattern->width * x / squares, pattern->height * y / squares,
					pattern->width * (x + 1) / squares, pattern->height * (y + 1) / squares};
		}
	}
	expect(pixman_region32_init_rects(region, boxes, count));
}

static void set_group_effects(const struct batch *batch, const struct batch_effects *effects) {
	const struct pattern *pattern = &batch->spec.pattern;
	const pixman_box32_t clip = {pattern->x, pattern->y,
		pattern->x + pattern->range_x - 1 + pattern->width,
		pattern->y + pattern->range_y - 1 + pattern->height};
	dmg_node_set_clip(batch->group, effects->group_corner_radius > 0 ? &clip : NULL);
	expect_ok(dmg_node_set_corner_radius(batch->group, effects->group_corner_radius));
	expect_ok(dmg_node_set_group_opacity(batch->group, (uint8_t)(255 - effects->group_fade)));
	expect_ok(
		dmg_node_set_scale(batch->group, effects->scale > 0 ? effects->scale : 1, effects->filter));
	expect_ok(dmg_node_move_fractional(batch->group, effects->offset, effects->offset));
}

void scene_fixture_set_effects(const struct scene_fixture *fixture, const struct batch *batch,
	const struct batch_effects *effects) {
	set_group_effects(batch, effects);
	const enum dmg_placement usual =
		batch->spec.content == CONTENT_COLOR ? DMG_PLACE_EDGES : DMG_PLACE_SIZE;
	const enum dmg_presentation presentation =
		fixture->is_unculled && effects->presentation == DMG_PRESENT_ON_PLANE
		? DMG_PRESENT_COMPOSITED
		: effects->presentation;
	pixman_region32_t region;
	init_checkerboard(&region, &batch->spec.pattern, effects->backdrop_squares);
	for (int32_t i = 0; i < batch->spec.pattern.count; i++) {
		struct dmg_node *node = batch->nodes[i];
		expect_ok(dmg_node_set_corner_radius(node, effects->corner_radius));
		expect_ok(dmg_node_set_group_opacity(node, (uint8_t)(255 - effects->fade)));
		expect_ok(
			dmg_node_set_backdrop_region(node, effects->backdrop_squares > 0 ? &region : NULL));
		expect_ok(
			dmg_node_set_placement(node, effects->is_placed_in_group ? DMG_PLACE_IN_GROUP : usual));
		expect_ok(dmg_output_set_node_presentation(
			fixture->output, node, i % 2 == 0 ? presentation : DMG_PRESENT_COMPOSITED));
		if (batch->surfaces[i] != NULL) {
			dmg_surface_set_opacity(batch->surfaces[i], (uint8_t)(255 - effects->surface_fade));
			expect_ok(dmg_surface_commit(batch->surfaces[i]));
		}
	}
	pixman_region32_fini(&region);
}

void batch_move(const struct batch *batch, int32_t count, int32_t dx, int32_t dy) {
	for (int32_t i = 0; i < count; i++) {
		const pixman_box32_t box = pattern_box(&batch->spec.pattern, i);
		dmg_node_move(batch->nodes[i], box.x1 + dx, box.y1 + dy);
	}
}

static void damage_buffer_nodes(const struct batch *batch, int32_t count, struct dmg_boxes boxes) {
	for (int32_t i = 0; i < count; i++) {
		for (size_t j = 0; j < boxes.count; j++) {
			expect_ok(dmg_node_set_buffer(
				batch->nodes[i], &batch->buffer, &(pixman_region32_t){boxes.items[j], NULL}));
		}
	}
}

void batch_damage(const struct batch *batch, int32_t count, struct dmg_boxes boxes) {
	if (batch->spec.content == CONTENT_BUFFER_NODE) {
		damage_buffer_nodes(batch, count, boxes);
	}
	for (int32_t i = 0; i < count && batch->surfaces[i] != NULL; i++) {
		for (size_t j = 0; j < boxes.count; j++) {
			const pixman_box32_t box = boxes.items[j];
			dmg_surface_damage_buffer(
				batch->surfaces[i], box.x1, box.y1, box.x2 - box.x1, box.y2 - box.y1);
		}
		expect_ok(dmg_surface_commit(batch->surfaces[i]));
	}
}

void scene_fixture_run_frame(struct scene_fixture *fixture) {
	expect(dmg_output_update(fixture->output) >= DMG_OK);
	pixman_image_t *target = fixture->buffers[1];
	struct dmg_frame *frame = NULL;
	expect_ok(dmg_tracker_begin_buffer(fixture->tracker, target, &frame));
	expect_ok(dmg_output_paint_frame(fixture->output, target, frame));
	expect_ok(dmg_frame_commit(frame));
	fixture->buffers[1] = fixture->buffers[0];
	fixture->buffers[0] = target;
}

void scene_fixture_paint_all(struct scene_fixture *fixture, pixman_image_t *target) {
	expect_ok(dmg_output_paint(fixture->output, target, (struct dmg_boxes){&fixture->bounds, 1}));
}

bool scene_fixture_shows(const struct scene_fixture *fixture, pixman_image_t *image) {
	return memcmp(pixman_image_get_data(fixture->buffers[0]), pixman_image_get_data(image),
			   (size_t)pixman_image_get_stride(image) * (size_t)pixman_image_get_height(image)) ==
		0;
}
