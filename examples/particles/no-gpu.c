/* Takes the place of gpu.c in a build without libdamage-egl. No gpu ever exists. */
#include "gpu.h"

const bool gpu_is_built = false;

struct gpu *gpu_create(struct window *window, struct stage *stage, const struct options *options,
	struct window_error *error) {
	(void)window, (void)stage, (void)options;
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

enum dmg_status gpu_update(struct gpu *gpu, const struct stage_settings *settings) {
	(void)gpu, (void)settings;
	return DMG_ERROR_UNSUPPORTED;
}

enum dmg_status gpu_begin(struct gpu *gpu) {
	(void)gpu;
	return DMG_ERROR_UNSUPPORTED;
}

enum dmg_status gpu_paint(struct gpu *gpu, struct stage_work *work) {
	(void)gpu, (void)work;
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
