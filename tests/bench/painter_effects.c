/* The painter's effects: shrinking with the averaging filter, and fading a window as a group. */
#include <stdio.h>
#include <stdlib.h>

#include "bench.h"

#ifdef HAVE_LIBYUV
#include <libyuv.h>
#endif

enum {
	WINDOW_WIDTH = 1280,
	WINDOW_HEIGHT = 800,
	OVERVIEW_WINDOWS = 4,
	TITLE_HEIGHT = 32,
	OPACITY = 150,
};

struct overview {
	pixman_image_t *windows[OVERVIEW_WINDOWS], *filtered[OVERVIEW_WINDOWS], *target;
	int32_t width, height;
};

struct fade {
	struct dmg_output *output;
	pixman_image_t *wallpaper, *title, *content, *opacity, *target;
};

static const pixman_box32_t screen = {0, 0, BENCH_WIDTH, BENCH_HEIGHT};
static const int32_t window_x = 300, window_y = 120;

static void require_ok(enum dmg_status status) {
	bench_require(status == DMG_OK, "a call to succeed");
}

static void shrink_ours(void *state) {
	const struct overview *overview = state;
	const struct dmg_mapping mapping = {sizeof(mapping), WINDOW_WIDTH, WINDOW_HEIGHT,
		.scale_x = {overview->width, WINDOW_WIDTH}, .scale_y = {overview->height, WINDOW_HEIGHT},
		.filter = DMG_FILTER_AVERAGE};
	for (size_t i = 0; i < OVERVIEW_WINDOWS; i++) {
		require_ok(dmg_image_blit_mapped(
			overview->target, (struct dmg_boxes){&screen, 1}, overview->windows[i], &mapping));
	}
}

static void shrink_pixman(void *state) {
	const struct overview *overview = state;
	for (size_t i = 0; i < OVERVIEW_WINDOWS; i++) {
		pixman_image_composite32(PIXMAN_OP_SRC, overview->filtered[i], NULL, overview->target, 0, 0,
			0, 0, 0, 0, overview->width, overview->height);
	}
}

#ifdef HAVE_LIBYUV
static void shrink_libyuv(void *state) {
	const struct overview *overview = state;
	for (size_t i = 0; i < OVERVIEW_WINDOWS; i++) {
		ARGBScale((const uint8_t *)pixman_image_get_data(overview->windows[i]), WINDOW_WIDTH * 4,
			WINDOW_WIDTH, WINDOW_HEIGHT, (uint8_t *)pixman_image_get_data(overview->target),
			overview->width * 4, overview->width, overview->height, kFilterBox);
	}
}
#endif

static pixman_image_t *box_filtered(pixman_image_t *window, double ratio) {
	pixman_image_t *image = pixman_image_create_bits(PIXMAN_x8r8g8b8, WINDOW_WIDTH, WINDOW_HEIGHT,
		pixman_image_get_data(window), pixman_image_get_stride(window));
	const pixman_fixed_t step = pixman_double_to_fixed(ratio);
	int count;
	pixman_fixed_t *weights = pixman_filter_create_separable_convolution(&count, step, step,
		PIXMAN_KERNEL_BOX, PIXMAN_KERNEL_BOX, PIXMAN_KERNEL_BOX, PIXMAN_KERNEL_BOX, 6, 6);
	bench_require(image != NULL && weights != NULL, "memory for a filter");
	pixman_transform_t transform;
	pixman_transform_init_scale(&transform, step, step);
	pixman_image_set_transform(image, &transform);
	pixman_image_set_repeat(image, PIXMAN_REPEAT_PAD);
	pixman_image_set_filter(image, PIXMAN_FILTER_SEPARABLE_CONVOLUTION, weights, count);
	free(weights);
	return image;
}

/* The mean difference of the green channels of two images without row padding. */
static double mean_difference(pixman_image_t *a, pixman_image_t *b) {
	const uint32_t *first = pixman_image_get_data(a), *second = pixman_image_get_data(b);
	const int count = pixman_image_get_width(a) * pixman_image_get_height(a);
	double sum = 0;
	for (int i = 0; i < count; i++) {
		sum += abs((int)(first[i] >> 8 & 255) - (int)(second[i] >> 8 & 255));
	}
	return sum / count;
}

static void measure_overview(int32_t percent) {
	char name[BENCH_NAME_SIZE];
	snprintf(name, sizeof(name), "painter average, 4 windows at %d%%", percent);
	if (!bench_wanted(name)) {
		return;
	}
	struct overview overview = {
		.width = WINDOW_WIDTH * percent / 100, .height = WINDOW_HEIGHT * percent / 100};
	for (size_t i = 0; i < OVERVIEW_WINDOWS; i++) {
		overview.windows[i] = bench_image(PIXMAN_x8r8g8b8, WINDOW_WIDTH, WINDOW_HEIGHT);
		overview.filtered[i] = box_filtered(overview.windows[i], 100.0 / percent);
	}
	struct contender contenders[] = {
		{.name = "ours", .run = shrink_ours, .state = &overview},
		{.name = "pixman", .run = shrink_pixman, .state = &overview},
#ifdef HAVE_LIBYUV
		{.name = "libyuv", .run = shrink_libyuv, .state = &overview},
#endif
	};
	pixman_image_t *ours = bench_image(PIXMAN_x8r8g8b8, overview.width, overview.height);
	overview.target = ours;
	shrink_ours(&overview);
	overview.target = bench_image(PIXMAN_x8r8g8b8, overview.width, overview.height);
	for (size_t i = 1; i < ARRAY_LENGTH(contenders); i++) {
		contenders[i].run(&overview);
		contenders[i].note = mean_difference(ours, overview.target) > 2 ? "not the mean" : NULL;
	}
	bench_require(contenders[1].note == NULL, "pixman's box filter to give our pixels");
	bench_time(contenders, ARRAY_LENGTH(contenders));
	for (size_t i = 1; i < ARRAY_LENGTH(contenders); i++) {
		bench_report(name, &contenders[0], &contenders[i], contenders[i].note == NULL ? 0.9 : 0);
	}
	for (size_t i = 0; i < OVERVIEW_WINDOWS; i++) {
		pixman_image_unref(overview.filtered[i]);
		pixman_image_unref(overview.windows[i]);
	}
	pixman_image_unref(overview.target);
	pixman_image_unref(ours);
}

static void fade_ours(void *state) {
	const struct fade *fade = state;
	require_ok(dmg_output_paint(fade->output, fade->target, (struct dmg_boxes){&screen, 1}));
}

static void put(pixman_op_t op, pixman_image_t *target, pixman_image_t *source,
	pixman_image_t *mask, int32_t x, int32_t y) {
	pixman_image_composite32(op, source, mask, target, 0, 0, 0, 0, x, y,
		pixman_image_get_width(source), pixman_image_get_height(source));
}

/* The window's parts do not overlap, so each can be faded apart. */
static void fade_pixman(void *state) {
	const struct fade *fade = state;
	put(PIXMAN_OP_SRC, fade->target, fade->wallpaper, NULL, 0, 0);
	put(PIXMAN_OP_OVER, fade->target, fade->title, fade->opacity, window_x, window_y);
	put(PIXMAN_OP_OVER, fade->target, fade->content, fade->opacity, window_x,
		window_y + TITLE_HEIGHT);
}

static void add_image(struct dmg_node *parent, pixman_image_t *image, int32_t x, int32_t y) {
	struct dmg_node *node;
	require_ok(dmg_node_create_buffer(
		parent, pixman_image_get_width(image), pixman_image_get_height(image), &node));
	const struct dmg_buffer buffer = {.size = sizeof(buffer), .image = image};
	require_ok(dmg_node_set_buffer(node, &buffer, NULL));
	dmg_node_move(node, x, y);
}

static void measure_fade(const char *name) {
	if (!bench_wanted(name)) {
		return;
	}
	struct fade fade = {.wallpaper = bench_image(PIXMAN_x8r8g8b8, BENCH_WIDTH, BENCH_HEIGHT),
		.title = bench_image(PIXMAN_x8r8g8b8, WINDOW_WIDTH, TITLE_HEIGHT),
		.content = bench_image(PIXMAN_x8r8g8b8, WINDOW_WIDTH, WINDOW_HEIGHT),
		.opacity = pixman_image_create_solid_fill(&(pixman_color_t){.alpha = OPACITY * 0x101}),
		.target = bench_image(PIXMAN_x8r8g8b8, BENCH_WIDTH, BENCH_HEIGHT)};
	struct dmg_tracker *tracker;
	struct dmg_scene *scene;
	struct dmg_node *window;
	require_ok(dmg_tracker_create(BENCH_WIDTH, BENCH_HEIGHT, NULL, &tracker));
	require_ok(dmg_scene_create(&scene));
	require_ok(dmg_output_create(scene, tracker, &fade.output));
	add_image(dmg_scene_root(scene), fade.wallpaper, 0, 0);
	require_ok(dmg_node_create_group(dmg_scene_root(scene), &window));
	add_image(window, fade.title, window_x, window_y);
	add_image(window, fade.content, window_x, window_y + TITLE_HEIGHT);
	require_ok(dmg_node_set_group_opacity(window, OPACITY));

	pixman_image_t *ours = fade.target;
	fade_ours(&fade);
	fade.target = bench_image(PIXMAN_x8r8g8b8, BENCH_WIDTH, BENCH_HEIGHT);
	fade_pixman(&fade);
	bench_require(mean_difference(ours, fade.target) < 0.5, "pixman to give our pixels");
	struct contender contenders[] = {{.name = "ours", .run = fade_ours, .state = &fade},
		{.name = "pixman", .run = fade_pixman, .state = &fade}};
	bench_time(contenders, 2);
	bench_report(name, &contenders[0], &contenders[1], 0.9);
	dmg_scene_destroy(scene);
	dmg_tracker_destroy(tracker);
	pixman_image_t *images[] = {
		fade.wallpaper, fade.title, fade.content, fade.opacity, fade.target, ours};
	for (size_t i = 0; i < ARRAY_LENGTH(images); i++) {
		pixman_image_unref(images[i]);
	}
}

void bench_painter_effects(void) {
	static const int32_t percents[] = {90, 60, 45, 25, 10};
	for (size_t i = 0; i < ARRAY_LENGTH(percents); i++) {
		measure_overview(percents[i]);
	}
	measure_fade("painter group, a faded window");
}
