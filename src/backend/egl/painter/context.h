/* The caller's GL context: its identity, its capabilities and the state that painting needs. */
#ifndef DMG_BACKEND_EGL_PAINTER_CONTEXT_H
#define DMG_BACKEND_EGL_PAINTER_CONTEXT_H

#include <GLES3/gl3.h>
#include <damage/egl.h>
#include <damage/reader.h>

enum {
	/* GLES 2 guarantees this many texture units. Atlas page n is bound to unit n. */
	DMG_GL_MAX_PAGES = 8,
	DMG_GL_RECORD_UNIT = DMG_GL_MAX_PAGES,
	DMG_GL_ATTRIBUTES = 6,
	DMG_GL_CORNER_COUNT = 6,
	/* Fits "// ", a pointer and a timestamp. */
	DMG_GL_SENTINEL_SIZE = 64,
	DMG_GL_LOG_SIZE = 4096,
};

/* The corners of a quad's two triangles, with x in bit 0 and y in bit 1. */
#define DMG_GL_CORNERS ((const uint8_t[DMG_GL_CORNER_COUNT]){0, 1, 2, 2, 1, 3})

/* Zeroed means no context. */
struct dmg_gl_context {
	/* A shader object with a unique source, which identifies the context. */
	GLuint context_sentinel;
	char sentinel_source[DMG_GL_SENTINEL_SIZE];
	GLenum (*get_reset_status)(void);
	/* NULL on GLES 2 without vertex array objects. */
	PFNGLBINDVERTEXARRAYPROC bind_vertex_array;
	/* NULL on GLES 2 without instanced arrays. */
	PFNGLVERTEXATTRIBDIVISORPROC set_divisor;
	bool has_sample_mask, has_sample_shading;

	/* Capabilities, which every part may read. */
	bool is_gles3;
	enum dmg_egl_path path;
	int32_t max_texture_size;
	/* In pixels, a bound on how far the rasteriser moves a vertex. */
	float snap_distance;
};

/* The arguments of one paint, passed to every part. */
struct dmg_gl_frame {
	const struct dmg_gl_context *gl;
	pixman_box32_t screen;
	bool top_row_first;
	/* Clipped to the screen, and not empty. */
	struct dmg_boxes clip;
	const struct dmg_layer_reading *reading;
	struct dmg_egl_stats *stats;
	/* A string of up to DMG_GL_LOG_SIZE bytes, for the logs of a program that fails. */
	char *log;
};

bool dmg_gl_context_is_current(const struct dmg_gl_context *gl);

/* Clears GL's errors. A zeroed `gl` adopts the current context; any other must be current. */
enum dmg_status dmg_gl_context_enter(struct dmg_gl_context *gl, enum dmg_egl_path path);

void dmg_gl_context_reset(struct dmg_gl_context *gl, bool is_current);

/* Reads and clears GL's errors, and checks for a graphics reset. */
enum dmg_status dmg_gl_check(const struct dmg_gl_context *gl);

void dmg_gl_set_state(const struct dmg_gl_frame *frame);

/* How many pixels triangles must extend past a sprite in the bound framebuffer. */
float dmg_gl_margin(const struct dmg_gl_context *gl);

/* Log2 of the records in a row of their texture. */
static inline uint32_t dmg_gl_row_bits(const struct dmg_gl_context *gl) {
	return gl->max_texture_size >= 4096 ? 10 : 9;
}

/* Activates a texture unit and binds `*texture` to it, creating the texture if that is zero. */
void dmg_gl_bind_texture(const struct dmg_gl_context *gl, GLuint unit, GLuint *texture);

/* Creates the buffer if `*buffer` is zero. */
void dmg_gl_bind_buffer(GLenum target, GLuint *buffer);

/* Enables the first `count` vertex attributes, and disables the rest of DMG_GL_ATTRIBUTES. */
void dmg_gl_enable_attributes(GLuint count);

/* Gives the bound texture storage for images of this one's format. */
enum dmg_status dmg_gl_allocate_texels(
	const struct dmg_gl_frame *frame, pixman_image_t *image, int32_t width, int32_t height);

/* Uploads to the bound texture, and counts the texels in the frame's statistics. */
enum dmg_status dmg_gl_upload_texels(
	const struct dmg_gl_frame *frame, pixman_image_t *image, struct dmg_boxes boxes);

#endif
