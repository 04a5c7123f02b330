/* The title bar's border and background are cut into rectangles that do not overlap its text. */
#include "decoration.h"

enum {
	BORDER = DECORATION_BORDER,
	TITLE_HEIGHT = DECORATION_TITLE_HEIGHT,
	TEXT_X = 6,
	TEXT_Y = 4,
	TEXT_WIDTH = 180,
	TEXT_HEIGHT = 18,
	BORDER_COLOR = 0x4c7899,
	BACKGROUND_COLOR = 0x285577,
};

static void *add_box(
	const struct scene_calls *calls, void *parent, pixman_box32_t box, uint32_t color) {
	void *node = calls->add_rect(parent, box.x2 - box.x1, box.y2 - box.y1, color);
	calls->move(node, box.x1, box.y1);
	return node;
}

/* Fills what lies between two boxes with four rectangles. Returns the top one. */
static void *add_frame(const struct scene_calls *calls, void *parent, pixman_box32_t outer,
	pixman_box32_t inner, uint32_t color) {
	add_box(calls, parent, (pixman_box32_t){outer.x1, inner.y2, outer.x2, outer.y2}, color);
	add_box(calls, parent, (pixman_box32_t){outer.x1, inner.y1, inner.x1, inner.y2}, color);
	add_box(calls, parent, (pixman_box32_t){inner.x2, inner.y1, outer.x2, inner.y2}, color);
	return add_box(calls, parent, (pixman_box32_t){outer.x1, outer.y1, outer.x2, inner.y1}, color);
}

static void *add_text(const struct scene_calls *calls, void *parent) {
	pixman_image_t *image = bench_image(PIXMAN_a8r8g8b8, TEXT_WIDTH, TEXT_HEIGHT);
	struct wlr_buffer *buffer = headless_buffer(image);
	void *node = calls->add_buffer(parent, buffer, TEXT_WIDTH, TEXT_HEIGHT);
	wlr_buffer_drop(buffer);
	pixman_image_unref(image);
	calls->move(node, TEXT_X, TEXT_Y);
	return node;
}

static void add_title_bar(const struct scene_calls *calls, void *window, int32_t width) {
	void *bar = calls->add_tree(window);
	const pixman_box32_t whole = {0, 0, width, TITLE_HEIGHT};
	const pixman_box32_t inside = {1, 1, width - 1, TITLE_HEIGHT - 1};
	const pixman_box32_t text = {TEXT_X, TEXT_Y, TEXT_X + TEXT_WIDTH, TEXT_Y + TEXT_HEIGHT};
	add_frame(calls, calls->add_tree(bar), whole, inside, BORDER_COLOR);
	void *background = calls->add_tree(bar);
	add_frame(calls, background, inside, text, BACKGROUND_COLOR);
	// The window has no marks, so the rectangle beside them is empty and their text is hidden.
	calls->add_rect(background, 0, 0, BACKGROUND_COLOR);
	add_text(calls, bar);
	calls->hide(add_text(calls, bar));
}

void *add_decorated_window(
	const struct scene_calls *calls, void *parent, struct wlr_surface *surface) {
	const int32_t width = surface->current.width + 2 * BORDER;
	const int32_t height = TITLE_HEIGHT + surface->current.height + BORDER;
	void *window = calls->add_tree(parent);
	add_title_bar(calls, window, width);
	void *border = calls->add_tree(window);
	void *content = calls->add_tree(border);
	const pixman_box32_t inside = {BORDER, TITLE_HEIGHT, width - BORDER, height - BORDER};
	// The title bar takes the place of the top border.
	calls->hide(
		add_frame(calls, border, (pixman_box32_t){0, 0, width, height}, inside, BACKGROUND_COLOR));
	// sway learns from this empty node which outputs the window is on.
	calls->add_buffer(border, NULL, width, height);

	void *view = calls->add_tree(content);
	calls->move(view, inside.x1, inside.y1);
	// The frame that is saved during a resize.
	calls->hide(calls->add_tree(view));
	void *xdg_surface = calls->add_tree(calls->add_tree(view));
	calls->add_surface(xdg_surface, surface);
	return window;
}
