/**
 * @file
 * A draw list finds the damage of a program that does not know what changed. Each frame, add
 * everything that would be drawn, in paint order, and end the frame: what differs from the last one
 * becomes damage. Then ask which items touch the repaint, and draw only those, clipped to it.
 *
 * Adding cannot fail. A frame that does not fit in memory or in the limits below, or that has an
 * invalid item, is dropped: it and the next damage everything, and its queries return the reason.
 * @since 0.2
 */
#ifndef DAMAGE_LIST_H
#define DAMAGE_LIST_H

#include <damage/accumulator.h>

/** The maximum number of items, of groups and of changed textures in one frame. @since 0.2 */
#define DMG_MAX_ITEMS 1000000

/** The maximum number of bytes that the items of one frame hold together. @since 0.2 */
#define DMG_MAX_ITEM_BYTES 128000000

/**
 * @struct dmg_draw_list
 * The items of the last frame, and of the one that is being built.
 * @since 0.2
 */
struct dmg_draw_list;

/** One draw command. All of it but the tag is compared. @since 0.2 */
struct dmg_item {
	/** Every pixel that the item can change, after clipping. If empty, the item is ignored. */
	pixman_box32_t box;
	/** Everything else that decides its pixels, with any padding zeroed. NULL if there is none. */
	const void *bytes;
	/** How many bytes there are. They are copied. */
	size_t byte_count;
	/** Any id of the texture or image that it reads, for dmg_draw_list_damage_texture(). */
	uint64_t texture;
	/** What queries return for it, such as an index into the caller's commands. */
	uint64_t tag;
	/** Damages the box in every frame, for what bytes cannot describe, such as a callback. */
	bool always_changes;
};

/** One draw call of indexed triangles. @since 0.2 */
struct dmg_mesh {
	/** sizeof(struct dmg_mesh). */
	size_t size;
	/** The vertices. All bytes of each are compared, so zero any padding. */
	const void *vertices;
	/** How many there are. An index that is not below this is invalid. */
	size_t vertex_count;
	/** The bytes of one vertex, up to 1024. */
	size_t vertex_size;
	/** Where in a vertex its position is, as two floats. */
	size_t position_offset;
	/** Three for each triangle. */
	const void *indices;
	/** How many there are. One or two at the end that make no triangle are ignored, as in GL. */
	size_t index_count;
	/** The bytes of one index: 2 or 4. */
	size_t index_size;
	/** In pixels. Without a scissor test, give the whole framebuffer: an empty one hides all. */
	pixman_box32_t scissor;
	/** A position p is at (p - origin) * scale in pixels. */
	float origin_x;
	/** The same for y. */
	float origin_y;
	/** Pixels for each unit of x. The default is 1. */
	float scale_x;
	/** The same for y. */
	float scale_y;
	/** Other state that decides the pixels, such as a blend mode, or NULL. Each item copies it. */
	const void *bytes;
	/** How many bytes there are. */
	size_t byte_count;
	/** See dmg_item::texture. */
	uint64_t texture;
	/** See dmg_item::tag. */
	uint64_t tag;
	/**
	 * Promises that a rectangle whose vertices differ only in position draws the same in a pixel
	 * wherever its corners lie. A large one that moves or is resized then damages only its edges.
	 */
	bool has_flat_fills;
};

/** A borrowed list of tags. @since 0.2 */
struct dmg_tags {
	/** May be NULL if there are none. */
	const uint64_t *items;
	/** The number of tags. */
	size_t count;
};

/** Consecutive triangles of one mesh, or an item that is not from a mesh. @since 0.2 */
struct dmg_index_range {
	/** The tag of the mesh or item. */
	uint64_t tag;
	/** The place of the first index in dmg_mesh::indices. */
	uint32_t first;
	/** The number of indices, or zero for an item that is not from a mesh. */
	uint32_t count;
};

/** A borrowed list of index ranges. @since 0.2 */
struct dmg_index_ranges {
	/** May be NULL if there are none. */
	const struct dmg_index_range *items;
	/** The number of ranges. */
	size_t count;
};

/** Creates a draw list whose last frame was empty. @since 0.2 */
DMG_API enum dmg_status dmg_draw_list_create(struct dmg_draw_list **out);

/** Frees the list. Takes NULL. @since 0.2 */
DMG_API void dmg_draw_list_destroy(struct dmg_draw_list *list);

/** Adds an item to the frame that is being built, above those before it. @since 0.2 */
DMG_API void dmg_draw_list_add(struct dmg_draw_list *list, const struct dmg_item *item);

/**
 * Adds an item for each quad or lone triangle of a mesh, or several for a long diagonal one. They
 * hold what a GPU draws for it, with up to 8 samples a pixel if its scissor test is exact.
 * @since 0.2
 */
DMG_API void dmg_draw_list_add_mesh(struct dmg_draw_list *list, const struct dmg_mesh *mesh);

/**
 * Begins a group, whose items later frames can keep by its key. A group inside another is only a
 * part of the outer one.
 * @since 0.2
 */
DMG_API void dmg_draw_list_begin_group(struct dmg_draw_list *list, uint64_t key);

/** Ends the group that was begun last. The end of a frame ends all of them. @since 0.2 */
DMG_API void dmg_draw_list_end_group(struct dmg_draw_list *list);

/**
 * Adds the last frame's group with this key as it was, tags included, in constant time. Returns
 * false, and the caller must add the group afresh, unless that frame had exactly one such group, it
 * has not been kept already, and no group is open.
 * @since 0.2
 */
DMG_API bool dmg_draw_list_keep_group(struct dmg_draw_list *list, uint64_t key);

/**
 * Says that a texture's pixels have changed. The frame that is being built damages all its items
 * that read it, whether they were added before this call, after it, or kept.
 * @since 0.2
 */
DMG_API void dmg_draw_list_damage_texture(struct dmg_draw_list *list, uint64_t texture);

/**
 * Ends the frame, adds to `damage` what differs from the last one, and begins the next. An item
 * that was inserted, removed or edited damages its own box. Two that changed places in the paint
 * order damage their overlap, or if thousands do, perhaps the box of one.
 * @since 0.2
 */
DMG_API void dmg_draw_list_end_frame(struct dmg_draw_list *list, struct dmg_accumulator *damage);

/**
 * Finds the tags of the items that touch any of the boxes, which may overlap, in the frame that
 * ended last. They come in paint order, once each, so items that share a tag should be consecutive.
 * They are valid until the next such query or the end of a frame. After an error, draw everything.
 * @since 0.2
 */
DMG_API enum dmg_status dmg_draw_list_query_tags(
	struct dmg_draw_list *list, struct dmg_boxes boxes, struct dmg_tags *out);

/**
 * As dmg_draw_list_query_tags(), for one box and the parts of meshes. Each triangle comes once, and
 * each item that is not from a mesh has a range of its own, in its place in the paint order.
 * @since 0.2
 */
DMG_API enum dmg_status dmg_draw_list_query_indices(
	struct dmg_draw_list *list, pixman_box32_t box, struct dmg_index_ranges *out);

#endif
