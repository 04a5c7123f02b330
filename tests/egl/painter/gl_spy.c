/* The wrapped GL functions, and a model of each object's storage. */
#include "gl_spy.h"

#include <check.h>
#include <dlfcn.h>
#include <stdbool.h>

#define WRAPPER __attribute__((visibility("default")))
#define REAL(name) ((__typeof__(&(name)))dlsym(RTLD_NEXT, #name))

enum {
	MAX_NAMES = 256,
	FRAMES_IN_FLIGHT = 2,
	TEXTURE_UNITS = 16,
};

struct storage {
	size_t bytes;
	/* The first frame in which no draw can be reading it. */
	uint64_t free_from;
	/* Images have no spare copy to write to, so only textures of integers count for stalls. */
	bool is_image;
};

struct gl_spy spy;

static struct storage all_textures[MAX_NAMES], all_buffers[MAX_NAMES];
static uint64_t frame;

void spy_begin_frame(void) {
	frame++;
	spy.uploads = spy.bytes = 0;
	spy.texels = NULL;
}

size_t spy_storage(void) {
	size_t bytes = 0;
	for (size_t i = 0; i < MAX_NAMES; i++) {
		bytes += all_textures[i].bytes + all_buffers[i].bytes;
	}
	return bytes;
}

static struct storage *named(struct storage *objects, GLuint name) {
	if (name >= MAX_NAMES) {
		ck_abort_msg("too many GL objects");
	}
	return &objects[name];
}

static struct storage *bound(struct storage *objects, GLenum binding) {
	GLint name = 0;
	glGetIntegerv(binding, &name);
	return named(objects, (GLuint)name);
}

static struct storage *bound_buffer(GLenum target) {
	return bound(all_buffers,
		target == GL_ARRAY_BUFFER			   ? GL_ARRAY_BUFFER_BINDING
			: target == GL_PIXEL_UNPACK_BUFFER ? GL_PIXEL_UNPACK_BUFFER_BINDING
											   : GL_ELEMENT_ARRAY_BUFFER_BINDING);
}

static void record_write(const struct storage *storage, size_t bytes) {
	spy.uploads++;
	spy.bytes += bytes;
	spy.stalls += !storage->is_image && frame < storage->free_from;
}

/* The old storage is orphaned, so draws that read it do not matter. */
static void record_replacement(
	struct storage *storage, size_t bytes, bool is_image, bool has_data) {
	*storage = (struct storage){.bytes = bytes, .is_image = is_image};
	if (has_data) {
		record_write(storage, bytes);
	}
}

static size_t texel_bytes(GLsizei width, GLsizei height, GLenum type) {
	return (size_t)width * (size_t)height * (type == GL_INT ? 16 : 4);
}

WRAPPER const GLubyte *glGetString(GLenum name) {
	const char *text = name == GL_VERSION ? spy.version
		: name == GL_EXTENSIONS			  ? spy.extensions
										  : NULL;
	return text != NULL ? (const GLubyte *)text : REAL(glGetString)(name);
}

WRAPPER void glTexImage2D(GLenum target, GLint level, GLint internalformat, GLsizei width,
	GLsizei height, GLint border, GLenum format, GLenum type, const void *pixels) {
	record_replacement(bound(all_textures, GL_TEXTURE_BINDING_2D), texel_bytes(width, height, type),
		type != GL_INT, pixels != NULL);
	REAL(glTexImage2D)(target, level, internalformat, width, height, border, format, type, pixels);
}

WRAPPER void glTexSubImage2D(GLenum target, GLint level, GLint xoffset, GLint yoffset,
	GLsizei width, GLsizei height, GLenum format, GLenum type, const void *pixels) {
	record_write(bound(all_textures, GL_TEXTURE_BINDING_2D), texel_bytes(width, height, type));
	spy.texels = pixels;
	REAL(glTexSubImage2D)(target, level, xoffset, yoffset, width, height, format, type, pixels);
}

WRAPPER void glBufferData(GLenum target, GLsizeiptr size, const void *data, GLenum usage) {
	record_replacement(bound_buffer(target), (size_t)size, false, data != NULL);
	REAL(glBufferData)(target, size, data, usage);
}

WRAPPER void glBufferSubData(GLenum target, GLintptr offset, GLsizeiptr size, const void *data) {
	record_write(bound_buffer(target), (size_t)size);
	REAL(glBufferSubData)(target, offset, size, data);
}

WRAPPER void glDeleteTextures(GLsizei n, const GLuint *textures) {
	for (GLsizei i = 0; i < n; i++) {
		*named(all_textures, textures[i]) = (struct storage){0};
	}
	REAL(glDeleteTextures)(n, textures);
}

WRAPPER void glDeleteBuffers(GLsizei n, const GLuint *buffers) {
	for (GLsizei i = 0; i < n; i++) {
		*named(all_buffers, buffers[i]) = (struct storage){0};
	}
	REAL(glDeleteBuffers)(n, buffers);
}

WRAPPER void glDrawArrays(GLenum mode, GLint first, GLsizei count) {
	GLint name = 0;
	glGetVertexAttribiv(0, GL_VERTEX_ATTRIB_ARRAY_BUFFER_BINDING, &name);
	named(all_buffers, (GLuint)name)->free_from = frame + FRAMES_IN_FLIGHT + 1;
	REAL(glDrawArrays)(mode, first, count);
}

WRAPPER void glDrawElementsInstanced(
	GLenum mode, GLsizei count, GLenum type, const void *indices, GLsizei instancecount) {
	GLint active = 0;
	glGetIntegerv(GL_ACTIVE_TEXTURE, &active);
	for (GLenum unit = 0; unit < TEXTURE_UNITS; unit++) {
		glActiveTexture(GL_TEXTURE0 + unit);
		bound(all_textures, GL_TEXTURE_BINDING_2D)->free_from = frame + FRAMES_IN_FLIGHT + 1;
	}
	glActiveTexture((GLenum)active);
	REAL(glDrawElementsInstanced)(mode, count, type, indices, instancecount);
}
