/* Where clients find the compositor. */
#ifndef EXAMPLES_COMPOSITOR_SOCKET_H
#define EXAMPLES_COMPOSITOR_SOCKET_H

#include <wayland-server.h>

/*
 * Listens on a socket, and changes the environment so that programs use it and no other display.
 * Without XDG_RUNTIME_DIR it makes a folder, whose name goes to `folder`. Says why if it fails.
 */
bool socket_listen(struct wl_display *display, char **folder);

/* Removes that folder with all that programs left in it, and frees its name. Takes NULL. */
void socket_remove_folder(char *folder);

#endif
