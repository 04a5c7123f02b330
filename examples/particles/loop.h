/* The frame loop: handles the window's events, advances time and paints the scene. */
#ifndef PARTICLES_LOOP_H
#define PARTICLES_LOOP_H

#include "options.h"

enum loop_outcome {
	LOOP_FINISHED,
	/* The user quit. */
	LOOP_CLOSED,
	/* An error has been printed. */
	LOOP_FAILED,
	/* GL is unavailable. An error has been printed, unless the build has no EGL. */
	LOOP_NO_GL,
};

/* A run's frames with one renderer and motion, and the size and settings that they last had. */
struct result {
	struct frame_stats stats;
	struct scene_settings settings;
	struct window_size size;
	/* The maximum in any one frame. */
	uint64_t draw_calls;
	uint64_t evictions;
	/* The GL driver's name, or empty. */
	char gl_name[128];
};

#define MAX_RUN_RESULTS (RENDERER_COUNT * MOTION_COUNT)

struct frame_loop;

/* Borrows both arguments. Prints an error and returns NULL on failure. */
struct frame_loop *loop_create(struct window *window, const struct options *options);

/* Accepts NULL. */
void loop_destroy(struct frame_loop *loop);

/* Runs for --frames fixed steps, or in real time until the window is closed. */
enum loop_outcome loop_run(struct frame_loop *loop);

/*
 * Gives a result for each renderer and motion that had a frame in the last run, the most recently
 * used last, and returns their number. A run without frames has one result too.
 */
size_t loop_results(const struct frame_loop *loop, struct result results[MAX_RUN_RESULTS]);

/* Runs with this renderer and mode, after a few warm-up frames. */
enum loop_outcome loop_measure(
	struct frame_loop *loop, enum renderer renderer, enum mode mode, struct result *result);

/* As window_last_image(), whatever the renderer. */
pixman_image_t *loop_last_image(struct frame_loop *loop);

/* Stops time and keeps the window up until it is closed. */
enum loop_outcome loop_hold(struct frame_loop *loop);

#endif
