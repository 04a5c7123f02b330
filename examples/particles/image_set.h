/* A numbered set of square images in a layer. */
#ifndef PARTICLES_IMAGE_SET_H
#define PARTICLES_IMAGE_SET_H

#include <damage/layer.h>

/* Zero-initialize. */
struct image_set {
	dmg_image_id *ids;
	uint32_t count;
};

/* Returns NULL when out of memory. */
typedef pixman_image_t *image_create_func(uint32_t number, int32_t side, bool opaque);

/* Fills an empty set. After an error it can only be finished. */
enum dmg_status image_set_fill(struct image_set *set, struct dmg_layer *layer,
	image_create_func *create, uint32_t count, int32_t side, bool opaque);

/* The images stay in their layer. */
void image_set_finish(struct image_set *set);

/* Returns how many images of this size a set should have at most: at least one. */
uint32_t image_set_max_count(int32_t side);

#endif
