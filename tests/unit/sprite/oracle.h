/*
 * Computes the model's picture in double precision, in two steps. Each quad of a rebuilt layer must
 * lie where its pose says, to within the snapping of its corners. The quads are then sampled and
 * blended pixel by pixel, so that the snapping need not widen the tolerance for colours.
 */
#ifndef TESTS_UNIT_SPRITE_ORACLE_H
#define TESTS_UNIT_SPRITE_ORACLE_H

#include "pose_model.h"

/* Of 255, for each sprite at a pixel. Colour and alpha round twice, and the blend once. */
#define ORACLE_TOLERANCE 2.5
/* In pixels. */
#define ORACLE_EPSILON (1.0 / 1024)

struct estimate {
	/* Blue, green, red and alpha, from 0 to 255. */
	double channels[4];
	/* The sprites blended here. */
	int layers;
	/* Whether the centre is within epsilon of an edge, or of the border of two nearest texels. */
	bool is_tie;
};

/* Returns an estimate for each pixel, row by row, to be freed. `epsilon` is in pixels. */
struct estimate *oracle_estimate(double epsilon);

/*
 * Requires each pixel that is not a tie to be within `tolerance` per layer of the estimate, or
 * of `other` if that is not NULL. Returns how many of those pixels show a sprite.
 */
int oracle_compare(const struct estimate *estimates, pixman_image_t *picture, pixman_image_t *other,
	double tolerance);

#endif
