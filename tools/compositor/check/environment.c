/* A CI job's environment often names another platform, or a runtime directory that is not there. */
#include "environment.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
	/* A socket's whole path has 108 bytes. */
	MAX_RUNTIME_DIR_LENGTH = 88
};

void environment_prepare(void) {
	static const char *const platform_variables[] = {
		"XDG_SESSION_TYPE", "GDK_BACKEND", "QT_QPA_PLATFORM", "SDL_VIDEODRIVER"};
	for (size_t i = 0; i < sizeof(platform_variables) / sizeof(*platform_variables); i++) {
		setenv(platform_variables[i], "wayland", 1);
	}
	/* Scripts name keys, which must not depend on the user's layout. */
	static const char *const keymap_variables[] = {"XKB_DEFAULT_RULES", "XKB_DEFAULT_MODEL",
		"XKB_DEFAULT_LAYOUT", "XKB_DEFAULT_VARIANT", "XKB_DEFAULT_OPTIONS"};
	for (size_t i = 0; i < sizeof(keymap_variables) / sizeof(*keymap_variables); i++) {
		unsetenv(keymap_variables[i]);
	}
	/* Without it, socket_listen() makes a temporary one. */
	const char *runtime = getenv("XDG_RUNTIME_DIR");
	struct stat status;
	if (runtime &&
		(runtime[0] != '/' || strlen(runtime) > MAX_RUNTIME_DIR_LENGTH ||
			stat(runtime, &status) != 0 || !S_ISDIR(status.st_mode) ||
			access(runtime, W_OK | X_OK) != 0)) {
		unsetenv("XDG_RUNTIME_DIR");
	}
}
