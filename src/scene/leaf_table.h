/* The ids of leaves, which index the scene's table, its grid and each view. */
#ifndef DMG_SCENE_LEAF_TABLE_H
#define DMG_SCENE_LEAF_TABLE_H

#include "scene/scene.h"

/* Gives a leaf an id and all that it will need, so that an update never allocates for it. */
bool dmg_leaf_table_add(struct dmg_node *leaf);

/* The leaf must not be in the grid. */
void dmg_leaf_table_remove(struct dmg_node *leaf);

/* Gives back the memory of removed leaves. It may change ids, so call it only after an update. */
void dmg_leaf_table_trim(struct dmg_scene *scene);

void dmg_leaf_table_finish(struct dmg_scene *scene);

/* Puts the leaf's current state in the grid. */
void dmg_leaf_table_place(const struct dmg_node *leaf);

/* All leaves but masks, sorted on the first call after a restack. Not during an update. */
struct dmg_z_list dmg_leaf_table_by_z(struct dmg_scene *scene);

#endif
