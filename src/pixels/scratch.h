/* Temporary planes in reusable memory, and copies between planes. */
#ifndef DMG_PIXELS_SCRATCH_H
#define DMG_PIXELS_SCRATCH_H

#include "base/box.h"
#include "plane.h"

/* A bump allocator for planes. Zero-initialise it. */
struct dmg_scratch {
	DMG_ARRAY_MEMBERS(uint32_t);
};

/* Resets it, with capacity for a plane for each box. `layout` gives their format and bounds. */
bool dmg_scratch_reserve(
	struct dmg_scratch *scratch, const struct dmg_plane *layout, struct dmg_boxes boxes);

/* Allocates the plane for the next box, which must not be empty. */
struct dmg_plane dmg_scratch_take(
	struct dmg_scratch *scratch, const struct dmg_plane *layout, pixman_box32_t box);

/* Copies boxes of a plane into the scratch. They lie inside the plane and are not empty. */
enum dmg_status dmg_scratch_save(
	struct dmg_scratch *scratch, const struct dmg_plane *plane, struct dmg_boxes boxes);

/* Copies the planes that were taken for these boxes onto the target. */
enum dmg_status dmg_scratch_restore(struct dmg_scratch *scratch, const struct dmg_plane *layout,
	const struct dmg_plane *target, struct dmg_boxes boxes);

/* Gives a box of a plane in dmg_plane_as_8888()'s format: in place, or converted in the scratch. */
enum dmg_status dmg_scratch_read_8888(struct dmg_scratch *scratch, const struct dmg_plane *plane,
	pixman_box32_t box, struct dmg_plane *out);

/* The plane's size with an 8888 format, its own if it is one, and without pixels. */
struct dmg_plane dmg_plane_as_8888(const struct dmg_plane *plane);

/* Copies a whole plane to `box` of the target, through a clip. */
enum dmg_status dmg_plane_put(const struct dmg_plane *target, struct dmg_boxes clip,
	const struct dmg_plane *source, pixman_box32_t box);

/* The top left pixel, with eight bits a channel. */
enum dmg_status dmg_plane_first_color(const struct dmg_plane *plane, pixman_color_t *out);

#endif
