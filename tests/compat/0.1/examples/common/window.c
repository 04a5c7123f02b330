/* A window's life, size and frames, whatever its back end. */
#include "driver.h"
#include "process.h"
#include "snapshot.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xkbcommon/xkbcommon.h>

const char *const window_backend_names[] = {"auto", "wayland", "x11", "headless", NULL};

static const struct window_driver *const drivers[] = {
#if HAVE_WAYLAND
	[WINDOW_BACKEND_WAYLAND] = &wayland_driver,
#endif
#if HAVE_X11
	[WINDOW_BACKEND_X11] = &x11_driver,
#endif
	[WINDOW_BACKEND_HEADLESS] = &headless_driver,
};

void window_fail(struct window *window, const char *format, ...) {
	if (window_failure(window)) {
		return;
	}
	char *text = window->failure.text;
	va_list arguments;
	va_start(arguments, format);
	vsnprintf(text, sizeof(window->failure.text), format, arguments);
	va_end(arguments);
	/* Parts of a reason come from the environment or the server. */
	for (; *text; text++) {
		if ((uint8_t)*text < ' ') {
			*text = ' ';
		}
	}
}

const char *window_failure(const struct window *window) {
	return window->failure.text[0] ? window->failure.text : NULL;
}

enum dmg_status window_check(struct window *window, const char *action, enum dmg_status status) {
	if (status < 0) {
		window_fail(window, "cannot %s: %s", action,
			status == DMG_ERROR_SYSTEM ? strerror(errno) : dmg_status_text(status));
	}
	return status;
}

void *window_allocate(struct window *window, size_t size) {
	void *memory = calloc(1, size);
	if (!memory) {
		window_check(window, "open a window", DMG_ERROR_NO_MEMORY);
	}
	return memory;
}

bool window_size_equal(struct window_size a, struct window_size b) {
	return a.width == b.width && a.height == b.height && a.scale == b.scale;
}

int32_t window_scale_length(int32_t length, int32_t scale) {
	const int64_t scaled = ((int64_t)length * scale + WINDOW_SCALE_ONE / 2) / WINDOW_SCALE_ONE;
	return scaled < 1 ? 1 : scaled > INT32_MAX ? INT32_MAX : (int32_t)scaled;
}

static void drop_kept_image(struct window *window) {
	if (window->kept_image) {
		pixman_image_unref(window->kept_image);
		window->kept_image = NULL;
	}
}

void window_apply_size(struct window *window) {
	if (window->last_image) {
		window->kept_image = snapshot_take(window->last_image);
		window->last_image = NULL;
	}
	const struct window_size size = window->wanted_size;
	const enum dmg_status status = dmg_tracker_resize(window->tracker, size.width, size.height);
	if (status != DMG_OK) {
		window_fail(window, "cannot make a window of %dx%d pixels: %s", size.width, size.height,
			dmg_status_text(status));
		return;
	}
	/* A new scale changes every pixel even if their number stays. */
	dmg_accumulator_add_all(dmg_tracker_damage(window->tracker));
	window->size = size;
}

static void open_window(struct window *window, const struct window_options *options) {
	if (!window->driver) {
		window_fail(window, "this program was built without the %s back end",
			window_backend_names[window->backend]);
		return;
	}
	const enum dmg_status status = options->buffers > WINDOW_MAX_BUFFERS
		? DMG_ERROR_INVALID
		: dmg_tracker_create(options->width, options->height, NULL, &window->tracker);
	if (window_check(window, "open a window", status) != DMG_OK) {
		return;
	}
	window->reports_modifiers = options->reports_modifiers;
	window->driver->open(window, options);
	if (window_failure(window)) {
		return;
	}
	window_apply_size(window);
	/* Not earlier, so that a signal still ends a wait for a server that never answers. */
	if (!process_catch_close_signals()) {
		window_check(window, "watch for signals", DMG_ERROR_SYSTEM);
	}
}

/* A reason for failure joins those that `error` already holds. */
static struct window *try_backend(
	enum window_backend backend, const struct window_options *options, struct window_error *error) {
	const char *reason = dmg_status_text(DMG_ERROR_NO_MEMORY);
	struct window *window = malloc(sizeof(*window));
	if (window) {
		*window = (struct window){.backend = backend, .driver = drivers[backend], .watched_fd = -1};
		open_window(window, options);
		reason = window_failure(window);
	}
	if (!reason) {
		return window;
	}
	const size_t used = strlen(error->text);
	snprintf(error->text + used, sizeof(error->text) - used, "%s%.250s", used ? "; " : "", reason);
	window_destroy(window);
	return NULL;
}

static bool environment_has(const char *name) {
	const char *value = getenv(name);
	return value && *value;
}

struct window *window_create(const struct window_options *options, struct window_error *error) {
	error->text[0] = '\0';
	process_survive_file_limits();
	if (options->backend != WINDOW_BACKEND_AUTO) {
		return try_backend(options->backend, options, error);
	}
	struct window *window = NULL;
	if (environment_has("WAYLAND_DISPLAY") || environment_has("WAYLAND_SOCKET")) {
		window = try_backend(WINDOW_BACKEND_WAYLAND, options, error);
	}
	if (!window && environment_has("DISPLAY")) {
		window = try_backend(WINDOW_BACKEND_X11, options, error);
	}
	if (!window && !error->text[0]) {
		*error = (struct window_error){
			"no display: set WAYLAND_DISPLAY or DISPLAY, or use --backend headless"};
	}
	return window;
}

void window_destroy(struct window *window) {
	if (!window) {
		return;
	}
	if (window->state) {
		window->driver->close(window);
	}
	drop_kept_image(window);
	dmg_tracker_destroy(window->tracker);
	xkb_keymap_unref(window->keymap);
	free(window->events);
	free(window);
}

enum window_backend window_backend(const struct window *window) {
	return window->backend;
}

struct window_size window_size(const struct window *window) {
	return window->size;
}

void window_request_size(struct window *window, int32_t width, int32_t height) {
	if (window->driver->request_size) {
		window->driver->request_size(window, width, height);
	} else {
		window->wanted_size.width = width;
		window->wanted_size.height = height;
	}
}

struct dmg_tracker *window_tracker(struct window *window) {
	return window->tracker;
}

struct xkb_keymap *window_keymap(const struct window *window) {
	return window->keymap;
}

enum dmg_status window_note_outcome(
	struct window *window, const char *action, enum dmg_status status) {
	window->stalled = status == DMG_NO_BUFFER || status == DMG_SOCKET_FULL;
	if (status == DMG_ERROR_CONNECTION) {
		/* The driver can say more about why. */
		window->driver->dispatch(window, WINDOW_AT_ONCE);
	} else if (status == DMG_ERROR_TOO_LARGE) {
		/* The tracker took the sides, so it is their product. */
		window_fail(window, "a buffer of %dx%d pixels is too large to share with the server",
			window->size.width, window->size.height);
	}
	return window_check(window, action, status);
}

bool window_can_begin(const struct window *window) {
	return !window_failure(window) && window_size_equal(window->size, window->wanted_size);
}

void window_before_commit(struct window *window) {
	if (window->driver->before_commit) {
		window->driver->before_commit(window);
	}
}

enum dmg_status window_after_commit(struct window *window, enum dmg_status status) {
	if (status == DMG_OK) {
		window->retry_time = WINDOW_AT_ONCE;
		if (window->driver->after_commit) {
			window->driver->after_commit(window);
		}
	}
	return status;
}

enum dmg_status window_begin(struct window *window, struct dmg_canvas *canvas) {
	if (!window_can_begin(window)) {
		return DMG_IDLE;
	}
	const enum dmg_status status = window->driver->begin(window, canvas);
	if (status == DMG_OK) {
		window->open_image = canvas->image;
	}
	return window_note_outcome(window, "begin a frame", status);
}

enum dmg_status window_commit(struct window *window, struct dmg_cover *sent) {
	window_before_commit(window);
	const enum dmg_status status =
		window_after_commit(window, window->driver->commit(window, sent));
	if (status == DMG_OK) {
		drop_kept_image(window);
		window->last_image = window->open_image;
	} else if (window->last_image == window->open_image) {
		window->last_image = NULL;
	}
	window->open_image = NULL;
	return window_note_outcome(window, "present a frame", status);
}

pixman_image_t *window_last_image(const struct window *window) {
	return window->last_image ? window->last_image : window->kept_image;
}
