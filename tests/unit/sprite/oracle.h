/*
 * Works out the cast's picture in double precision, in two steps. Each quad of a rebuilt layer must
 * lie where its pose says, to within the snapping of its corners. The quads are then sampled and
 * blended pixel by pixel, so that the snapping need not widen the tolerance for colours.
 */
#ifndef TESTS_UNIT_SPRITE_ORACLE_H
#define TESTS_UNIT_SPRITE_ORACLE_H

#include "cast.h"

/* Of 255, for each sprite at a pixel. Colour and alpha round twice, and the blend once. */
#define ORACLE_TOLERANCE 2.5
/* In pixels. */
#define ORACLE_HAIR (1.0 / 1024)

struct estimate {
	/* Blue, green, red and alpha, from 0 to 255. */
	double channels[4];
	/* The sprites blended here. */
	int layers;
	/* Whether the centre is within a hair of an edge, or of the border of two nearest texels. */
	bool is_tie;
};

/* Returns an estimate for each pixel of the stage, row by row, to be freed. `hair` is in pixels. */
struct estimate *oracle_estimate(double hair);

/*
 * Requires each pixel that is no tie to be within `tolerance` for each layer of the estimate, or of
 * `other` if that is not NULL. Returns how many of those pixels show a sprite.
 */
int oracle_compare(const struct estimate *estimates, pixman_image_t *picture, pixman_image_t *other,
	double tolerance);

#endif
