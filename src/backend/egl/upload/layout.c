/* Chooses a texture's format and swizzle. */
#include "backend/egl/upload/layout.h"

#include <GLES2/gl2ext.h>

bool dmg_gl_is_8888(pixman_format_code_t format) {
	const int type = PIXMAN_FORMAT_TYPE(format);
	return PIXMAN_FORMAT_BPP((uint32_t)format) == 32 && PIXMAN_FORMAT_R(format) == 8 &&
		(type == PIXMAN_TYPE_ARGB || type == PIXMAN_TYPE_ABGR || type == PIXMAN_TYPE_BGRA ||
			type == PIXMAN_TYPE_RGBA);
}

struct dmg_gl_layout dmg_gl_rgba_layout(pixman_format_code_t format) {
	return (struct dmg_gl_layout){
		GL_RGBA, format == DMG_GL_RGBA_FORMAT, {GL_RED, GL_GREEN, GL_BLUE, GL_ALPHA}};
}

/* The component of a GL_RGBA texel that holds these bits of a pixel. */
static GLint component_at(int shift) {
	static const GLint by_byte[] = {GL_RED, GL_GREEN, GL_BLUE, GL_ALPHA};
	return by_byte[__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? shift / 8 : 3 - shift / 8];
}

struct dmg_gl_layout dmg_gl_best_layout(
	pixman_format_code_t format, const struct dmg_gl_unpack_features *features) {
	if (!dmg_gl_is_8888(format)) {
		return dmg_gl_rgba_layout(format);
	}
	const int type = PIXMAN_FORMAT_TYPE(format);
	const bool is_alpha_low = type == PIXMAN_TYPE_BGRA || type == PIXMAN_TYPE_RGBA;
	const bool is_red_high = type == PIXMAN_TYPE_ARGB || type == PIXMAN_TYPE_RGBA;
	const int green_shift = is_alpha_low ? 16 : 8, red_offset = is_red_high ? 8 : -8;
	const GLint red = component_at(green_shift + red_offset), green = component_at(green_shift);
	const GLint blue = component_at(green_shift - red_offset);
	const GLint alpha = PIXMAN_FORMAT_A(format) == 0 ? GL_ONE : component_at(is_alpha_low ? 0 : 24);
	if (features->is_gles3 || (red == GL_RED && green == GL_GREEN)) {
		return (struct dmg_gl_layout){GL_RGBA, true, {red, green, blue, alpha}};
	}
	if (features->has_bgra && red == GL_BLUE && green == GL_GREEN) {
		return (struct dmg_gl_layout){.format = GL_BGRA_EXT, .is_verbatim = true};
	}
	return dmg_gl_rgba_layout(format);
}
