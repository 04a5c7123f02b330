/* Temporary planes in reusable memory, and copies between planes. */
#ifndef DMG_PIXELS_SCRATCH_H
#define DMG_PIXELS_SCRATCH_H

#include "base/box.h"
#include "plane.h"

/* A bump allocator for planes. Zero-initialise it. */
struct dmg_scratch {
	DMG_ARRAY_MEMBERS(uint32_t);
};

static inline int32_t dmg_scratch_row_words(const struct dmg_plane *layout, pixman_box32_t box) {
	return ((box.x2 - box.x1) * layout->bits + 31) / 32;
}

/* The words that the planes for the parts of the boxes inside `bounds` take. */
uint64_t dmg_scratch_words(
	const struct dmg_plane *layout, struct dmg_boxes boxes, pixman_box32_t bounds);

/* Resets it, with capacity for a plane for each box. They lie in `layout`, and have its format. */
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

/* The plane's size with an 8888 format, its own if it is one, and without pixels. */
struct dmg_plane dmg_plane_as_8888(const struct dmg_plane *plane);

/* Fills the target from a box of the source that has its size. */
enum dmg_status dmg_plane_get(
	const struct dmg_plane *target, const struct dmg_plane *source, pixman_box32_t box);

/* The same into a8r8g8b8. It cannot fail for a source that dmg_can_unpack(). */
enum dmg_status dmg_plane_get_argb(
	const struct dmg_plane *argb, const struct dmg_plane *source, pixman_box32_t box);

/* Copies a whole plane to `box` of the target, through a clip. */
enum dmg_status dmg_plane_put(const struct dmg_plane *target, struct dmg_boxes clip,
	const struct dmg_plane *source, pixman_box32_t box);

/* The top left pixel, with eight bits a channel. */
enum dmg_status dmg_plane_first_color(const struct dmg_plane *plane, pixman_color_t *out);

#endif
