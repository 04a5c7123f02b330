/* The calls on our scene, through libdamage-wlroots. */
#include <damage/wlroots.h>
#include <stdlib.h>

#include "scene_calls.h"

struct shown_scene {
	struct dmg_scene *scene;
	struct dmg_wlr_output *output;
};

static void require_ok(enum dmg_status status) {
	bench_require(status == DMG_OK, "each call on the scene to succeed");
}

static void *create(struct wlr_output *output) {
	struct shown_scene *shown = bench_calloc(1, sizeof(*shown));
	require_ok(dmg_scene_create(&shown->scene));
	require_ok(dmg_wlr_output_create(shown->scene, output, &shown->output));
	return shown;
}

static void destroy(void *scene) {
	dmg_scene_destroy(((struct shown_scene *)scene)->scene);
	free(scene);
}

static void *root(void *scene) {
	return dmg_scene_root(((struct shown_scene *)scene)->scene);
}

static void *add_tree(void *parent) {
	struct dmg_node *node;
	require_ok(dmg_node_create_group(parent, &node));
	return node;
}

static void *add_rect(void *parent, int32_t width, int32_t height, uint32_t color) {
	const pixman_color_t channels = {(uint16_t)((color >> 16) * 0x101),
		(uint16_t)((color >> 8 & 0xff) * 0x101), (uint16_t)((color & 0xff) * 0x101), 0xffff};
	struct dmg_node *node;
	require_ok(dmg_node_create_color(parent, width, height, channels, &node));
	return node;
}

static void *add_buffer(void *parent, struct wlr_buffer *buffer, int32_t width, int32_t height) {
	struct dmg_node *node;
	require_ok(dmg_node_create_buffer(parent, width, height, &node));
	require_ok(dmg_wlr_node_set_buffer(node, buffer, NULL));
	return node;
}

static void *add_surface(void *parent, struct wlr_surface *surface) {
	struct dmg_node *node;
	require_ok(dmg_wlr_node_create_surface(parent, surface, &node));
	return node;
}

static void move(void *node, int32_t x, int32_t y) {
	dmg_node_move(node, x, y);
}

static void hide(void *node) {
	dmg_node_set_visible(node, false);
}

static void show_frame(void *scene) {
	struct dmg_wlr_output *output = ((struct shown_scene *)scene)->output;
	const enum dmg_status status = dmg_wlr_output_commit(output, NULL);
	bench_require(status == DMG_OK || status == DMG_IDLE, "our scene to show a frame");
	dmg_wlr_output_send_frame_done(output, NULL);
}

const struct scene_calls our_scene_calls = {
	create, destroy, root, add_tree, add_rect, add_buffer, add_surface, move, hide, show_frame};
