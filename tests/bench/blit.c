/* Blits, fills and blends beside pixman and memcpy. */
#include <string.h>

#include "bench.h"

enum work {
	WORK_BLIT,
	WORK_FILL,
	WORK_BLEND,
	WORK_BLEND_FADED,
	WORK_BLEND_COLOR,
};

struct painter {
	enum work work;
	struct dmg_boxes clip;
	pixman_image_t *target, *source;
	/* For pixman, made once as its best user would. */
	pixman_image_t *solid, *mask;
};

static const pixman_color_t color = {0x2020, 0x4040, 0x6060, 0x8080};
static const uint8_t opacity = 0xc0;

static void run_ours(void *state) {
	const struct painter *painter = state;
	enum dmg_status status = DMG_OK;
	switch (painter->work) {
	case WORK_BLIT:
		status = dmg_image_blit(painter->target, painter->clip, painter->source, NULL, 0, 0);
		break;
	case WORK_FILL:
		status = dmg_image_fill(painter->target, painter->clip, color);
		break;
	case WORK_BLEND:
	case WORK_BLEND_FADED:
		status = dmg_image_blend(painter->target, painter->clip, painter->source, NULL, 0, 0,
			painter->work == WORK_BLEND ? UINT8_MAX : opacity);
		break;
	case WORK_BLEND_COLOR:
		status = dmg_image_blend_color(painter->target, painter->clip, color);
		break;
	}
	bench_require(status == DMG_OK, "painting to succeed");
}

/* The clip is already set on the target, and setting it is not timed. */
static void run_pixman(void *state) {
	const struct painter *painter = state;
	const enum work work = painter->work;
	pixman_image_composite32(
		work == WORK_BLIT || work == WORK_FILL ? PIXMAN_OP_SRC : PIXMAN_OP_OVER,
		work == WORK_FILL || work == WORK_BLEND_COLOR ? painter->solid : painter->source,
		work == WORK_BLEND_FADED ? painter->mask : NULL, painter->target, 0, 0, 0, 0, 0, 0,
		BENCH_WIDTH, BENCH_HEIGHT);
}

static void run_memcpy(void *state) {
	const struct painter *painter = state;
	memcpy(pixman_image_get_data(painter->target), pixman_image_get_data(painter->source),
		sizeof(uint32_t) * BENCH_WIDTH * BENCH_HEIGHT);
}

/* Noise that differs from bench_image() and is nowhere opaque or clear. */
static pixman_image_t *translucent_image(void) {
	pixman_image_t *image = bench_image(PIXMAN_a8r8g8b8, BENCH_WIDTH, BENCH_HEIGHT);
	uint32_t *pixels = pixman_image_get_data(image);
	for (size_t i = 0; i < (size_t)BENCH_WIDTH * BENCH_HEIGHT; i++) {
		pixels[i] = (pixels[i] >> 1 & 0x7f7f7f) | 0x80000000;
	}
	return image;
}

static void compare(const char *name, enum work work, pixman_region32_t *region,
	struct contender peer, double target) {
	if (!bench_wanted(name)) {
		return;
	}
	const pixman_color_t fade = {.alpha = opacity * 0x101};
	struct painter painter = {
		.work = work,
		.clip = dmg_boxes_from_region(region),
		.target = bench_image(PIXMAN_a8r8g8b8, BENCH_WIDTH, BENCH_HEIGHT),
		.source = translucent_image(),
		.solid = pixman_image_create_solid_fill(&color),
		.mask = pixman_image_create_solid_fill(&fade),
	};
	bench_require(painter.solid != NULL && painter.mask != NULL &&
			pixman_image_set_clip_region32(painter.target, region),
		"memory for pixman");

	struct painter check = painter;
	check.target = bench_image(PIXMAN_a8r8g8b8, BENCH_WIDTH, BENCH_HEIGHT);
	run_ours(&check);
	bench_require(!bench_same_pixels(check.target, painter.target), "painting to change pixels");
	peer.run(&painter);
	bench_require(bench_same_pixels(check.target, painter.target), "the same pixels as the peer");
	pixman_image_unref(check.target);

	// Both are timed on one target, so that neither has better luck with its pages.
	peer.state = &painter;
	struct contender contenders[] = {{.name = "ours", .run = run_ours, .state = &painter}, peer};
	bench_time(contenders, 2);
	bench_report(name, &contenders[0], &contenders[1], target);
	pixman_image_unref(painter.mask);
	pixman_image_unref(painter.solid);
	pixman_image_unref(painter.source);
	pixman_image_unref(painter.target);
}

void bench_blit(void) {
	static pixman_box32_t boxes[BENCH_SCATTER_BOXES];
	bench_scatter(boxes);
	pixman_region32_t exact;
	pixman_region32_t frame;
	bench_require(
		pixman_region32_init_rects(&exact, boxes, BENCH_SCATTER_BOXES), "memory for a region");
	pixman_region32_init_rect(&frame, 0, 0, BENCH_WIDTH, BENCH_HEIGHT);

	const struct contender pixman = {.name = "clipped pixman composite", .run = run_pixman};
	const struct contender libc = {.name = "memcpy", .run = run_memcpy};
	compare("blit exact region", WORK_BLIT, &exact, pixman, 3);
	compare("blit whole frame", WORK_BLIT, &frame, libc, 0.95);
	compare("fill exact region", WORK_FILL, &exact, pixman, 0);
	compare("fill whole frame", WORK_FILL, &frame, pixman, 0);
	compare("blend exact region", WORK_BLEND, &exact, pixman, 0);
	compare("blend whole frame", WORK_BLEND, &frame, pixman, 0);
	compare("blend whole frame with opacity", WORK_BLEND_FADED, &frame, pixman, 0);
	compare("blend a colour over a whole frame", WORK_BLEND_COLOR, &frame, pixman, 0);
	pixman_region32_fini(&frame);
	pixman_region32_fini(&exact);
}
