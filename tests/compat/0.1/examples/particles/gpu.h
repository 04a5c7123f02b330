/* The GL renderers: the window's GL, a painter for the stage's layer, and what is drawn over it. */
#ifndef PARTICLES_GPU_H
#define PARTICLES_GPU_H

#include "options.h"

/* Whether the program was built with libdamage-egl. If not, gpu_create() always fails. */
extern const bool gpu_is_built;

struct gpu;

/* Starts EGL, or returns NULL and fills `error`. Borrows the first three. */
struct gpu *gpu_create(struct window *window, struct stage *stage, const struct options *options,
	struct window_error *error);

/* Stops EGL, and gives the window back to the CPU. Takes NULL. */
void gpu_destroy(struct gpu *gpu);

/* Returns the driver's name for itself, which may hold any bytes. */
const char *gpu_name(const struct gpu *gpu);

/* Follows settings whose renderer is not the CPU. Call it before each frame. */
enum dmg_status gpu_update(struct gpu *gpu, const struct stage_settings *settings);

/* As window_begin(), stage_paint(), window_commit() and window_last_image(). */
enum dmg_status gpu_begin(struct gpu *gpu);
enum dmg_status gpu_paint(struct gpu *gpu, struct stage_work *work);
enum dmg_status gpu_commit(struct gpu *gpu, struct dmg_cover *sent);
pixman_image_t *gpu_last_image(struct gpu *gpu);

#endif
