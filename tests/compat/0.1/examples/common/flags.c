#include "flags.h"

/* A value that is refused leaves a zero, which is never used. */
static bool take_common_flag(
	const struct command_line *line, struct common_options *common, int flag, const char *value) {
	int64_t count = 0;
	int choice = 0;
	bool valid = true;
	switch (flag) {
	case FLAG_BACKEND:
		valid = cli_parse_choice("--backend", value, window_backend_names, &choice);
		common->window.backend = (enum window_backend)choice;
		break;
	case FLAG_SIZE:
		valid = cli_parse_size("--size", value, &common->window.width, &common->window.height);
		break;
	case FLAG_FRAMES:
		valid = cli_parse_integer("--frames", value, 1, line->max_frames, &count);
		common->frames = (uint64_t)count;
		break;
	case FLAG_PNG:
		common->png = value;
		break;
	case FLAG_RECORD:
		common->record = value;
		break;
	case FLAG_JSON:
		common->json = true;
		break;
	default:
		valid = false;
	}
	return valid;
}

enum options_outcome flags_parse(const struct command_line *line, int argc, char *argv[],
	struct common_options *common, struct options *own) {
	for (int flag; (flag = cli_next_flag(argc, argv, line->flags)) != -1;) {
		if (flag == FLAG_HELP) {
			line->print_help();
			return OPTIONS_ANSWERED;
		}
		if (flag == FLAG_VERSION) {
			printf("%s %s\n", line->program, dmg_version());
			return OPTIONS_ANSWERED;
		}
		const bool valid = flag < FLAG_FIRST_OWN ? take_common_flag(line, common, flag, optarg)
												 : line->take_own_flag(own, flag, optarg);
		if (!valid) {
			return OPTIONS_REFUSED;
		}
	}
	if (optind < argc && !line->takes_arguments) {
		cli_error("unexpected argument '%s'; try --help", argv[optind]);
		return OPTIONS_REFUSED;
	}
	return OPTIONS_RUN;
}
