/* Makes items of the triangles of a mesh. */
#ifndef DMG_LIST_MESH_H
#define DMG_LIST_MESH_H

#include "list/store.h"

/* An invalid mesh drops the frame. */
void dmg_mesh_append(struct dmg_store *store, const struct dmg_mesh *given);

#endif
