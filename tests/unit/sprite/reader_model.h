/* A copy of the fixture's layer, updated only by the changes that a reader reports. */
#ifndef TESTS_UNIT_SPRITE_READER_MODEL_H
#define TESTS_UNIT_SPRITE_READER_MODEL_H

#include "pose_model.h"

extern struct dmg_layer_reader *layer_reader;

/* Makes the reader and an empty copy. */
void reader_model_open(void);
void reader_model_close(void);

void reader_model_apply(const struct dmg_layer_reading *reading);
/* Reads the layer and applies the reading. */
const struct dmg_layer_reading *reader_model_read(void);

/* The copy must show the quads of a new layer's first reading, in the same order. */
void reader_model_check(void);
/* A search must list the copy's quads near the boxes, from the bottom up. */
void reader_model_check_search(struct dmg_boxes boxes);

#endif
