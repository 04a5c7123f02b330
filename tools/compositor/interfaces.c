/* Version 6 adds no request, so these are libwayland's tables with a longer list of events. */
#include "interfaces.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "resource.h"

struct wl_interface compositor_interface_v6, surface_interface_v6;

void interfaces_init(void) {
	static const struct wl_interface *output[] = {&wl_output_interface}, *number[] = {NULL};
	static const struct wl_message events[] = {
		[WL_SURFACE_ENTER] = {"enter", "o", output},
		[WL_SURFACE_LEAVE] = {"leave", "o", output},
		[SURFACE_PREFERRED_BUFFER_SCALE] = {"preferred_buffer_scale", "6i", number},
		[SURFACE_PREFERRED_BUFFER_TRANSFORM] = {"preferred_buffer_transform", "6u", number},
	};
	compositor_interface_v6 = wl_compositor_interface;
	surface_interface_v6 = wl_surface_interface;
	compositor_interface_v6.version = surface_interface_v6.version = COMPOSITOR_VERSION;
	surface_interface_v6.events = events;
	surface_interface_v6.event_count = sizeof(events) / sizeof(*events);
}

static bool file_contains(const char *path, const char *text) {
	const int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	if (fd < 0) {
		return false;
	}
	struct stat file;
	const bool is_regular = fstat(fd, &file) == 0 && S_ISREG(file.st_mode);
	char block[1 << 16];
	const size_t length = strlen(text);
	bool found = false;
	// Blocks overlap, so that the text is whole in one of them.
	for (off_t at = 0; is_regular && !found && at < file.st_size;
		 at += (off_t)(sizeof(block) - length)) {
		const ssize_t count = pread(fd, block, sizeof(block), at);
		found = count > 0 && memmem(block, (size_t)count, text, length);
	}
	close(fd);
	return found;
}

/* The protocol does not tell, but a table for libwayland holds the event's name. */
static bool search_mapped_files(struct wl_client *client) {
	pid_t pid;
	wl_client_get_credentials(client, &pid, NULL, NULL);
	char maps_path[32];
	snprintf(maps_path, sizeof(maps_path), "/proc/%d/maps", pid);
	FILE *maps = fopen(maps_path, "re");
	if (!maps) {
		return false;
	}
	const char *name = surface_interface_v6.events[SURFACE_PREFERRED_BUFFER_SCALE].name;
	bool uses_libwayland = false, has_table = false;
	char *line = NULL;
	for (size_t capacity = 0; !has_table && getline(&line, &capacity, maps) > 0;) {
		line[strcspn(line, "\n")] = '\0';
		const char *path = strchr(line, '/');
		if (path && strstr(line, " r-xp ")) {
			uses_libwayland = uses_libwayland || strstr(path, "/libwayland-client.so");
			has_table = file_contains(path, name);
		}
	}
	free(line);
	fclose(maps);
	return has_table || !uses_libwayland;
}

/* The search reads whole libraries, so each client keeps its result. */
struct search_result {
	struct wl_listener client_destroyed;
	bool is_known;
};

static void destroy_result(struct wl_listener *listener, void *data UNUSED) {
	struct search_result *result = wl_container_of(listener, result, client_destroyed);
	wl_list_remove(&listener->link);
	free(result);
}

bool interfaces_are_known_to(struct wl_client *client) {
	if (wl_surface_interface.version >= COMPOSITOR_VERSION) {
		return true;
	}
	struct wl_listener *listener = wl_client_get_destroy_listener(client, destroy_result);
	if (listener) {
		const struct search_result *result = wl_container_of(listener, result, client_destroyed);
		return result->is_known;
	}
	struct search_result *result = malloc(sizeof(*result));
	if (!result) {
		return false;
	}
	*result = (struct search_result){{.notify = destroy_result}, search_mapped_files(client)};
	wl_client_add_destroy_listener(client, &result->client_destroyed);
	return result->is_known;
}
