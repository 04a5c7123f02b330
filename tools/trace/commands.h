/* The subcommands. Each prints an error and returns false on failure. */
#ifndef TOOLS_TRACE_COMMANDS_H
#define TOOLS_TRACE_COMMANDS_H

#include "options.h"

bool stats_run(const struct options *options);
bool dump_run(const struct options *options);
bool heatmap_run(const struct options *options);

#endif
