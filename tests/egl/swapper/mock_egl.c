/* The EGL entry points that the swapper calls, and their checks. */
#include "mock_egl.h"

#include <EGL/eglext.h>
#include <check.h>
#include <string.h>

enum {
	UNDEFINED = 0xee,
};

struct driver driver;

static bool has_extension(const char *extension) {
	return strstr(driver.extensions, extension) != NULL;
}

static bool contains(const struct rects *rects, int x, int y) {
	const int from_bottom = SIDE - 1 - y;
	for (EGLint i = 0; i < rects->count; i++) {
		const EGLint *rect = rects->items[i];
		if (x >= rect[0] && x < rect[0] + rect[2] && from_bottom >= rect[1] &&
			from_bottom < rect[1] + rect[3]) {
			return true;
		}
	}
	return rects->count == 0;
}

static void record(struct rects *rects, const EGLint *given, EGLint count) {
	ck_assert(count >= 0 && count <= MAX_RECTS);
	rects->count = count;
	if (count > 0) {
		memcpy(rects->items, given, (size_t)count * sizeof(*rects->items));
	}
}

void driver_draw(const struct picture *picture, struct dmg_boxes boxes) {
	struct picture *back = &driver.buffers[driver.back];
	const struct rects *region = driver.region_is_set ? &driver.region : &(struct rects){0};
	// Without EGL_EXT_buffer_age, the contents inside the region are undefined.
	for (int i = 0; i < SIDE * SIDE && !has_extension("EGL_EXT_buffer_age"); i++) {
		if (contains(region, i % SIDE, i / SIDE)) {
			back->at[i / SIDE][i % SIDE] = UNDEFINED;
		}
	}
	driver.was_drawn = true;
	int outside = 0;
	for (const pixman_box32_t *box = boxes.items; box < boxes.items + boxes.count; box++) {
		for (int y = box->y1; y < box->y2; y++) {
			for (int x = box->x1; x < box->x2; x++) {
				outside += !contains(region, x, y);
				back->at[y][x] = picture->at[y][x];
			}
		}
	}
	ck_assert_int_eq(outside, 0);
}

static EGLBoolean swap(const char *name, const EGLint *rects, EGLint count) {
	if (driver.swap_error != 0) {
		return EGL_FALSE;
	}
	driver.swapped_by = name;
	driver.swaps++;
	record(&driver.damage, rects, count);
	for (int i = 0; i < SIDE * SIDE; i++) {
		if (contains(&driver.damage, i % SIDE, i / SIDE)) {
			driver.screen.at[i / SIDE][i % SIDE] =
				driver.buffers[driver.back].at[i / SIDE][i % SIDE];
		}
	}
	for (int i = 0; i < BUFFERS; i++) {
		driver.ages[i] = i == driver.back ? 1 : driver.ages[i] + (driver.ages[i] > 0);
	}
	// Cycle through the buffers irregularly, to produce ages of 1, 2, 3 and more.
	driver.back = (driver.back + driver.swaps % 5) % BUFFERS;
	driver.age_was_asked = driver.region_is_set = driver.was_drawn = false;
	return EGL_TRUE;
}

static EGLBoolean swap_khr(EGLDisplay dpy, EGLSurface surface, const EGLint *rects, EGLint count) {
	(void)dpy, (void)surface;
	ck_assert(has_extension("EGL_KHR_swap_buffers_with_damage"));
	return swap("KHR", rects, count);
}

static EGLBoolean swap_ext(EGLDisplay dpy, EGLSurface surface, const EGLint *rects, EGLint count) {
	(void)dpy, (void)surface;
	ck_assert(has_extension("EGL_EXT_swap_buffers_with_damage"));
	return swap("EXT", rects, count);
}

static EGLBoolean set_region(EGLDisplay dpy, EGLSurface surface, EGLint *rects, EGLint count) {
	(void)dpy, (void)surface;
	ck_assert(has_extension("EGL_KHR_partial_update") && driver.age_was_asked && !driver.preserves);
	// Once drawing has begun, even a call that fails leaves the whole buffer undefined.
	ck_assert(!driver.region_is_set && !driver.was_drawn);
	if (driver.refuses_region) {
		return EGL_FALSE;
	}
	record(&driver.region, rects, count);
	driver.region_is_set = true;
	return EGL_TRUE;
}

EGLBoolean eglSwapBuffers(EGLDisplay dpy, EGLSurface surface) {
	(void)dpy, (void)surface;
	return swap("plain", NULL, 0);
}

/* Like Mesa's, it returns functions whether or not they are advertised. */
__eglMustCastToProperFunctionPointerType eglGetProcAddress(const char *procname) {
	typedef __eglMustCastToProperFunctionPointerType function;
	if (strcmp(procname, "eglSwapBuffersWithDamageKHR") == 0) {
		return (function)swap_khr;
	}
	if (strcmp(procname, "eglSwapBuffersWithDamageEXT") == 0) {
		return (function)swap_ext;
	}
	return strcmp(procname, "eglSetDamageRegionKHR") == 0 ? (function)set_region : NULL;
}

const char *eglQueryString(EGLDisplay dpy, EGLint name) {
	return dpy != EGL_NO_DISPLAY && name == EGL_EXTENSIONS ? driver.extensions : NULL;
}

EGLBoolean eglQuerySurface(EGLDisplay dpy, EGLSurface surface, EGLint attribute, EGLint *value) {
	if (dpy == EGL_NO_DISPLAY || surface == EGL_NO_SURFACE) {
		return EGL_FALSE;
	}
	if (attribute == EGL_BUFFER_AGE_EXT) {
		ck_assert(has_extension("EGL_EXT_buffer_age") || has_extension("EGL_KHR_partial_update"));
		driver.age_was_asked = true;
		*value = driver.ages[driver.back];
	} else if (attribute == EGL_SWAP_BEHAVIOR) {
		*value = driver.preserves ? EGL_BUFFER_PRESERVED : EGL_BUFFER_DESTROYED;
	} else {
		ck_assert(attribute == EGL_WIDTH || attribute == EGL_HEIGHT);
		*value = attribute == EGL_WIDTH ? driver.width : driver.height;
	}
	return EGL_TRUE;
}

EGLSurface eglGetCurrentSurface(EGLint readdraw) {
	return driver.is_current && readdraw == EGL_DRAW ? &driver : EGL_NO_SURFACE;
}

EGLint eglGetError(void) {
	const EGLint error = driver.swap_error;
	driver.swap_error = 0;
	return error != 0 ? error : EGL_SUCCESS;
}
