/* Builds and changes batches of nodes. All buffers share one block of pixels. */
#include "scene_fixture.h"

#include <stdio.h>
#include <stdlib.h>

#include "support/random.h"

#define expect(condition) ((condition) ? (void)0 : fail(#condition))
#define expect_ok(call) expect((call) == DMG_OK)

static _Noreturn void fail(const char *what) {
	fprintf(stderr, "expected %s\n", what);
	abort();
}

/* Premultiplied noise, translucent unless its format drops the alpha. */
static uint32_t *shared_pixels(void) {
	static uint32_t pixels[MAX_BUFFER_SIDE * MAX_BUFFER_SIDE];
	struct random random = {1};
	for (size_t i = pixels[0] != 0 ? SIZE_MAX : 0; i < sizeof(pixels) / sizeof(*pixels); i++) {
		pixels[i] = 0x80000000 | (random_next(&random) & 0x7f7f7f);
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
	const int32_t divisor = spec->content == CONTENT_BUFFER ? 1
		: spec->content == CONTENT_SCALED					? 2
															: MAX_BUFFER_SIDE;
	const int32_t width = (spec->pattern.width + divisor - 1) / divisor;
	return pixman_image_create_bits(
		spec->opacity == BATCH_TRANSLUCENT ? PIXMAN_a8r8g8b8 : PIXMAN_x8r8g8b8, width,
		(spec->pattern.height + divisor - 1) / divisor, shared_pixels(), 4 * width);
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
	if (declared == BATCH_OPAQUE_INSIDE && width > 2 && height > 2) {
		const int32_t x = (width + 7) / 8, y = (height + 7) / 8;
		dmg_surface_set_opaque_region(
			surface, &(pixman_region32_t){{x, y, width - x, height - y}, NULL});
	}
	expect_ok(dmg_surface_commit(surface));
	return surface;
}

struct batch *scene_fixture_add(struct scene_fixture *fixture, struct batch_spec spec) {
	const size_t count = (size_t)spec.pattern.count;
	expect(fixture->batch_count < MAX_BATCHES);
	struct batch *batch = &fixture->batches[fixture->batch_count++];
	*batch = (struct batch){
		spec, NULL, calloc(count, sizeof(*batch->nodes)), calloc(count, sizeof(*batch->surfaces))};
	pixman_image_t *buffer = create_buffer(&spec);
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
		} else {
			batch->surfaces[i] = create_surface(
				&spec, fixture->is_unculled ? BATCH_TRANSLUCENT : spec.opacity, buffer);
			expect_ok(dmg_node_create_surface(batch->group, batch->surfaces[i], &batch->nodes[i]));
		}
		expect_ok(dmg_node_set_backdrop_radius(batch->nodes[i], spec.backdrop_radius));
	}
	pixman_image_unref(buffer);
	batch_move(batch, spec.pattern.count, 0, 0);
	return batch;
}

void scene_fixture_remove_last(struct scene_fixture *fixture) {
	struct batch *batch = &fixture->batches[--fixture->batch_count];
	dmg_node_destroy(batch->group);
	for (int32_t i = 0; i < batch->spec.pattern.count; i++) {
		dmg_surface_destroy(batch->surfaces[i]);
	}
	free(batch->nodes);
	free(batch->surfaces);
}

void batch_move(const struct batch *batch, int32_t count, int32_t dx, int32_t dy) {
	for (int32_t i = 0; i < count; i++) {
		const pixman_box32_t box = pattern_box(&batch->spec.pattern, i);
		dmg_node_move(batch->nodes[i], box.x1 + dx, box.y1 + dy);
	}
}

void batch_damage(const struct batch *batch, int32_t count, struct dmg_boxes boxes) {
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
