/* Wayland clients in the compositor's own process, each on a socket, with windows in wl_shm. */
#ifndef TESTS_BENCH_WLROOTS_CLIENTS_H
#define TESTS_BENCH_WLROOTS_CLIENTS_H

#include "../bench.h"

struct clients;
struct wl_display;

/* What a window has heard from the compositor. */
struct window_events {
	uint32_t frames, enters, leaves;
};

/* Returns when the server has a surface with an opaque buffer for each window, made in order. */
struct clients *clients_create(
	struct wl_display *server, size_t windows, int32_t width, int32_t height);

void clients_destroy(struct clients *clients);

/* Each window that has had its frame callback asks for the next. It may change a word of text. */
void clients_commit(struct clients *clients, bool draws);

/* Handles the events that the server has flushed. */
void clients_read(struct clients *clients);

struct window_events clients_events(const struct clients *clients, size_t window);

#endif
