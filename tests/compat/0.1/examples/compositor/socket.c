#include "socket.h"

#include <errno.h>
#include <ftw.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli.h"
#include "resource.h"

static char *make_folder(void) {
	const char *parent = getenv("TMPDIR");
	char *folder;
	if (asprintf(&folder, "%s/damage-XXXXXX", parent && parent[0] == '/' ? parent : "/tmp") < 0) {
		return NULL;
	}
	if (!mkdtemp(folder)) {
		free(folder);
		return NULL;
	}
	return folder;
}

bool socket_listen(struct wl_display *display, char **folder) {
	const char *runtime = getenv("XDG_RUNTIME_DIR");
	if (!runtime || !runtime[0]) {
		runtime = *folder = make_folder();
		if (!runtime || setenv("XDG_RUNTIME_DIR", runtime, true) != 0) {
			cli_error("cannot make a temporary folder for the socket: %s", strerror(errno));
			return false;
		}
	}
	/* Not wayland-0, which programs that were not meant for this compositor would try. */
	char name[32];
	snprintf(name, sizeof(name), "damage-%ld", (long)getpid());
	if (wl_display_add_socket(display, name) != 0 || setenv("WAYLAND_DISPLAY", name, true) != 0) {
		cli_error("cannot make a socket in '%s': %s", runtime, strerror(errno));
		return false;
	}
	unsetenv("WAYLAND_SOCKET");
	unsetenv("DISPLAY");
	return true;
}

static int remove_entry(
	const char *path, const struct stat *status UNUSED, int type UNUSED, struct FTW *walk UNUSED) {
	remove(path);
	return 0;
}

void socket_remove_folder(char *folder) {
	enum {
		OPEN_FOLDERS = 8
	};
	if (folder) {
		nftw(folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
		free(folder);
	}
}
