/* The software painter on desktop work, beside the faster of pixman and libyuv. */
#include "painter.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "thread_pool.h"

/* Where the windows lie on 1080p. On 4K they are twice as large. */
enum layout {
	FULLSCREEN,
	SHIFTED,
	THREE_WINDOWS,
	THREE_WINDOWS_IN_PART,
	TWO_TRANSLUCENT,
	FADING,
	BLURRED,
};

struct painter_case {
	const char *name;
	enum layout layout;
	/* Zero means x8r8g8b8. */
	pixman_format_code_t source, target;
	/* A scaled buffer's height for an output of 1080 rows, or for any if it is fixed. */
	int32_t buffer_height;
	bool is_height_fixed;
	enum dmg_filter filter;
	bool is_rotated;
	/* It has no target, and is left out of the mean. */
	bool is_extra;
};

static const struct painter_case cases[] = {
	{"three windows", .layout = THREE_WINDOWS},
	{"part of three windows", .layout = THREE_WINDOWS_IN_PART},
	{"shifted by 3 pixels", .layout = SHIFTED},
	{"scale 2 at 1.5", .buffer_height = 1440, .filter = DMG_FILTER_FAST},
	{"720p up", .buffer_height = 720, .is_height_fixed = true, .filter = DMG_FILTER_FAST},
	{"half size", .buffer_height = 2160, .filter = DMG_FILTER_FAST},
	{"nearest at 2x", .buffer_height = 540},
	{"rotated", .is_rotated = true},
	{"translucent", .layout = TWO_TRANSLUCENT},
	{"fading", .layout = FADING},
	{"blurred", .layout = BLURRED},
	{"from XBGR", .source = PIXMAN_x8b8g8r8},
	{"to XBGR", .target = PIXMAN_x8b8g8r8},
	{"from RGBX", .source = PIXMAN_r8g8b8x8},
	{"to RGBX", .target = PIXMAN_r8g8b8x8},
	{"from BGRX", .source = PIXMAN_b8g8r8x8},
	{"to BGRX", .target = PIXMAN_b8g8r8x8},
	{"from RGB565", .source = PIXMAN_r5g6b5},
	{"to RGB565", .target = PIXMAN_r5g6b5},
	{"from XRGB2101010", .source = PIXMAN_x2r10g10b10},
	{"to XRGB2101010", .target = PIXMAN_x2r10g10b10},
	{"from XBGR2101010", .source = PIXMAN_x2b10g10r10},
	{"to XBGR2101010", .target = PIXMAN_x2b10g10r10},
	{"exact filter at 1.5", .buffer_height = 1440, .filter = DMG_FILTER_BILINEAR, .is_extra = true},
	{"exact filter from 720p", .buffer_height = 720, .is_height_fixed = true,
		.filter = DMG_FILTER_BILINEAR, .is_extra = true},
	{"blends onto RGB565", TWO_TRANSLUCENT, .target = PIXMAN_r5g6b5, .is_extra = true},
	{"blends onto XRGB2101010", TWO_TRANSLUCENT, .target = PIXMAN_x2r10g10b10, .is_extra = true},
};

static pixman_image_t *create_image(pixman_format_code_t format, int32_t width, int32_t height) {
	pixman_image_t *image =
		pixman_image_create_bits(format != 0 ? format : PIXMAN_x8r8g8b8, width, height, NULL, 0);
	bench_require(image != NULL, "memory for an image");
	return image;
}

static pixman_image_t *converted(pixman_image_t *source, pixman_format_code_t format) {
	const int32_t width = pixman_image_get_width(source), height = pixman_image_get_height(source);
	pixman_image_t *image = create_image(format, width, height);
	pixman_image_composite32(PIXMAN_OP_SRC, source, NULL, image, 0, 0, 0, 0, 0, 0, width, height);
	return image;
}

static uint32_t triangle_wave(int32_t at, uint32_t peak) {
	return (uint32_t)abs(at % 510 - 255) * peak / 255;
}

/*
 * Smooth, so that filters of another phase give nearly the same pixels. With alpha, it is nowhere
 * opaque or transparent, so no blend can skip any of it.
 */
static pixman_image_t *picture(pixman_format_code_t format, int32_t width, int32_t height) {
	const uint32_t alpha = PIXMAN_FORMAT_A(format) > 0 ? 0xd0 : 0xff;
	pixman_image_t *argb = create_image(PIXMAN_a8r8g8b8, width, height);
	uint32_t *pixel = pixman_image_get_data(argb);
	for (int32_t y = 0; y < height; y++) {
		for (int32_t x = 0; x < width; x++) {
			*pixel++ = alpha << 24 | triangle_wave(x + height, alpha) << 16 |
				triangle_wave(y + width, alpha) << 8 | triangle_wave((x + y) / 2, alpha);
		}
	}
	pixman_image_t *image = converted(argb, format);
	pixman_image_unref(argb);
	return image;
}

static pixman_box32_t scaled_box(pixman_box32_t box, int32_t scale) {
	// The corner keeps its misalignment.
	const int32_t shift = box.x1 % 8 * (scale - 1);
	return (pixman_box32_t){
		box.x1 * scale - shift, box.y1 * scale, box.x2 * scale - shift, box.y2 * scale};
}

static struct window *add_window(
	struct desktop *desktop, pixman_format_code_t format, pixman_box32_t box, int32_t scale) {
	box = scaled_box(box, scale);
	struct window *window = &desktop->windows[desktop->window_count++];
	*window = (struct window){.image = picture(format, box.x2 - box.x1, box.y2 - box.y1),
		.box = box,
		.opacity = UINT8_MAX};
	return window;
}

static void add_windows(struct desktop *desktop, enum layout layout, int32_t scale) {
	static const pixman_box32_t boxes[] = {
		{61, 40, 1261, 940}, {702, 203, 1802, 1003}, {403, 517, 1203, 1017}};
	static const pixman_box32_t large = {163, 90, 1763, 990};
	switch (layout) {
	case FULLSCREEN:
		break;
	case SHIFTED:
		add_window(desktop, 0, (pixman_box32_t){3, 0, BENCH_WIDTH + 3, BENCH_HEIGHT}, scale);
		break;
	case THREE_WINDOWS:
	case THREE_WINDOWS_IN_PART:
		for (size_t i = 0; i < ARRAY_LENGTH(boxes); i++) {
			add_window(desktop, 0, boxes[i], scale);
		}
		break;
	case TWO_TRANSLUCENT:
		add_window(desktop, PIXMAN_a8r8g8b8, boxes[0], scale);
		add_window(desktop, PIXMAN_a8r8g8b8, boxes[1], scale);
		break;
	case FADING:
		add_window(desktop, 0, large, scale)->opacity = 0x90;
		break;
	case BLURRED:
		add_window(desktop, PIXMAN_a8r8g8b8, large, scale)->blur_radius = 12 * scale;
		break;
	}
}

static struct desktop desktop_create(const struct painter_case *row, int32_t scale) {
	const int32_t width = BENCH_WIDTH * scale, height = BENCH_HEIGHT * scale;
	const int32_t scaled = row->buffer_height * (row->is_height_fixed ? 1 : scale);
	const int32_t rows = scaled != 0 ? scaled : height, columns = rows * 16 / 9;
	struct desktop desktop = {
		.windows[0] = {.image = picture(row->source, row->is_rotated ? rows : columns,
						   row->is_rotated ? columns : rows),
			.box = {0, 0, width, height},
			.filter = row->filter,
			.is_rotated = row->is_rotated,
			.opacity = UINT8_MAX},
		.window_count = 1,
		.targets = {create_image(row->target, width, height),
			create_image(row->target, width, height)},
	};
	add_windows(&desktop, row->layout, scale);
	// The top window is dragged, a line is typed and a clock ticks.
	const pixman_box32_t part[] = {scaled_box((pixman_box32_t){391, 508, 1203, 1017}, scale),
		scaled_box((pixman_box32_t){70, 300, 670, 320}, scale),
		scaled_box((pixman_box32_t){1830, 6, 1900, 26}, scale)};
	const bool is_part = row->layout == THREE_WINDOWS_IN_PART;
	pixman_region32_init_rects(
		&desktop.clip, is_part ? part : &desktop.windows[0].box, is_part ? ARRAY_LENGTH(part) : 1);
	return desktop;
}

static void desktop_finish(struct desktop *desktop) {
	for (size_t i = 0; i < desktop->window_count; i++) {
		pixman_image_unref(desktop->windows[i].image);
	}
	pixman_image_unref(desktop->targets[0]);
	pixman_image_unref(desktop->targets[1]);
	pixman_region32_fini(&desktop->clip);
}

struct ours {
	struct desktop *desktop;
	struct dmg_tracker *tracker;
	struct dmg_scene *scene;
	struct dmg_output *output;
	struct dmg_surface *surfaces[MAX_WINDOWS];
};

static void require_ok(enum dmg_status status) {
	bench_require(status == DMG_OK, "the scene's calls to succeed");
}

static struct dmg_surface *show_window(struct dmg_scene *scene, const struct window *window) {
	const pixman_box32_t box = window->box;
	pixman_image_t *image = window->image;
	struct dmg_surface *surface;
	struct dmg_node *node;
	require_ok(dmg_surface_create(NULL, &surface));
	require_ok(dmg_node_create_surface(dmg_scene_root(scene), surface, &node));
	require_ok(dmg_surface_attach(surface, pixman_image_get_width(image),
		pixman_image_get_height(image), PIXMAN_FORMAT_A(pixman_image_get_format(image)) == 0));
	require_ok(dmg_surface_set_buffer_transform(
		surface, window->is_rotated ? DMG_TRANSFORM_90 : DMG_TRANSFORM_NORMAL));
	require_ok(dmg_surface_set_destination(surface, box.x2 - box.x1, box.y2 - box.y1));
	require_ok(dmg_surface_commit(surface));
	dmg_surface_set_image(surface, image);
	dmg_node_move(node, box.x1, box.y1);
	dmg_node_set_opacity(node, window->opacity);
	require_ok(dmg_node_set_filter(node, window->filter));
	require_ok(dmg_node_set_backdrop_radius(node, window->blur_radius));
	return surface;
}

static struct ours ours_create(struct desktop *desktop) {
	struct ours ours = {.desktop = desktop};
	const pixman_box32_t all = desktop->windows[0].box;
	require_ok(dmg_tracker_create(all.x2, all.y2, NULL, &ours.tracker));
	require_ok(dmg_scene_create(&ours.scene));
	require_ok(dmg_output_create(ours.scene, ours.tracker, &ours.output));
	for (size_t i = 0; i < desktop->window_count; i++) {
		ours.surfaces[i] = show_window(ours.scene, &desktop->windows[i]);
	}
	return ours;
}

static void ours_finish(const struct ours *ours) {
	dmg_scene_destroy(ours->scene);
	for (size_t i = 0; i < MAX_WINDOWS; i++) {
		dmg_surface_destroy(ours->surfaces[i]);
	}
	dmg_tracker_destroy(ours->tracker);
}

static void run_ours(void *state) {
	const struct ours *ours = state;
	require_ok(dmg_output_paint(ours->output, desktop_next_target(ours->desktop),
		dmg_boxes_from_region(&ours->desktop->clip)));
}

/* Paints a cleared target, and returns a copy in x8r8g8b8. */
static pixman_image_t *result_of(const struct contender *contender, struct desktop *desktop) {
	desktop->frame = 0;
	pixman_image_fill_boxes(
		PIXMAN_OP_CLEAR, desktop->targets[0], &(pixman_color_t){0}, 1, &desktop->windows[0].box);
	contender->run(contender->state);
	return converted(desktop->targets[0], PIXMAN_x8r8g8b8);
}

/* In levels of a channel, over the clip's area. */
static double mean_difference(pixman_image_t *a, pixman_image_t *b, struct desktop *desktop) {
	const size_t count = (size_t)pixman_image_get_width(a) * (size_t)pixman_image_get_height(a);
	const uint32_t *left = pixman_image_get_data(a), *right = pixman_image_get_data(b);
	uint64_t sum = 0;
	for (size_t i = 0; i < count; i++) {
		for (int shift = 0; shift < 24; shift += 8) {
			sum += (uint64_t)abs((int)(left[i] >> shift & 0xff) - (int)(right[i] >> shift & 0xff));
		}
	}
	return (double)sum / 3 / bench_area(dmg_boxes_from_region(&desktop->clip));
}

/* Notes each contender whose pixels are not those of the first. */
static void compare_results(struct contender *contenders, size_t count, struct desktop *desktop) {
	pixman_image_t *expected = result_of(&contenders[0], desktop);
	for (size_t i = 1; i < count; i++) {
		pixman_image_t *result = result_of(&contenders[i], desktop);
		const double difference = mean_difference(expected, result, desktop);
		bench_require(difference < 2, "each peer to paint the same picture");
		contenders[i].note = difference > 0 ? "rounds differently" : NULL;
		pixman_image_unref(result);
	}
	pixman_image_unref(expected);
}

/* Returns the ratio, or 0 if no peer can paint the row. */
static double measure(const char *name, const struct painter_case *row, int32_t scale) {
	struct desktop desktop = desktop_create(row, scale);
	struct ours ours = ours_create(&desktop);
	struct painter_peers *peers = painter_peers_create(&desktop);
	struct contender contenders[3] = {{.name = "ours", .run = run_ours, .state = &ours}};
	const size_t peer_count = painter_peers_list(peers, &contenders[1]);
	double ratio = 0;
	if (peer_count > 0) {
		compare_results(contenders, 1 + peer_count, &desktop);
		bench_time(contenders, 1 + peer_count);
		ratio = bench_report(name, &contenders[0], bench_fastest(&contenders[1], peer_count),
			row->is_extra ? 0 : 0.9);
	}
	painter_peers_destroy(peers);
	ours_finish(&ours);
	desktop_finish(&desktop);
	return ratio;
}

static void measure_threads(const char *name, const struct painter_case *row) {
	if (!bench_wanted(name)) {
		return;
	}
	bench_use_all_cores(true);
	struct thread_pool *pool = thread_pool_create(2);
	bench_require(pool != NULL, "a thread to start");
	struct desktop desktop = desktop_create(row, 2);
	struct ours two = ours_create(&desktop), one = ours_create(&desktop);
	require_ok(dmg_output_set_parallel_for(two.output, thread_pool_parallel_for(pool)));
	struct contender contenders[] = {{.name = "two threads", .run = run_ours, .state = &two},
		{.name = "one thread", .run = run_ours, .state = &one}};
	compare_results(contenders, 2, &desktop);
	bench_require(contenders[1].note == NULL, "threads to paint the same pixels");
	bench_time(contenders, 2);
	bench_report(name, &contenders[0], &contenders[1], row->is_extra ? 0 : 1.6);
	ours_finish(&one);
	ours_finish(&two);
	desktop_finish(&desktop);
	thread_pool_destroy(pool);
	bench_use_all_cores(false);
}

void bench_painter(void) {
	double log_sum = 0;
	size_t count = 0;
	bool is_complete = true;
	for (int32_t scale = 1; scale <= 2; scale++) {
		for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
			char name[BENCH_NAME_SIZE];
			snprintf(
				name, sizeof(name), "painter %s %s", scale == 1 ? "1080p" : "4K", cases[i].name);
			const double ratio = bench_wanted(name) ? measure(name, &cases[i], scale) : 0;
			if (!cases[i].is_extra) {
				is_complete = is_complete && ratio > 0;
				log_sum += ratio > 0 ? log(ratio) : 0;
				count++;
			}
		}
	}
	if (is_complete) {
		bench_report_ratio("painter, geometric mean", "the faster of pixman and libyuv",
			exp(log_sum / (double)count), 1.2);
	}
	measure_threads("painter 4K threads, scale 2 at 1.5",
		&(struct painter_case){.buffer_height = 1440, .filter = DMG_FILTER_FAST});
	measure_threads("painter 4K threads, translucent",
		&(struct painter_case){.layout = TWO_TRANSLUCENT, .is_extra = true});
	measure_threads(
		"painter 4K threads, blurred", &(struct painter_case){.layout = BLURRED, .is_extra = true});
}
