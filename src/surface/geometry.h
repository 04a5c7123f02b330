/* A surface's size and mapping, derived from the client's settings. */
#ifndef DMG_SURFACE_GEOMETRY_H
#define DMG_SURFACE_GEOMETRY_H

#include <damage/mapping.h>

/* Pending state that persists across commits. A width of zero means absent or unset. */
struct dmg_surface_settings {
	int32_t buffer_width, buffer_height;
	bool buffer_is_opaque;
	uint8_t opacity;
	int32_t scale;
	/* Whether the scale need not divide the buffer's size. */
	bool is_lenient;
	enum dmg_transform transform;
	/* In the buffer after its transform and scale. */
	struct dmg_fixed_rect source;
	int32_t destination_width, destination_height;
};

/* Settings that show the same picture have equal geometry. With no buffer, the sizes are zero. */
struct dmg_geometry {
	/* In surface space. */
	int32_t width, height;
	bool buffer_is_opaque;
	uint8_t opacity;
	struct dmg_mapping mapping;
};

/* Returns the protocol error if the settings are inconsistent. `out` is then undefined. */
enum dmg_status dmg_geometry_resolve(
	struct dmg_geometry *out, const struct dmg_surface_settings *settings);

/* Whether both map each buffer pixel to the same place. */
bool dmg_geometry_same_mapping(const struct dmg_geometry *a, const struct dmg_geometry *b);

/* Whether buffer space and surface space are the same. */
bool dmg_geometry_is_identity(const struct dmg_geometry *geometry);

#endif
