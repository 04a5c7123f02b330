/* A libvncclient viewer that takes ZRLE and CopyRect as fast as they come, on its own thread. */
#ifndef TESTS_BENCH_VNC_VIEWER_H
#define TESTS_BENCH_VNC_VIEWER_H

#include "../bench.h"

struct viewer;

/* Since it connected. The bytes are all that the socket received. */
struct viewer_totals {
	uint64_t bytes, updates, copies;
};

/* Connects to a port on loopback, or returns NULL if nothing listens there yet. */
struct viewer *viewer_connect(int port);
void viewer_destroy(struct viewer *viewer);

struct viewer_totals viewer_totals(struct viewer *viewer);
bool viewer_shows(struct viewer *viewer, pixman_image_t *picture);
void viewer_press_return(struct viewer *viewer);

#endif
