/* The addon of a buffer node that shows a wlr_buffer, or follows one wlr_surface. */
#ifndef DMG_WLROOTS_SOURCE_H
#define DMG_WLROOTS_SOURCE_H

#include <damage/wlroots.h>

struct dmg_wlr_source;
struct wlr_texture;

/* Creates a buffer node for a surface without its subsurfaces. It is destroyed with the surface. */
enum dmg_status dmg_wlr_source_create_node(
	struct dmg_node *parent, struct wlr_surface *surface, struct dmg_node **out);

/* NULL for a draw that shows anything else. */
struct dmg_wlr_source *dmg_wlr_source_from_draw(const struct dmg_draw *draw);

/* NULL if there is nothing to draw. */
struct wlr_buffer *dmg_wlr_source_buffer(const struct dmg_wlr_source *source);

/* The buffer's texture on a renderer, which belongs to the source, or NULL. */
struct wlr_texture *dmg_wlr_source_texture(
	struct dmg_wlr_source *source, struct wlr_renderer *renderer);

/* Says that another renderer has resampled it, and so may have read further than a mapping says. */
void dmg_wlr_source_widen_damage(struct dmg_wlr_source *source);

#endif
