/* Turns wrong pixels into findings: excuses them, counts them, and lists each distinct fault. */
#ifndef TOOLS_COMPOSITOR_CHECK_FAULTS_H
#define TOOLS_COMPOSITOR_CHECK_FAULTS_H

#include "watch.h"

/* One sighting of wrong pixels, in buffer space. */
struct evidence {
	enum fault_kind kind;
	pixman_image_t *shown, *expected;
	const pixman_region32_t *wrong, *declared;
	const struct buffer_commit *commit;
	int64_t time_ms;
};

void faults_add(struct watcher *watcher, const struct watch *watch, struct evidence evidence);

/* Frees the images and regions of the faults and surfaces, and then the findings. Accepts NULL. */
void findings_destroy(struct findings *findings);

#endif
