#include "app.h"

#include "cli.h"
#include "snapshot.h"

#include <errno.h>
#include <string.h>

struct window *app_open_window(const struct window_options *options) {
	struct window_error error;
	struct window *window = window_create(options, &error);
	if (!window) {
		const bool hint =
			options->backend == WINDOW_BACKEND_AUTO && !strstr(error.text, "--backend headless");
		cli_error("%s%s", error.text, hint ? "; --backend headless needs no display" : "");
	}
	return window;
}

bool app_save_png(pixman_image_t *frame, const char *path) {
	const char *reason = frame ? snapshot_save_png(frame, path) : "no frame was painted";
	if (reason) {
		cli_error("cannot write '%s': %s", path, reason);
	}
	return !reason;
}

bool app_flush_output(void) {
	if (fflush(stdout) != 0 || ferror(stdout)) {
		cli_error("cannot write to standard output: %s", strerror(errno));
		return false;
	}
	return true;
}
