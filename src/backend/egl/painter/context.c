/* Identifies and probes the caller's GL context, and sets the state that painting needs. */
#include "backend/egl/painter/context.h"

#include <GLES3/gl32.h>
#include <inttypes.h>
#include <stdio.h>
#include <time.h>

#include "backend/egl/extensions.h"
#include "backend/egl/gl_errors.h"
#include "base/box.h"

enum dmg_status dmg_gl_check(const struct dmg_gl_context *gl) {
	const enum dmg_status status = dmg_gl_drain_errors();
	const bool was_reset = gl->get_reset_status != NULL && gl->get_reset_status() != GL_NO_ERROR;
	return was_reset ? DMG_ERROR_CONTEXT_LOST : status;
}

/* A new context can reuse the old one's address and object names, so compare the sentinel. */
bool dmg_gl_context_is_current(const struct dmg_gl_context *gl) {
	if (gl->context_sentinel == 0 || eglGetCurrentContext() == EGL_NO_CONTEXT ||
		!glIsShader(gl->context_sentinel)) {
		return false;
	}
	char source[DMG_GL_SENTINEL_SIZE] = "";
	glGetShaderSource(gl->context_sentinel, sizeof(source), NULL, source);
	return strcmp(source, gl->sentinel_source) == 0;
}

static void create_sentinel(struct dmg_gl_context *gl) {
	struct timespec now = {0};
	(void)clock_gettime(CLOCK_MONOTONIC, &now);
	(void)snprintf(gl->sentinel_source, sizeof(gl->sentinel_source), "// %p %" PRIx64, (void *)gl,
		(uint64_t)now.tv_sec << 32 | (uint64_t)now.tv_nsec);
	const char *source = gl->sentinel_source;
	gl->context_sentinel = glCreateShader(GL_VERTEX_SHADER);
	glShaderSource(gl->context_sentinel, 1, &source, NULL);
}

typedef void (*any_function)(void);

/* Returns NULL without the extension, whatever eglGetProcAddress() would. */
static any_function find_function(const char *extensions, const char *extension, const char *name) {
	return dmg_has_extension(extensions, extension) ? eglGetProcAddress(name) : NULL;
}

static any_function find_divisor_function(const char *extensions) {
	any_function found =
		find_function(extensions, "GL_EXT_instanced_arrays", "glVertexAttribDivisorEXT");
	if (found == NULL) {
		found =
			find_function(extensions, "GL_ANGLE_instanced_arrays", "glVertexAttribDivisorANGLE");
	}
	if (found == NULL) {
		found = find_function(extensions, "GL_NV_instanced_arrays", "glVertexAttribDivisorNV");
	}
	return found;
}

static void find_features(struct dmg_gl_context *gl, const char *version_number) {
	const char *extensions = (const char *)glGetString(GL_EXTENSIONS);
	any_function get_reset_status =
		find_function(extensions, "GL_KHR_robustness", "glGetGraphicsResetStatusKHR");
	if (get_reset_status == NULL) {
		get_reset_status =
			find_function(extensions, "GL_EXT_robustness", "glGetGraphicsResetStatusEXT");
	}
	gl->get_reset_status = (GLenum(*)(void))get_reset_status;
	if (gl->is_gles3) {
		gl->bind_vertex_array = glBindVertexArray;
		gl->set_divisor = glVertexAttribDivisor;
	} else {
		gl->bind_vertex_array = (PFNGLBINDVERTEXARRAYPROC)find_function(
			extensions, "GL_OES_vertex_array_object", "glBindVertexArrayOES");
		gl->set_divisor = (PFNGLVERTEXATTRIBDIVISORPROC)find_divisor_function(extensions);
	}
	gl->has_sample_mask = strcmp(version_number, "3.1") >= 0;
	gl->has_sample_shading = strcmp(version_number, "3.2") >= 0 ||
		(gl->is_gles3 && dmg_has_extension(extensions, "GL_OES_sample_shading"));
}

static enum dmg_status query_capabilities(struct dmg_gl_context *gl, enum dmg_egl_path path) {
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

	GLint max_texture_size = 0;
	GLint subpixel_bits = 0;
	GLint range[2];
	GLint precision = 0;
	glGetIntegerv(GL_MAX_TEXTURE_SIZE, &max_texture_size);
	glGetIntegerv(GL_SUBPIXEL_BITS, &subpixel_bits);
	glGetShaderPrecisionFormat(GL_FRAGMENT_SHADER, GL_HIGH_FLOAT, range, &precision);
	gl->max_texture_size = dmg_min(max_texture_size, DMG_MAX_SIDE);
	gl->snap_distance = subpixel_bits >= 8 ? 1.0F / 32 : 1.0F / 4;
	find_features(gl, version + strlen(prefix));
	const enum dmg_status status = dmg_gl_check(gl);
	const bool is_supported = precision > 0 && (gl->is_gles3 || gl->path != DMG_EGL_PATH_INSTANCED);
	return status == DMG_OK && !is_supported ? DMG_ERROR_UNSUPPORTED : status;
}

enum dmg_status dmg_gl_context_enter(struct dmg_gl_context *gl, enum dmg_egl_path path) {
	// Any other pending error is the caller's, and must not be mistaken for ours.
	if (dmg_gl_check(gl) == DMG_ERROR_CONTEXT_LOST) {
		return DMG_ERROR_CONTEXT_LOST;
	}
	if (gl->context_sentinel != 0) {
		return DMG_OK;
	}
	const enum dmg_status status = query_capabilities(gl, path);
	if (status != DMG_OK) {
		return status;
	}
	create_sentinel(gl);
	return dmg_gl_check(gl);
}

void dmg_gl_context_reset(struct dmg_gl_context *gl, bool is_current) {
	if (is_current) {
		glDeleteShader(gl->context_sentinel);
	}
	*gl = (struct dmg_gl_context){0};
}

static void set_gles3_state(void) {
	glDisable(GL_RASTERIZER_DISCARD);
	glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
	glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
	glPixelStorei(GL_UNPACK_SKIP_ROWS, 0);
	glPixelStorei(GL_UNPACK_SKIP_PIXELS, 0);
}

static void set_optional_state(const struct dmg_gl_context *gl) {
	// Use the default vertex array: unlike our other objects, contexts cannot share one.
	if (gl->bind_vertex_array != NULL) {
		gl->bind_vertex_array(0);
	}
	for (GLuint i = 0; i < DMG_GL_ATTRIBUTES && gl->set_divisor != NULL; i++) {
		gl->set_divisor(i, 0);
	}
	if (gl->has_sample_mask) {
		glDisable(GL_SAMPLE_MASK);
	}
	if (gl->has_sample_shading) {
		glDisable(GL_SAMPLE_SHADING);
	}
	if (gl->is_gles3) {
		set_gles3_state();
	}
}

void dmg_gl_set_state(const struct dmg_gl_frame *frame) {
	static const GLenum disabled[] = {GL_CULL_FACE, GL_DEPTH_TEST, GL_DITHER,
		GL_SAMPLE_ALPHA_TO_COVERAGE, GL_SAMPLE_COVERAGE, GL_STENCIL_TEST};
	for (size_t i = 0; i < sizeof(disabled) / sizeof(*disabled); i++) {
		glDisable(disabled[i]);
	}
	glViewport(0, 0, frame->screen.x2, frame->screen.y2);
	glScissor(0, 0, frame->screen.x2, frame->screen.y2);
	glEnable(GL_SCISSOR_TEST);
	glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
	glBlendEquation(GL_FUNC_ADD);
	glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
	set_optional_state(frame->gl);
}

/* A pixel's samples lie up to half a diagonal from its centre, and all must be covered. */
float dmg_gl_margin(const struct dmg_gl_context *gl) {
	const float half_diagonal = 0.71F;
	GLint sample_buffers = 0;
	glGetIntegerv(GL_SAMPLE_BUFFERS, &sample_buffers);
	return gl->snap_distance + (sample_buffers > 0 ? half_diagonal : 0);
}

void dmg_gl_bind_texture(const struct dmg_gl_context *gl, GLuint unit, GLuint *texture) {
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

enum dmg_status dmg_gl_allocate_texels(
	const struct dmg_gl_frame *frame, pixman_image_t *image, int32_t width, int32_t height) {
	// Allocating clears GL's error flags, which may hold an earlier failure of this paint.
	const enum dmg_status status = dmg_gl_check(frame->gl);
	return status == DMG_OK
		? dmg_egl_allocate_texture(pixman_image_get_format(image), width, height)
		: status;
}

enum dmg_status dmg_gl_upload_texels(
	const struct dmg_gl_frame *frame, pixman_image_t *image, struct dmg_boxes boxes) {
	if (boxes.count == 0) {
		return DMG_OK;
	}
	frame->stats->uploaded_texels += dmg_boxes_area(boxes);
	// An upload clears GL's error flags, which may hold an earlier failure of this paint.
	const enum dmg_status status = dmg_gl_check(frame->gl);
	return status == DMG_OK ? dmg_egl_update_texture(image, boxes) : status;
}
