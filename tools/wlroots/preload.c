/*
 * What damage-wlroots preloads. It may land in a shell, or in a compositor of any wlroots version,
 * so it links libc alone and treats wlroots' types as opaque. Its functions forward to wlroots
 * until wlroots 0.18 has chosen pixman, and only then is the module opened.
 */
#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "environment.h"
#include "loaded.h"
#include "module.h"

#define EXPORT __attribute__((visibility("default")))

struct wlr_backend;
union pixman_image;

EXPORT struct wlr_renderer *wlr_renderer_autocreate(struct wlr_backend *backend);
EXPORT bool wlr_renderer_is_pixman(struct wlr_renderer *renderer);
EXPORT union pixman_image *wlr_pixman_renderer_get_buffer_image(
	struct wlr_renderer *renderer, struct wlr_buffer *buffer);
EXPORT ring_rotate_function wlr_damage_ring_rotate_buffer;
EXPORT ring_query_function wlr_damage_ring_get_buffer_damage;

/* This file as LD_PRELOAD names it, and the module beside it. */
static const char *own_entry = "";
static char module_path[PATH_MAX];

/* The path of the process's wlroots, once it has been seen. */
static const char *wlroots;
static bool is_supported;
/* The process that still has to say what was done, or 0. Its forks say nothing. */
static pid_t undecided;
static const struct module *module;
static bool keeps_detail;

__attribute__((format(printf, 1, 2))) static void say(const char *format, ...) {
	char text[2 * PATH_MAX];
	va_list arguments;
	va_start(arguments, format);
	vsnprintf(text, sizeof(text), format, arguments);
	va_end(arguments);
	fprintf(stderr, "damage-wlroots: %s %s\n", program_invocation_short_name, text);
	undecided = 0;
}

/* Returns whether the process has wlroots. If so it is the compositor, and the preload ends here.
 */
static bool detect_wlroots(void) {
	static const char supported[] = "libwlroots-" MODULE_WLROOTS_VERSION ".so";
	if (wlroots == NULL && (wlroots = loaded_library("libwlroots")) != NULL) {
		environment_remove_preload(own_entry);
		is_supported = strncmp(basename(wlroots), supported, strlen(supported)) == 0;
		undecided = getpid();
		if (!is_supported) {
			say("runs unchanged: it uses %s, not wlroots " MODULE_WLROOTS_VERSION,
				basename(wlroots));
		}
	}
	return wlroots != NULL;
}

static void locate_files(void) {
	Dl_info self;
	char path[PATH_MAX];
	if (dladdr(&own_entry, &self) != 0) {
		own_entry = self.dli_fname;
	}
	if (realpath(own_entry, path) != NULL) {
		snprintf(module_path, sizeof(module_path), "%.*swlroots-" MODULE_WLROOTS_VERSION ".so",
			(int)(basename(path) - path), path);
	}
}

__attribute__((constructor)) static void start(void) {
	const int error = errno;
	locate_files();
	const bool is_first = environment_take_first();
	const bool has_wlroots = detect_wlroots();
	if (!has_wlroots && loaded_library("libwayland-server.so") != NULL) {
		// Another kind of compositor, whose clients must not inherit the preload either.
		environment_remove_preload(own_entry);
		say("runs unchanged: it does not link a shared wlroots");
	} else if (!has_wlroots && is_first) {
		say("runs unchanged: it does not link wlroots, but may start a compositor that does");
	}
	errno = error;
}

__attribute__((destructor)) static void finish(void) {
	if (undecided == getpid()) {
		say("ran unchanged: it never asked wlroots to choose a renderer");
	}
}

/* Stores wlroots' own function in the pointer at `function`. */
static void find_stock(const char *name, void *function) {
	// RTLD_NEXT does not reach a wlroots that a plug-in or an interpreter opened privately.
	const bool has_wlroots = detect_wlroots();
	void *address = dlsym(RTLD_NEXT, name);
	if (address == NULL && has_wlroots) {
		address = dlsym(dlopen(wlroots, RTLD_LAZY | RTLD_NOLOAD), name);
	}
	if (address == NULL) {
		say("calls %s, which no library defines", name);
		_exit(127);
	}
	memcpy(function, &address, sizeof(address));
}

/* Declares `stock`, wlroots' own version of `function`. */
#define DECLARE_STOCK(function) \
	static __typeof__(function) *stock; \
	if (stock == NULL) { \
		find_stock(#function, (void *)&stock); \
	}

/* Returns a function that the compositor uses and that needs pixman's own objects, or NULL. */
static const char *find_pixman_accessor(void) {
	static const char *const accessors[] = {
		"wlr_pixman_renderer_get_buffer_image", "wlr_pixman_texture_get_image"};
	for (size_t i = 0; i < sizeof(accessors) / sizeof(*accessors); i++) {
		if (loaded_importer(accessors[i], (const char *const[]){wlroots, own_entry}) != NULL) {
			return accessors[i];
		}
	}
	return NULL;
}

static bool open_module(void) {
	void *handle = dlopen(module_path, RTLD_NOW | RTLD_LOCAL);
	module = handle != NULL ? dlsym(handle, MODULE_SYMBOL) : NULL;
	return module != NULL;
}

/* Returns libdamage's renderer in place of `chosen`, or NULL. Says which, and why. */
static struct wlr_renderer *replace(struct wlr_renderer *chosen) {
	if (chosen == NULL || !wlr_renderer_is_pixman(chosen)) {
		say("runs unchanged: wlroots %s", chosen ? "chose a GPU renderer" : "found no renderer");
		return NULL;
	}
	const char *accessor = find_pixman_accessor();
	if (accessor != NULL) {
		say("runs unchanged: it needs pixman's renderer for %s", accessor);
		return NULL;
	}
	if (module == NULL && !open_module()) {
		say("runs unchanged: %s", dlerror());
		return NULL;
	}
	struct wlr_renderer *ours = module->replace_renderer(chosen);
	say(ours != NULL ? "paints with libdamage in place of pixman, and keeps detailed damage"
					 : "runs unchanged: libdamage's renderer could not be created");
	return ours;
}

/* wlroots chooses first, so its rules and WLR_RENDERER hold. */
struct wlr_renderer *wlr_renderer_autocreate(struct wlr_backend *backend) {
	DECLARE_STOCK(wlr_renderer_autocreate)
	struct wlr_renderer *chosen = stock(backend);
	struct wlr_renderer *ours = is_supported ? replace(chosen) : NULL;
	keeps_detail = ours != NULL;
	return ours != NULL ? ours : chosen;
}

static bool is_ours(const struct wlr_renderer *renderer) {
	return module != NULL && module->owns_renderer(renderer);
}

/* Compositors ask this to learn whether they paint on the CPU. */
bool wlr_renderer_is_pixman(struct wlr_renderer *renderer) {
	DECLARE_STOCK(wlr_renderer_is_pixman)
	return is_ours(renderer) || stock(renderer);
}

/* For a plug-in that is loaded after the choice: wlroots' own check would now let ours through. */
union pixman_image *wlr_pixman_renderer_get_buffer_image(
	struct wlr_renderer *renderer, struct wlr_buffer *buffer) {
	DECLARE_STOCK(wlr_pixman_renderer_get_buffer_image)
	return is_ours(renderer) ? NULL : stock(renderer, buffer);
}

void wlr_damage_ring_rotate_buffer(
	struct wlr_damage_ring *ring, struct wlr_buffer *buffer, struct pixman_region32 *damage) {
	DECLARE_STOCK(wlr_damage_ring_rotate_buffer)
	if (keeps_detail) {
		module->rotate_ring(stock, ring, buffer, damage);
	} else {
		stock(ring, buffer, damage);
	}
}

void wlr_damage_ring_get_buffer_damage(
	struct wlr_damage_ring *ring, int age, struct pixman_region32 *damage) {
	DECLARE_STOCK(wlr_damage_ring_get_buffer_damage)
	if (keeps_detail) {
		module->query_ring(stock, ring, age, damage);
	} else {
		stock(ring, age, damage);
	}
}
