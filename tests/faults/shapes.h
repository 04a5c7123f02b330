/* The worst that a client can send to a small compositor, for the tests and the benchmark. */
#ifndef TESTS_FAULTS_SHAPES_H
#define TESTS_FAULTS_SHAPES_H

#include <damage/damage.h>

enum {
	DESK_WIDTH = 1920,
	DESK_HEIGHT = 1080,
	DESK_SURFACES = 10001,
	DESK_DOTS = 8,
	/* Only this much of the left is ever blurred. */
	DESK_BLUR_WIDTH = 100,
};

/* A compositor with one output and one client. */
struct desk {
	struct dmg_scene *scene;
	struct dmg_tracker *tracker;
	struct dmg_output *output;
	pixman_image_t *screen;
	/* The first is the window. The data of each is its image, which is opaque, or NULL. */
	struct dmg_surface *surfaces[DESK_SURFACES];
	int32_t surface_count;
	/* Single opaque pixels. */
	pixman_image_t *dots[DESK_DOTS];
	pixman_image_t *window_pixels;
	/* The last frame's cover. */
	size_t cover_boxes;
	/* The first call whose result was not the expected one, or NULL. */
	const char *fault;
};

struct shape {
	const char *name;
	/* Sends requests in proportion to `count`, and has them shown. */
	void (*send)(struct desk *desk, int32_t count);
	int32_t count;
};

extern const struct shape shapes[];
extern const int shape_count;

/* Shows a window that fills the output. */
struct desk *desk_create(void);
void desk_destroy(struct desk *desk);

#endif
