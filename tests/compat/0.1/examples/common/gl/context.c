/* An EGL context, with a surface for a window on a display and framebuffers for a headless one. */
#include "process.h"
#include "state.h"

#include <EGL/eglext.h>
#include <stdio.h>
#include <string.h>
#if HAVE_WAYLAND_EGL
#include <wayland-egl.h>
#endif

/* Older headers lack these. */
#ifndef EGL_PLATFORM_XCB_EXT
#define EGL_PLATFORM_XCB_EXT 0x31DC
#define EGL_PLATFORM_XCB_SCREEN_EXT 0x31DE
#endif

enum {
	MAX_CONFIGS = 256
};

static const struct {
	EGLenum name;
	/* The end of the extension's name, which has several vendors' prefixes. */
	const char *extension;
} platforms[] = {
	[WINDOW_BACKEND_WAYLAND] = {EGL_PLATFORM_WAYLAND_KHR, "_platform_wayland"},
	[WINDOW_BACKEND_X11] = {EGL_PLATFORM_XCB_EXT, "_platform_xcb"},
	[WINDOW_BACKEND_HEADLESS] = {EGL_PLATFORM_SURFACELESS_MESA, "_platform_surfaceless"},
};

/* Each step returns the reason that it failed, or NULL. */
static const char *open_display(struct window_gl *gl, const struct window_native *native) {
	const enum window_backend backend = gl->window->backend;
	const char *extensions = eglQueryString(EGL_NO_DISPLAY, EGL_EXTENSIONS);
	if (!extensions || !strstr(extensions, platforms[backend].extension)) {
		return "no EGL driver is installed for this back end";
	}
	const EGLAttrib screen[] = {EGL_PLATFORM_XCB_SCREEN_EXT, native->screen, EGL_NONE};
	gl->display = eglGetPlatformDisplay(
		platforms[backend].name, native->display, backend == WINDOW_BACKEND_X11 ? screen : NULL);
	return gl->display && eglInitialize(gl->display, NULL, NULL) ? NULL
																 : "the EGL driver does not start";
}

static EGLint attribute(const struct window_gl *gl, EGLConfig config, EGLint name) {
	EGLint value = 0;
	eglGetConfigAttrib(gl->display, config, name, &value);
	return value;
}

/* EGL takes the sizes for minimums and lists deeper configs first. */
static EGLConfig choose_config(const struct window_gl *gl, const struct window_native *native) {
	const EGLint wanted[] = {EGL_SURFACE_TYPE, native->display ? EGL_WINDOW_BIT : 0,
		EGL_RENDERABLE_TYPE, EGL_OPENGL_ES2_BIT, EGL_RED_SIZE, 8, EGL_GREEN_SIZE, 8, EGL_BLUE_SIZE,
		8, EGL_NONE};
	EGLConfig configs[MAX_CONFIGS], fallback = NULL;
	EGLint count = 0;
	eglChooseConfig(gl->display, wanted, configs, MAX_CONFIGS, &count);
	for (EGLint i = 0; i < count; i++) {
		if (attribute(gl, configs[i], EGL_RED_SIZE) != 8 ||
			attribute(gl, configs[i], EGL_SAMPLES) > 0) {
			continue;
		}
		if (!native->visual ||
			(uint32_t)attribute(gl, configs[i], EGL_NATIVE_VISUAL_ID) == native->visual) {
			return configs[i];
		}
		fallback = fallback ? fallback : configs[i];
	}
	return fallback;
}

static const char *create_context(struct window_gl *gl, EGLConfig config) {
	eglBindAPI(EGL_OPENGL_ES_API);
	for (EGLint version = 3; version >= 2 && !gl->context; version--) {
		const EGLint attributes[] = {EGL_CONTEXT_CLIENT_VERSION, version, EGL_NONE};
		gl->context = eglCreateContext(gl->display, config, EGL_NO_CONTEXT, attributes);
	}
	return gl->context ? NULL : "EGL gives no OpenGL ES context";
}

static const char *create_surface(
	struct window_gl *gl, EGLConfig config, struct window_native *native) {
	void *target = &native->id;
	if (gl->window->backend == WINDOW_BACKEND_WAYLAND) {
#if HAVE_WAYLAND_EGL
		target = gl->wayland_window =
			wl_egl_window_create(native->surface, gl->size.width, gl->size.height);
#else
		return "this program was built without wayland-egl";
#endif
	}
	gl->surface = eglCreatePlatformWindowSurface(gl->display, config, target, NULL);
	if (!gl->surface || !eglMakeCurrent(gl->display, gl->surface, gl->surface, gl->context)) {
		return "EGL cannot draw into this window";
	}
	/* The window paces frames itself. EGL's own wait would never end while it is hidden. */
	eglSwapInterval(gl->display, 0);
	const enum dmg_status status =
		dmg_egl_swapper_create(gl->display, gl->surface, gl->window->tracker, NULL, &gl->swapper);
	return status == DMG_OK ? NULL : dmg_status_text(status);
}

static const char *create_framebuffers(struct window_gl *gl, uint32_t count) {
	if (!eglMakeCurrent(gl->display, EGL_NO_SURFACE, EGL_NO_SURFACE, gl->context)) {
		return "EGL cannot draw without a surface";
	}
	gl->buffer_count = count;
	glGenTextures((GLsizei)count, gl->textures);
	glGenFramebuffers((GLsizei)count, gl->framebuffers);
	for (uint32_t i = 0; i < count; i++) {
		glBindTexture(GL_TEXTURE_2D, gl->textures[i]);
		glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, gl->size.width, gl->size.height, 0, GL_RGBA,
			GL_UNSIGNED_BYTE, NULL);
		glBindFramebuffer(GL_FRAMEBUFFER, gl->framebuffers[i]);
		glFramebufferTexture2D(
			GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, gl->textures[i], 0);
		if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
			return "the driver makes no framebuffer of this size";
		}
	}
	glBindTexture(GL_TEXTURE_2D, 0);
	return NULL;
}

static const char *start(struct window_gl *gl) {
	struct window_native native = gl->window->driver->native(gl->window);
	const char *reason = open_display(gl, &native);
	if (reason) {
		return reason;
	}
	EGLConfig config = choose_config(gl, &native);
	reason = config ? create_context(gl, config) : "EGL has no config with 8-bit channels";
	if (reason) {
		return reason;
	}
	return native.display ? create_surface(gl, config, &native)
						  : create_framebuffers(gl, native.buffers);
}

bool gl_context_start(struct window_gl *gl, struct window_error *error) {
	gl->size = gl->window->size;
	/* Mesa warns of each driver that it tries before the one that works. */
	const int saved_stderr = process_mute_stderr();
	const char *reason = start(gl);
	process_restore_stderr(saved_stderr);
	if (reason) {
		snprintf(error->text, sizeof(error->text), "cannot start GL on %s: %s",
			window_backend_names[gl->window->backend], reason);
	}
	return !reason;
}

/* The context takes its textures and framebuffers with it. */
void gl_context_finish(struct window_gl *gl) {
	dmg_egl_swapper_destroy(gl->swapper);
	if (gl->display) {
		eglMakeCurrent(gl->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
		if (gl->surface) {
			eglDestroySurface(gl->display, gl->surface);
		}
		if (gl->context) {
			eglDestroyContext(gl->display, gl->context);
		}
		eglTerminate(gl->display);
		eglReleaseThread();
	}
#if HAVE_WAYLAND_EGL
	if (gl->wayland_window) {
		wl_egl_window_destroy(gl->wayland_window);
	}
#endif
}

/* An X11 surface follows its window unasked, and a headless window keeps its size. */
void gl_context_follow_size(struct window_gl *gl) {
#if HAVE_WAYLAND_EGL
	if (gl->wayland_window && !window_size_equal(gl->size, gl->window->size)) {
		wl_egl_window_resize(
			gl->wayland_window, gl->window->size.width, gl->window->size.height, 0, 0);
	}
#endif
	gl->size = gl->window->size;
}
