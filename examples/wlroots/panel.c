/* The panel: a button for the overview, and a live thumbnail of each window, on one blur. */
#include "desktop.h"

static const int height = 56, gap = 8, radius = 16, tile = 40;
static const pixman_color_t dark = {0x2600, 0x2200, 0x4000, 0xa800};
static const pixman_color_t light = {0xf000, 0xf000, 0xf000, 0xf000};
static struct dmg_node *blur, *tray;

static struct dmg_node *add_box(int x, int y, int side, int corner, pixman_color_t color) {
	struct dmg_node *node;
	must(dmg_node_create_color(desktop.panel, side, side, color, &node));
	must(dmg_node_set_corner_radius(node, corner));
	dmg_node_move(node, x, y);
	return node;
}

void panel_init(void) {
	must(dmg_node_create_group(dmg_scene_root(desktop.scene), &desktop.panel));
	dmg_node_set_visible(desktop.panel, desktop.has_effects);
	blur = add_box(0, 0, 0, 0, (pixman_color_t){0});
	must(dmg_node_set_backdrop_radius(blur, 14));
	dmg_node_set_data(add_box(0, 0, height, radius, dark), desktop.panel);
	for (int i = 0; i < 4; i++) {
		add_box(16 + i % 2 * 14, 16 + i / 2 * 14, 10, 3, light);
	}
	tray = add_box(height + gap, 0, 0, radius, dark);
}

/* A thumbnail is a second node for the same surface. */
void panel_add(struct window *window) {
	struct wlr_surface *surface = window->toplevel->base->surface;
	must(dmg_node_create_group(desktop.panel, &window->tile));
	must(dmg_node_set_corner_radius(window->tile, 6));
	must(dmg_wlr_node_create_surface(window->tile, surface, &window->thumbnail));
	dmg_node_set_data(window->tile, window);
}

static void add_rounded_box(pixman_region32_t *region, int x, int width) {
	for (int y = 0; y < radius && width > 2 * radius; y++) {
		const int inset = radius - (int)lround(sqrt(radius * radius - pow(radius - y - .5, 2)));
		const unsigned across = (unsigned)(width - 2 * inset), down = (unsigned)(height - 2 * y);
		pixman_region32_union_rect(region, region, x + inset, y, across, down);
	}
}

void panel_update(void) {
	int x = height + 2 * gap;
	struct window *window;
	wl_list_for_each (window, &desktop.windows, link) {
		struct wlr_box box;
		wlr_xdg_surface_get_geometry(window->toplevel->base, &box);
		const double scale = tile / fmax(1, fmin(box.width, box.height));
		const int width = (int)fmin(2 * tile, box.width * scale);
		dmg_node_set_scale(window->thumbnail, scale, DMG_FILTER_AVERAGE);
		dmg_node_move_fractional(window->thumbnail, -box.x * scale, -box.y * scale);
		dmg_node_set_clip(window->tile, &(pixman_box32_t){0, 0, width, tile});
		dmg_node_move(window->tile, x, gap);
		x += width + gap;
	}
	const int tray_width = wl_list_empty(&desktop.windows) ? 0 : x - height - gap;
	pixman_region32_t region;
	pixman_region32_init(&region);
	add_rounded_box(&region, 0, height);
	add_rounded_box(&region, height + gap, tray_width);
	dmg_node_set_backdrop_region(blur, &region);
	pixman_region32_fini(&region);
	dmg_node_resize(blur, x, height);
	dmg_node_resize(tray, tray_width, height);
	const struct wlr_box area = desktop.work_area;
	dmg_node_move(desktop.panel, area.x + (area.width - x) / 2, area.y + area.height + gap);
}
