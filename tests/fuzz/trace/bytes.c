/* Feeds arbitrary bytes to the reader, and checks the invariants of its callbacks. */
#include <string.h>

#include "../clipped.h"
#include "parts.h"

struct listener_state {
	/* The listener stops at this frame, or never if it is 0. */
	uint64_t last_frame;
	uint64_t frames, open_surfaces, warnings;
};

static void check_line(const char *text) {
	require(*text != '\0', "a message is empty");
	for (const char *c = text; *c != '\0'; c++) {
		require(*c >= ' ' && *c <= '~', "a message is not one plain line: %s", text);
	}
}

static void check_view(const struct trace_frame *frame, struct trace_view view) {
	require(view.width >= 0 && view.width <= DMG_MAX_SIDE && view.height >= 0 &&
			view.height <= DMG_MAX_SIDE,
		"a frame is %dx%d", view.width, view.height);
	const pixman_box32_t bounds = {0, 0, view.width, view.height};
	pixman_region32_t damage, declared;
	clipped_init_checked(&damage, view.damage, bounds);
	pixman_region32_init(&declared);
	clipped_add(&declared, frame->declared, 0, 0, bounds);
	require(frame->declared.count == 0 ||
			(frame->declared.count == frame->declared_rects &&
				clipped_contains(&declared, &damage)),
		"the damage is more than was declared");
	pixman_region32_fini(&damage);
	pixman_region32_fini(&declared);
}

static bool on_frame(void *data, const struct trace_frame *frame) {
	struct listener_state *state = data;
	require(state->frames == 0 || state->frames != state->last_frame, "a frame follows the stop");
	struct trace_surface *surface = frame->surface;
	require(surface->id != 0 && surface->generation != 0, "a surface has no name");
	require(surface->data == NULL || surface->data == state, "a frame follows its surface's end");
	state->open_surfaces += surface->data == NULL;
	surface->data = state;
	require(
		frame->kind != TRACE_FRAME_NOT_DRAWN || frame->views[TRACE_SPACE_SURFACE].damage.count == 0,
		"a frame with damage is not drawn");
	require(strlen(surface->title) < 1 << 20, "a title has no end");
	check_view(frame, frame->views[TRACE_SPACE_SURFACE]);
	check_view(frame, frame->views[TRACE_SPACE_BUFFER]);
	return ++state->frames != state->last_frame;
}

static void on_end(void *data, struct trace_surface *surface) {
	struct listener_state *state = data;
	require(surface->data == state, "a surface ends twice, or with no frame");
	require(strlen(surface->title) + strlen(surface->role) < 1 << 20, "a name has no end");
	surface->data = surface;
	state->open_surfaces--;
}

static void on_warning(void *data, const char *text) {
	struct listener_state *state = data;
	require(++state->warnings <= 30, "warnings are not bounded");
	check_line(text);
}

void fuzz_bytes(const uint8_t *data, size_t size) {
	struct listener_state state = {.last_frame = size % 4 == 0 ? size / 4 % 8 : 0};
	const struct trace_listener listener = {on_frame, on_end, on_warning, .data = &state};
	struct trace_error error = {{0}};
	const enum trace_result result = read_bytes((const char *)data, size, &listener, &error);
	require(state.open_surfaces == 0, "a surface never ends");
	require((result == TRACE_STOPPED) == (state.frames > 0 && state.frames == state.last_frame),
		"the result is wrong about the stop");
	if (result == TRACE_FAILED) {
		check_line(error.text);
	}
}
