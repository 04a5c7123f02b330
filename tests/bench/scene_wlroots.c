/* wlr_scene with its pixman renderer on a headless output, for wlroots 0.15 and 0.18. */
#include "scene.h"

#ifdef HAVE_WLROOTS

#include <drm_fourcc.h>
#include <stdlib.h>
#include <wlr/backend/headless.h>
#include <wlr/render/allocator.h>
#include <wlr/render/pixman.h>
#include <wlr/types/wlr_output.h>
#include <wlr/types/wlr_scene.h>
#include <wlr/util/log.h>
#include <wlr/version.h>
#if WLR_VERSION_MINOR >= 18
#include <wlr/interfaces/wlr_buffer.h>
#else
#include <wlr/interfaces/wlr_output.h>
#include <wlr/types/wlr_buffer.h>
#endif

/* A node's image, lent to wlroots without a copy. */
struct texture {
	struct wlr_buffer buffer;
	pixman_image_t *image;
	struct wlr_scene_buffer *node;
};

struct peer {
	struct scene_view view;
	struct wl_display *display;
	struct wlr_backend *backend;
	struct wlr_renderer *renderer;
	struct wlr_allocator *allocator;
	struct wlr_output *output;
	struct wlr_scene *scene;
	struct wlr_scene_output *scene_output;
	struct texture *textures;
	struct wl_listener commit;
	/* The front buffer, which is locked, and the one before it. */
	struct wlr_buffer *front, *back;
};

#if WLR_VERSION_MINOR >= 18

#define PEER_NOTE "it also finds which nodes are visible"
#define BACKEND_PARENT(peer) wl_display_get_event_loop((peer)->display)
#define ROOT(scene) (&(scene)->tree)
#define ROOT_NODE(scene) (&(scene)->tree.node)
#define COMMITTED_BUFFER(event) ((event)->state->buffer)

static bool enable_output(struct peer *peer) {
	struct wlr_output_state state;
	wlr_output_state_init(&state);
	wlr_output_state_set_enabled(&state, true);
	const bool enabled = wlr_output_commit_state(peer->output, &state);
	wlr_output_state_finish(&state);
	return enabled;
}

static bool commit_frame(struct peer *peer) {
	return wlr_scene_output_commit(peer->scene_output, NULL);
}

#else

#define PEER_NOTE "this version has no occlusion"
#define BACKEND_PARENT(peer) ((peer)->display)
#define ROOT(scene) (&(scene)->node)
#define ROOT_NODE(scene) (&(scene)->node)
#define COMMITTED_BUFFER(event) ((event)->buffer)

static bool enable_output(struct peer *peer) {
	return wlr_backend_start(peer->backend);
}

static bool commit_frame(struct peer *peer) {
	// This version refuses a commit until the last one's frame event.
	wlr_output_send_frame(peer->output);
	return wlr_scene_output_commit(peer->scene_output);
}

#endif

static bool begin_access(
	struct wlr_buffer *buffer, uint32_t flags, void **data, uint32_t *format, size_t *stride) {
	const struct texture *texture = wl_container_of(buffer, texture, buffer);
	*data = pixman_image_get_data(texture->image);
	*format = DRM_FORMAT_XRGB8888;
	*stride = (size_t)pixman_image_get_stride(texture->image);
	return (flags & WLR_BUFFER_DATA_PTR_ACCESS_WRITE) == 0;
}

static void do_nothing(struct wlr_buffer *buffer) {
	(void)buffer;
}

static const struct wlr_buffer_impl texture_impl = {
	.destroy = do_nothing,
	.begin_data_ptr_access = begin_access,
	.end_data_ptr_access = do_nothing,
};

/* Holding a buffer until the next, as a screen does, makes the swapchain use two. */
static void hold_buffer(struct wl_listener *listener, void *data) {
	struct peer *peer = wl_container_of(listener, peer, commit);
	const struct wlr_output_event_commit *event = data;
	struct wlr_buffer *buffer = COMMITTED_BUFFER(event);
	bench_require(buffer != NULL && buffer != peer->front && (!peer->back || buffer == peer->back),
		"wlr_scene to alternate between two buffers");
	peer->back = peer->front;
	peer->front = wlr_buffer_lock(buffer);
	wlr_buffer_unlock(peer->back);
}

static void open_output(struct peer *peer) {
	wlr_log_init(WLR_ERROR, NULL);
	peer->display = wl_display_create();
	bench_require(peer->display != NULL, "a Wayland display");
	peer->backend = wlr_headless_backend_create(BACKEND_PARENT(peer));
	peer->renderer = wlr_pixman_renderer_create();
	bench_require(peer->backend != NULL && peer->renderer != NULL, "wlroots to start");
	peer->allocator = wlr_allocator_autocreate(peer->backend, peer->renderer);
	peer->output = wlr_headless_add_output(peer->backend, BENCH_WIDTH, BENCH_HEIGHT);
	bench_require(peer->allocator != NULL && peer->output != NULL &&
			wlr_output_init_render(peer->output, peer->allocator, peer->renderer) &&
			enable_output(peer),
		"a headless output in wlroots");
	peer->commit.notify = hold_buffer;
	wl_signal_add(&peer->output->events.commit, &peer->commit);
}

static struct scene_view *peer_create(const struct scene_layout *layout) {
	struct peer *peer = calloc(1, sizeof(*peer));
	bench_require(peer != NULL, "memory for wlr_scene");
	peer->view.layout = layout;
	peer->textures = calloc(layout->count, sizeof(*peer->textures));
	peer->scene = wlr_scene_create();
	bench_require(peer->textures != NULL && peer->scene != NULL, "memory for wlr_scene");
	for (size_t i = 0; i < layout->count; i++) {
		const struct scene_node *node = &layout->nodes[i];
		struct texture *texture = &peer->textures[i];
		texture->image = node->image;
		wlr_buffer_init(&texture->buffer, &texture_impl, pixman_image_get_width(node->image),
			pixman_image_get_height(node->image));
		texture->node = wlr_scene_buffer_create(ROOT(peer->scene), &texture->buffer);
		bench_require(texture->node != NULL, "a node in wlr_scene");
		wlr_scene_node_set_position(&texture->node->node, node->x, node->y);
	}
	open_output(peer);
	peer->scene_output = wlr_scene_output_create(peer->scene, peer->output);
	bench_require(peer->scene_output != NULL, "an output in wlr_scene");
	return &peer->view;
}

static void peer_destroy(struct scene_view *view) {
	struct peer *peer = wl_container_of(view, peer, view);
	wl_list_remove(&peer->commit.link);
	wlr_buffer_unlock(peer->front);
	wlr_scene_node_destroy(ROOT_NODE(peer->scene));
	wlr_backend_destroy(peer->backend);
	wlr_allocator_destroy(peer->allocator);
	wlr_renderer_destroy(peer->renderer);
	for (size_t i = 0; i < view->layout->count; i++) {
		wlr_buffer_drop(&peer->textures[i].buffer);
	}
	wl_display_destroy(peer->display);
	free(peer->textures);
	free(peer);
}

static void peer_run(void *view) {
	struct peer *peer = view;
	const struct scene_layout *layout = peer->view.layout;
	const int32_t offset = scene_offset(peer->view.frame++);
	for (size_t i = layout->count - layout->moving; i < layout->count; i++) {
		wlr_scene_node_set_position(
			&peer->textures[i].node->node, layout->nodes[i].x + offset, layout->nodes[i].y);
	}
	bench_require(commit_frame(peer), "wlr_scene to show a frame");
	// Each commit queues an event, which would otherwise accumulate.
	wl_event_loop_dispatch_idle(wl_display_get_event_loop(peer->display));
}

static bool peer_shows(struct scene_view *view, pixman_image_t *image) {
	struct peer *peer = wl_container_of(view, peer, view);
	void *data = NULL;
	uint32_t format = 0;
	size_t stride = 0;
	bench_require(wlr_buffer_begin_data_ptr_access(
					  peer->front, WLR_BUFFER_DATA_PTR_ACCESS_READ, &data, &format, &stride) &&
			format == DRM_FORMAT_XRGB8888,
		"XRGB pixels from wlr_scene");
	pixman_image_t *shown =
		pixman_image_create_bits(PIXMAN_x8r8g8b8, BENCH_WIDTH, BENCH_HEIGHT, data, (int)stride);
	const bool same = bench_same_pixels(shown, image);
	pixman_image_unref(shown);
	wlr_buffer_end_data_ptr_access(peer->front);
	return same;
}

const struct scene_peer wlroots_peer = {
	"wlr_scene " WLR_VERSION_STR, PEER_NOTE, peer_create, peer_destroy, peer_run, peer_shows};

#else

const struct scene_peer wlroots_peer = {0};

#endif
