/* The shaders. Each variant is compiled when first needed, and all give the same pixels. */
#include <stdio.h>

#include "backend/egl/painter/painter.h"

enum {
	SETTINGS_SIZE = 256
};

/* What GLSL ES 1.00 and 3.00 spell differently. */
struct dialect {
	const char *version, *vertex, *fragment;
};

static const struct dialect gles2 = {
	"#version 100\n",
	"#define FLAT varying\n"
	"varying vec2 v_position;\n"
	"#define PLACE(p) v_position = p; gl_Position = vec4(p * view.xy + view.zw, 0.0, 1.0)\n",
	// Here gl_FragCoord has only medium precision.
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
	"#define PLACE(p) gl_Position = vec4(p * view.xy + view.zw, 0.0, 1.0)\n",
	"#define FLAT flat in\n"
	"uniform vec2 rows;\n"
	"#define CENTRE vec2(gl_FragCoord.x, gl_FragCoord.y * rows.x + rows.y)\n"
	"out vec4 result;\n",
};

static const char preamble[] = "precision highp float;\n"
							   "precision highp int;\n"
							   "precision highp sampler2D;\n"
							   "uniform vec4 view;\n";

#define SPRITE_VARYINGS \
	"FLAT vec4 v_normals, v_origin, v_source;\n" \
	"#if COLOR\n" \
	"FLAT vec4 v_color;\n" \
	"#endif\n"

/*
 * A pixel is inside if its products with the two normals are from 0 up to, but not including, the
 * area. Each axis is turned to start at the top or left edge, which makes that the fill rule.
 */
static const char sprite_vertex[] = SPRITE_VARYINGS
	"void emit(vec2 origin, vec4 edges, vec4 source, vec4 color, vec4 box, vec2 corner,\n"
	"		float page, float is_bilinear) {\n"
	"	vec2 lengths = vec2(dot(edges.xy, edges.xy), dot(edges.zw, edges.zw));\n"
	"	vec2 reach = corner + (corner * 2.0 - 1.0) * MARGIN * inversesqrt(lengths);\n"
	"	vec2 position = origin + edges.xy * reach.x + edges.zw * reach.y;\n"
	"#if BOX\n"
	"	position = box.z > 0.0 ? mix(box.xy, box.zw, corner) : position;\n"
	"#endif\n"
	"	PLACE(position);\n"
	"	float area = edges.x * edges.w - edges.y * edges.z;\n"
	"	vec4 normals = vec4(edges.w, -edges.z, -edges.y, edges.x) * (area < 0.0 ? -1.0 : 1.0);\n"
	"	vec2 turned = vec2((normals.x != 0.0 ? normals.x : normals.y) < 0.0,\n"
	"		(normals.z != 0.0 ? normals.z : normals.w) < 0.0);\n"
	"	vec2 signs = 1.0 - 2.0 * turned;\n"
	"	v_normals = normals * signs.xxyy;\n"
	"	v_origin = vec4(origin + edges.xy * turned.x + edges.zw * turned.y, abs(area),\n"
	"		page + 0.5 * is_bilinear);\n"
	"	v_source = vec4(source.xy + source.zw * turned, source.zw * signs);\n"
	"#if COLOR\n"
	"	v_color = color / 255.0;\n"
	"#endif\n"
	"}\n"
	"#if INSTANCED\n"
	"uniform highp isampler2D quads, pieces;\n"
	"uniform ivec2 range;\n"
	"ivec2 cell(int index, int texels) {\n"
	"	return ivec2((index & ((1 << ROW_BITS) - 1)) * texels, index >> ROW_BITS);\n"
	"}\n"
	"vec4 halves(ivec2 words) {\n"
	"	return vec4((words.xxyy >> ivec4(0, 16, 0, 16)) & 0xffff);\n"
	"}\n"
	"void main() {\n"
	"	int index = range.x + gl_InstanceID * RUN + (gl_VertexID >> 2);\n"
	"	ivec4 piece = texelFetch(pieces, cell(min(index, range.y), 1), 0);\n"
	"	ivec2 at = cell(piece.x & 0xffffff, 3);\n"
	"	ivec4 a = texelFetch(quads, at, 0);\n"
	"	ivec4 b = texelFetch(quads, at + ivec2(1, 0), 0);\n"
	"	ivec4 c = texelFetch(quads, at + ivec2(2, 0), 0);\n"
	"	int corner = index > range.y ? 0 : gl_VertexID;\n"
	"	emit(vec2(a.xy) / 256.0, vec4(a.zw, b.xy) / 256.0,\n"
	"		halves(b.zw) + halves(ivec2(piece.y, 0)),\n"
	"		vec4((ivec4(c.x) >> ivec4(16, 8, 0, 24)) & 0xff), halves(piece.zw),\n"
	"		vec2(corner & 1, (corner >> 1) & 1), float(piece.x >> 24),\n"
	"		NEAREST + BILINEAR > 1 ? float(c.z) : 0.0);\n"
	"}\n"
	"#else\n"
	"attribute vec2 a_origin;\n"
	"attribute vec4 a_edges, a_source, a_box, a_color, a_rest;\n"
	"void main() {\n"
	"	emit(a_origin, a_edges, a_source, a_color, a_box, a_rest.xy, a_rest.z,\n"
	"		NEAREST + BILINEAR > 1 ? a_rest.w : 0.0);\n"
	"}\n"
	"#endif\n";

/*
 * The sample is rounded to 1/256 texel before the image's place is added. That sum is exact, so the
 * place cannot show. A nearest sample is a bilinear one at the centre of a texel.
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
	"	vec2 smooth_at = floor(at * 256.0 + 0.5) / 256.0;\n"
	"	vec2 sharp_at = floor(at + 1.0 / 4096.0) + 0.5;\n"
	"	float page = v_origin.w;\n"
	"	bool is_bilinear = NEAREST == 0 || (BILINEAR == 1 && fract(page + 0.25) > 0.5);\n"
	"	at = (is_bilinear ? smooth_at : sharp_at) + v_source.xy;\n"
	"#if PAGES == 1\n"
	"	result = READ(0);\n"
	"#elif PAGES == 2\n"
	"	result = READ2(0);\n"
	"#elif PAGES == 4\n"
	"	result = READ4(0);\n"
	"#else\n"
	"	result = page < 3.75 ? READ4(0) : READ4(4);\n"
	"#endif\n"
	"#if COLOR\n"
	"	result *= v_color;\n"
	"#endif\n"
	"}\n";

static const char background_vertex[] = "attribute vec2 a_origin;\n"
										"void main() {\n"
										"	PLACE(a_origin);\n"
										"}\n";

static const char background_fragment[] =
	"uniform vec4 color;\n"
	"uniform sampler2D pages[1];\n"
	"uniform vec2 image_size;\n"
	"void main() {\n"
	"#if IMAGE\n"
	"	vec2 at = CENTRE / image_size;\n"
	"	result = max(at.x, at.y) < 1.0 ? texture(pages[0], at) : color;\n"
	"#else\n"
	"	result = color;\n"
	"#endif\n"
	"}\n";

static void attach(GLuint program, GLenum type, const struct dialect *dialect, const char *settings,
	const char *body) {
	const char *parts[] = {dialect->version, settings, preamble,
		type == GL_VERTEX_SHADER ? dialect->vertex : dialect->fragment, body};
	const GLuint shader = glCreateShader(type);
	glShaderSource(shader, sizeof(parts) / sizeof(*parts), parts, NULL);
	glCompileShader(shader);
	glAttachShader(program, shader);
	glDeleteShader(shader);
}

static void build(struct dmg_gl_program *program, const struct dmg_gl_objects *gl,
	const char *settings, const char *vertex, const char *fragment) {
	static const char *const attributes[DMG_GL_ATTRIBUTES] = {
		"a_origin", "a_edges", "a_source", "a_box", "a_color", "a_rest"};
	static const GLint units[DMG_GL_PAGES] = {0, 1, 2, 3, 4, 5, 6, 7};
	const struct dialect *dialect = gl->is_gles3 ? &gles3 : &gles2;
	const GLuint name = glCreateProgram();
	attach(name, GL_VERTEX_SHADER, dialect, settings, vertex);
	attach(name, GL_FRAGMENT_SHADER, dialect, settings, fragment);
	for (GLuint i = 0; i < DMG_GL_ATTRIBUTES; i++) {
		glBindAttribLocation(name, i, attributes[i]);
	}
	glLinkProgram(name);
	GLint is_linked = GL_FALSE;
	glGetProgramiv(name, GL_LINK_STATUS, &is_linked);
	if (is_linked == GL_FALSE) {
		glDeleteProgram(name);
		return;
	}
	glUseProgram(name);
	// GL ignores values past the end of an array.
	glUniform1iv(glGetUniformLocation(name, "pages"), DMG_GL_PAGES, units);
	glUniform1i(glGetUniformLocation(name, "quads"), DMG_GL_QUAD_UNIT);
	glUniform1i(glGetUniformLocation(name, "pieces"), DMG_GL_PIECE_UNIT);
	*program = (struct dmg_gl_program){
		.name = name,
		.view = glGetUniformLocation(name, "view"),
		.rows = glGetUniformLocation(name, "rows"),
		.range = glGetUniformLocation(name, "range"),
		.page_scales = glGetUniformLocation(name, "page_scales"),
		.color = glGetUniformLocation(name, "color"),
		.image_size = glGetUniformLocation(name, "image_size"),
	};
}

static const struct dmg_gl_program *use(
	const struct dmg_egl_painter *painter, const struct dmg_gl_program *program) {
	if (program->name == 0) {
		return NULL;
	}
	const float height = (float)painter->screen.y2;
	const float up = painter->options.top_row_first ? 1 : -1;
	glUseProgram(program->name);
	const float width = (float)painter->screen.x2;
	const float guards = 2 * (float)dmg_gl_guard(painter);
	const float across = 1 / (width + guards);
	const float down = up / (height + guards);
	glUniform4f(program->view, 2 * across, 2 * down, -width * across, -height * down);
	glUniform2f(program->rows, up, painter->options.top_row_first ? 0 : height);
	glUniform2fv(program->page_scales, DMG_GL_PAGES, (const float *)painter->gl.page_scales);
	return program;
}

const struct dmg_gl_program *dmg_gl_use_sprite_program(
	struct dmg_egl_painter *painter, uint32_t needs) {
	struct dmg_gl_objects *gl = &painter->gl;
	uint32_t page_bits = 0;
	while (1U << page_bits < painter->page_count) {
		page_bits++;
	}
	struct dmg_gl_program *program = &gl->programs[page_bits][needs];
	if (program->name == 0) {
		char settings[SETTINGS_SIZE];
		// No float is printed, as the locale may spell it with a comma.
		(void)snprintf(settings, sizeof(settings),
			"#define PAGES %u\n#define NEAREST %d\n#define BILINEAR %d\n#define COLOR %d\n"
			"#define BOX %d\n#define INSTANCED %d\n#define RUN %d\n#define ROW_BITS %u\n"
			"#define MARGIN (1.0 / %d.0)\n",
			1U << page_bits, (needs & DMG_GL_NEEDS_NEAREST) != 0,
			(needs & DMG_GL_NEEDS_BILINEAR) != 0, (needs & DMG_GL_NEEDS_COLOR) != 0,
			(needs & DMG_GL_NEEDS_BOX) != 0, gl->path == DMG_EGL_PATH_INSTANCED,
			DMG_GL_PIECES_PER_INSTANCE, dmg_gl_row_bits(gl), (int)(1 / gl->margin));
		build(program, gl, settings, sprite_vertex, sprite_fragment);
	}
	return use(painter, program);
}

const struct dmg_gl_program *dmg_gl_use_background_program(
	struct dmg_egl_painter *painter, bool has_image) {
	struct dmg_gl_program *program = &painter->gl.background_programs[has_image];
	if (program->name == 0) {
		build(program, &painter->gl, has_image ? "#define IMAGE 1\n" : "#define IMAGE 0\n",
			background_vertex, background_fragment);
	}
	return use(painter, program);
}
