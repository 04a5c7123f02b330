/* The output alternates between two buffers, as a screen makes it do. */
#include "headless.h"

#include <drm_fourcc.h>
#include <stdlib.h>
#include <wlr/backend/headless.h>
#include <wlr/render/allocator.h>
#include <wlr/render/wlr_renderer.h>
#include <wlr/util/log.h>
#include <wlr/version.h>

#if WLR_VERSION_MINOR >= 18

#include <wlr/interfaces/wlr_buffer.h>

#define BACKEND_PARENT(display) wl_display_get_event_loop(display)
#define COMMITTED_BUFFER(event) ((event)->state->buffer)

static bool enable_output(struct headless *headless) {
	struct wlr_output_state state;
	wlr_output_state_init(&state);
	wlr_output_state_set_enabled(&state, true);
	const bool enabled = wlr_output_commit_state(headless->output, &state);
	wlr_output_state_finish(&state);
	return enabled;
}

#else

#define BACKEND_PARENT(display) (display)
#define COMMITTED_BUFFER(event) ((event)->buffer)

static bool enable_output(struct headless *headless) {
	return wlr_backend_start(headless->backend);
}

#endif

/* Holding a buffer until the next makes the swapchain use two. */
static void hold_buffer(struct wl_listener *listener, void *data) {
	struct headless *headless = wl_container_of(listener, headless, commit);
	const struct wlr_output_event_commit *event = data;
	struct wlr_buffer *buffer = COMMITTED_BUFFER(event);
	bench_require(buffer != NULL && buffer != headless->front &&
			(headless->back == NULL || buffer == headless->back),
		"an output to alternate between two buffers");
	headless->back = headless->front;
	headless->front = wlr_buffer_lock(buffer);
	wlr_buffer_unlock(headless->back);
}

void headless_init(struct headless *headless, struct wlr_renderer *renderer) {
	wlr_log_init(WLR_ERROR, NULL);
	*headless = (struct headless){.display = wl_display_create(), .renderer = renderer};
	bench_require(headless->display != NULL, "a Wayland display");
	headless->backend = wlr_headless_backend_create(BACKEND_PARENT(headless->display));
	bench_require(headless->backend != NULL && renderer != NULL, "wlroots to start");
	headless->allocator = wlr_allocator_autocreate(headless->backend, renderer);
	headless->output = wlr_headless_add_output(headless->backend, BENCH_WIDTH, BENCH_HEIGHT);
	bench_require(headless->allocator != NULL && headless->output != NULL &&
			wlr_output_init_render(headless->output, headless->allocator, renderer) &&
			enable_output(headless),
		"a headless output in wlroots");
	headless->commit.notify = hold_buffer;
	wl_signal_add(&headless->output->events.commit, &headless->commit);
}

void headless_finish(struct headless *headless) {
	wl_list_remove(&headless->commit.link);
	wlr_buffer_unlock(headless->front);
	wlr_backend_destroy(headless->backend);
	wlr_allocator_destroy(headless->allocator);
	wlr_renderer_destroy(headless->renderer);
	wl_display_destroy(headless->display);
}

pixman_image_t *headless_front_image(const struct headless *headless) {
	void *data = NULL;
	uint32_t format = 0;
	size_t stride = 0;
	bench_require(wlr_buffer_begin_data_ptr_access(
					  headless->front, WLR_BUFFER_DATA_PTR_ACCESS_READ, &data, &format, &stride) &&
			format == DRM_FORMAT_XRGB8888,
		"XRGB pixels on the output");
	// The allocator's buffers stay mapped.
	wlr_buffer_end_data_ptr_access(headless->front);
	return pixman_image_create_bits(PIXMAN_x8r8g8b8, BENCH_WIDTH, BENCH_HEIGHT, data, (int)stride);
}

struct image_buffer {
	struct wlr_buffer base;
	pixman_image_t *image;
};

static bool begin_access(
	struct wlr_buffer *base, uint32_t flags, void **data, uint32_t *format, size_t *stride) {
	const struct image_buffer *buffer = wl_container_of(base, buffer, base);
	*data = pixman_image_get_data(buffer->image);
	*format = pixman_image_get_format(buffer->image) == PIXMAN_a8r8g8b8 ? DRM_FORMAT_ARGB8888
																		: DRM_FORMAT_XRGB8888;
	*stride = (size_t)pixman_image_get_stride(buffer->image);
	return (flags & WLR_BUFFER_DATA_PTR_ACCESS_WRITE) == 0;
}

static void end_access(struct wlr_buffer *base) {
	(void)base;
}

static void destroy_buffer(struct wlr_buffer *base) {
	struct image_buffer *buffer = wl_container_of(base, buffer, base);
	pixman_image_unref(buffer->image);
	free(buffer);
}

struct wlr_buffer *headless_buffer(pixman_image_t *image) {
	static const struct wlr_buffer_impl impl = {
		.destroy = destroy_buffer,
		.begin_data_ptr_access = begin_access,
		.end_data_ptr_access = end_access,
	};
	struct image_buffer *buffer = bench_calloc(1, sizeof(*buffer));
	buffer->image = pixman_image_ref(image);
	wlr_buffer_init(
		&buffer->base, &impl, pixman_image_get_width(image), pixman_image_get_height(image));
	return &buffer->base;
}
