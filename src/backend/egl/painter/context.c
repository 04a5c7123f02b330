/* Recognises the caller's context, and sets the state that painting needs. */
#include <inttypes.h>
#include <stdio.h>
#include <time.h>

#include "backend/egl/painter/painter.h"
#include "backend/egl/swap/extensions.h"

enum {
	/* GL_CONTEXT_LOST, which is not in GLES 3.0. */
	CONTEXT_LOST = 0x0507,
	/* A lost context may report errors for ever. */
	MAX_ERRORS = 16,
};

enum dmg_status dmg_gl_check(const struct dmg_gl_objects *gl) {
	enum dmg_status status = DMG_OK;
	for (int i = 0; i < MAX_ERRORS; i++) {
		const GLenum error = glGetError();
		if (error == GL_NO_ERROR) {
			break;
		}
		if (error == CONTEXT_LOST) {
			return DMG_ERROR_CONTEXT_LOST;
		}
		status = error == GL_OUT_OF_MEMORY ? DMG_ERROR_NO_MEMORY : DMG_ERROR_GL;
	}
	const bool was_reset = gl->reset_status != NULL && gl->reset_status() != GL_NO_ERROR;
	return was_reset ? DMG_ERROR_CONTEXT_LOST : status;
}

/* A new context can have the old one's address and reuse its names, so neither proves anything. */
static bool is_current(const struct dmg_gl_objects *gl) {
	if (gl->witness == 0 || eglGetCurrentContext() == EGL_NO_CONTEXT || !glIsShader(gl->witness)) {
		return false;
	}
	char mark[DMG_GL_MARK_SIZE] = "";
	glGetShaderSource(gl->witness, sizeof(mark), NULL, mark);
	return strcmp(mark, gl->mark) == 0;
}

static void leave_mark(struct dmg_gl_objects *gl) {
	struct timespec now = {0};
	(void)clock_gettime(CLOCK_MONOTONIC, &now);
	(void)snprintf(gl->mark, sizeof(gl->mark), "// %p %" PRIx64, (void *)gl,
		(uint64_t)now.tv_sec << 32 | (uint64_t)now.tv_nsec);
	const char *source = gl->mark;
	gl->witness = glCreateShader(GL_VERTEX_SHADER);
	glShaderSource(gl->witness, 1, &source, NULL);
}

static void find_functions(struct dmg_gl_objects *gl) {
	const char *extensions = (const char *)glGetString(GL_EXTENSIONS);
	const char *name = NULL;
	if (dmg_has_extension(extensions, "GL_KHR_robustness")) {
		name = "glGetGraphicsResetStatusKHR";
	} else if (dmg_has_extension(extensions, "GL_EXT_robustness")) {
		name = "glGetGraphicsResetStatusEXT";
	}
	gl->reset_status = name != NULL ? (GLenum(*)(void))eglGetProcAddress(name) : NULL;
	if (gl->is_gles3) {
		gl->bind_vertex_array = glBindVertexArray;
	} else if (dmg_has_extension(extensions, "GL_OES_vertex_array_object")) {
		gl->bind_vertex_array = (PFNGLBINDVERTEXARRAYPROC)eglGetProcAddress("glBindVertexArrayOES");
	}
}

static enum dmg_status survey(struct dmg_gl_objects *gl, enum dmg_egl_path path) {
	static const char prefix[] = "OpenGL ES ";
	const char *version = (const char *)glGetString(GL_VERSION);
	if (version == NULL) {
		return DMG_ERROR_CONTEXT_LOST;
	}
	if (strncmp(version, prefix, strlen(prefix)) != 0) {
		return DMG_ERROR_UNSUPPORTED;
	}
	gl->is_gles3 = version[strlen(prefix)] >= '3';
	const enum dmg_egl_path best = gl->is_gles3 ? DMG_EGL_PATH_INSTANCED : DMG_EGL_PATH_VERTICES;
	gl->path = path == DMG_EGL_PATH_AUTO ? best : path;

	GLint max_side = 0;
	GLint subpixel_bits = 0;
	GLint range[2];
	GLint precision = 0;
	glGetIntegerv(GL_MAX_TEXTURE_SIZE, &max_side);
	glGetIntegerv(GL_MAX_VIEWPORT_DIMS, gl->max_viewport);
	glGetIntegerv(GL_SUBPIXEL_BITS, &subpixel_bits);
	glGetShaderPrecisionFormat(GL_FRAGMENT_SHADER, GL_HIGH_FLOAT, range, &precision);
	gl->max_side = dmg_min(max_side, DMG_MAX_SIDE);
	gl->margin = subpixel_bits >= 8 ? 1.0F / 32 : 1.0F / 4;
	find_functions(gl);
	const enum dmg_status status = dmg_gl_check(gl);
	const bool is_able = precision > 0 && (gl->is_gles3 || gl->path != DMG_EGL_PATH_INSTANCED);
	return status == DMG_OK && !is_able ? DMG_ERROR_UNSUPPORTED : status;
}

enum dmg_status dmg_gl_enter(struct dmg_egl_painter *painter) {
	struct dmg_gl_objects *gl = &painter->gl;
	if (eglGetCurrentContext() == EGL_NO_CONTEXT) {
		return DMG_ERROR_CONTEXT_LOST;
	}
	if (!is_current(gl)) {
		*gl = (struct dmg_gl_objects){0};
	}
	// Other errors are the caller's, and must not be taken for ours.
	if (dmg_gl_check(gl) == DMG_ERROR_CONTEXT_LOST) {
		return DMG_ERROR_CONTEXT_LOST;
	}
	if (gl->witness != 0) {
		return DMG_OK;
	}
	const enum dmg_status status = survey(gl, painter->options.path);
	if (status != DMG_OK) {
		return status;
	}
	leave_mark(gl);
	painter->lists[DMG_GL_WHOLE].is_sent = false;
	return dmg_gl_check(gl);
}

static void delete_objects(const struct dmg_gl_objects *gl) {
	for (size_t i = 0; i < sizeof(gl->programs) / sizeof(*gl->programs); i++) {
		for (size_t needs = 0; needs <= DMG_GL_ALL_NEEDS; needs++) {
			glDeleteProgram(gl->programs[i][needs].name);
		}
	}
	glDeleteProgram(gl->background_programs[0].name);
	glDeleteProgram(gl->background_programs[1].name);
	for (size_t i = 0; i < DMG_GL_PAGES; i++) {
		glDeleteTextures(1, &gl->pages[i].texture);
	}
	for (size_t kind = 0; kind < DMG_GL_LIST_KINDS; kind++) {
		glDeleteTextures(1, &gl->pieces[kind].texture);
		glDeleteBuffers(1, &gl->vertices[kind].name);
	}
	glDeleteTextures(1, &gl->quads.texture);
	glDeleteTextures(1, &gl->background_texture);
	glDeleteBuffers(1, &gl->background_buffer);
	glDeleteBuffers(1, &gl->indices);
	glDeleteShader(gl->witness);
}

void dmg_gl_drop(struct dmg_gl_objects *gl) {
	if (is_current(gl)) {
		delete_objects(gl);
	}
	*gl = (struct dmg_gl_objects){0};
}

static void set_gles3_state(void) {
	glDisable(GL_RASTERIZER_DISCARD);
	for (GLuint i = 0; i < DMG_GL_ATTRIBUTES; i++) {
		glVertexAttribDivisor(i, 0);
	}
	glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
	glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
	glPixelStorei(GL_UNPACK_SKIP_ROWS, 0);
	glPixelStorei(GL_UNPACK_SKIP_PIXELS, 0);
}

void dmg_gl_set_state(const struct dmg_egl_painter *painter) {
	static const GLenum unwanted[] = {GL_CULL_FACE, GL_DEPTH_TEST, GL_DITHER,
		GL_SAMPLE_ALPHA_TO_COVERAGE, GL_SAMPLE_COVERAGE, GL_STENCIL_TEST};
	for (size_t i = 0; i < sizeof(unwanted) / sizeof(*unwanted); i++) {
		glDisable(unwanted[i]);
	}
	const int32_t guard = dmg_gl_guard(painter);
	glViewport(-guard, -guard, painter->screen.x2 + 2 * guard, painter->screen.y2 + 2 * guard);
	glScissor(0, 0, painter->screen.x2, painter->screen.y2);
	glEnable(GL_SCISSOR_TEST);
	glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
	glBlendEquation(GL_FUNC_ADD);
	glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
	// A vertex array of our own could not follow us to a context that shares the other objects.
	if (painter->gl.bind_vertex_array != NULL) {
		painter->gl.bind_vertex_array(0);
	}
	if (painter->gl.is_gles3) {
		set_gles3_state();
	}
}

void dmg_gl_bind_texture(const struct dmg_gl_objects *gl, GLuint unit, GLuint *texture) {
	glActiveTexture(GL_TEXTURE0 + unit);
	if (gl->is_gles3) {
		glBindSampler(unit, 0);
	}
	if (*texture != 0) {
		glBindTexture(GL_TEXTURE_2D, *texture);
		return;
	}
	glGenTextures(1, texture);
	glBindTexture(GL_TEXTURE_2D, *texture);
	glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
	glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
	glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
	glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
}

void dmg_gl_bind_buffer(GLenum target, GLuint *buffer) {
	if (*buffer == 0) {
		glGenBuffers(1, buffer);
	}
	glBindBuffer(target, *buffer);
}

void dmg_gl_enable_attributes(GLuint count) {
	for (GLuint i = 0; i < DMG_GL_ATTRIBUTES; i++) {
		(i < count ? glEnableVertexAttribArray : glDisableVertexAttribArray)(i);
	}
}
