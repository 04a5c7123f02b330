/* Version 6 adds no request, so these are libwayland's tables with a longer list of events. */
#include "interfaces.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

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
	const size_t size = (size_t)lseek(fd, 0, SEEK_END);
	void *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0);
	close(fd);
	if (bytes == MAP_FAILED) {
		return false;
	}
	const bool found = memmem(bytes, size, text, strlen(text));
	munmap(bytes, size);
	return found;
}

/* The protocol does not tell, but a table for libwayland holds the event's name. */
bool interfaces_are_known_to(struct wl_client *client) {
	if (wl_surface_interface.version >= COMPOSITOR_VERSION) {
		return true;
	}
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
