/* Checks what a monitor's output says that it shows. */
#ifndef TESTS_SCENE_MONITOR_QUERIES_H
#define TESTS_SCENE_MONITOR_QUERIES_H

#include "monitor.h"

/* A new output with the view's geometry and presentations. The caller frees both. */
struct dmg_output *create_output_like(
	struct model *model, const struct view *view, struct dmg_tracker **out_tracker);

void monitor_check_queries(struct monitor *monitor);

#endif
