/* The worst that a client can send to a small compositor, for the tests and the benchmark. */
#ifndef TESTS_FAULTS_SHAPES_H
#define TESTS_FAULTS_SHAPES_H

#include <damage/damage.h>

enum {
	OUTPUT_WIDTH = 1920,
	OUTPUT_HEIGHT = 1080,
	MAX_SURFACES = 10001,
	SOLID_IMAGES = 8,
	/* Blurs cover only this many columns on the left. */
	BLUR_WIDTH = 100,
};

/* A compositor with one output and one client. */
struct compositor_fixture {
	struct dmg_scene *scene;
	struct dmg_tracker *tracker;
	struct dmg_output *output;
	pixman_image_t *screen;
	/* The first is the window. The user data of each is its opaque image, or NULL. */
	struct dmg_surface *surfaces[MAX_SURFACES];
	int32_t surface_count;
	/* Opaque and of one colour each. The first is 1x1 and the others are 2x2. */
	pixman_image_t *solid_images[SOLID_IMAGES];
	pixman_image_t *window_pixels;
	/* The number of boxes in the last frame's cover. */
	size_t cover_boxes;
	/* The text of the first expectation that failed, or NULL. */
	const char *failed_check;
};

struct shape {
	const char *name;
	/* Sends requests in proportion to `count`, and paints the result. */
	void (*send)(struct compositor_fixture *fixture, int32_t count);
	int32_t count;
};

extern const struct shape shapes[];
extern const int shape_count;

/* Shows a window that fills the output. */
struct compositor_fixture *compositor_fixture_create(void);
void compositor_fixture_destroy(struct compositor_fixture *fixture);

#endif
