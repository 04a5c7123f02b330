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
	/** EGL tells a buffer's age, so frames can be repainted in part. */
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
 * Ends the frame without swapping. The damage is kept. Partial update holds the next frame to this
 * one's `repaint`, even if that covers too little; a whole frame then follows it.
 */
DMG_API enum dmg_status dmg_egl_swapper_abort(struct dmg_egl_swapper *swapper);

/**
 * Copies the boxes of an image to the same place in the GL_RGBA texture that is bound to
 * GL_TEXTURE_2D, whose row 0 is the image's top. It works on GLES 2 and 3, from any format that
 * dmg_image_blit() reads, and leaves the GL state as it was, but for clearing the error flag.
 * Boxes may reach outside the image. One outside the texture gives DMG_ERROR_GL, and after that
 * error others may have been copied. Images with 8-bit channels in 32 bits need no allocation.
 */
DMG_API enum dmg_status dmg_egl_upload(pixman_image_t *image, struct dmg_boxes boxes);

/**
 * @struct dmg_egl_painter
 * Paints a layer with OpenGL ES.
 */
struct dmg_egl_painter;

/** How a painter hands sprites to GL. */
enum dmg_egl_path {
	/** Instancing on GLES 3, and a vertex batch on GLES 2. */
	DMG_EGL_PATH_AUTO = 0,
	/** An instance for each sprite. It needs GLES 3. */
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

/** What the last paint did. It may grow. */
struct dmg_egl_stats {
	/** Never DMG_EGL_PATH_AUTO. */
	enum dmg_egl_path path;
	/** Calls that drew sprites. */
	uint64_t draw_calls;
	/** All the others, such as the background's. */
	uint64_t other_draw_calls;
	/** A sprite that is drawn in several boxes of the clip counts once for each. */
	uint64_t drawn_sprites;
	/** Without instancing, these include the unchanged sprites of a partial clip. */
	uint64_t uploaded_sprites;
	/** Of the atlas and the background. */
	uint64_t uploaded_texels;
};

/**
 * Makes a painter, which becomes the layer's reader (reader.h). `options` may be NULL. The context
 * must be current (DMG_ERROR_CONTEXT_LOST), and have highp fragment shaders and, for
 * DMG_EGL_PATH_INSTANCED, GLES 3 (DMG_ERROR_UNSUPPORTED). Clears GL's error flags.
 */
DMG_API enum dmg_status dmg_egl_painter_create(struct dmg_layer *layer,
	const struct dmg_egl_painter_options *options, struct dmg_egl_painter **out);

/** Frees the painter, and its GL objects if their context is current. Takes NULL. */
DMG_API void dmg_egl_painter_destroy(struct dmg_egl_painter *painter);

/**
 * Paints the background and sprites inside `clip`, and no other pixel, into the bound framebuffer,
 * which is `width` by `height`. DMG_ERROR_CONTEXT_LOST asks for a new context: with that current,
 * the next call rebuilds what it needs. DMG_ERROR_TEXTURE_LIMIT means that the background image, or
 * that of a sprite in the clip, is too large for GL. After an error, abort the frame.
 *
 * It clears GL's error flags, and changes this state and no other, without putting it back:
 * - the program, viewport, scissor box, colour mask, blend equation and blend function;
 * - GL_BLEND and GL_SCISSOR_TEST, which it enables, and GL_CULL_FACE, GL_DEPTH_TEST, GL_DITHER,
 *   GL_SAMPLE_ALPHA_TO_COVERAGE, GL_SAMPLE_COVERAGE and GL_STENCIL_TEST, which it disables;
 * - the active texture unit, and GL_TEXTURE_2D of units 0 to 7, and of 8 and 9 when instancing;
 * - GL_ARRAY_BUFFER, and the default vertex array's attributes 0 to 5 and GL_ELEMENT_ARRAY_BUFFER;
 * - the vertex array binding, which becomes zero, on GLES 3 or with GL_OES_vertex_array_object;
 * - on GLES 3, where all become zero: the samplers of the units in use, GL_RASTERIZER_DISCARD,
 *   GL_PIXEL_UNPACK_BUFFER, GL_UNPACK_ROW_LENGTH, GL_UNPACK_SKIP_ROWS and GL_UNPACK_SKIP_PIXELS.
 */
DMG_API enum dmg_status dmg_egl_painter_paint(
	struct dmg_egl_painter *painter, int32_t width, int32_t height, struct dmg_boxes clip);

/** Returns figures that belong to the painter and change with each paint. */
DMG_API const struct dmg_egl_stats *dmg_egl_painter_stats(const struct dmg_egl_painter *painter);

/** Returns the painter's atlas, to look at until the next paint. */
DMG_API const struct dmg_atlas *dmg_egl_painter_atlas(const struct dmg_egl_painter *painter);

#endif
