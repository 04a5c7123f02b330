/* What each key means. The arguments are XKB_KEY_ values. */
#ifndef PARTICLES_KEYS_H
#define PARTICLES_KEYS_H

#include "stage.h"

bool keys_is_quit(uint32_t keysym);

bool keys_is_pause(uint32_t keysym);

/* Returns whether the key is one of those for the mode, the count and the highlight. */
bool keys_change_settings(uint32_t keysym, struct stage_settings *settings);

#endif
