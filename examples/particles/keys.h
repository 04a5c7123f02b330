/* Key bindings. The arguments are XKB keysyms. */
#ifndef PARTICLES_KEYS_H
#define PARTICLES_KEYS_H

#include "scene.h"

bool keys_is_quit(uint32_t keysym);

bool keys_is_pause(uint32_t keysym);

/* Applies the key to `settings`. Returns false if it is not bound to a setting. */
bool keys_change_settings(uint32_t keysym, struct scene_settings *settings);

#endif
