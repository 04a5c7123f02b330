/*
 * What the parts of the GL painter share. Triangles only have to cover a sprite: the fragment
 * shader works out from the pixel's position whether it is inside and where it samples. So no
 * pixel depends on the clip, which is applied by drawing smaller triangles.
 */
#ifndef DMG_BACKEND_EGL_PAINTER_H
#define DMG_BACKEND_EGL_PAINTER_H

#include <GLES3/gl3.h>
#include <damage/egl.h>
#include <damage/reader.h>

#include "base/array.h"
#include "base/box.h"

enum {
	/* GLES 2 promises this many texture units. Page n is bound to unit n. */
	DMG_GL_PAGES = 8,
	DMG_GL_QUAD_UNIT = DMG_GL_PAGES,
	DMG_GL_PIECE_UNIT,
	DMG_GL_ATTRIBUTES = 6,
	/* An instance is a run of sprites, as drivers are slow on instances of four vertices. */
	DMG_GL_PIECES_PER_INSTANCE = 128,
	/* Room for "// " and two numbers. */
	DMG_GL_MARK_SIZE = 64,
};

/* What a sprite asks of the shaders. A program leaves out what no sprite in the list asks for. */
enum dmg_gl_need {
	DMG_GL_NEEDS_NEAREST = 1,
	DMG_GL_NEEDS_BILINEAR = 2,
	DMG_GL_NEEDS_COLOR = 4,
	DMG_GL_NEEDS_BOX = 8,
	DMG_GL_NEED_BITS = 4,
	DMG_GL_ALL_NEEDS = (1 << DMG_GL_NEED_BITS) - 1,
};

/* A sprite, or the part of one inside a box. The instanced path reads it as one texel. */
struct dmg_gl_piece {
	uint32_t slot : 24, page : 8;
	/* Where the image lies in the page. */
	uint16_t image_x, image_y;
	/* x1, y1, x2, y2, or zeroes for the whole sprite. */
	uint16_t box[4];
};

/* The whole picture's list is kept from one paint to the next. A partial one is made each time. */
enum dmg_gl_list_kind {
	DMG_GL_WHOLE,
	DMG_GL_PARTIAL,
	DMG_GL_LIST_KINDS,
};

struct dmg_gl_list {
	DMG_ARRAY(struct dmg_gl_piece) pieces;
	/* The slots of the images that the pieces show, once each. */
	DMG_ARRAY(uint64_t) images;
	uint32_t needs;
	/* Whether GL holds these pieces, and the value of painter->moves for which they are right. */
	bool is_sent;
	uint64_t moves;
};

struct dmg_gl_image {
	dmg_image_id id;
	pixman_image_t *pixels;
	/* Where it was last seen in the atlas. */
	struct dmg_atlas_slot place;
	/* The last values of painter->listings and painter->passes that took it in. */
	uint64_t listing, pass;
};

struct dmg_gl_program {
	GLuint name;
	GLint view, rows, range, page_scales, color, image_size;
};

/* A texture used as an array. */
struct dmg_gl_table {
	GLuint texture;
	size_t capacity;
};

struct dmg_gl_page {
	GLuint texture;
	uint64_t generation;
};

/* All that the vertex shader needs to know of a piece. */
struct dmg_gl_vertex {
	float origin[2], edges[4];
	uint16_t source[4], box[4];
	uint8_t color[4];
	uint8_t corner[2], page, filter;
};

struct dmg_gl_vertex_buffer {
	GLuint name;
	/* In pieces: the room, and how many of those at the start painter->shadows describes. */
	size_t capacity, known;
};

/* What lives in the context. All zeroes stand for nothing. */
struct dmg_gl_objects {
	/* A shader whose source is `mark`, by which the context is recognised. */
	GLuint witness;
	char mark[DMG_GL_MARK_SIZE];
	bool is_gles3;
	GLenum (*reset_status)(void);
	/* NULL on GLES 2 without vertex arrays. */
	PFNGLBINDVERTEXARRAYPROC bind_vertex_array;
	enum dmg_egl_path path;
	int32_t max_side;
	GLint max_viewport[2];
	/* How far triangles reach past a sprite, in pixels, so that snapping uncovers nothing. */
	float margin;

	/* For 1, 2, 4 and 8 pages. */
	struct dmg_gl_program programs[4][DMG_GL_ALL_NEEDS + 1];
	struct dmg_gl_program background_programs[2];
	struct dmg_gl_page pages[DMG_GL_PAGES];
	float page_scales[DMG_GL_PAGES][2];
	GLuint background_texture, background_buffer;
	int32_t background_width, background_height;

	GLuint indices;
	struct dmg_gl_table quads, pieces[DMG_GL_LIST_KINDS];
	struct dmg_gl_vertex_buffer vertices[DMG_GL_LIST_KINDS];
};

struct dmg_egl_painter {
	struct dmg_layer *layer;
	struct dmg_egl_painter_options options;
	struct dmg_layer_reader *reader;
	const struct dmg_layer_reading *reading;
	struct dmg_egl_stats stats;
	struct dmg_gl_objects gl;
	pixman_box32_t screen;

	/* The clip's boxes that are on the screen. */
	struct dmg_box_array clip;
	/* For each slot, its image and needs, or zero if it is not on the screen. */
	DMG_ARRAY(uint32_t) looks;
	size_t shown_count;
	bool whole_list_is_current;
	struct dmg_gl_list lists[DMG_GL_LIST_KINDS];
	uint64_t listings;

	struct dmg_atlas *atlas;
	int32_t atlas_max_side;
	DMG_ARRAY(struct dmg_gl_image) images;
	/* Counts of passes, and of images found in a new place. */
	uint64_t passes, moves;
	/* The generation of each page when its damage was last cleared. */
	uint64_t cleared_generations[DMG_GL_PAGES];
	/* One more than the highest page number in this pass. */
	uint32_t page_count;

	pixman_box32_t background_change;
	DMG_ARRAY(uint16_t) background_corners;
	/* The first vertex of each piece in gl.vertices. */
	DMG_ARRAY(struct dmg_gl_vertex) shadows[DMG_GL_LIST_KINDS];
	DMG_ARRAY(struct dmg_gl_vertex) staged;
};

/* Pieces of a list that are drawn with one state of the atlas. */
struct dmg_gl_pass {
	enum dmg_gl_list_kind kind;
	size_t first, end;
	/* False if GL already has the pieces as they are. */
	bool is_new;
};

/* The corners of a quad's two triangles, with x in bit 0 and y in bit 1. */
#define DMG_GL_CORNERS ((const uint8_t[]){0, 1, 2, 2, 1, 3})

enum {
	DMG_GL_CORNER_COUNT = 6
};

/* context.c */

/* Checks the current context. If it is not the one that painter->gl is in, starts that afresh. */
enum dmg_status dmg_gl_enter(struct dmg_egl_painter *painter);
/* Deletes the objects if their context is current, and forgets them in any case. */
void dmg_gl_drop(struct dmg_gl_objects *gl);
void dmg_gl_set_state(const struct dmg_egl_painter *painter);
/* Takes GL's pending errors. */
enum dmg_status dmg_gl_check(const struct dmg_gl_objects *gl);
/* Binds a texture to a unit, which becomes the active one, after making it if need be. */
void dmg_gl_bind_texture(const struct dmg_gl_objects *gl, GLuint unit, GLuint *texture);
void dmg_gl_bind_buffer(GLenum target, GLuint *buffer);
/* Enables this many vertex arrays, and disables the painter's others. */
void dmg_gl_enable_attributes(GLuint count);

/* programs.c. Each makes a program current and sets its view, or returns NULL. */

const struct dmg_gl_program *dmg_gl_use_sprite_program(
	struct dmg_egl_painter *painter, uint32_t needs);
const struct dmg_gl_program *dmg_gl_use_background_program(
	struct dmg_egl_painter *painter, bool has_image);

/* list.c */

/* Follows the reading's sprites, or all of them for a new screen. False if memory ran out. */
bool dmg_gl_follow_sprites(struct dmg_egl_painter *painter, bool is_new_screen);
enum dmg_status dmg_gl_list_whole(struct dmg_egl_painter *painter);
enum dmg_status dmg_gl_list_partial(struct dmg_egl_painter *painter);

/* pages.c */

/* Makes an atlas that suits the context, unless there is one. */
enum dmg_status dmg_gl_fit_atlas(struct dmg_egl_painter *painter);
enum dmg_status dmg_gl_follow_images(struct dmg_egl_painter *painter);
/* Holds the images of as many pieces from pass->first on as fit, and fills in the rest of it. */
enum dmg_status dmg_gl_plan_pass(struct dmg_egl_painter *painter, struct dmg_gl_pass *pass);
/* Brings the pages' textures up to date and binds them. */
enum dmg_status dmg_gl_send_pages(struct dmg_egl_painter *painter, uint32_t needs);
/* Uploads to the bound texture, and counts the texels. */
enum dmg_status dmg_gl_send_texels(
	struct dmg_egl_painter *painter, pixman_image_t *image, struct dmg_boxes boxes);

/* background.c */

enum dmg_status dmg_gl_draw_background(struct dmg_egl_painter *painter);

/* instances.c */

enum dmg_status dmg_gl_send_quads(struct dmg_egl_painter *painter);
enum dmg_status dmg_gl_draw_instances(struct dmg_egl_painter *painter,
	const struct dmg_gl_program *program, const struct dmg_gl_pass *pass);

/* vertices.c */

enum dmg_status dmg_gl_draw_vertices(
	struct dmg_egl_painter *painter, const struct dmg_gl_pass *pass);

/* How far the viewport reaches past the screen, which spares most triangles from being clipped. */
static inline int32_t dmg_gl_guard(const struct dmg_egl_painter *painter) {
	const int32_t wanted = 256;
	const int32_t room = dmg_min(painter->gl.max_viewport[0] - painter->screen.x2,
		painter->gl.max_viewport[1] - painter->screen.y2);
	return dmg_max(dmg_min(room / 2, wanted), 0);
}

/* A table has 2 to the power of this items in a row, of up to three texels each. */
static inline uint32_t dmg_gl_row_bits(const struct dmg_gl_objects *gl) {
	return gl->max_side >= 4096 ? 10 : 9;
}

#endif
