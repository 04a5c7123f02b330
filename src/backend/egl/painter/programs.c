/*
 * The shaders. Triangles only have to cover a sprite: the fragment shader computes coverage and
 * the sample position from the pixel's coordinates. So no pixel depends on the clip, which is
 * applied by drawing smaller triangles, and all the samples of a pixel get the same colour.
 */
#include "backend/egl/painter/programs.h"

#include <stdio.h>
#include <string.h>

enum {
	DEFINES_SIZE = 256
};

/* Macros that hide the differences between GLSL ES 1.00 and 3.00. */
struct dialect {
	const char *version, *vertex, *fragment;
};

static const struct dialect gles2 = {
	"#version 100\n",
	"#define FLAT varying\n"
	"varying vec2 v_position;\n"
	"#define SET_POSITION(p) v_position = p; gl_Position = vec4(p * view.xy + view.zw, 0.0, 1.0)\n",
	// In GLSL ES 1.00, gl_FragCoord has only medium precision.
	"#define FLAT varying\n"
	"varying vec2 v_position;\n"
	"#define CENTRE (floor(v_position) + 0.5)\n"
	"#define texture texture2D\n"
	"#define result gl_FragColor\n",
};

static const struct dialect gles3 = {
	"#version 300 es\n",
	"#define FLAT flat out\n"
	"#define attribute in\n"
	"#define SET_POSITION(p) gl_Position = vec4(p * view.xy + view.zw, 0.0, 1.0)\n",
	"#define FLAT flat in\n"
	"uniform vec2 y_flip;\n"
	"#define CENTRE vec2(gl_FragCoord.x, gl_FragCoord.y * y_flip.x + y_flip.y)\n"
	"out vec4 result;\n",
};

static const char preamble[] = "precision highp float;\n"
							   "precision highp int;\n"
							   "precision highp sampler2D;\n"
							   "uniform vec4 view;\n";

#define SPRITE_VARYINGS "FLAT vec4 v_normals, v_origin, v_source, v_color;\n"

/*
 * A pixel is inside if its dot products with both edge normals are in [0, area). Each axis is
 * flipped if necessary to start at the top or left edge, which gives the top-left fill rule.
 */
static const char sprite_vertex[] = SPRITE_VARYINGS
	"uniform float margin;\n"
	"void emit(vec2 origin, vec4 edges, vec4 source, vec4 color, vec4 box, vec2 corner,\n"
	"		float page, float is_bilinear) {\n"
	"	float area = edges.x * edges.w - edges.y * edges.z;\n"
	"	vec2 lengths = sqrt(vec2(dot(edges.xy, edges.xy), dot(edges.zw, edges.zw)));\n"
	"	vec2 growth = lengths.yx * (area != 0.0 ? margin / abs(area) : 0.0);\n"
	"	vec2 expanded = corner + (corner * 2.0 - 1.0) * growth;\n"
	"	vec2 position = origin + edges.xy * expanded.x + edges.zw * expanded.y;\n"
	"	position = box.z > 0.0 ? mix(box.xy, box.zw, corner) : position;\n"
	"	SET_POSITION(position);\n"
	"	vec4 normals = vec4(edges.w, -edges.z, -edges.y, edges.x) * (area < 0.0 ? -1.0 : 1.0);\n"
	"	vec2 flipped = vec2((normals.x != 0.0 ? normals.x : normals.y) < 0.0,\n"
	"		(normals.z != 0.0 ? normals.z : normals.w) < 0.0);\n"
	"	vec2 signs = 1.0 - 2.0 * flipped;\n"
	"	v_normals = normals * signs.xxyy;\n"
	"	v_origin = vec4(origin + edges.xy * flipped.x + edges.zw * flipped.y, abs(area),\n"
	"		page + 0.5 * is_bilinear);\n"
	"	v_source = vec4(source.xy + source.zw * flipped, source.zw * signs);\n"
	"	v_color = color / 255.0;\n"
	"}\n"
	"#if INSTANCED\n"
	"uniform highp isampler2D records;\n"
	"uniform int last;\n"
	"vec4 unpack_u16(ivec2 words) {\n"
	"	return vec4((words.xxyy >> ivec4(0, 16, 0, 16)) & 0xffff);\n"
	"}\n"
	"void main() {\n"
	"	int index = gl_InstanceID * ITEMS_PER_INSTANCE + (gl_VertexID >> 2);\n"
	"	int corner = index > last ? 0 : gl_VertexID;\n"
	"	index = min(index, last);\n"
	"	ivec2 at = ivec2((index & ((1 << ROW_BITS) - 1)) * 3, index >> ROW_BITS);\n"
	"	ivec4 a = texelFetch(records, at, 0);\n"
	"	ivec4 b = texelFetch(records, at + ivec2(1, 0), 0);\n"
	"	ivec4 c = texelFetch(records, at + ivec2(2, 0), 0);\n"
	"	emit(vec2(a.xy) / 256.0, vec4(a.zw, b.xy) / 256.0, unpack_u16(b.zw),\n"
	"		vec4((ivec4(c.x) >> ivec4(16, 8, 0, 24)) & 0xff), unpack_u16(c.zw),\n"
	"		vec2(corner & 1, (corner >> 1) & 1), float(c.y & 0xffff), float(c.y >> 16));\n"
	"}\n"
	"#else\n"
	"attribute vec2 a_origin;\n"
	"attribute vec4 a_edges, a_source, a_box, a_color, a_misc;\n"
	"void main() {\n"
	"	emit(a_origin, a_edges, a_source, a_color, a_box, a_misc.xy, a_misc.z, a_misc.w);\n"
	"}\n"
	"#endif\n";

/*
 * The sample position is rounded to 1/256 texel before the image's atlas offset is added. That sum
 * is exact, so the offset cannot affect the result. Nearest filtering samples at a texel's centre.
 */
static const char sprite_fragment[] = SPRITE_VARYINGS
	"uniform sampler2D pages[PAGES];\n"
	"uniform vec2 page_scales[PAGES];\n"
	"#define READ(n) texture(pages[n], at * page_scales[n])\n"
	"#define READ2(n) (page < float(n) + 0.75 ? READ(n) : READ(n + 1))\n"
	"#define READ4(n) (page < float(n) + 1.75 ? READ2(n) : READ2(n + 2))\n"
	"void main() {\n"
	"	vec2 from = CENTRE - v_origin.xy;\n"
	"	vec2 inside = v_normals.xz * from.x + v_normals.yw * from.y;\n"
	"	if (min(inside.x, inside.y) < 0.0 || max(inside.x, inside.y) >= v_origin.z) {\n"
	"		discard;\n"
	"	}\n"
	"	vec2 size = v_source.zw;\n"
	"	vec2 at = clamp(inside * (size / v_origin.z), min(size, 0.0) + 0.5, max(size, 0.0) - 0.5);\n"
	"	vec2 bilinear_at = floor(at * 256.0 + 0.5) / 256.0;\n"
	"	vec2 nearest_at = floor(at + 1.0 / 4096.0) + 0.5;\n"
	"	float page = v_origin.w;\n"
	"	bool is_bilinear = fract(page + 0.25) > 0.5;\n"
	"	at = (is_bilinear ? bilinear_at : nearest_at) + v_source.xy;\n"
	"#if PAGES == 1\n"
	"	result = READ(0);\n"
	"#elif PAGES == 2\n"
	"	result = READ2(0);\n"
	"#elif PAGES == 4\n"
	"	result = READ4(0);\n"
	"#else\n"
	"	result = page < 3.75 ? READ4(0) : READ4(4);\n"
	"#endif\n"
	"	result *= v_color;\n"
	"}\n";

static const char background_vertex[] = "attribute vec2 a_origin;\n"
										"void main() {\n"
										"	SET_POSITION(a_origin);\n"
										"}\n";

static const char background_fragment[] =
	"uniform vec4 color;\n"
	"uniform sampler2D pages[1];\n"
	"uniform vec2 image_size;\n"
	"uniform float least_alpha;\n"
	"void main() {\n"
	"#if IMAGE\n"
	"	vec2 at = CENTRE / image_size;\n"
	"	vec4 texel = texture(pages[0], at);\n"
	"	result = max(at.x, at.y) < 1.0 ? vec4(texel.rgb, max(texel.a, least_alpha)) : color;\n"
	"#else\n"
	"	result = color;\n"
	"#endif\n"
	"}\n";

/* Appends the info log of a shader or program, as far as it fits, and ends its last line. */
static void append_log(char *log, PFNGLGETSHADERINFOLOGPROC get_log, GLuint name) {
	size_t length = strlen(log);
	if (length + 2 < DMG_GL_LOG_SIZE) {
		get_log(name, (GLsizei)(DMG_GL_LOG_SIZE - 1 - length), NULL, log + length);
		length = strlen(log);
		if (length > 0 && log[length - 1] != '\n') {
			memcpy(log + length, "\n", 2);
		}
	}
}

/* The shader lives as long as the program. */
static GLuint attach_shader(GLuint program, GLenum type, const struct dialect *dialect,
	const char *defines, const char *body) {
	const char *parts[] = {dialect->version, defines, preamble,
		type == GL_VERTEX_SHADER ? dialect->vertex : dialect->fragment, body};
	const GLuint shader = glCreateShader(type);
	glShaderSource(shader, sizeof(parts) / sizeof(*parts), parts, NULL);
	glCompileShader(shader);
	glAttachShader(program, shader);
	glDeleteShader(shader);
	return shader;
}

static void link_program(struct dmg_gl_program *program, const struct dmg_gl_frame *frame,
	const char *defines, const char *vertex, const char *fragment) {
	static const char *const attributes[DMG_GL_ATTRIBUTES] = {
		"a_origin", "a_edges", "a_source", "a_box", "a_color", "a_misc"};
	static const GLint units[DMG_GL_MAX_PAGES] = {0, 1, 2, 3, 4, 5, 6, 7};
	const struct dialect *dialect = frame->gl->is_gles3 ? &gles3 : &gles2;
	const GLuint name = glCreateProgram();
	const GLuint vertex_shader = attach_shader(name, GL_VERTEX_SHADER, dialect, defines, vertex);
	const GLuint fragment_shader =
		attach_shader(name, GL_FRAGMENT_SHADER, dialect, defines, fragment);
	for (GLuint i = 0; i < DMG_GL_ATTRIBUTES; i++) {
		glBindAttribLocation(name, i, attributes[i]);
	}
	glLinkProgram(name);
	GLint is_linked = GL_FALSE;
	glGetProgramiv(name, GL_LINK_STATUS, &is_linked);
	if (is_linked == GL_FALSE) {
		append_log(frame->log, glGetShaderInfoLog, vertex_shader);
		append_log(frame->log, glGetShaderInfoLog, fragment_shader);
		append_log(frame->log, glGetProgramInfoLog, name);
		glDeleteProgram(name);
		return;
	}
	glUseProgram(name);
	// GL ignores values past the end of an array.
	glUniform1iv(glGetUniformLocation(name, "pages"), DMG_GL_MAX_PAGES, units);
	glUniform1i(glGetUniformLocation(name, "records"), DMG_GL_RECORD_UNIT);
	*program = (struct dmg_gl_program){
		.name = name,
		.view = glGetUniformLocation(name, "view"),
		.y_flip = glGetUniformLocation(name, "y_flip"),
		.margin = glGetUniformLocation(name, "margin"),
		.last = glGetUniformLocation(name, "last"),
		.page_scales = glGetUniformLocation(name, "page_scales"),
		.color = glGetUniformLocation(name, "color"),
		.image_size = glGetUniformLocation(name, "image_size"),
		.least_alpha = glGetUniformLocation(name, "least_alpha"),
	};
}

void dmg_gl_programs_reset(struct dmg_gl_programs *programs, bool is_current) {
	if (is_current) {
		for (size_t i = 0; i < sizeof(programs->sprite) / sizeof(*programs->sprite); i++) {
			glDeleteProgram(programs->sprite[i].name);
		}
		glDeleteProgram(programs->background[0].name);
		glDeleteProgram(programs->background[1].name);
	}
	*programs = (struct dmg_gl_programs){0};
}

static void use_program(const struct dmg_gl_program *program, const struct dmg_gl_frame *frame) {
	const float width = (float)frame->screen.x2, height = (float)frame->screen.y2;
	const float y_sign = frame->top_row_first ? 1 : -1;
	glUseProgram(program->name);
	glUniform4f(program->view, 2 / width, 2 * y_sign / height, -1, -y_sign);
	glUniform2f(program->y_flip, y_sign, frame->top_row_first ? 0 : height);
}

bool dmg_gl_use_sprite_program(struct dmg_gl_programs *programs, const struct dmg_gl_frame *frame,
	struct dmg_gl_sprite_uniforms uniforms) {
	const struct dmg_gl_context *gl = frame->gl;
	uint32_t page_bits = 0;
	while (1U << page_bits < uniforms.page_count) {
		page_bits++;
	}
	struct dmg_gl_program *program = &programs->sprite[page_bits];
	if (program->name == 0) {
		char defines[DEFINES_SIZE];
		(void)snprintf(defines, sizeof(defines),
			"#define PAGES %u\n#define INSTANCED %d\n#define ITEMS_PER_INSTANCE %d\n"
			"#define ROW_BITS %u\n",
			1U << page_bits, gl->path == DMG_EGL_PATH_INSTANCED, DMG_GL_ITEMS_PER_INSTANCE,
			dmg_gl_row_bits(gl));
		link_program(program, frame, defines, sprite_vertex, sprite_fragment);
	}
	if (program->name == 0) {
		return false;
	}
	use_program(program, frame);
	glUniform2fv(program->page_scales, DMG_GL_MAX_PAGES, uniforms.page_scales);
	glUniform1f(program->margin, dmg_gl_margin(gl));
	glUniform1i(program->last, (GLint)uniforms.count - 1);
	return true;
}

/* Truncated to 8 bits, as in the CPU painter. */
static float channel(uint16_t value) {
	return (float)(value >> 8) / UINT8_MAX;
}

bool dmg_gl_use_background_program(struct dmg_gl_programs *programs,
	const struct dmg_gl_frame *frame, struct dmg_gl_background_uniforms uniforms) {
	const bool has_image = uniforms.width > 0;
	struct dmg_gl_program *program = &programs->background[has_image];
	if (program->name == 0) {
		link_program(program, frame, has_image ? "#define IMAGE 1\n" : "#define IMAGE 0\n",
			background_vertex, background_fragment);
	}
	if (program->name == 0) {
		return false;
	}
	use_program(program, frame);
	const pixman_color_t color = frame->reading->background_color;
	glUniform4f(program->color, channel(color.red), channel(color.green), channel(color.blue),
		channel(color.alpha));
	glUniform2f(program->image_size, (float)uniforms.width, (float)uniforms.height);
	glUniform1f(program->least_alpha, uniforms.is_opaque ? 1 : 0);
	return true;
}
