/*
 * Tints each frame's damage. The tint is not part of the scene, so it counts as damage in the next
 * frame, which takes it out of every buffer in turn, but it is not itself highlighted.
 */
#ifndef PARTICLES_HIGHLIGHT_H
#define PARTICLES_HIGHLIGHT_H

#include <damage/tracker.h>

struct highlight;

/* Returns NULL when out of memory. */
struct highlight *highlight_create(struct dmg_tracker *tracker);

/* Takes NULL. */
void highlight_destroy(struct highlight *highlight);

/* Call once the scene has made its damage, before the frame begins. */
enum dmg_status highlight_prepare(struct highlight *highlight);

/* Call after painting the whole repaint. */
enum dmg_status highlight_draw(struct highlight *highlight, pixman_image_t *target);

/* Whether the last frame shows a tint, which takes one more frame to clear. */
bool highlight_is_showing(const struct highlight *highlight);

#endif
