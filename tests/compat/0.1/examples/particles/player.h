/* The main loop: it answers the window's events, moves time on and paints the stage. */
#ifndef PARTICLES_PLAYER_H
#define PARTICLES_PLAYER_H

#include "options.h"

enum player_outcome {
	PLAYER_FINISHED,
	/* The user ended it. */
	PLAYER_CLOSED,
	/* The reason has been printed. */
	PLAYER_FAILED,
	/* There is no GL to measure. Unless the program was built so, the reason has been printed. */
	PLAYER_NO_GL,
};

/* A run of frames, with the size and settings that it ended on. */
struct result {
	struct figures figures;
	struct stage_settings settings;
	struct window_size size;
	/* The most that any frame took to draw its sprites. */
	uint64_t draw_calls;
	uint64_t evictions;
	/* The GL driver's name, or empty. */
	char gl_name[128];
};

struct player;

/* Borrows both. Prints the reason if it returns NULL. */
struct player *player_create(struct window *window, const struct options *options);

/* Takes NULL. */
void player_destroy(struct player *player);

/* Plays from the start: the frames that the options ask for, or by the clock until closed. */
enum player_outcome player_run(struct player *player, struct result *result);

/* The same with this renderer and mode, after a few frames that are not measured. */
enum player_outcome player_measure(
	struct player *player, enum renderer renderer, enum mode mode, struct result *result);

/* As window_last_image(), whatever the renderer. */
pixman_image_t *player_last_image(struct player *player);

/* Stops time and keeps the window up until it is closed. */
enum player_outcome player_hold(struct player *player);

#endif
