/* Checks requests, and probes extensions and MIT-SHM. */
#include "backend/xcb/server.h"

#include <stdlib.h>
#include <sys/socket.h>

#include "backend/swapchain.h"

enum {
	PROBE_BYTES = 4096,
};

bool dmg_xcb_check(xcb_connection_t *connection, xcb_void_cookie_t cookie) {
	xcb_generic_error_t *error = xcb_request_check(connection, cookie);
	const bool refused = error != NULL;
	free(error);
	return !refused && xcb_connection_has_error(connection) == 0;
}

const xcb_query_extension_reply_t *dmg_xcb_find_extension(
	xcb_connection_t *connection, xcb_extension_t *extension) {
	const xcb_query_extension_reply_t *data = xcb_get_extension_data(connection, extension);
	return data != NULL && data->present ? data : NULL;
}

static bool can_pass_descriptors(xcb_connection_t *connection) {
	struct sockaddr_storage address = {0};
	socklen_t length = sizeof(address);
	if (getsockname(xcb_get_file_descriptor(connection), (struct sockaddr *)&address, &length) !=
			0 ||
		address.ss_family != AF_UNIX) {
		return false;
	}
	xcb_generic_error_t *error = NULL;
	xcb_shm_query_version_reply_t *version =
		xcb_shm_query_version_reply(connection, xcb_shm_query_version(connection), &error);
	const bool recent = version != NULL &&
		(version->major_version > 1 ||
			(version->major_version == 1 && version->minor_version >= 2));
	free(version);
	free(error);
	return recent;
}

const xcb_query_extension_reply_t *dmg_xcb_probe_shm(
	xcb_connection_t *connection, xcb_shm_seg_t id) {
	const xcb_query_extension_reply_t *shm = dmg_xcb_find_extension(connection, &xcb_shm_id);
	if (shm == NULL || !can_pass_descriptors(connection)) {
		return NULL;
	}
	// A server behind a tunnel offers MIT-SHM too, so only an attach shows whether it works.
	const int fd = dmg_sealed_memory_create(PROBE_BYTES);
	if (fd < 0 || !dmg_xcb_check(connection, xcb_shm_attach_fd_checked(connection, id, fd, true))) {
		return NULL;
	}
	dmg_xcb_detach(connection, id);
	return shm;
}
