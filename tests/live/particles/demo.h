/* Runs the real damage-particles. Flags are a printf format whose result is split at spaces. */
#ifndef TESTS_LIVE_PARTICLES_DEMO_H
#define TESTS_LIVE_PARTICLES_DEMO_H

#include "live.h"
#include "support/suite.h"

#define DEMO_FLAGS(index) __attribute__((format(printf, index, (index) + 1)))

/* With no display if `server` is NULL. */
struct live_process *demo_spawn(const struct live_server *server, const char *flags, ...)
	DEMO_FLAGS(2);

/* Runs with no display, and expects success. The caller frees the process. */
struct live_process *demo_run(const char *flags, ...) DEMO_FLAGS(1);

/* Returns one field of a run with --json, and frees the process. */
double demo_take_field(struct live_process *process, const char *name);

/* Returns once a run with --no-hud, --hold and --json has its last frame on the screen. */
struct live_process *demo_hold(const struct live_server *server, const char *flags, ...)
	DEMO_FLAGS(2);

/* Each returns the last frame of a headless run: without the HUD, and with it. */
pixman_image_t *demo_render(const char *flags, ...) DEMO_FLAGS(1);
pixman_image_t *demo_render_with_hud(const char *flags, ...) DEMO_FLAGS(1);

/* Counts the pixels that differ between two images of one size, and unrefs `other`. */
uint64_t demo_differences(pixman_image_t *image, pixman_image_t *other);

/* Waits until the screen's corner shows this headless run in `full` mode, or the mode given. */
void demo_expect_screen(const struct live_server *server, const char *flags, ...) DEMO_FLAGS(2);

/* Expects exit status 0 and nothing on standard error. */
void demo_expect_success(struct live_process *process);

#endif
