/* Reads damage-check's scripts. */
#ifndef TOOLS_COMPOSITOR_CHECK_SCRIPT_H
#define TOOLS_COMPOSITOR_CHECK_SCRIPT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
	SCRIPT_MAX_BYTES = 1 << 20,
	SCRIPT_MAX_COORDINATE = 32767,
	SCRIPT_MAX_SIDE = 8192,
	SCRIPT_MAX_NOTCHES = 1000,
	SCRIPT_MAX_WAIT_MS = 3600 * 1000,
};

enum command_type {
	COMMAND_MOVE,
	COMMAND_CLICK,
	COMMAND_PRESS,
	COMMAND_RELEASE,
	COMMAND_SCROLL,
	/* Both `key` and `type`. */
	COMMAND_KEYS,
	COMMAND_RESIZE,
	COMMAND_WAIT,
	COMMAND_IDLE,
	COMMAND_SCREENSHOT,
};

enum modifier {
	MODIFIER_CTRL = 1 << 0,
	MODIFIER_ALT = 1 << 1,
	MODIFIER_SUPER = 1 << 2,
	MODIFIER_SHIFT = 1 << 3,
};

struct keystroke {
	uint32_t keysym;
	/* A mask of enum modifier, without a Shift that only the keysym needs. */
	uint32_t modifiers;
};

struct command {
	enum command_type type;
	uint32_t line;
	union {
		/* A position in the window, or notches to the right and down. */
		struct {
			double x, y;
		};
		/* An evdev code. */
		uint32_t button;
		/* A range of the script's keystrokes. */
		struct {
			size_t first_keystroke, keystroke_count;
		};
		struct {
			int32_t width, height;
		};
		int32_t milliseconds;
		const char *path;
	};
};

struct script {
	struct command *commands;
	struct keystroke *keystrokes;
	size_t command_count, keystroke_count;
	/* What paths point into. */
	char *text;
};

struct script_error {
	/* From 1, or 0 if no line is at fault. */
	uint32_t line;
	/* It may quote any of the script's text. */
	char text[256];
};

/* Fills `error` and returns NULL on failure. */
struct script *script_parse(const char *bytes, size_t size, struct script_error *error);

/* Prints an error that names the wrong line, and returns NULL, on failure. */
struct script *script_read(const char *path);

/* Accepts NULL. */
void script_destroy(struct script *script);

#endif
