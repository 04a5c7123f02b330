/* Where windows are, on the desktop and in the overview, and how they get there. */
#include "desktop.h"

#include <time.h>

static const double duration = .3; // Of an animation, in seconds.

static double seconds(void) {
	struct timespec now;
	clock_gettime(CLOCK_MONOTONIC, &now);
	return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* The first window and dialogs are centred, and others go round. Each starts small and faded. */
void place_new_window(struct window *window) {
	static const double shares[][2] = {{.5, .5}, {.08, .14}, {.92, .86}, {.86, .1}, {.14, .9}};
	const int index = window->toplevel->parent != NULL ? 0 : wl_list_length(&desktop.windows) % 5;
	struct wlr_box *box = &window->box, area = desktop.work_area;
	box->x = area.x + (int)fmax(0, shares[index][0] * (area.width - box->width));
	box->y = area.y + (int)fmax(0, shares[index][1] * (area.height - box->height));
	window->pose = (struct pose){box->x + box->width * .08, box->y + box->height * .08, .84, 0};
}

/* Fits a window into its cell of a grid, whose last row is centred. */
static struct pose overview_pose(struct wlr_box box, int index, int count) {
	const struct wlr_box area = desktop.work_area;
	const int columns = (int)ceil(sqrt(count)), rows = (count + columns - 1) / columns;
	const int row = index / columns, in_row = (int)fmin(columns, count - row * columns);
	const double width = area.width * .96 / columns, height = area.height * .94 / rows;
	const double scale = fmin(.8, .9 * fmin(width / box.width, height / box.height));
	const double x = area.x + area.width / 2. + (index % columns - (in_row - 1) / 2.) * width;
	const double y = area.y + area.height / 2. + (row - (rows - 1) / 2.) * height;
	return (struct pose){x - box.width * scale / 2, y - box.height * scale / 2, scale, 1};
}

/* Sends each window to its place. Call it whenever one has changed. */
void arrange(bool is_animated) {
	const int count = wl_list_length(&desktop.windows);
	int index = 0;
	struct window *window;
	wl_list_for_each (window, &desktop.windows, link) {
		const struct pose normal = {window->box.x, window->box.y, 1, 1};
		window->to = desktop.in_overview ? overview_pose(window->box, index++, count) : normal;
		if (desktop.has_effects && is_animated) {
			window->from = window->pose;
			window->start_time = seconds();
		}
	}
	animate();
	panel_update();
}

/* Setting a node's property to the value that it has costs no damage, so this sets them all. */
void animate(void) {
	struct window *window;
	wl_list_for_each (window, &desktop.windows, link) {
		const double left = pow(fmax(0, 1 - (seconds() - window->start_time) / duration), 3);
		const struct pose a = window->from, b = window->to;
		window->pose = (struct pose){b.x + (a.x - b.x) * left, b.y + (a.y - b.y) * left,
			b.scale + (a.scale - b.scale) * left, b.opacity + (a.opacity - b.opacity) * left};
		dmg_node_move_fractional(window->frame, window->pose.x, window->pose.y);
		dmg_node_set_scale(window->frame, window->pose.scale, DMG_FILTER_AVERAGE);
		dmg_node_set_group_opacity(window->frame, (uint8_t)lround(window->pose.opacity * 255));
		if (left > 0) {
			outputs_schedule_frame();
		}
	}
}
