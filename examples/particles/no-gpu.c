/* Stubs for gpu.c in a build without libdamage-egl. gpu_create() always fails. */
#include "gpu.h"

const bool gpu_is_built = false;

struct gpu *gpu_create(struct window *window, struct scene *scene, const struct options *options,
	struct window_error *error) {
	(void)window, (void)scene, (void)options;
	*error = (struct window_error){"cannot start GL: this program was built without EGL"};
	return NULL;
}

void gpu_destroy(struct gpu *gpu) {
	(void)gpu;
}

const char *gpu_name(const struct gpu *gpu) {
	(void)gpu;
	return "";
}

enum dmg_status gpu_update(struct gpu *gpu, const struct scene_settings *settings) {
	(void)gpu, (void)settings;
	return DMG_ERROR_UNSUPPORTED;
}

enum dmg_status gpu_begin(struct gpu *gpu) {
	(void)gpu;
	return DMG_ERROR_UNSUPPORTED;
}

enum dmg_status gpu_paint(struct gpu *gpu, struct paint_stats *paint) {
	(void)gpu, (void)paint;
	return DMG_ERROR_UNSUPPORTED;
}

enum dmg_status gpu_commit(struct gpu *gpu, struct dmg_cover *sent) {
	(void)gpu, (void)sent;
	return DMG_ERROR_UNSUPPORTED;
}

pixman_image_t *gpu_last_image(struct gpu *gpu) {
	(void)gpu;
	return NULL;
}

const char *gpu_log(const struct gpu *gpu) {
	(void)gpu;
	return "";
}
