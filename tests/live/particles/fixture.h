/* Checks that are the same on every display server. */
#ifndef TESTS_LIVE_PARTICLES_DESKTOP_H
#define TESTS_LIVE_PARTICLES_DESKTOP_H

#include "demo.h"

/* What a user can do to the only window on a server whose screen is 640x480. */
struct desktop {
	struct live_server *server;
	/* Takes the name of a keysym. */
	void (*press)(const struct live_server *server, const char *key);
	/* To 500x400, with the corner where it was. */
	void (*shrink)(const struct live_server *server);
	void (*hide)(const struct live_server *server);
	void (*show)(const struct live_server *server);
};

/* `flags` must make the window fill the screen. */
void desktop_check_frames(struct live_options options, int frames, const char *flags);

void desktop_check_lost_server(struct live_options options);

void desktop_check_keys_and_resize(const struct desktop *desktop);
void desktop_check_rest(const struct desktop *desktop);

/* GL's frames reach the screen, and equal a headless run's. */
void desktop_check_gl_frames(struct live_options options, const char *flags);

/* Keys switch the renderer, the motion and the atlas, and GL follows a resize. */
void desktop_check_gl_keys(const struct desktop *desktop);

void desktop_check_gl_rest(const struct desktop *desktop);

#endif
