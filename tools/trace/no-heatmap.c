/* Stub for heatmap.c in a build without cairo. */
#include <cli.h>

#include "commands.h"

bool heatmap_run(const struct options *options) {
	(void)options;
	cli_error("heatmap draws with cairo, and this build has none (rebuild with -Dcairo=enabled)");
	return false;
}
