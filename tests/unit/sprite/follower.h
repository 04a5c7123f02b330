/* A copy of the cast's layer that learns only of the changes that a reader reports. */
#ifndef TESTS_UNIT_SPRITE_FOLLOWER_H
#define TESTS_UNIT_SPRITE_FOLLOWER_H

#include "cast.h"

extern struct dmg_layer_reader *follower_reader;

/* Makes the reader and an empty copy. */
void follower_open(void);
void follower_close(void);

void follower_apply(const struct dmg_layer_reading *reading);
/* Reads the layer and applies the reading. */
const struct dmg_layer_reading *follower_read(void);

/* The copy must show the quads of a new layer's first reading, in the same order. */
void follower_check(void);
/* A search must list the copy's quads near the boxes, from the bottom up. */
void follower_check_search(struct dmg_boxes boxes);

#endif
