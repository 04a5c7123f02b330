/* What the window and its back ends need from each other. Programs use window.h instead. */
#ifndef EXAMPLES_COMMON_DRIVER_H
#define EXAMPLES_COMMON_DRIVER_H

#include "window.h"

/* Times are nanoseconds on the monotonic clock. */
#define WINDOW_MILLISECOND INT64_C(1000000)
#define WINDOW_SECOND INT64_C(1000000000)
#define WINDOW_AT_ONCE INT64_C(0)
#define WINDOW_NEVER INT64_MAX
/* The pace where the display sets none. */
#define WINDOW_FRAME_PERIOD (WINDOW_SECOND / 60)

/* What EGL needs to know of a window. Each back end sets what it has. */
struct window_native {
	void *display, *surface;
	uint32_t id, visual;
	int screen;
	uint32_t buffers;
};

struct window_driver {
	/* Sets `state` and `wanted_size`, or fails the window. */
	void (*open)(struct window *window, const struct window_options *options);
	/* Frees `state`, however far open() came. */
	void (*close)(struct window *window);
	/* Handles what the server has sent, sleeping in window_poll() if there is nothing yet. */
	void (*dispatch)(struct window *window, int64_t deadline);
	/* Returns when the display can take another frame, which is never while it is hidden. */
	int64_t (*ready_time)(const struct window *window);
	enum dmg_status (*begin)(struct window *window, struct dmg_canvas *canvas);
	enum dmg_status (*commit)(struct window *window, struct dmg_cover *sent);
	/* Come around every commit, GL's too, the second only if it succeeded. Either may be NULL. */
	void (*before_commit)(struct window *window);
	void (*after_commit)(struct window *window);
	struct window_native (*native)(const struct window *window);
	/* NULL where there is no server to ask. */
	void (*request_size)(struct window *window, int32_t width, int32_t height);
	/* Sets `syncing` until the server has caught up. NULL where there is no server. */
	void (*start_sync)(struct window *window);
};

extern const struct window_driver headless_driver, wayland_driver, x11_driver;

struct window {
	enum window_backend backend;
	const struct window_driver *driver;
	void *state;
	struct dmg_tracker *tracker;

	/* The program is told of a new size between frames, when it next waits. */
	struct window_size size, wanted_size;
	/* The presenter cannot go on until the server acts. The driver clears this when it has. */
	bool stalled;
	bool syncing;
	/* Frames go through gl.h, and the presenter rests. */
	bool uses_gl;
	/* Whether input has been looked for since the last frame, so that frames cannot starve it. */
	bool dispatched;
	/* When to offer a frame again that the program had no use for. */
	int64_t retry_time;

	struct window_event *events;
	size_t first_event, event_count, event_capacity;
	int watched_fd;

	/* What the program was last told of the keyboard, if it asked. */
	bool reports_modifiers;
	struct window_modifiers modifiers;
	struct xkb_keymap *keymap;

	pixman_image_t *open_image, *last_image;
	/* Holds the last frame once a resize has doomed its buffer. */
	pixman_image_t *kept_image;
	struct window_error failure;
};

int64_t window_now(void);

bool window_size_equal(struct window_size a, struct window_size b);

/* Converts a length from surface space, rounding half away from zero as Wayland asks. */
int32_t window_scale_length(int32_t length, int32_t scale);

/* Gives the tracker `wanted_size`, or fails the window. */
void window_apply_size(struct window *window);

/* The parts of a frame that are the same however it is drawn. The last two return `status`. */
bool window_can_begin(const struct window *window);
void window_before_commit(struct window *window);
enum dmg_status window_after_commit(struct window *window, enum dmg_status status);
enum dmg_status window_note_outcome(
	struct window *window, const char *action, enum dmg_status status);

/* Commits a frame of a headless window, and gives the cover that a compositor would be sent. */
enum dmg_status headless_end_frame(
	struct window *window, struct dmg_frame *frame, struct dmg_cover *sent);

/* Only the first reason is kept. */
void window_fail(struct window *window, const char *format, ...)
	__attribute__((format(printf, 2, 3)));

/* Fails the window if the status is an error, saying "cannot ACTION". Returns the status. */
enum dmg_status window_check(struct window *window, const char *action, enum dmg_status status);

/* Returns zeroed memory, or fails the window and returns NULL. */
void *window_allocate(struct window *window, size_t size);

void window_push_event(struct window *window, struct window_event event);

/*
 * Sleeps until `fd`, which may be -1, has one of `events`, or until the deadline, a signal or the
 * watched descriptor. Returns the events that `fd` has.
 */
int window_poll(struct window *window, int fd, short events, int64_t deadline);

#endif
