/*
 * The window that the tools and examples share, on Wayland, on X11 or headless. A program is one
 * loop around window_wait(). Sizes and positions are in buffer pixels unless noted. A process has
 * one window at a time.
 */
#ifndef TOOLS_COMMON_WINDOW_H
#define TOOLS_COMMON_WINDOW_H

#include <damage/tracker.h>
#include <xkbcommon/xkbcommon-keysyms.h>

struct window;
struct xkb_keymap;

enum window_backend {
	/* Wayland if the environment names a working compositor, else X11. Never headless. */
	WINDOW_BACKEND_AUTO,
	WINDOW_BACKEND_WAYLAND,
	WINDOW_BACKEND_X11,
	WINDOW_BACKEND_HEADLESS,
};

/* The names of enum window_backend, in order and NULL-terminated, for cli_parse_choice(). */
extern const char *const window_backend_names[];

enum {
	WINDOW_MAX_BUFFERS = 4,
	/* Scales are counted in 120ths, as Wayland does. */
	WINDOW_SCALE_ONE = 120,
	WINDOW_SYNC_SECONDS = 10,
};

struct window_options {
	enum window_backend backend;
	/* In surface space: the buffer is larger on a scaled output. The server may override it. */
	int32_t width, height;
	bool fullscreen;
	/* Enables WINDOW_EVENT_MODIFIERS, for programs that forward keyboard input. */
	bool reports_modifiers;
	/* Enables WINDOW_EVENT_KEY_REPEAT and WINDOW_EVENT_FOCUS, for programs that edit text. */
	bool edits_text;
	/* Short of memory, a frame that cannot begin is offered again later, and events are dropped. */
	bool waits_for_memory;
	/* Up to WINDOW_MAX_BUFFERS, or 0 for the back end's default. Wayland raises 1 to 2. */
	uint32_t buffers;
	/* Neither may be NULL, unless the window is headless. */
	const char *title, *app_id;
};

/* A one-line message, with no newline. */
struct window_error {
	char text[512];
};

struct window_size {
	int32_t width, height;
	/* Buffer pixels for WINDOW_SCALE_ONE units of surface space. */
	int32_t scale;
};

enum window_event_type {
	/* It is time to paint: call window_begin(). */
	WINDOW_EVENT_FRAME,
	/* window_size() has changed. The tracker has the new size, and all of it is damaged. */
	WINDOW_EVENT_RESIZE,
	WINDOW_EVENT_KEY,
	/* The key that is held types again, at the rate that the server sets. */
	WINDOW_EVENT_KEY_REPEAT,
	/* The window gained or lost the keyboard. On X11 with no window manager it may never come. */
	WINDOW_EVENT_FOCUS,
	/* The modifiers or window_keymap() changed. On X11 it waits for the next input event. */
	WINDOW_EVENT_MODIFIERS,
	WINDOW_EVENT_POINTER_MOTION,
	WINDOW_EVENT_POINTER_BUTTON,
	WINDOW_EVENT_POINTER_SCROLL,
	WINDOW_EVENT_POINTER_LEAVE,
	/* The descriptor given to window_watch_fd() is readable or closed. */
	WINDOW_EVENT_FD,
	WINDOW_EVENT_TIMEOUT,
	/* The user closed the window, or SIGINT or SIGTERM arrived. */
	WINDOW_EVENT_CLOSE,
	/* The window is unusable; see window_failure(). Later waits return this too, until a signal. */
	WINDOW_EVENT_FAILED,
};

struct window_key {
	/* An XKB_KEY_ value, under the current layout and modifiers. */
	uint32_t keysym;
	/* The evdev code. */
	uint32_t code;
	/* Held keys are released when the window loses the focus. */
	bool pressed;
	/* The UTF-8 that a press types. It may be empty or a control character. */
	char text[16];
};

/* As in wl_keyboard.modifiers. */
struct window_modifiers {
	uint32_t depressed, latched, locked, layout;
};

struct window_pointer {
	double x, y;
	/* The evdev code, such as BTN_LEFT. */
	uint32_t button;
	bool pressed;
	/* In wheel notches. Positive is right and down. */
	double scroll_x, scroll_y;
};

struct window_event {
	enum window_event_type type;
	union {
		struct window_key key;
		struct window_modifiers modifiers;
		struct window_pointer pointer;
		bool focused;
	};
};

/* Opens a window whose first size and scale are known, or returns NULL and fills `error`. */
struct window *window_create(const struct window_options *options, struct window_error *error);

/* Accepts NULL. */
void window_destroy(struct window *window);

/* Returns the back end in use, never WINDOW_BACKEND_AUTO. */
enum window_backend window_backend(const struct window *window);

struct window_size window_size(const struct window *window);

/* Requests at least this size. The server may override it; see WINDOW_EVENT_RESIZE. */
void window_request_size(struct window *window, int32_t width, int32_t height);

/* Returns the window's tracker, which stays the same for the window's lifetime. */
struct dmg_tracker *window_tracker(struct window *window);

/* Returns the keymap of the last WINDOW_EVENT_MODIFIERS, or NULL. Valid until the next wait. */
struct xkb_keymap *window_keymap(const struct window *window);

/* Makes window_wait() watch one more descriptor, or none for -1. */
void window_watch_fd(struct window *window, int fd);

/*
 * Sleeps until there is an event, or for `timeout_ms` unless that is negative. A frame is due when
 * the window is visible, the display is ready for one, and either the tracker holds damage or the
 * program is `animating`. A headless window is always ready. No frame may be open.
 */
struct window_event window_wait(struct window *window, bool animating, int timeout_ms);

/*
 * Begins a frame. On anything but DMG_OK there is nothing to paint: go back to window_wait(), which
 * offers the frame again when it can, or reports the failure. The image is x8r8g8b8, except on X11
 * screens of another depth.
 */
enum dmg_status window_begin(struct window *window, struct dmg_canvas *canvas);

/*
 * Presents and ends the frame. `sent` may be NULL, and its boxes are valid until the next commit.
 * window_wait() reports a failure.
 */
enum dmg_status window_commit(struct window *window, struct dmg_cover *sent);

/* Ends the frame without presenting it. window_wait() offers its damage again after a pause. */
void window_abort(struct window *window);

/* Returns the last frame committed, or NULL. It is valid until the next wait or begin. */
pixman_image_t *window_last_image(const struct window *window);

/*
 * Waits until the server has received every frame. Returns false if the window has failed, as it
 * does when the server has not answered in WINDOW_SYNC_SECONDS. After SIGINT or SIGTERM it returns
 * true at once.
 */
bool window_sync(struct window *window);

/* Returns one line that says why the window failed, or NULL if it has not. */
const char *window_failure(const struct window *window);

#endif
