/* The wallpaper, and a window's corners, shadow and frosted backdrop. */
#include "desktop.h"

/* A shadow reaches `spread` beyond its window. Its image is four corners, two pixels apart. */
static const int radius = 12, spread = 48, corner = 80, side = 162;
static pixman_image_t *shadow_image;

static pixman_image_t *draw_shadow(void) {
	pixman_image_t *image = need(pixman_image_create_bits(PIXMAN_a8r8g8b8, side, side, NULL, 0));
	uint32_t *pixels = pixman_image_get_data(image);
	for (int i = 0; i < side * side; i++) {
		// Distances to the window's outline, and to that of its shadow, which lies lower.
		const int row = i / side, column = i % side, inner = side / 2 - spread - radius;
		const double x = fmax(0, fabs(column + .5 - side / 2.) - inner), y = row + .5 - side / 2.;
		const double outline = hypot(x, fmax(0, fabs(y) - inner)) - radius;
		const double shadow = hypot(x, fmax(0, fabs(y - 10) - inner)) - radius;
		const double light = 60 * fmax(0, 1 - fabs(outline - .3));
		const double dark = outline < -1 ? 0 : 62 * erfc(shadow / 21);
		pixels[i] = (uint32_t)(light + dark) << 24 | (uint32_t)light * 0x010101;
	}
	return image;
}

void decorations_add(struct window *window, struct dmg_node *xdg_node) {
	shadow_image = shadow_image != NULL ? shadow_image : draw_shadow();
	// The client's own shadow is cut off, and its popups are not.
	struct dmg_node *content = dmg_wlr_node_content(xdg_node);
	must(dmg_wlr_node_set_geometry_clip(xdg_node, true));
	must(dmg_node_set_corner_radius(content, radius));
	// Wherever the window is opaque, this blur is hidden and costs nothing.
	must(dmg_node_create_color(content, 0, 0, (pixman_color_t){0}, &window->backdrop));
	must(dmg_node_set_backdrop_radius(window->backdrop, 16));
	must(dmg_node_place_below(window->backdrop, NULL));
	for (int i = 0; i < 9; i++) {
		must(dmg_node_create_buffer(window->frame, 0, 0, &window->shadow[i]));
		must(dmg_node_set_placement(window->shadow[i], DMG_PLACE_IN_GROUP));
		must(dmg_node_place_below(window->shadow[i], NULL));
	}
}

/* The shadow is nine parts of one image. Corners keep their size, and the middle is left out. */
void decorations_resize(struct window *window) {
	const int width = window->box.width, height = window->box.height;
	const int inset = (int)fmin(corner - spread, fmin(width, height) / 2), part = spread + inset;
	const int xs[] = {-spread, inset, width - inset, width + spread};
	const int ys[] = {-spread, inset, height - inset, height + spread};
	const int cuts[][2] = {{0, part * 256}, {corner * 256, 512}, {(side - part) * 256, part * 256}};
	struct dmg_buffer buffer = {.size = sizeof(buffer), .image = shadow_image};
	for (int i = 0; i < 9; i++) {
		const int x = i % 3, y = i / 3;
		buffer.crop = (struct dmg_fixed_rect){cuts[x][0], cuts[y][0], cuts[x][1], cuts[y][1]};
		dmg_node_set_buffer(window->shadow[i], i == 4 ? NULL : &buffer, NULL);
		dmg_node_move(window->shadow[i], xs[x], ys[y]);
		dmg_node_resize(window->shadow[i], xs[x + 1] - xs[x], ys[y + 1] - ys[y]);
	}
	dmg_node_resize(window->backdrop, width, height);
}

static uint32_t mix(uint32_t from, uint32_t to, double share) {
	const uint32_t b = share <= 0 ? 0 : share >= 1 ? 256 : (uint32_t)(share * 256), a = 256 - b;
	return (((from & 0xff00ff) * a + (to & 0xff00ff) * b) & 0xff00ff00) >> 8 |
		(((from & 0xff00) * a + (to & 0xff00) * b) & 0xff0000) >> 8;
}

/* Five ridges at dusk, each of which fades into the haze below it. */
void wallpaper_draw(struct dmg_node *node, int width, int height) {
	static const uint32_t ridges[] = {0xc9749a, 0x9a5a9c, 0x68468f, 0x3d3370, 0x1d1d47};
	pixman_image_t *image = need(pixman_image_create_bits(PIXMAN_x8r8g8b8, width, height, NULL, 0));
	uint32_t *pixels = pixman_image_get_data(image);
	for (int x = 0; x < width; x++) {
		double tops[5], u = (double)x / height;
		for (int i = 0; i < 5; i++) {
			tops[i] = .54 + .095 * i + .045 * sin(u * (3.1 + .3 * i) + 2.3 * i) +
				.02 * sin(u * 7.3 + 4 * i) + .005 * sin(u * 19 + i);
		}
		for (int y = 0; y < height; y++) {
			const double v = (double)y / height;
			uint32_t color = mix(mix(0x1f2660, 0xb0609f, v * 2.4), 0xffbe8c, (v - .25) * 2.9);
			for (int i = 0; i < 5 && v > .45; i++) {
				const double depth = v - tops[i];
				color = mix(color, mix(ridges[i], 0xf0a0a8, depth * 1.1), depth * height);
			}
			pixels[y * width + x] = color;
		}
	}
	const struct dmg_buffer buffer = {.size = sizeof(buffer), .image = image};
	must(dmg_node_set_buffer(node, &buffer, NULL));
	pixman_image_unref(image);
}
