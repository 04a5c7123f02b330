/* The command line of damage-imgui. */
#ifndef EXAMPLES_IMGUI_OPTIONS_H
#define EXAMPLES_IMGUI_OPTIONS_H

#include "flags.h"

enum mode {
	MODE_DAMAGE,
	/* As a program without libdamage: the stock back end repaints every frame of the display. */
	MODE_FULL,
};

enum script_name {
	SCRIPT_NONE,
	SCRIPT_TYPING,
	SCRIPT_HOVERING,
	SCRIPT_PLOT,
	SCRIPT_DRAGGING,
	SCRIPT_SCROLLING,
	SCRIPT_RAISING,
	/* Each of the above, in order. */
	SCRIPT_ALL,
};

/* In the order of the enums, and NULL-terminated. */
extern const char *const mode_names[];
extern const char *const script_names[];

struct options {
	struct common_options common;
	double scale;
	enum mode mode;
	enum script_name script;
	bool has_script, verify, forget_damage, highlight;
};

enum options_result options_parse(struct options *options, int argc, char *argv[]);

#endif
