/* The compositor's listening socket. */
#ifndef TOOLS_COMPOSITOR_SOCKET_H
#define TOOLS_COMPOSITOR_SOCKET_H

#include <wayland-server.h>

/*
 * Listens on a socket, and sets the environment so that children use only this display. Without
 * XDG_RUNTIME_DIR, creates a directory and stores its path in `*folder`. Prints an error on
 * failure.
 */
bool socket_listen(struct wl_display *display, char **folder);

/* Removes that directory recursively, and frees the path. Accepts NULL. */
void socket_remove_folder(char *folder);

#endif
