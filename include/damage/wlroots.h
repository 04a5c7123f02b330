/**
 * @file
 * libdamage-wlroots: a software renderer for compositors built on wlroots, and the nodes and
 * outputs that let a scene (scene.h) take the place of wlr_scene. Each release of wlroots needs a
 * library of its own; link the one that is named for yours, such as damage-wlroots-0.18.
 */
#ifndef DAMAGE_WLROOTS_H
#define DAMAGE_WLROOTS_H

#include <damage/output.h>

struct timespec;
struct wlr_buffer;
struct wlr_output;
struct wlr_output_layout;
struct wlr_output_state;
struct wlr_renderer;
struct wlr_surface;
struct wlr_xdg_popup;
struct wlr_xdg_surface;

/**
 * @struct dmg_wlr_output
 * Shows a scene on a wlr_output.
 * @since 0.2
 */
struct dmg_wlr_output;

/** What an output has committed since it was created. It may grow. @since 0.2 */
struct dmg_wlr_counters {
	/** All frames. */
	uint64_t frames;
	/** Those that were compared with a full repaint: see dmg_wlr_output_set_verify(). */
	uint64_t verified_frames;
	/** Their pixels that differed from it, and those that changed outside the frame damage. */
	uint64_t stale_pixels;
};

/**
 * Takes the place of wlr_pixman_renderer_create(), with the same formats and, wherever nothing is
 * scaled, the same pixels. Returns NULL if out of memory. Destroy it with wlr_renderer_destroy().
 *
 * A pass reads its textures and paints when it is submitted, and keeps their buffers locked until
 * then. wlr_renderer_is_pixman() is false for it, so the `wlr_pixman_` functions do not take it.
 * @since 0.2
 */
DMG_API struct wlr_renderer *dmg_wlr_renderer_create(void);

/**
 * @name Nodes
 * These are ordinary nodes, whose user data is yours. Destroy one with
 * dmg_node_destroy(). The nodes that the library makes inside one may be read, and given effects,
 * but are otherwise the library's.
 * @{
 */

/**
 * Creates a group that shows a surface and its mapped subsurfaces, and follows their commits. It is
 * destroyed with the surface. A surface may have several.
 * @since 0.2
 */
DMG_API enum dmg_status dmg_wlr_node_create_surface(
	struct dmg_node *parent, struct wlr_surface *surface, struct dmg_node **out);

/**
 * Creates a group that shows an xdg surface, with its popups above it. Its corner is that of the
 * window geometry, and for a popup it moves itself. It is destroyed with the xdg surface. Popups
 * get their nodes by themselves, and you may add nodes of your own.
 * @since 0.2
 */
DMG_API enum dmg_status dmg_wlr_node_create_xdg_surface(
	struct dmg_node *parent, struct wlr_xdg_surface *xdg_surface, struct dmg_node **out);

/**
 * Returns the child of an xdg surface's node that holds the window without its popups, or NULL for
 * any other node. It is a group with the same corner: round, fade or scale it, or add nodes to it.
 * @since 0.2
 */
DMG_API struct dmg_node *dmg_wlr_node_content(const struct dmg_node *node);

/**
 * Makes the clip of an xdg surface's content follow the window geometry, or removes it. That cuts
 * off the client's own shadow, and gives dmg_node_set_corner_radius() its box.
 * @since 0.2
 */
DMG_API enum dmg_status dmg_wlr_node_set_geometry_clip(struct dmg_node *node, bool clips);

/**
 * dmg_node_set_buffer() for a wlr_buffer, which stays locked until it is replaced or the node is
 * destroyed. The node is one from dmg_node_create_buffer(), and the whole buffer is fitted to its
 * size. For a crop or a transform, describe it again with dmg_node_set_buffer() and no image.
 * @since 0.2
 */
DMG_API enum dmg_status dmg_wlr_node_set_buffer(
	struct dmg_node *node, struct wlr_buffer *buffer, const pixman_region32_t *damage);

/**
 * Returns the surface or subsurface that a buffer node follows, or NULL for any other node. The
 * point of a hit on it is in its surface space.
 * @since 0.2
 */
DMG_API struct wlr_surface *dmg_wlr_node_surface(const struct dmg_node *node);

/**
 * A dmg_input_function for dmg_node_at(). It follows the input regions of surfaces, and accepts all
 * other nodes. `data` is not used.
 * @since 0.2
 */
DMG_API bool dmg_wlr_accepts_input(void *data, const struct dmg_hit *hit);

/** @} */

/**
 * Takes over a popup's configures, for its initial commit and each reposition, until it or the
 * layout is destroyed. Call it once, on the shell's `new_popup` event. The popup is kept on the
 * output nearest to its anchor, going by the oldest node of its parent xdg surface. If there is no
 * such node, it goes where it asks.
 *
 * A popup that is its own ancestor, or has over 256, gets a protocol error, and the result is
 * DMG_OK.
 * @since 0.2
 */
DMG_API enum dmg_status dmg_wlr_popup_place(
	struct wlr_xdg_popup *popup, struct wlr_output_layout *layout);

/**
 * Shows a scene on an output, which needs wlr_output_init_render() before its first commit. It
 * follows the output's mode, scale and transform, schedules a frame when there is something to do,
 * and tells surfaces which outputs they are on and what scale to use. It is freed with the
 * wlr_output or the scene at the latest. A wlr_output that has one gives DMG_ERROR_IN_USE.
 *
 * Rounded corners, group opacity, blur and caller-drawn nodes need dmg_wlr_renderer_create().
 * Another renderer leaves them out, and wlroots' log gets one error. The function of a caller-drawn
 * node must not access a wlr_buffer that the scene shows.
 * @since 0.2
 */
DMG_API enum dmg_status dmg_wlr_output_create(
	struct dmg_scene *scene, struct wlr_output *wlr_output, struct dmg_wlr_output **out);

/** Frees the output, which its surfaces leave, but not during its commit. Takes NULL. @since 0.2 */
DMG_API void dmg_wlr_output_destroy(struct dmg_wlr_output *output);

/**
 * Returns the scene's output, to move it, query it or leave nodes out of it. Its size, scale,
 * transform, listener and dmg_output_visibility_changes() are the library's.
 * @since 0.2
 */
DMG_API struct dmg_output *dmg_wlr_output_base(struct dmg_wlr_output *output);

/**
 * Paints a frame with its software cursors, or finds a buffer to scan out, and commits it with its
 * damage. Call it on the output's `frame` event. Unless `state` is NULL, that is committed too,
 * with a frame that suits it; it must have no buffer.
 *
 * Returns DMG_OK if it committed, and DMG_IDLE if there was no need. DMG_ERROR_SERVER means that
 * wlroots refused. After an error, the damage is kept for the next frame, which the next change or
 * wlr_output_schedule_frame() brings.
 * @since 0.2
 */
DMG_API enum dmg_status dmg_wlr_output_commit(
	struct dmg_wlr_output *output, const struct wlr_output_state *state);

/**
 * Sends the frame callbacks of the surfaces that this output shows most of. Hidden surfaces get
 * none. Call it on each `frame` event, whatever the commit returned. NULL means now.
 * @since 0.2
 */
DMG_API void dmg_wlr_output_send_frame_done(
	struct dmg_wlr_output *output, const struct timespec *when);

/**
 * Makes each commit compare its frame with a full repaint, and check its damage against the frame
 * before. This is slow, and there is no direct scan-out meanwhile.
 * @since 0.2
 */
DMG_API void dmg_wlr_output_set_verify(struct dmg_wlr_output *output, bool verifies);

/** Returns the counters, which belong to the output and change with it. @since 0.2 */
DMG_API const struct dmg_wlr_counters *dmg_wlr_output_counters(const struct dmg_wlr_output *output);

#endif
