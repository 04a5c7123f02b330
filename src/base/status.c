#include <damage/base.h>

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
	}
	return "unknown status";
}

const char *dmg_version(void) {
	return DMG_VERSION;
}
