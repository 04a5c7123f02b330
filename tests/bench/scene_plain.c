/* The scene's plain peers: a full repaint, and dirty cells. Neither culls what is occluded. */
#include <stdlib.h>

#include "plain.h"
#include "scene.h"

struct plain_view {
	struct scene_view view;
	pixman_image_t *buffers[2];
	/* All nodes are squares of this side. */
	int32_t side;
	struct dirty_cells dirty, corners;
	pixman_box32_t *runs;
};

static struct scene_view *create(const struct scene_layout *layout, int32_t cell_side) {
	struct plain_view *plain = bench_calloc(1, sizeof(*plain));
	plain->view.layout = layout;
	plain->side = pixman_image_get_width(layout->nodes[0].image);
	for (size_t i = 0; i < 2; i++) {
		plain->buffers[i] = bench_image(PIXMAN_x8r8g8b8, BENCH_WIDTH, BENCH_HEIGHT);
	}
	if (cell_side > 0) {
		dirty_cells_init(&plain->dirty, BENCH_WIDTH, BENCH_HEIGHT, cell_side);
		dirty_cells_init(&plain->corners, BENCH_WIDTH, BENCH_HEIGHT, cell_side);
		plain->runs = dirty_cells_alloc_runs(&plain->dirty);
	}
	return &plain->view;
}

static void destroy(struct scene_view *view) {
	struct plain_view *plain = (struct plain_view *)view;
	free(plain->runs);
	dirty_cells_finish(&plain->corners);
	dirty_cells_finish(&plain->dirty);
	pixman_image_unref(plain->buffers[1]);
	pixman_image_unref(plain->buffers[0]);
	free(plain);
}

static bool shows(struct scene_view *view, pixman_image_t *image) {
	return bench_same_pixels(((struct plain_view *)view)->buffers[(view->frame - 1) % 2], image);
}

static pixman_box32_t node_box(const struct plain_view *plain, size_t index, uint32_t frame) {
	const struct scene_layout *layout = plain->view.layout;
	const struct scene_node *node = &layout->nodes[index];
	const int32_t x = node->x + (index < layout->count - layout->moving ? 0 : scene_offset(frame));
	return (pixman_box32_t){x, node->y, x + plain->side, node->y + plain->side};
}

/* Copies the part of a node at `box` that lies in `clip`. */
static void draw_node(
	uint32_t *target, const struct scene_node *node, pixman_box32_t box, pixman_box32_t clip) {
	const ptrdiff_t stride = box.x2 - box.x1;
	const uint32_t *from =
		pixman_image_get_data(node->image) + (clip.y1 - box.y1) * stride + (clip.x1 - box.x1);
	const size_t bytes = sizeof(*from) * (size_t)(clip.x2 - clip.x1);
	for (ptrdiff_t y = clip.y1; y < clip.y2; y++, from += stride) {
		memcpy(target + y * BENCH_WIDTH + clip.x1, from, bytes);
	}
}

static void run_full(void *view) {
	struct plain_view *plain = view;
	const uint32_t frame = plain->view.frame++;
	uint32_t *target = pixman_image_get_data(plain->buffers[frame % 2]);
	memset(target, 0, sizeof(*target) * BENCH_WIDTH * BENCH_HEIGHT);
	for (size_t i = 0; i < plain->view.layout->count; i++) {
		const pixman_box32_t box = node_box(plain, i, frame);
		draw_node(target, &plain->view.layout->nodes[i], box, box);
	}
}

static void run_pixman(void *view) {
	struct plain_view *plain = view;
	const uint32_t frame = plain->view.frame++;
	pixman_image_t *target = plain->buffers[frame % 2];
	pixman_fill(pixman_image_get_data(target), BENCH_WIDTH, 32, 0, 0, BENCH_WIDTH, BENCH_HEIGHT, 0);
	for (size_t i = 0; i < plain->view.layout->count; i++) {
		const pixman_box32_t box = node_box(plain, i, frame);
		pixman_image_composite32(PIXMAN_OP_SRC, plain->view.layout->nodes[i].image, NULL, target, 0,
			0, 0, 0, box.x1, box.y1, plain->side, plain->side);
	}
}

static void mark_moving(struct plain_view *plain, uint32_t frame) {
	const struct scene_layout *layout = plain->view.layout;
	for (size_t i = layout->count - layout->moving; i < layout->count; i++) {
		const pixman_box32_t box = node_box(plain, i, frame);
		dirty_cells_mark(&plain->dirty, box);
		dirty_cells_mark_corners(&plain->corners, box, plain->side);
	}
}

static void run_cells(void *view) {
	struct plain_view *plain = view;
	if (plain->view.frame < 2) {
		run_full(plain);
		return;
	}
	const uint32_t frame = plain->view.frame++;
	uint32_t *target = pixman_image_get_data(plain->buffers[frame % 2]);
	dirty_cells_clear(&plain->dirty);
	dirty_cells_clear(&plain->corners);
	// This buffer last showed the frame before the previous one.
	mark_moving(plain, frame - 2);
	mark_moving(plain, frame);
	const pixman_box32_t screen = {0, 0, BENCH_WIDTH, BENCH_HEIGHT};
	pixman_box32_t *runs = plain->runs;
	for (size_t i = 0, count = dirty_cells_runs(&plain->dirty, screen, runs); i < count; i++) {
		const size_t bytes = sizeof(*target) * (size_t)(runs[i].x2 - runs[i].x1);
		for (ptrdiff_t y = runs[i].y1; y < runs[i].y2; y++) {
			memset(target + y * BENCH_WIDTH + runs[i].x1, 0, bytes);
		}
	}
	const struct dirty_cells corners = plain->corners;
	for (size_t node = 0; node < plain->view.layout->count; node++) {
		const pixman_box32_t box = node_box(plain, node, frame);
		if (!dirty_cells_test(&corners, box.x1, box.y1)) {
			continue;
		}
		for (size_t i = 0, count = dirty_cells_runs(&plain->dirty, box, runs); i < count; i++) {
			draw_node(target, &plain->view.layout->nodes[node], box, runs[i]);
		}
	}
}

static struct scene_view *create_full(const struct scene_layout *layout) {
	return create(layout, 0);
}

static struct scene_view *create_cells_8(const struct scene_layout *layout) {
	return create(layout, 8);
}

static struct scene_view *create_cells_16(const struct scene_layout *layout) {
	return create(layout, 16);
}

static struct scene_view *create_cells_32(const struct scene_layout *layout) {
	return create(layout, 32);
}

const struct scene_peer full_repaint_peer = {
	"full repaint", NULL, create_full, destroy, run_full, shows};

const struct scene_peer pixman_repaint_peer = {
	"pixman, full repaint", NULL, create_full, destroy, run_pixman, shows};

const struct scene_peer dirty_cells_peers[SCENE_CELL_SIZES] = {
	{"dirty cells", "8-pixel cells", create_cells_8, destroy, run_cells, shows},
	{"dirty cells", "16-pixel cells", create_cells_16, destroy, run_cells, shows},
	{"dirty cells", "32-pixel cells", create_cells_32, destroy, run_cells, shows},
};
