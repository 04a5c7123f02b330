/* Stands in for a wlroots whose structs are not those of 0.18. Here each is a string. */
#ifndef TESTS_LIVE_WLROOTS_OTHER_VERSION_H
#define TESTS_LIVE_WLROOTS_OTHER_VERSION_H

#include <stdbool.h>

const char *wlr_renderer_autocreate(const char *backend);
bool wlr_renderer_is_pixman(const char *renderer);
void wlr_damage_ring_rotate_buffer(const char *ring, const char *buffer, const char *damage);

#endif
