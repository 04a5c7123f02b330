/* The internal interface between the window and its back ends. Programs use window.h. */
#ifndef TOOLS_COMMON_DRIVER_H
#define TOOLS_COMMON_DRIVER_H

#include "window.h"

/* Times are nanoseconds on the monotonic clock. */
#define WINDOW_MILLISECOND INT64_C(1000000)
#define WINDOW_SECOND INT64_C(1000000000)
#define WINDOW_IMMEDIATELY INT64_C(0)
#define WINDOW_NEVER INT64_MAX
/* The frame interval when the display provides no timing. */
#define WINDOW_FRAME_PERIOD (WINDOW_SECOND / 60)
#define WINDOW_FAILED_FRAME_PAUSE (WINDOW_SECOND / 10)

/* Native handles for EGL. Each back end sets those that it has. */
struct window_native {
	void *display, *surface;
	uint32_t id, visual;
	int screen;
	uint32_t buffers;
};

struct window_driver {
	/* Sets `state` and `wanted_size`, or calls window_fail(). */
	void (*open)(struct window *window, const struct window_options *options);
	/* Frees `state`, even if open() failed part way. */
	void (*close)(struct window *window);
	/* Dispatches server events, blocking in window_poll() if there are none yet. */
	void (*dispatch)(struct window *window, int64_t deadline);
	/* Returns the time at which the next frame may start, or WINDOW_NEVER while hidden. */
	int64_t (*ready_time)(const struct window *window);
	enum dmg_status (*begin)(struct window *window, struct dmg_canvas *canvas);
	enum dmg_status (*commit)(struct window *window, struct dmg_cover *sent);
	enum dmg_status (*abort)(struct window *window);
	/* Optional hooks around every commit, including GL's. The second runs only on success. */
	void (*before_commit)(struct window *window);
	void (*after_commit)(struct window *window);
	struct window_native (*native)(const struct window *window);
	/* NULL if there is no server. */
	void (*request_size)(struct window *window, int32_t width, int32_t height);
	/* Starts a round trip, and sets `syncing` until it ends. NULL if there is no server. */
	void (*start_sync)(struct window *window);
};

extern const struct window_driver headless_driver, wayland_driver, x11_driver;

struct window {
	enum window_backend backend;
	const struct window_driver *driver;
	void *state;
	struct dmg_tracker *tracker;

	/* A new size is applied between frames, in the next window_wait(). */
	struct window_size size, wanted_size;
	/* The presenter is waiting for the server. The driver clears this when events arrive. */
	bool stalled;
	bool syncing;
	/* Frames go through gl.h, and the presenter is unused. */
	bool uses_gl;
	/* Whether events were dispatched since the last frame, so that frames cannot starve input. */
	bool dispatched;
	/* When to send the next frame event if the last one led to no commit. */
	int64_t retry_time;
	/* No frame is offered before this, after one that failed. */
	int64_t resume_time;
	bool waits_for_memory;

	struct window_event *events;
	size_t first_event, event_count, event_capacity;
	int watched_fd;

	bool edits_text;
	/* The keyboard state last reported to the program, if it asked for modifiers. */
	bool reports_modifiers;
	struct window_modifiers modifiers;
	struct xkb_keymap *keymap;

	pixman_image_t *open_image, *last_image;
	/* A copy of the last frame, made before a resize frees its buffer. */
	pixman_image_t *saved_image;
	struct window_error failure;
};

int64_t window_now(void);

bool window_size_equal(struct window_size a, struct window_size b);

/* Scales a length from surface space, rounding half away from zero as Wayland specifies. */
int32_t window_scale_length(int32_t length, int32_t scale);

/* Resizes the tracker to `wanted_size`, or calls window_fail(). */
void window_apply_size(struct window *window);

/* Frame steps that the CPU and GL paths share. The last two return `status`. */
bool window_can_begin(const struct window *window);
void window_before_commit(struct window *window);
enum dmg_status window_after_commit(struct window *window, enum dmg_status status);
enum dmg_status window_handle_status(
	struct window *window, const char *action, enum dmg_status status);

/* Commits a headless frame, and returns the cover that a compositor would be sent. */
enum dmg_status headless_end_frame(
	struct window *window, struct dmg_frame *frame, struct dmg_cover *sent);

/* Marks the window as failed. Only the first message is kept. */
void window_fail(struct window *window, const char *format, ...)
	__attribute__((format(printf, 2, 3)));

/* Calls window_fail() with "cannot ACTION" if `status` is an error. Returns `status`. */
enum dmg_status window_check(struct window *window, const char *action, enum dmg_status status);

/* Returns zeroed memory, or NULL after window_fail(). */
void *window_allocate(struct window *window, size_t size);

/* Makes space for one more event. False if out of memory. */
bool window_reserve_event(struct window *window);
void window_push_event(struct window *window, struct window_event event);

/*
 * Polls `fd`, which may be -1, for `events`. Also wakes at the deadline, on a signal and for the
 * watched descriptor. Returns the revents of `fd`.
 */
int window_poll(struct window *window, int fd, short events, int64_t deadline);

#endif
