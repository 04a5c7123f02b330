/* The calls on wlr_scene. A node is a struct wlr_scene_node. */
#include <time.h>
#include <wlr/types/wlr_scene.h>

#include "scene_calls.h"

static void *create(struct wlr_output *output) {
	struct wlr_scene *scene = wlr_scene_create();
	struct wlr_scene_output *shown = scene != NULL ? wlr_scene_output_create(scene, output) : NULL;
	bench_require(shown != NULL, "an output in wlr_scene");
	return shown;
}

static void *root(void *scene) {
	return &((struct wlr_scene_output *)scene)->scene->tree.node;
}

static void destroy(void *scene) {
	wlr_scene_node_destroy(root(scene));
}

static void *add_tree(void *parent) {
	struct wlr_scene_tree *tree = wlr_scene_tree_create(wlr_scene_tree_from_node(parent));
	bench_require(tree != NULL, "a tree in wlr_scene");
	return &tree->node;
}

static void *add_rect(void *parent, int32_t width, int32_t height, uint32_t color) {
	const float channels[] = {(float)(color >> 16) / 255, (float)(color >> 8 & 0xff) / 255,
		(float)(color & 0xff) / 255, 1};
	struct wlr_scene_rect *rect =
		wlr_scene_rect_create(wlr_scene_tree_from_node(parent), width, height, channels);
	bench_require(rect != NULL, "a rectangle in wlr_scene");
	return &rect->node;
}

static void *add_buffer(void *parent, struct wlr_buffer *buffer, int32_t width, int32_t height) {
	struct wlr_scene_buffer *node =
		wlr_scene_buffer_create(wlr_scene_tree_from_node(parent), buffer);
	bench_require(node != NULL, "a buffer in wlr_scene");
	wlr_scene_buffer_set_dest_size(node, width, height);
	return &node->node;
}

static void *add_surface(void *parent, struct wlr_surface *surface) {
	struct wlr_scene_tree *tree =
		wlr_scene_subsurface_tree_create(wlr_scene_tree_from_node(parent), surface);
	bench_require(tree != NULL, "a surface in wlr_scene");
	return &tree->node;
}

static void move(void *node, int32_t x, int32_t y) {
	wlr_scene_node_set_position(node, x, y);
}

static void hide(void *node) {
	wlr_scene_node_set_enabled(node, false);
}

static void show_frame(void *scene) {
	bench_require(wlr_scene_output_commit(scene, NULL), "wlr_scene to show a frame");
	struct timespec now;
	clock_gettime(CLOCK_MONOTONIC, &now);
	wlr_scene_output_send_frame_done(scene, &now);
}

const struct scene_calls wlr_scene_calls = {
	create, destroy, root, add_tree, add_rect, add_buffer, add_surface, move, hide, show_frame};
