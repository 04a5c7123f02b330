/*
 * A mock EGL: a strict model of a driver and a compositor. It covers what llvmpipe cannot: partial
 * update, every combination of extensions, and failing swaps.
 */
#ifndef TESTS_EGL_SWAPPER_MOCK_EGL_H
#define TESTS_EGL_SWAPPER_MOCK_EGL_H

#include <damage/egl.h>

enum {
	SIDE = 100,
	BUFFERS = 3,
	MAX_RECTS = 256,
};

/* Row 0 is the top. */
struct picture {
	uint8_t at[SIDE][SIDE];
};

struct rects {
	EGLint items[MAX_RECTS][4];
	EGLint count;
};

struct driver {
	/* Tests set these. The size only affects eglQuerySurface(). */
	const char *extensions;
	EGLint width, height;
	bool is_current, preserves, refuses_region;
	/* The error for the next swap, or zero. */
	EGLint swap_error;

	/* The last call of each kind, and the name of the function that swapped. */
	struct rects region, damage;
	const char *swapped_by;
	int swaps;
	/* Only the damage of each swap reaches it. */
	struct picture screen;

	struct picture buffers[BUFFERS];
	EGLint ages[BUFFERS];
	int back;
	bool age_was_asked, region_is_set, was_drawn;
};

extern struct driver driver;

/* Copies boxes of a picture to the back buffer. Fails the test outside the damage region. */
void driver_draw(const struct picture *picture, struct dmg_boxes boxes);

#endif
