/* A compositor of another wlroots version. Prints its results, its libraries and its child's view.
 */
#include <stdio.h>
#include <stdlib.h>

#include "other_version.h"

int main(void) {
	const char *renderer = wlr_renderer_autocreate("-pixman");
	wlr_damage_ring_rotate_buffer(renderer, wlr_renderer_is_pixman(renderer) ? "yes" : "no", "end");
	fflush(stdout);
	return system("env; grep -o '[^/]*$' /proc/$PPID/maps");
}
