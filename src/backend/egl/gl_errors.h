/* Translates GL's error flags into a status. */
#ifndef DMG_BACKEND_EGL_GL_ERRORS_H
#define DMG_BACKEND_EGL_GL_ERRORS_H

#include <GLES3/gl3.h>
#include <damage/base.h>

/* Reads and clears the flags. */
static inline enum dmg_status dmg_gl_drain_errors(void) {
	// GL_CONTEXT_LOST is not in the GLES 3.0 header.
	const GLenum context_lost = 0x0507;
	// A lost context may report errors for ever.
	const int max_errors = 16;
	enum dmg_status status = DMG_OK;
	for (int i = 0; i < max_errors; i++) {
		const GLenum error = glGetError();
		if (error == GL_NO_ERROR) {
			break;
		}
		if (error == context_lost) {
			return DMG_ERROR_CONTEXT_LOST;
		}
		status = error == GL_OUT_OF_MEMORY ? DMG_ERROR_NO_MEMORY : DMG_ERROR_GL;
	}
	return status;
}

#endif
