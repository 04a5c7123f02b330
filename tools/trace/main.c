/* damage-trace: shows what a real program damages. */
#include <stdlib.h>

#include "commands.h"
#include "failure.h"

static bool run(const struct options *options) {
	switch (options->command) {
	case COMMAND_STATS:
		return stats_run(options);
	case COMMAND_DUMP:
		return dump_run(options);
	case COMMAND_HEATMAP:
		return heatmap_run(options);
	case COMMAND_HELP:
		options_print_help();
		break;
	case COMMAND_VERSION:
		printf("damage-trace %s\n", dmg_version());
		break;
	}
	return true;
}

static bool flush_output(void) {
	return (fflush(stdout) == 0 && !ferror(stdout)) || fail_with_errno("write", "standard output");
}

int main(int argc, char *argv[]) {
	struct options options;
	if (!options_parse(argc, argv, &options)) {
		return CLI_EXIT_USAGE;
	}
	return run(&options) && flush_output() ? EXIT_SUCCESS : EXIT_FAILURE;
}
