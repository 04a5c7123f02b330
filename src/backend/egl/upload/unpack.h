/* What the current context offers for uploads, and its pixel unpack state. */
#ifndef DMG_BACKEND_EGL_UPLOAD_UNPACK_H
#define DMG_BACKEND_EGL_UPLOAD_UNPACK_H

#include <GLES3/gl3.h>
#include <damage/base.h>

struct dmg_gl_unpack_features {
	bool is_gles3, has_bgra, has_row_length, has_buffer, can_map_buffer;
};

/* GLES 2 has all but the first only as extensions. */
struct dmg_gl_unpack_state {
	GLint alignment, row_length, skip_rows, skip_pixels, buffer;
};

#define DMG_GL_TIGHT_ROWS ((struct dmg_gl_unpack_state){.alignment = 4})

/* Also clears GL's error flags. Fails if there is no working context. */
enum dmg_status dmg_gl_unpack_query(
	struct dmg_gl_unpack_features *features, struct dmg_gl_unpack_state *state);

/* Sets only what differs, and therefore nothing that the context lacks. */
void dmg_gl_unpack_change(struct dmg_gl_unpack_state from, struct dmg_gl_unpack_state to);

#endif
