/*
 * The window that the sample programs share, on Wayland, on X11 or with no display. A program is
 * one loop around window_wait(). Every size and position is in pixels of the window's buffer,
 * unless its comment says otherwise. A process has one window at a time.
 */
#ifndef EXAMPLES_COMMON_WINDOW_H
#define EXAMPLES_COMMON_WINDOW_H

#include <damage/tracker.h>
#include <xkbcommon/xkbcommon-keysyms.h>

struct window;
struct xkb_keymap;

enum window_backend {
	/* Wayland if the environment names a compositor that answers, else X11. Never headless. */
	WINDOW_BACKEND_AUTO,
	WINDOW_BACKEND_WAYLAND,
	WINDOW_BACKEND_X11,
	WINDOW_BACKEND_HEADLESS,
};

/* The names of enum window_backend, in order and ended by NULL, as cli_parse_choice() takes. */
extern const char *const window_backend_names[];

enum {
	WINDOW_MAX_BUFFERS = 4,
	/* Scales are counted in 120ths, as Wayland does. */
	WINDOW_SCALE_ONE = 120,
	WINDOW_SYNC_SECONDS = 10,
};

struct window_options {
	enum window_backend backend;
	/* In surface space: the buffer is larger on a scaled output. The server may overrule it. */
	int32_t width, height;
	bool fullscreen;
	/* Asks for WINDOW_EVENT_MODIFIERS, to pass the keyboard on to other programs. */
	bool reports_modifiers;
	/* Up to WINDOW_MAX_BUFFERS, or 0 for the back end's default. Wayland raises 1 to 2. */
	uint32_t buffers;
	/* Neither may be NULL, unless the window is headless. */
	const char *title, *app_id;
};

/* One line for people, with no newline. */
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
	/* The modifiers or window_keymap() have changed. X11 tells with the next key or pointer event.
	 */
	WINDOW_EVENT_MODIFIERS,
	WINDOW_EVENT_POINTER_MOTION,
	WINDOW_EVENT_POINTER_BUTTON,
	WINDOW_EVENT_POINTER_SCROLL,
	WINDOW_EVENT_POINTER_LEAVE,
	/* The descriptor given to window_watch_fd() is readable or closed. */
	WINDOW_EVENT_FD,
	WINDOW_EVENT_TIMEOUT,
	/* The user closed the window, or SIGINT or SIGTERM came. */
	WINDOW_EVENT_CLOSE,
	/* The window is of no more use, and window_failure() says why. Every later wait gives this. */
	WINDOW_EVENT_FAILED,
};

struct window_key {
	/* An XKB_KEY_ value, under the current layout and modifiers. */
	uint32_t keysym;
	/* The evdev code. */
	uint32_t code;
	/* Held keys do not repeat, and they are released when the window loses the focus. */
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
	/* In notches of a wheel, rightward and downward. */
	double scroll_x, scroll_y;
};

struct window_event {
	enum window_event_type type;
	union {
		struct window_key key;
		struct window_modifiers modifiers;
		struct window_pointer pointer;
	};
};

/* Opens a window whose first size and scale are known, or returns NULL and fills `error`. */
struct window *window_create(const struct window_options *options, struct window_error *error);

/* Takes NULL. */
void window_destroy(struct window *window);

/* Returns the back end in use, never WINDOW_BACKEND_AUTO. */
enum window_backend window_backend(const struct window *window);

struct window_size window_size(const struct window *window);

/* Asks for at least this size, which the server may overrule. WINDOW_EVENT_RESIZE tells of a
 * change. */
void window_request_size(struct window *window, int32_t width, int32_t height);

/* Returns the window's own tracker, the same one for its life. */
struct dmg_tracker *window_tracker(struct window *window);

/* Returns the keymap of the latest WINDOW_EVENT_MODIFIERS, or NULL. It lasts until the next wait.
 */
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
 * Shows and ends the frame. `sent` may be NULL, and its boxes last until the next commit.
 * window_wait() reports a failure.
 */
enum dmg_status window_commit(struct window *window, struct dmg_cover *sent);

/* Returns the last frame committed, or NULL. It is valid until the next wait or begin. */
pixman_image_t *window_last_image(const struct window *window);

/*
 * Waits until the server has received every frame. Returns false if the window has failed, as it
 * does when the server has not answered in WINDOW_SYNC_SECONDS.
 */
bool window_sync(struct window *window);

/* Returns one line that says why the window failed, or NULL if it has not. */
const char *window_failure(const struct window *window);

#endif
