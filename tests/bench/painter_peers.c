/* Paints a desktop with pixman and with libyuv. Both leave out whatever is occluded. */
#include <stdlib.h>

#include "painter.h"

#ifdef HAVE_LIBYUV
#include <libyuv.h>
#endif

struct peer_window {
	pixman_region32_t visible;
	/* The parts of that with nothing but the wallpaper beneath, and the rest. */
	pixman_region32_t over_wallpaper, over_windows;
	/* With the transform and filter. */
	pixman_image_t *source;
	pixman_image_t *mask;
};

struct painter_peers {
	struct desktop *desktop;
	struct peer_window windows[MAX_WINDOWS];
	/* The wallpaper that no window blends over. */
	pixman_region32_t bare_wallpaper;
	int32_t *blur_sums;
};

static pixman_image_t *transformed_source(const struct window *window) {
	pixman_image_t *image = window->image;
	const int32_t width = pixman_image_get_width(image), height = pixman_image_get_height(image);
	pixman_image_t *source = pixman_image_create_bits(pixman_image_get_format(image), width, height,
		pixman_image_get_data(image), pixman_image_get_stride(image));
	bench_require(source != NULL, "memory for an image");
	const pixman_box32_t box = window->box;
	pixman_transform_t transform;
	if (window->is_rotated) {
		transform = (pixman_transform_t){{{0, pixman_fixed_1, 0},
			{-pixman_fixed_1, 0, pixman_int_to_fixed(height)}, {0, 0, pixman_fixed_1}}};
		pixman_image_set_transform(source, &transform);
	} else if (window_is_scaled(window)) {
		pixman_transform_init_scale(&transform,
			pixman_double_to_fixed((double)width / (box.x2 - box.x1)),
			pixman_double_to_fixed((double)height / (box.y2 - box.y1)));
		pixman_image_set_transform(source, &transform);
		pixman_image_set_repeat(source, PIXMAN_REPEAT_PAD);
		pixman_image_set_filter(source,
			window->filter == DMG_FILTER_NEAREST ? PIXMAN_FILTER_NEAREST : PIXMAN_FILTER_BILINEAR,
			NULL, 0);
	}
	return source;
}

struct painter_peers *painter_peers_create(struct desktop *desktop) {
	struct painter_peers *peers = bench_calloc(1, sizeof(*peers));
	peers->desktop = desktop;
	pixman_region32_t *bare = &peers->bare_wallpaper;
	pixman_region32_init(bare);
	pixman_region32_copy(bare, &desktop->clip);
	for (size_t i = desktop->window_count; i-- > 0;) {
		const struct window *window = &desktop->windows[i];
		struct peer_window *peer = &peers->windows[i];
		pixman_region32_init_with_extents(&peer->visible, &window->box);
		pixman_region32_intersect(&peer->visible, &peer->visible, bare);
		if (i > 0 && window_is_opaque(window)) {
			pixman_region32_subtract(bare, bare, &peer->visible);
		}
		peer->source = transformed_source(window);
		const pixman_color_t opacity = {.alpha = (uint16_t)(window->opacity * 0x101)};
		peer->mask = window->opacity < UINT8_MAX ? pixman_image_create_solid_fill(&opacity) : NULL;
		if (window->blur_radius > 0) {
			const size_t width = (size_t)(window->box.x2 - window->box.x1);
			peers->blur_sums =
				bench_calloc(width * 4 * (size_t)(2 * window->blur_radius + 2), sizeof(int32_t));
		}
	}
	for (size_t i = 0; i < desktop->window_count; i++) {
		struct peer_window *peer = &peers->windows[i];
		pixman_region32_init(&peer->over_wallpaper);
		pixman_region32_init(&peer->over_windows);
		if (!window_is_opaque(&desktop->windows[i])) {
			pixman_region32_intersect(&peer->over_wallpaper, &peer->visible, bare);
			pixman_region32_subtract(&peer->over_windows, &peer->visible, bare);
			pixman_region32_subtract(bare, bare, &peer->visible);
		}
	}
	return peers;
}

void painter_peers_destroy(struct painter_peers *peers) {
	for (size_t i = 0; i < peers->desktop->window_count; i++) {
		struct peer_window *peer = &peers->windows[i];
		pixman_region32_fini(&peer->visible);
		pixman_region32_fini(&peer->over_wallpaper);
		pixman_region32_fini(&peer->over_windows);
		pixman_image_unref(peer->source);
		if (peer->mask != NULL) {
			pixman_image_unref(peer->mask);
		}
	}
	pixman_region32_fini(&peers->bare_wallpaper);
	free(peers->blur_sums);
	free(peers);
}

static void run_pixman(void *state) {
	struct painter_peers *peers = state;
	pixman_image_t *target = desktop_next_target(peers->desktop);
	for (size_t i = 0; i < peers->desktop->window_count; i++) {
		const struct window *window = &peers->desktop->windows[i];
		struct peer_window *peer = &peers->windows[i];
		int count;
		const pixman_box32_t *box = pixman_region32_rectangles(&peer->visible, &count);
		for (; count > 0; count--, box++) {
			pixman_image_composite32(window_is_opaque(window) ? PIXMAN_OP_SRC : PIXMAN_OP_OVER,
				peer->source, peer->mask, target, box->x1 - window->box.x1,
				box->y1 - window->box.y1, 0, 0, box->x1, box->y1, box->x2 - box->x1,
				box->y2 - box->y1);
		}
	}
}

#ifdef HAVE_LIBYUV

typedef int (*convert_function)(const uint8_t *, int, uint8_t *, int, int, int);

/* libyuv names the order of a little-endian word, as pixman does. NULL if it has no such call. */
static convert_function find_conversion(pixman_image_t *source, pixman_image_t *target) {
	static const struct {
		pixman_format_code_t format;
		convert_function from, to;
	} conversions[] = {
		{PIXMAN_x8r8g8b8, ARGBCopy, ARGBCopy},
		{PIXMAN_x8b8g8r8, ABGRToARGB, ARGBToABGR},
		{PIXMAN_r8g8b8x8, RGBAToARGB, ARGBToRGBA},
		{PIXMAN_b8g8r8x8, BGRAToARGB, ARGBToBGRA},
		{PIXMAN_r5g6b5, RGB565ToARGB, ARGBToRGB565},
		{PIXMAN_x2r10g10b10, AR30ToARGB, ARGBToAR30},
		{PIXMAN_x2b10g10r10, AB30ToARGB, ARGBToAB30},
	};
	const pixman_format_code_t from = pixman_image_get_format(source);
	const pixman_format_code_t to = pixman_image_get_format(target);
	for (size_t i = 0; i < ARRAY_LENGTH(conversions); i++) {
		if (from == conversions[i].format && to == PIXMAN_x8r8g8b8) {
			return conversions[i].from;
		}
		if (to == conversions[i].format && from == PIXMAN_x8r8g8b8) {
			return conversions[i].to;
		}
	}
	return NULL;
}

struct rows {
	uint8_t *pixels;
	int stride;
};

static struct rows rows_at(pixman_image_t *image, int32_t x, int32_t y) {
	const int stride = pixman_image_get_stride(image);
	const ptrdiff_t bytes = PIXMAN_FORMAT_BPP(pixman_image_get_format(image)) / 8;
	return (struct rows){
		(uint8_t *)pixman_image_get_data(image) + (ptrdiff_t)y * stride + x * bytes, stride};
}

/* A rotated or scaled window is visible whole. */
static void copy_window(
	pixman_image_t *target, const struct window *window, pixman_region32_t *clip) {
	const int source_width = pixman_image_get_width(window->image);
	const int source_height = pixman_image_get_height(window->image);
	int count;
	for (const pixman_box32_t *box = pixman_region32_rectangles(clip, &count); count > 0;
		 count--, box++) {
		const struct rows to = rows_at(target, box->x1, box->y1);
		const struct rows from =
			rows_at(window->image, box->x1 - window->box.x1, box->y1 - window->box.y1);
		const int width = box->x2 - box->x1, height = box->y2 - box->y1;
		if (window->is_rotated) {
			ARGBRotate(from.pixels, from.stride, to.pixels, to.stride, source_width, source_height,
				kRotate90);
		} else if (window_is_scaled(window)) {
			ARGBScale(from.pixels, from.stride, source_width, source_height, to.pixels, to.stride,
				width, height,
				window->filter == DMG_FILTER_NEAREST ? kFilterNone : kFilterBilinear);
		} else {
			find_conversion(window->image, target)(
				from.pixels, from.stride, to.pixels, to.stride, width, height);
		}
	}
}

static void blend_window(const struct painter_peers *peers, pixman_image_t *target,
	pixman_image_t *backdrop, const struct window *window, pixman_region32_t *clip) {
	int count;
	for (const pixman_box32_t *box = pixman_region32_rectangles(clip, &count); count > 0;
		 count--, box++) {
		const struct rows to = rows_at(target, box->x1, box->y1);
		const struct rows from =
			rows_at(window->image, box->x1 - window->box.x1, box->y1 - window->box.y1);
		struct rows beneath = rows_at(backdrop, box->x1, box->y1);
		const int width = box->x2 - box->x1, height = box->y2 - box->y1;
		if (window->blur_radius > 0) {
			ARGBBlur(beneath.pixels, beneath.stride, to.pixels, to.stride, peers->blur_sums,
				width * 4, width, height, window->blur_radius);
			beneath = to;
		}
		if (window->opacity < UINT8_MAX) {
			ARGBInterpolate(beneath.pixels, beneath.stride, from.pixels, from.stride, to.pixels,
				to.stride, width, height, window->opacity);
		} else {
			ARGBBlend(from.pixels, from.stride, beneath.pixels, beneath.stride, to.pixels,
				to.stride, width, height);
		}
	}
}

/* libyuv's blends take two sources, so the wallpaper beneath one is never copied. */
static void run_libyuv(void *state) {
	struct painter_peers *peers = state;
	const struct window *windows = peers->desktop->windows;
	pixman_image_t *target = desktop_next_target(peers->desktop);
	for (size_t i = 0; i < peers->desktop->window_count; i++) {
		struct peer_window *peer = &peers->windows[i];
		if (window_is_opaque(&windows[i])) {
			copy_window(target, &windows[i], i == 0 ? &peers->bare_wallpaper : &peer->visible);
		} else {
			blend_window(peers, target, windows[0].image, &windows[i], &peer->over_wallpaper);
			blend_window(peers, target, target, &windows[i], &peer->over_windows);
		}
	}
}

#endif

size_t painter_peers_list(struct painter_peers *peers, struct contender out[static 2]) {
	size_t count = 0;
	// pixman's convolution takes time in proportion to the radius, and is far behind.
	if (peers->blur_sums == NULL) {
		out[count++] = (struct contender){.name = "pixman", .run = run_pixman, .state = peers};
	}
#ifdef HAVE_LIBYUV
	const struct desktop *desktop = peers->desktop;
	// It blends only in 8888.
	if (window_is_opaque(&desktop->windows[desktop->window_count - 1]) ||
		pixman_image_get_format(desktop->targets[0]) == PIXMAN_x8r8g8b8) {
		out[count++] = (struct contender){.name = "libyuv", .run = run_libyuv, .state = peers};
	}
#endif
	return count;
}
