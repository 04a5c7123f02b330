/* Status messages and the version string. */
#include <damage/base.h>

#define STRINGIFY(token) #token
#define VERSION_STRING(major, minor, patch) \
	STRINGIFY(major) "." STRINGIFY(minor) "." STRINGIFY(patch)

const char *dmg_status_text(enum dmg_status status) {
	switch (status) {
	case DMG_OK:
		return "success";
	case DMG_IDLE:
		return "nothing has changed";
	case DMG_NO_BUFFER:
		return "the display server holds every buffer";
	case DMG_SOCKET_FULL:
		return "the display server is not reading its socket";
	case DMG_ATLAS_FULL:
		return "images that are still needed fill the atlas";
	case DMG_ERROR_NO_MEMORY:
		return "out of memory";
	case DMG_ERROR_INVALID:
		return "an argument is missing or out of range";
	case DMG_ERROR_TOO_LARGE:
		return "over the limit of 32,766 pixels a side, or of 2 GiB for a shared buffer";
	case DMG_ERROR_TOO_MANY_SPRITES:
		return "the layer has reached the limit of 16 million sprites";
	case DMG_ERROR_FORMAT:
		return "the image has no pixels or a format that cannot be used here";
	case DMG_ERROR_UNSUPPORTED:
		return "not supported by this processor, server or version of libdamage";
	case DMG_ERROR_FRAME_OPEN:
		return "a frame is still open";
	case DMG_ERROR_NO_FRAME:
		return "no frame is open";
	case DMG_ERROR_STALE_HANDLE:
		return "the handle names nothing, or something that was removed";
	case DMG_ERROR_IN_USE:
		return "the object is still in use";
	case DMG_ERROR_CONNECTION:
		return "the connection to the display server is broken";
	case DMG_ERROR_SERVER:
		return "the display server refused a request";
	case DMG_ERROR_SYSTEM:
		return "a system call failed";
	case DMG_ERROR_TOO_DEEP:
		return "nested deeper than the limit of 256 levels";
	case DMG_ERROR_SURFACE_SCALE:
		return "the buffer scale is not positive";
	case DMG_ERROR_SURFACE_TRANSFORM:
		return "the buffer transform is not one of the eight";
	case DMG_ERROR_SURFACE_SIZE:
		return "the size of the buffer is not a multiple of its scale";
	case DMG_ERROR_VIEWPORT_VALUE:
		return "the viewport has a negative position or an empty size";
	case DMG_ERROR_VIEWPORT_SIZE:
		return "the viewport has no destination and its source is not whole";
	case DMG_ERROR_VIEWPORT_OUT_OF_BUFFER:
		return "the source of the viewport reaches outside the buffer";
	case DMG_ERROR_SUBSURFACE_ROLE:
		return "the surface is already a subsurface";
	case DMG_ERROR_SUBSURFACE_PARENT:
		return "the parent is the surface itself or one of its subsurfaces";
	case DMG_ERROR_SUBSURFACE_SIBLING:
		return "the other surface is neither a sibling nor the parent";
	case DMG_ERROR_TEXTURE_LIMIT:
		return "the image is larger than a texture can be";
	case DMG_ERROR_CONTEXT_LOST:
		return "the GL context was lost, or none is current";
	case DMG_ERROR_GL:
		return "EGL or GL refused a call";
	case DMG_ERROR_TOO_MANY_UPDATES:
		return "the surface has reached the limit of 512 queued content updates";
	case DMG_ERROR_TOO_MANY_ITEMS:
		return "the draw list has exceeded the limit of a million items or 128 MB in one frame";
	}
	return "unknown status";
}

const char *dmg_version(void) {
	return VERSION_STRING(DMG_VERSION_MAJOR, DMG_VERSION_MINOR, DMG_VERSION_PATCH);
}
