/**
 * @file
 * libdamage-egl: partial swaps for any GL renderer, texture uploads, and a painter for sprite
 * layers. Everything here uses the caller's OpenGL ES context, which must be current. Boxes count
 * from the top left, as in the rest of the library.
 */
#ifndef DAMAGE_EGL_H
#define DAMAGE_EGL_H

#include <EGL/egl.h>
#include <damage/atlas.h>
#include <damage/layer.h>

/**
 * @struct dmg_egl_swapper
 * Uses buffer age, swap-with-damage and partial update, each only where EGL advertises it.
 */
struct dmg_egl_swapper;

/** Options of dmg_egl_swapper_create(). */
struct dmg_egl_swapper_options {
	/** sizeof(struct dmg_egl_swapper_options). */
	size_t size;
	/** For the repaint, up to 16,384 boxes. Each field that is zero gets a default. */
	struct dmg_budget repaint_budget;
	/** The same for the damage that is sent, up to 256 boxes. */
	struct dmg_budget swap_budget;
};

/** Bits of dmg_egl_swapper_features(). */
enum dmg_egl_feature {
	/** EGL reports a buffer's age, so frames can be repainted in part. */
	DMG_EGL_BUFFER_AGE = 1,
	/** A swap tells the display server what changed. */
	DMG_EGL_SWAP_WITH_DAMAGE = 2,
	/** The driver is told the repaint before drawing starts. */
	DMG_EGL_PARTIAL_UPDATE = 4,
};

/**
 * Damages everything, and borrows all but `options`, which may be NULL. Keep the tracker at the
 * surface's size: while they differ, frames are repainted and swapped whole.
 */
DMG_API enum dmg_status dmg_egl_swapper_create(EGLDisplay display, EGLSurface surface,
	struct dmg_tracker *tracker, const struct dmg_egl_swapper_options *options,
	struct dmg_egl_swapper **out);

/** Aborts any open frame. Takes NULL. */
DMG_API void dmg_egl_swapper_destroy(struct dmg_egl_swapper *swapper);

/** Returns the features in use. */
DMG_API uint32_t dmg_egl_swapper_features(const struct dmg_egl_swapper *swapper);

/**
 * Begins a frame before any drawing, or returns DMG_IDLE. Draw all of `repaint`, which is a cover
 * of the frame's repaint, and nothing else. Without buffer age it is the whole surface.
 * DMG_ERROR_CONTEXT_LOST if the surface is not current.
 */
DMG_API enum dmg_status dmg_egl_swapper_begin(
	struct dmg_egl_swapper *swapper, struct dmg_frame **frame, struct dmg_boxes *repaint);

/**
 * Swaps, which can block, and ends the frame, even on failure, which keeps the damage. `sent` may
 * be NULL; its boxes last until the next commit.
 */
DMG_API enum dmg_status dmg_egl_swapper_commit(
	struct dmg_egl_swapper *swapper, struct dmg_cover *sent);

/**
 * Ends the frame without swapping. The damage is kept. Partial update limits the next frame to this
 * one's `repaint`, even if that covers too little; a whole frame then follows it.
 */
DMG_API enum dmg_status dmg_egl_swapper_abort(struct dmg_egl_swapper *swapper);

/**
 * Copies the boxes of an image to the same place in the GL_RGBA texture that is bound to
 * GL_TEXTURE_2D, whose row 0 is the image's top. It works on GLES 2 and 3, from any format that
 * dmg_image_blit() reads, and leaves the GL state as it was, except for clearing the error flag.
 * Boxes may reach outside the image. One outside the texture gives DMG_ERROR_GL, and after that
 * error others may have been copied. Images with 8-bit channels in 32 bits need no allocation.
 */
DMG_API enum dmg_status dmg_egl_upload(pixman_image_t *image, struct dmg_boxes boxes);

/**
 * Gives the texture that is bound to GL_TEXTURE_2D new, undefined contents, in the layout that
 * takes images of `format` without conversion, if the context has one. That may be GL_BGRA_EXT, and
 * on GLES 3 it sets the texture's swizzle, so only sample the texture: do not draw into it or read
 * it back. Clears GL's error flags, and changes no other state. DMG_ERROR_FORMAT, for a format that
 * dmg_image_blit() does not read, leaves the texture alone.
 * @since 0.2
 */
DMG_API enum dmg_status dmg_egl_allocate_texture(
	pixman_format_code_t format, int32_t width, int32_t height);

/**
 * As dmg_egl_upload(), for a texture that dmg_egl_allocate_texture() made for the image's format
 * and at least its size. To save calls, it may copy more of the image than the boxes. On GLES 2, a
 * format without alpha leaves the texture's alpha undefined, so the shader must ignore it.
 *
 * The texture does not record its format, so an image of another one is not refused: its channels
 * may be sampled in the wrong order, or GL may reject it (DMG_ERROR_GL). Allocate again first.
 * @since 0.2
 */
DMG_API enum dmg_status dmg_egl_update_texture(pixman_image_t *image, struct dmg_boxes boxes);

/**
 * @struct dmg_egl_painter
 * Paints a layer with OpenGL ES.
 */
struct dmg_egl_painter;

/** How a painter hands sprites to GL. */
enum dmg_egl_path {
	/** Instancing on GLES 3, and a vertex batch on GLES 2. */
	DMG_EGL_PATH_AUTO = 0,
	/** Instanced drawing. It needs GLES 3. */
	DMG_EGL_PATH_INSTANCED = 1,
	/** One batch of vertices. */
	DMG_EGL_PATH_VERTICES = 2,
	/** One draw call for each sprite, as a baseline. */
	DMG_EGL_PATH_UNBATCHED = 3,
};

/** Options of dmg_egl_painter_create(). */
struct dmg_egl_painter_options {
	/** sizeof(struct dmg_egl_painter_options). */
	size_t size;
	/** The default is DMG_EGL_PATH_AUTO. */
	enum dmg_egl_path path;
	/** For its atlas: see dmg_atlas_options::page_size. */
	int32_t page_size;
	/** For its atlas: see dmg_atlas_options::budget. */
	uint64_t atlas_budget;
	/** Puts the picture's top in row 0, as suits a texture. The default suits a window. */
	bool top_row_first;
};

/** Statistics of the last paint. Later versions may add members. */
struct dmg_egl_stats {
	/** Never DMG_EGL_PATH_AUTO. */
	enum dmg_egl_path path;
	/** Draw calls for sprites. */
	uint64_t draw_calls;
	/** All other draw calls, such as the background's. */
	uint64_t other_draw_calls;
	/** A sprite that is drawn in several boxes of the clip counts once for each. */
	uint64_t drawn_sprites;
	/** These include the sprites of a new partial clip, and unchanged ones sent to save calls. */
	uint64_t uploaded_sprites;
	/** Texels uploaded for the atlas and the background. */
	uint64_t uploaded_texels;
};

/**
 * Creates a painter, which becomes the layer's reader (reader.h). `options` may be NULL. The
 * context must be current (DMG_ERROR_CONTEXT_LOST), and have highp fragment shaders and, for
 * DMG_EGL_PATH_INSTANCED, GLES 3 (DMG_ERROR_UNSUPPORTED). Clears GL's error flags.
 */
DMG_API enum dmg_status dmg_egl_painter_create(struct dmg_layer *layer,
	const struct dmg_egl_painter_options *options, struct dmg_egl_painter **out);

/** Frees the painter, and its GL objects if their context is current. Takes NULL. */
DMG_API void dmg_egl_painter_destroy(struct dmg_egl_painter *painter);

/**
 * Paints the background and sprites inside `clip`, and no other pixel, into the bound framebuffer,
 * which is `width` by `height`. After DMG_ERROR_CONTEXT_LOST, make a new context current, and
 * the next call rebuilds what it needs. DMG_ERROR_TEXTURE_LIMIT means that the background image, or
 * that of a sprite in the clip, is too large for GL. After an error, abort the frame.
 *
 * It clears GL's error flags, and changes this state and no other, without restoring it:
 * - the program, viewport, scissor box, colour mask, blend equation and blend function;
 * - GL_BLEND and GL_SCISSOR_TEST, which it enables, and GL_CULL_FACE, GL_DEPTH_TEST, GL_DITHER,
 *   GL_SAMPLE_ALPHA_TO_COVERAGE, GL_SAMPLE_COVERAGE and GL_STENCIL_TEST, which it disables;
 * - GL_SAMPLE_MASK and GL_SAMPLE_SHADING, which it disables where they exist;
 * - the active texture unit, and GL_TEXTURE_2D of units 0 to 7, and of 8 when instancing;
 * - GL_ARRAY_BUFFER, and the default vertex array's attributes 0 to 5 and GL_ELEMENT_ARRAY_BUFFER;
 * - those attributes' divisors, which become zero, on GLES 3 or with an extension that has them;
 * - the vertex array binding, which becomes zero, on GLES 3 or with GL_OES_vertex_array_object;
 * - on GLES 3, where all become zero: the samplers of the units in use, GL_RASTERIZER_DISCARD,
 *   GL_PIXEL_UNPACK_BUFFER, GL_UNPACK_ROW_LENGTH, GL_UNPACK_SKIP_ROWS and GL_UNPACK_SKIP_PIXELS.
 */
DMG_API enum dmg_status dmg_egl_painter_paint(
	struct dmg_egl_painter *painter, int32_t width, int32_t height, struct dmg_boxes clip);

/** Returns statistics that the painter owns and updates in each paint. */
DMG_API const struct dmg_egl_stats *dmg_egl_painter_stats(const struct dmg_egl_painter *painter);

/**
 * Returns the driver's messages if a shader that did not compile or link failed the last paint with
 * DMG_ERROR_GL, and otherwise an empty string. They are cut at 4 KB, and last until the next paint.
 * @since 0.2
 */
DMG_API const char *dmg_egl_painter_log(const struct dmg_egl_painter *painter);

/** Returns the painter's atlas, read only and valid until the next paint. */
DMG_API const struct dmg_atlas *dmg_egl_painter_atlas(const struct dmg_egl_painter *painter);

#endif
