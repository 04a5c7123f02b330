/*
 * Blits, fills and blends, beside pixman and beside a memcpy() or a C loop for each row.
 * And a scene that scales a buffer down, beside pixman.
 */
#include "plain.h"

enum operation {
	BLIT,
	FILL,
	BLEND,
	BLEND_WITH_OPACITY,
	BLEND_COLOR,
};

struct blit_fixture {
	enum operation operation;
	struct dmg_boxes clip;
	pixman_image_t *target, *source;
	/* For pixman, made once and not timed. */
	pixman_image_t *solid, *mask;
};

static const pixman_color_t color = {0x2020, 0x4040, 0x6060, 0x8080};
static const uint32_t color_pixel = 0x80204060;
static const uint8_t opacity = 0xc0;

static void run_ours(void *state) {
	const struct blit_fixture *fixture = state;
	enum dmg_status status = DMG_OK;
	switch (fixture->operation) {
	case BLIT:
		status = dmg_image_blit(fixture->target, fixture->clip, fixture->source, NULL, 0, 0);
		break;
	case FILL:
		status = dmg_image_fill(fixture->target, fixture->clip, color);
		break;
	case BLEND:
	case BLEND_WITH_OPACITY:
		status = dmg_image_blend(fixture->target, fixture->clip, fixture->source, NULL, 0, 0,
			fixture->operation == BLEND ? UINT8_MAX : opacity);
		break;
	case BLEND_COLOR:
		status = dmg_image_blend_color(fixture->target, fixture->clip, color);
		break;
	}
	bench_require(status == DMG_OK, "painting to succeed");
}

/* The clip is already set on the target, and setting it is not timed. */
static void run_pixman(void *state) {
	const struct blit_fixture *fixture = state;
	const enum operation operation = fixture->operation;
	pixman_image_composite32(
		operation == BLIT || operation == FILL ? PIXMAN_OP_SRC : PIXMAN_OP_OVER,
		operation == FILL || operation == BLEND_COLOR ? fixture->solid : fixture->source,
		operation == BLEND_WITH_OPACITY ? fixture->mask : NULL, fixture->target, 0, 0, 0, 0, 0, 0,
		BENCH_WIDTH, BENCH_HEIGHT);
}

static inline void paint_row(
	enum operation operation, uint32_t *restrict to, const uint32_t *restrict from, size_t width) {
	switch (operation) {
	case BLIT:
		memcpy(to, from, width * sizeof(*to));
		break;
	case FILL:
		for (size_t x = 0; x < width; x++) {
			to[x] = color_pixel;
		}
		break;
	case BLEND:
		for (size_t x = 0; x < width; x++) {
			to[x] = plain_over(from[x], to[x]);
		}
		break;
	case BLEND_WITH_OPACITY:
		for (size_t x = 0; x < width; x++) {
			to[x] = plain_over(plain_multiply(from[x], opacity), to[x]);
		}
		break;
	case BLEND_COLOR:
		for (size_t x = 0; x < width; x++) {
			to[x] = plain_over(color_pixel, to[x]);
		}
		break;
	}
}

static void run_rows(void *state) {
	const struct blit_fixture fixture = *(const struct blit_fixture *)state;
	uint32_t *to = pixman_image_get_data(fixture.target);
	const uint32_t *from = pixman_image_get_data(fixture.source);
	for (size_t i = 0; i < fixture.clip.count; i++) {
		const pixman_box32_t box = fixture.clip.items[i];
		for (ptrdiff_t y = box.y1; y < box.y2; y++) {
			const ptrdiff_t start = y * BENCH_WIDTH + box.x1;
			paint_row(fixture.operation, to + start, from + start, (size_t)(box.x2 - box.x1));
		}
	}
}

static void run_memcpy(void *state) {
	const struct blit_fixture *fixture = state;
	memcpy(pixman_image_get_data(fixture->target), pixman_image_get_data(fixture->source),
		sizeof(uint32_t) * BENCH_WIDTH * BENCH_HEIGHT);
}

/* Noise that differs from bench_image() and is nowhere opaque or transparent. */
static pixman_image_t *translucent_image(void) {
	pixman_image_t *image = bench_image(PIXMAN_a8r8g8b8, BENCH_WIDTH, BENCH_HEIGHT);
	uint32_t *pixels = pixman_image_get_data(image);
	for (size_t i = 0; i < (size_t)BENCH_WIDTH * BENCH_HEIGHT; i++) {
		pixels[i] = (pixels[i] >> 1 & 0x7f7f7f) | 0x80000000;
	}
	return image;
}

static pixman_image_t *clipped_target(pixman_region32_t *region) {
	pixman_image_t *target = bench_image(PIXMAN_a8r8g8b8, BENCH_WIDTH, BENCH_HEIGHT);
	bench_require(pixman_image_set_clip_region32(target, region), "memory for a clip");
	return target;
}

/* Each peer paints a fresh target once, and must give our pixels. */
static void check_peers(struct blit_fixture fixture, pixman_region32_t *region,
	const struct contender *peers, size_t count) {
	pixman_image_t *untouched = fixture.target;
	pixman_image_t *ours = fixture.target = clipped_target(region);
	run_ours(&fixture);
	bench_require(!bench_same_pixels(ours, untouched), "painting to change pixels");
	for (size_t i = 0; i < count; i++) {
		fixture.target = clipped_target(region);
		peers[i].run(&fixture);
		// A peer with a note copies more than the region.
		bench_require(bench_same_pixels(fixture.target, peers[i].note ? fixture.source : ours),
			"the same pixels as the peer");
		pixman_image_unref(fixture.target);
	}
	pixman_image_unref(ours);
}

static void measure(const char *name, enum operation operation, pixman_region32_t *region,
	double pixman_target, double memcpy_target) {
	if (!bench_wanted(name)) {
		return;
	}
	const pixman_color_t mask = {.alpha = opacity * 0x101};
	// All are timed on one target, so that none has better luck with its pages.
	struct blit_fixture fixture = {
		.operation = operation,
		.clip = dmg_boxes_from_region(region),
		.target = clipped_target(region),
		.source = translucent_image(),
		.solid = pixman_image_create_solid_fill(&color),
		.mask = pixman_image_create_solid_fill(&mask),
	};
	bench_require(fixture.solid != NULL && fixture.mask != NULL, "memory for pixman");
	struct contender contenders[] = {
		{.run = run_ours, .state = &fixture},
		{.name = "clipped pixman composite", .run = run_pixman, .state = &fixture},
		{.name = operation == BLIT ? "memcpy for each row" : "C loop for each row",
			.run = run_rows,
			.state = &fixture},
		{.name = "memcpy",
			.run = run_memcpy,
			.state = &fixture,
			.note = fixture.clip.count > 1 ? "it copies the whole frame" : NULL},
	};
	const double targets[ARRAY_LENGTH(contenders)] = {0, pixman_target, 0, memcpy_target};
	const size_t count = operation == BLIT ? 4 : 3;
	check_peers(fixture, region, contenders + 1, count - 1);
	bench_time(contenders, count);
	for (size_t i = 1; i < count; i++) {
		bench_report(name, &contenders[0], &contenders[i], targets[i]);
	}
	pixman_image_unref(fixture.mask);
	pixman_image_unref(fixture.solid);
	pixman_image_unref(fixture.source);
	pixman_image_unref(fixture.target);
}

enum {
	SHRINK = 12,
	THUMBNAIL_WIDTH = 320,
	THUMBNAIL_HEIGHT = 180,
};

struct thumbnail {
	struct dmg_output *output;
	pixman_image_t *buffer, *target;
};

static void paint_thumbnail(void *state) {
	const struct thumbnail *thumbnail = state;
	const pixman_box32_t all = {0, 0, THUMBNAIL_WIDTH, THUMBNAIL_HEIGHT};
	bench_require(dmg_output_paint(
					  thumbnail->output, thumbnail->target, (struct dmg_boxes){&all, 1}) == DMG_OK,
		"painting to succeed");
}

static void composite_thumbnail(void *state) {
	const struct thumbnail *thumbnail = state;
	pixman_image_composite32(PIXMAN_OP_SRC, thumbnail->buffer, NULL, thumbnail->target, 0, 0, 0, 0,
		0, 0, THUMBNAIL_WIDTH, THUMBNAIL_HEIGHT);
}

/* Noise with the transform and filter that pixman needs. The library ignores them. */
static pixman_image_t *thumbnail_buffer(pixman_format_code_t format) {
	const int32_t width = SHRINK * THUMBNAIL_WIDTH, height = SHRINK * THUMBNAIL_HEIGHT;
	pixman_image_t *noise = bench_image(PIXMAN_x8r8g8b8, width, height);
	pixman_image_t *buffer = pixman_image_create_bits(format, width, height, NULL, 0);
	bench_require(buffer != NULL, "memory for a buffer");
	memcpy(pixman_image_get_data(buffer), pixman_image_get_data(noise),
		(size_t)pixman_image_get_stride(buffer) * (size_t)height);
	pixman_image_unref(noise);
	pixman_transform_t scale;
	pixman_transform_init_scale(&scale, SHRINK * pixman_fixed_1, SHRINK * pixman_fixed_1);
	bench_require(pixman_image_set_transform(buffer, &scale) &&
			pixman_image_set_filter(buffer, PIXMAN_FILTER_BILINEAR, NULL, 0),
		"memory for a transform");
	pixman_image_set_repeat(buffer, PIXMAN_REPEAT_PAD);
	return buffer;
}

static void measure_thumbnail(const char *name, pixman_format_code_t format) {
	if (!bench_wanted(name)) {
		return;
	}
	struct thumbnail thumbnail = {.buffer = thumbnail_buffer(format),
		.target = bench_image(PIXMAN_x8r8g8b8, THUMBNAIL_WIDTH, THUMBNAIL_HEIGHT)};
	struct dmg_tracker *tracker;
	struct dmg_scene *scene = NULL;
	struct dmg_surface *surface = NULL;
	struct dmg_node *node = NULL;
	bench_require(dmg_tracker_create(THUMBNAIL_WIDTH, THUMBNAIL_HEIGHT, NULL, &tracker) == DMG_OK &&
			dmg_scene_create(&scene) == DMG_OK &&
			dmg_output_create(scene, tracker, &thumbnail.output) == DMG_OK &&
			dmg_surface_create(NULL, &surface) == DMG_OK &&
			dmg_node_create_surface(dmg_scene_root(scene), surface, &node) == DMG_OK &&
			dmg_surface_attach(
				surface, SHRINK * THUMBNAIL_WIDTH, SHRINK * THUMBNAIL_HEIGHT, true) == DMG_OK &&
			dmg_surface_set_destination(surface, THUMBNAIL_WIDTH, THUMBNAIL_HEIGHT) == DMG_OK &&
			dmg_surface_commit(surface) == DMG_OK,
		"a scene");
	dmg_surface_set_image(surface, thumbnail.buffer);
	struct contender contenders[] = {
		{.run = paint_thumbnail, .state = &thumbnail},
		{.name = "bilinear pixman composite",
			.run = composite_thumbnail,
			.state = &thumbnail,
			.note = "it rounds differently"},
	};
	bench_time(contenders, ARRAY_LENGTH(contenders));
	bench_report(name, &contenders[0], &contenders[1], 1);
	dmg_scene_destroy(scene);
	dmg_surface_destroy(surface);
	dmg_tracker_destroy(tracker);
	pixman_image_unref(thumbnail.target);
	pixman_image_unref(thumbnail.buffer);
}

void bench_blit(void) {
	static pixman_box32_t boxes[BENCH_SCATTER_BOXES];
	bench_scatter(boxes);
	pixman_region32_t exact;
	pixman_region32_t frame;
	bench_require(
		pixman_region32_init_rects(&exact, boxes, BENCH_SCATTER_BOXES), "memory for a region");
	pixman_region32_init_rect(&frame, 0, 0, BENCH_WIDTH, BENCH_HEIGHT);
	measure("blit exact region", BLIT, &exact, 3, 0);
	measure("blit whole frame", BLIT, &frame, 0, 0.95);
	measure("fill exact region", FILL, &exact, 0, 0);
	measure("fill whole frame", FILL, &frame, 0, 0);
	measure("blend exact region", BLEND, &exact, 0, 0);
	measure("blend whole frame", BLEND, &frame, 0, 0);
	measure("blend whole frame with opacity", BLEND_WITH_OPACITY, &frame, 0, 0);
	measure("blend a colour over a whole frame", BLEND_COLOR, &frame, 0, 0);
	measure_thumbnail("scale 4K 10-bit to 320x180", PIXMAN_x2r10g10b10);
	measure_thumbnail("scale 4K RGB565 to 320x180", PIXMAN_r5g6b5);
	pixman_region32_fini(&frame);
	pixman_region32_fini(&exact);
}
