/* Lets the scene's software painter work inside a pass of libdamage's renderer. */
#ifndef DMG_WLROOTS_RENDERER_H
#define DMG_WLROOTS_RENDERER_H

#include <damage/base.h>
#include <pixman.h>

struct wlr_render_pass;
struct wlr_texture;

/* The pixels of a pass, with its draws so far, or NULL if it is another renderer's. */
pixman_image_t *dmg_wlr_pass_image(struct wlr_render_pass *pass);

/* Opens a texture of this renderer. Reads may nest, and only one that succeeds is ended. */
enum dmg_status dmg_wlr_texture_begin_read(struct wlr_texture *texture, pixman_image_t **out);

void dmg_wlr_texture_end_read(struct wlr_texture *texture);

#endif
