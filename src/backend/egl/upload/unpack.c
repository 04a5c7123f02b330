/* Reads and changes GL's pixel unpack state. */
#include "backend/egl/upload/unpack.h"

#include "backend/egl/extensions.h"
#include "backend/egl/gl_errors.h"

static struct dmg_gl_unpack_features find_features(const char *version) {
	if (strncmp(version, "OpenGL ES 2.", strlen("OpenGL ES 2.")) != 0) {
		// Swizzles serve in place of BGRA.
		return (struct dmg_gl_unpack_features){
			.is_gles3 = true, .has_row_length = true, .has_buffer = true, .can_map_buffer = true};
	}
	const char *list = (const char *)glGetString(GL_EXTENSIONS);
	const bool has_buffer = dmg_has_extension(list, "GL_NV_pixel_buffer_object");
	return (struct dmg_gl_unpack_features){
		.has_bgra = dmg_has_extension(list, "GL_EXT_texture_format_BGRA8888"),
		.has_row_length = dmg_has_extension(list, "GL_EXT_unpack_subimage"),
		.has_buffer = has_buffer,
		.can_map_buffer = has_buffer && dmg_has_extension(list, "GL_EXT_map_buffer_range") &&
			dmg_has_extension(list, "GL_OES_mapbuffer"),
	};
}

enum dmg_status dmg_gl_unpack_query(
	struct dmg_gl_unpack_features *features, struct dmg_gl_unpack_state *state) {
	const char *version = (const char *)glGetString(GL_VERSION);
	if (version == NULL || dmg_gl_drain_errors() == DMG_ERROR_CONTEXT_LOST) {
		return DMG_ERROR_CONTEXT_LOST;
	}
	*features = find_features(version);
	*state = DMG_GL_TIGHT_ROWS;
	glGetIntegerv(GL_UNPACK_ALIGNMENT, &state->alignment);
	if (features->has_row_length) {
		glGetIntegerv(GL_UNPACK_ROW_LENGTH, &state->row_length);
		glGetIntegerv(GL_UNPACK_SKIP_ROWS, &state->skip_rows);
		glGetIntegerv(GL_UNPACK_SKIP_PIXELS, &state->skip_pixels);
	}
	if (features->has_buffer) {
		glGetIntegerv(GL_PIXEL_UNPACK_BUFFER_BINDING, &state->buffer);
	}
	return DMG_OK;
}

static void change_setting(GLenum name, GLint from, GLint to) {
	if (from != to) {
		glPixelStorei(name, to);
	}
}

void dmg_gl_unpack_change(struct dmg_gl_unpack_state from, struct dmg_gl_unpack_state to) {
	change_setting(GL_UNPACK_ALIGNMENT, from.alignment, to.alignment);
	change_setting(GL_UNPACK_ROW_LENGTH, from.row_length, to.row_length);
	change_setting(GL_UNPACK_SKIP_ROWS, from.skip_rows, to.skip_rows);
	change_setting(GL_UNPACK_SKIP_PIXELS, from.skip_pixels, to.skip_pixels);
	if (from.buffer != to.buffer) {
		glBindBuffer(GL_PIXEL_UNPACK_BUFFER, (GLuint)to.buffer);
	}
}
