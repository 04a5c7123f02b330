/* DRM formats are little-endian, and pixman's are in the processor's byte order. */
#include "formats.h"

#include <drm_fourcc.h>

#if __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
#define NATIVE(little, big) (little)
#else
#define NATIVE(little, big) (big)
#endif

static const struct dmg_wlr_format formats[] = {
	{DRM_FORMAT_ARGB8888, NATIVE(PIXMAN_a8r8g8b8, PIXMAN_b8g8r8a8)},
	{DRM_FORMAT_XRGB8888, NATIVE(PIXMAN_x8r8g8b8, PIXMAN_b8g8r8x8)},
	{DRM_FORMAT_ABGR8888, NATIVE(PIXMAN_a8b8g8r8, PIXMAN_r8g8b8a8)},
	{DRM_FORMAT_XBGR8888, NATIVE(PIXMAN_x8b8g8r8, PIXMAN_r8g8b8x8)},
	{DRM_FORMAT_RGBA8888, NATIVE(PIXMAN_r8g8b8a8, PIXMAN_a8b8g8r8)},
	{DRM_FORMAT_RGBX8888, NATIVE(PIXMAN_r8g8b8x8, PIXMAN_x8b8g8r8)},
	{DRM_FORMAT_BGRA8888, NATIVE(PIXMAN_b8g8r8a8, PIXMAN_a8r8g8b8)},
	{DRM_FORMAT_BGRX8888, NATIVE(PIXMAN_b8g8r8x8, PIXMAN_x8r8g8b8)},
#if __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
	{DRM_FORMAT_RGB565, PIXMAN_r5g6b5},
	{DRM_FORMAT_BGR565, PIXMAN_b5g6r5},
	{DRM_FORMAT_ARGB2101010, PIXMAN_a2r10g10b10},
	{DRM_FORMAT_XRGB2101010, PIXMAN_x2r10g10b10},
	{DRM_FORMAT_ABGR2101010, PIXMAN_a2b10g10r10},
	{DRM_FORMAT_XBGR2101010, PIXMAN_x2b10g10r10},
#endif
};

const struct dmg_wlr_format *dmg_wlr_format_at(size_t index) {
	return index < sizeof(formats) / sizeof(*formats) ? &formats[index] : NULL;
}

const struct dmg_wlr_format *dmg_wlr_format_find(uint32_t drm) {
	for (size_t i = 0; i < sizeof(formats) / sizeof(*formats); i++) {
		if (formats[i].drm == drm) {
			return &formats[i];
		}
	}
	return NULL;
}

const struct dmg_wlr_format *dmg_wlr_format_from_pixman(pixman_format_code_t pixman) {
	for (size_t i = 0; i < sizeof(formats) / sizeof(*formats); i++) {
		if (formats[i].pixman == pixman) {
			return &formats[i];
		}
	}
	return NULL;
}
