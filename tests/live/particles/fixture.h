/* Checks that are the same on every display server. */
#ifndef TESTS_LIVE_PARTICLES_FIXTURE_H
#define TESTS_LIVE_PARTICLES_FIXTURE_H

#include "demo.h"

/* A server with a 640x480 screen, and the user's actions on its only window. */
struct fixture {
	struct live_server *server;
	/* Takes the name of a keysym. */
	void (*press)(const struct live_server *server, const char *key);
	/* Resizes to 500x400, keeping the top left corner in place. */
	void (*shrink)(const struct live_server *server);
	void (*hide)(const struct live_server *server);
	void (*show)(const struct live_server *server);
};

/* `flags` must make the window fill the screen. */
void check_frames(struct live_options options, int frames, const char *flags);

void check_lost_server(struct live_options options);

void check_keys_and_resize(const struct fixture *fixture);
void check_idle(const struct fixture *fixture);

/* GL's frames reach the screen, and equal a headless run's. */
void check_gl_frames(struct live_options options, const char *flags);

/* Keys switch the renderer, the motion and the atlas, and GL follows a resize. */
void check_gl_keys(const struct fixture *fixture);

/* Each renderer that painted has its own line, with only its own frames. */
void check_summary_of_renderers(const struct fixture *fixture);

/* The frames before and after F are reported apart. */
void check_summary_of_motions(const struct fixture *fixture);

void check_gl_idle(const struct fixture *fixture);

#endif
