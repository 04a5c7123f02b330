/* The GL renderers: a GL context, a painter for the scene's layer, and overlays. */
#ifndef PARTICLES_GPU_H
#define PARTICLES_GPU_H

#include "options.h"

/* Whether the program was built with libdamage-egl. If not, gpu_create() always fails. */
extern const bool gpu_is_built;

struct gpu;

/* Starts EGL, or returns NULL and fills `error`. Borrows the first three. */
struct gpu *gpu_create(struct window *window, struct scene *scene, const struct options *options,
	struct window_error *error);

/* Stops EGL, and returns the window to software rendering. Accepts NULL. */
void gpu_destroy(struct gpu *gpu);

/* Returns GL_RENDERER, which may hold any bytes. */
const char *gpu_name(const struct gpu *gpu);

/* Applies settings whose renderer is not the CPU. Call it before each frame. */
enum dmg_status gpu_update(struct gpu *gpu, const struct scene_settings *settings);

/* As window_begin(), scene_paint(), window_commit() and window_last_image(). */
enum dmg_status gpu_begin(struct gpu *gpu);
enum dmg_status gpu_paint(struct gpu *gpu, struct paint_stats *paint);
enum dmg_status gpu_commit(struct gpu *gpu, struct dmg_cover *sent);
pixman_image_t *gpu_last_image(struct gpu *gpu);

/* The driver's lines about a shader that failed the last paint, or an empty string. */
const char *gpu_log(const struct gpu *gpu);

#endif
