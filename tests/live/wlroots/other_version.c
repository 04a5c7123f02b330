#include "other_version.h"

#include <stdio.h>

const char *wlr_renderer_autocreate(const char *backend) {
	return backend + 1;
}

bool wlr_renderer_is_pixman(const char *renderer) {
	return renderer[0] == 'p';
}

void wlr_damage_ring_rotate_buffer(const char *ring, const char *buffer, const char *damage) {
	printf("%s %s %s\n", ring, buffer, damage);
}
