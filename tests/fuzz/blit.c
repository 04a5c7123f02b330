/* Blits, blends, fills and comparisons between guard pages, with each set of kernels. */
#include "kernels.h"
#include "unit/pixels/compare_oracle.h"
#include "unit/pixels/paint_oracle.h"

/* Those left to pixman. Neighbours are painted onto each other most often. */
static const pixman_format_code_t other_formats[] = {PIXMAN_a8r8g8b8_sRGB, PIXMAN_x14r6g6b6,
	PIXMAN_r8g8b8, PIXMAN_b8g8r8, PIXMAN_a1r5g5b5, PIXMAN_a4r4g4b4, PIXMAN_a8, PIXMAN_r3g3b2,
	PIXMAN_a2r2g2b2, PIXMAN_a4, PIXMAN_r1g2b1, PIXMAN_a1, PIXMAN_rgb_float, PIXMAN_rgba_float};

enum {
	ALL_FORMATS = KERNEL_FORMATS + LENGTH(other_formats),
	MAX_ROUNDS = 4,
};

static pixman_format_code_t format_at(int32_t index) {
	return index < KERNEL_FORMATS ? kernel_formats[index] : other_formats[index - KERNEL_FORMATS];
}

/* Keeps the order of coordinates, so that disjoint boxes stay so. Some become empty. */
static int32_t stretched(int32_t edge, int32_t side) {
	return edge < 0 ? INT32_MIN : edge > side ? INT32_MAX : edge;
}

static struct dmg_boxes choose_clip(struct random *random,
	pixman_box32_t boxes[static MAX_CLIP_BOXES], int32_t width, int32_t height) {
	const int32_t kind = random_between(random, 0, 5);
	if (kind < 2) {
		boxes[0] = kind == 0 ? EVERYWHERE : random_extreme_box(random);
		return (struct dmg_boxes){boxes, 1};
	}
	const struct dmg_boxes clip = random_clip(random, boxes, width, height, kind % 2 == 0);
	for (pixman_box32_t *box = boxes; kind > 3 && box < boxes + clip.count; box++) {
		*box = BOX(stretched(box->x1, width), stretched(box->y1, height), stretched(box->x2, width),
			stretched(box->y2, height));
	}
	return clip;
}

static struct canvas choose_canvas(struct random *random, pixman_format_code_t format) {
	const bool is_long = random_between(random, 0, 31) == 31;
	const int32_t width = random_between(random, 1, is_long ? 2700 : 80);
	const struct canvas canvas =
		canvas_create(random, format, width, random_between(random, 1, is_long ? 2 : 12));
	if (is_long) {
		canvas_add_runs(random, &canvas);
	}
	return canvas;
}

/* A position that brings the source near the target, however far away the part begins. */
static int32_t choose_position(struct random *random, int32_t part_start) {
	if (random_between(random, 0, 7) == 7) {
		return random_extreme(random);
	}
	const int64_t near = (int64_t)part_start + random_between(random, -9, 9);
	return near < INT32_MIN || near > INT32_MAX ? part_start : (int32_t)near;
}

static void paint(struct random *random, const struct canvas *target, pixman_image_t *source) {
	const enum paint_op op = (enum paint_op)random_between(random, 0, PAINT_OP_COUNT - 1);
	const int32_t width = pixman_image_get_width(source), height = pixman_image_get_height(source);
	pixman_box32_t part = BOX(0, 0, width, height);
	if (!random_one_in(random, 2)) {
		part = random_one_in(random, 2) ? random_box(random, width, height, width + height)
										: random_extreme_box(random);
	}
	const int32_t x = choose_position(random, part.x1);
	const int32_t y = choose_position(random, part.y1);
	pixman_box32_t boxes[MAX_CLIP_BOXES];
	const struct dmg_boxes clip = choose_clip(random, boxes, target->width, target->height);
	check_paint_op(op, random, target, clip, source, part, x, y);
}

/* Returns the canvas's own image if the view that was chosen does not fit. */
static pixman_image_t *choose_view(
	struct random *random, const struct canvas *canvas, pixman_format_code_t format) {
	struct view view = {.format = format};
	view.rows = random_between(random, 0, canvas->height - 1);
	view.words = random_between(random, 0, 3);
	view.flipped = random_between(random, 0, 3) == 3;
	const int32_t bits = (int32_t)PIXMAN_FORMAT_BPP((uint32_t)format);
	// Reinterpreted bits may be NaN, which has no defined result.
	const bool mixes_floats = format != canvas->format || view.words > 0;
	const bool fits = bits <= (int32_t)PIXMAN_FORMAT_BPP((uint32_t)canvas->format) &&
		view.words * 32 + bits <= canvas->width * bits &&
		!(PIXMAN_FORMAT_TYPE(canvas->format) == PIXMAN_TYPE_RGBA_FLOAT && mixes_floats);
	return fits ? view_create(canvas, view) : pixman_image_ref(canvas->image);
}

static void check_painting(struct random *random, bool shares_memory) {
	const int32_t count = random_one_in(random, 2) ? KERNEL_FORMATS : ALL_FORMATS;
	const int32_t to = random_between(random, 0, count - 1);
	const int32_t from = to ^ random_between(random, 0, 1);
	const bool converts = random_between(random, 0, 3) >= 2;
	const pixman_format_code_t format =
		format_at(converts ? random_between(random, 0, count - 1) : from);
	struct canvas target = choose_canvas(random, format_at(to));
	if (shares_memory) {
		pixman_image_t *view = choose_view(random, &target, format);
		paint(random, &target, view);
		pixman_image_unref(view);
	} else {
		struct canvas source = choose_canvas(random, format);
		paint(random, &target, source.image);
		canvas_destroy(&source);
	}
	canvas_destroy(&target);
}

static void check_comparing(struct random *random) {
	const struct layout layout = layouts[random_between(random, 0, LAYOUT_COUNT - 1)];
	const int32_t width = random_between(random, 1, MAX_WIDTH);
	const int32_t height = random_between(random, 1, width > 40 ? 4 : MAX_HEIGHT);
	pixman_box32_t boxes[MAX_CLIP_BOXES];
	check_changes(random, layout, width, height, choose_clip(random, boxes, width, height));
}

void fuzz_run(const uint8_t *data, size_t size) {
	(void)data;
	(void)size;
	struct random random = {0};
	random.state = (uint64_t)random_between(&random, 0, 255);
	for (int round = 0; round < MAX_ROUNDS && fuzz_has_input(); round++) {
		choose_kernels(&random);
		const int32_t kind = random_between(&random, 0, 3);
		if (kind == 3) {
			check_comparing(&random);
		} else {
			check_painting(&random, kind == 2);
		}
	}
}
