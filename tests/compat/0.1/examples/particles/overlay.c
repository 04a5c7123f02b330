#include "overlay.h"

#include <damage/egl.h>

enum {
	BATCH = 256,
	CORNERS = 6,
};

static const char vertex_source[] =
	"attribute vec2 pixel;\n"
	"uniform vec2 size;\n"
	"uniform vec4 place;\n"
	"varying vec2 texel;\n"
	"void main() {\n"
	"  texel = (pixel - place.xy) / (place.zw - place.xy);\n"
	"  gl_Position = vec4((2.0 * pixel / size - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);\n"
	"}\n";

static const char fragment_source[] =
	"#ifdef GL_FRAGMENT_PRECISION_HIGH\n"
	"precision highp float;\n"
	"#else\n"
	"precision mediump float;\n"
	"#endif\n"
	"uniform sampler2D image;\n"
	"uniform vec4 color;\n"
	"varying vec2 texel;\n"
	"void main() {\n"
	"  gl_FragColor = color == vec4(0.0) ? texture2D(image, texel) : color;\n"
	"}\n";

static void attach_shader(GLuint program, GLenum type, const char *source) {
	const GLuint shader = glCreateShader(type);
	glShaderSource(shader, 1, &source, NULL);
	glCompileShader(shader);
	glAttachShader(program, shader);
	glDeleteShader(shader);
}

static bool start(struct overlay *overlay) {
	if (!overlay->program) {
		overlay->program = glCreateProgram();
		attach_shader(overlay->program, GL_VERTEX_SHADER, vertex_source);
		attach_shader(overlay->program, GL_FRAGMENT_SHADER, fragment_source);
		glBindAttribLocation(overlay->program, 0, "pixel");
		glLinkProgram(overlay->program);
		glGenBuffers(1, &overlay->buffer);
		glGenTextures(1, &overlay->texture);
	}
	glActiveTexture(GL_TEXTURE0);
	glBindTexture(GL_TEXTURE_2D, overlay->texture);
	GLint linked = GL_FALSE;
	glGetProgramiv(overlay->program, GL_LINK_STATUS, &linked);
	return linked;
}

void overlay_finish(struct overlay *overlay) {
	glDeleteProgram(overlay->program);
	glDeleteBuffers(1, &overlay->buffer);
	glDeleteTextures(1, &overlay->texture);
}

static GLshort clamp(int32_t value, int32_t low, int32_t high) {
	return (GLshort)(value < low ? low : value > high ? high : value);
}

static void draw_boxes(struct dmg_boxes boxes, pixman_box32_t within) {
	for (size_t first = 0; first < boxes.count; first += BATCH) {
		const size_t count = boxes.count - first < BATCH ? boxes.count - first : BATCH;
		GLshort vertices[BATCH][CORNERS][2];
		for (size_t i = 0; i < count; i++) {
			const pixman_box32_t box = boxes.items[first + i];
			const int32_t x[CORNERS] = {box.x1, box.x2, box.x1, box.x1, box.x2, box.x2};
			const int32_t y[CORNERS] = {box.y1, box.y1, box.y2, box.y2, box.y1, box.y2};
			for (int corner = 0; corner < CORNERS; corner++) {
				vertices[i][corner][0] = clamp(x[corner], within.x1, within.x2);
				vertices[i][corner][1] = clamp(y[corner], within.y1, within.y2);
			}
		}
		glBufferData(
			GL_ARRAY_BUFFER, (GLsizeiptr)(count * sizeof(*vertices)), vertices, GL_STREAM_DRAW);
		glDrawArrays(GL_TRIANGLES, 0, (GLsizei)count * CORNERS);
	}
}

/* A colour of all zeroes stands for the image. */
static enum dmg_status draw(struct overlay *overlay, struct window_size size,
	struct dmg_boxes boxes, pixman_box32_t place, pixman_color_t color) {
	if (!start(overlay)) {
		return DMG_ERROR_UNSUPPORTED;
	}
	const GLuint program = overlay->program;
	const float full = UINT16_MAX;
	glUseProgram(program);
	glUniform2f(glGetUniformLocation(program, "size"), (float)size.width, (float)size.height);
	glUniform4f(glGetUniformLocation(program, "place"), (float)place.x1, (float)place.y1,
		(float)place.x2, (float)place.y2);
	glUniform4f(glGetUniformLocation(program, "color"), (float)color.red / full,
		(float)color.green / full, (float)color.blue / full, (float)color.alpha / full);
	glViewport(0, 0, size.width, size.height);
	glDisable(GL_SCISSOR_TEST);
	glEnable(GL_BLEND);
	glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
	glBindBuffer(GL_ARRAY_BUFFER, overlay->buffer);
	glVertexAttribPointer(0, 2, GL_SHORT, GL_FALSE, 0, NULL);
	glEnableVertexAttribArray(0);
	draw_boxes(boxes, place);
	glDisableVertexAttribArray(0);
	return DMG_OK;
}

enum dmg_status overlay_tint(struct overlay *overlay, struct window_size size,
	struct dmg_boxes boxes, pixman_color_t color) {
	return draw(overlay, size, boxes, (pixman_box32_t){0, 0, size.width, size.height}, color);
}

enum dmg_status overlay_set_image(struct overlay *overlay, pixman_image_t *image) {
	if (!start(overlay)) {
		return DMG_ERROR_UNSUPPORTED;
	}
	const pixman_box32_t all = {
		0, 0, pixman_image_get_width(image), pixman_image_get_height(image)};
	glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
	glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
	glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
	glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
	glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, all.x2, all.y2, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
	return dmg_egl_upload(image, (struct dmg_boxes){&all, 1});
}

enum dmg_status overlay_show_image(
	struct overlay *overlay, struct window_size size, struct dmg_boxes clip, pixman_box32_t place) {
	return draw(overlay, size, clip, place, (pixman_color_t){0});
}
