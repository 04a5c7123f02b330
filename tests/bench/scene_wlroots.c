/* wlr_scene with its pixman renderer on a headless output, for wlroots 0.15 and 0.18. */
#include "scene.h"

#ifdef HAVE_WLROOTS

#include <stdlib.h>
#include <wlr/interfaces/wlr_output.h>
#include <wlr/render/pixman.h>
#include <wlr/types/wlr_scene.h>
#include <wlr/version.h>

#include "headless.h"

struct peer {
	struct scene_view view;
	struct headless headless;
	struct wlr_scene *scene;
	struct wlr_scene_output *scene_output;
	struct wlr_scene_buffer **nodes;
};

#if WLR_VERSION_MINOR >= 18

#define PEER_NOTE "it also finds which nodes are visible"
#define ROOT(scene) (&(scene)->tree)
#define ROOT_NODE(scene) (&(scene)->tree.node)

static bool commit_frame(struct peer *peer) {
	return wlr_scene_output_commit(peer->scene_output, NULL);
}

#else

#define PEER_NOTE "this version has no occlusion"
#define ROOT(scene) (&(scene)->node)
#define ROOT_NODE(scene) (&(scene)->node)

static bool commit_frame(struct peer *peer) {
	// This version refuses a commit until the last one's frame event.
	wlr_output_send_frame(peer->headless.output);
	return wlr_scene_output_commit(peer->scene_output);
}

#endif

static struct scene_view *peer_create(const struct scene_layout *layout) {
	struct peer *peer = bench_calloc(1, sizeof(*peer));
	peer->view.layout = layout;
	peer->nodes = bench_calloc(layout->count, sizeof(struct wlr_scene_buffer *));
	peer->scene = wlr_scene_create();
	bench_require(peer->scene != NULL, "memory for wlr_scene");
	for (size_t i = 0; i < layout->count; i++) {
		const struct scene_node *node = &layout->nodes[i];
		struct wlr_buffer *buffer = headless_buffer(node->image);
		peer->nodes[i] = wlr_scene_buffer_create(ROOT(peer->scene), buffer);
		bench_require(peer->nodes[i] != NULL, "a node in wlr_scene");
		wlr_buffer_drop(buffer);
		wlr_scene_node_set_position(&peer->nodes[i]->node, node->x, node->y);
	}
	headless_init(&peer->headless, wlr_pixman_renderer_create());
	peer->scene_output = wlr_scene_output_create(peer->scene, peer->headless.output);
	bench_require(peer->scene_output != NULL, "an output in wlr_scene");
	return &peer->view;
}

static void peer_destroy(struct scene_view *view) {
	struct peer *peer = wl_container_of(view, peer, view);
	wlr_scene_node_destroy(ROOT_NODE(peer->scene));
	headless_finish(&peer->headless);
	free(peer->nodes);
	free(peer);
}

static void peer_run(void *view) {
	struct peer *peer = view;
	const struct scene_layout *layout = peer->view.layout;
	const int32_t offset = scene_offset(peer->view.frame++);
	for (size_t i = layout->count - layout->moving; i < layout->count; i++) {
		wlr_scene_node_set_position(
			&peer->nodes[i]->node, layout->nodes[i].x + offset, layout->nodes[i].y);
	}
	bench_require(commit_frame(peer), "wlr_scene to show a frame");
	// Each commit queues an event, which would otherwise accumulate.
	wl_event_loop_dispatch_idle(wl_display_get_event_loop(peer->headless.display));
}

static bool peer_shows(struct scene_view *view, pixman_image_t *image) {
	struct peer *peer = wl_container_of(view, peer, view);
	pixman_image_t *shown = headless_front_image(&peer->headless);
	const bool same = bench_same_pixels(shown, image);
	pixman_image_unref(shown);
	return same;
}

const struct scene_peer wlroots_peer = {
	"wlr_scene " WLR_VERSION_STR, PEER_NOTE, peer_create, peer_destroy, peer_run, peer_shows};

#else

const struct scene_peer wlroots_peer = {0};

#endif
