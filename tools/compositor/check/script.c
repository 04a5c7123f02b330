/* Turns a script's text into commands, and finds its mistakes before anything starts. */
#include "script.h"

#include <errno.h>
#include <linux/input-event-codes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xkbcommon/xkbcommon.h>

#include "cli.h"

#define COUNT(array) (sizeof(array) / sizeof(*(array)))

enum {
	MAX_ARGUMENTS = 2,
	UNICODE_KEYSYM = 0x01000000,
};

static const char blanks[] = " \t";

struct parser {
	struct script *script;
	struct script_error *error;
	/* The line being read: its command, how that is written, and what follows the name. */
	struct command *command;
	const char *usage;
	char *rest, *arguments[MAX_ARGUMENTS];
	size_t argument_count;
	/* The line that pressed each button from BTN_LEFT on, or 0 while it is up. */
	uint32_t press_lines[3];
};

struct name {
	const char *name;
	uint32_t value;
};

static bool __attribute__((format(printf, 2, 3)))
fail(const struct parser *parser, const char *format, ...) {
	va_list arguments;
	va_start(arguments, format);
	vsnprintf(parser->error->text, sizeof(parser->error->text), format, arguments);
	va_end(arguments);
	return false;
}

static bool fail_usage(const struct parser *parser) {
	return fail(parser, "expected %s", parser->usage);
}

/* Returns 0 for an unknown name. */
static uint32_t look_up(const struct name *names, size_t count, const char *name) {
	for (size_t i = 0; i < count; i++) {
		if (strcasecmp(names[i].name, name) == 0) {
			return names[i].value;
		}
	}
	return 0;
}

/* Splits what comes before a comment into words. */
static bool split_arguments(struct parser *parser, size_t min, size_t max) {
	parser->rest[strcspn(parser->rest, "#")] = '\0';
	parser->argument_count = 0;
	char *state;
	for (char *word = strtok_r(parser->rest, blanks, &state); word;
		 word = strtok_r(NULL, blanks, &state)) {
		if (parser->argument_count == max) {
			return fail(parser, "unexpected '%.40s': expected %s", word, parser->usage);
		}
		parser->arguments[parser->argument_count++] = word;
	}
	return parser->argument_count >= min || fail_usage(parser);
}

static bool parse_number(
	const struct parser *parser, const char *word, int32_t min, int32_t max, double *out) {
	char *end;
	*out = strtod(word, &end);
	if (end == word || *end || word[strspn(word, "+-.0123456789")]) {
		return fail(parser, "'%.40s' is not a number: expected %s", word, parser->usage);
	}
	return (*out >= min && *out <= max) ||
		fail(parser, "%.40s is not between %d and %d", word, min, max);
}

static bool parse_integer(
	const struct parser *parser, const char *word, int32_t min, int32_t max, int32_t *out) {
	double number;
	if (!parse_number(parser, word, min, max, &number)) {
		return false;
	}
	*out = (int32_t)number;
	return *out == number || fail(parser, "%.40s is not a whole number", word);
}

static bool parse_pair(const struct parser *parser, int32_t limit) {
	return parse_number(parser, parser->arguments[0], -limit, limit, &parser->command->x) &&
		parse_number(parser, parser->arguments[1], -limit, limit, &parser->command->y);
}

static bool parse_move(struct parser *parser) {
	return split_arguments(parser, 2, 2) && parse_pair(parser, SCRIPT_MAX_COORDINATE);
}

static bool parse_button(struct parser *parser) {
	static const struct name buttons[] = {
		{"left", BTN_LEFT}, {"right", BTN_RIGHT}, {"middle", BTN_MIDDLE}};
	if (!split_arguments(parser, 0, 1)) {
		return false;
	}
	struct command *command = parser->command;
	const char *name = parser->argument_count > 0 ? parser->arguments[0] : "left";
	command->button = look_up(buttons, COUNT(buttons), name);
	if (!command->button) {
		return fail(parser, "unknown button '%.40s': expected %s", name, parser->usage);
	}
	uint32_t *press_line = &parser->press_lines[command->button - BTN_LEFT];
	if (command->type == COMMAND_RELEASE && !*press_line) {
		return fail(parser, "the %s button is not pressed", name);
	}
	if (command->type != COMMAND_RELEASE && *press_line) {
		return fail(parser, "the %s button is still pressed, since line %u", name, *press_line);
	}
	*press_line = command->type == COMMAND_PRESS ? command->line : 0;
	return true;
}

static bool parse_scroll(struct parser *parser) {
	static const struct {
		const char *name;
		int8_t x, y;
	} directions[] = {{"up", 0, -1}, {"down", 0, 1}, {"left", -1, 0}, {"right", 1, 0}};
	if (!split_arguments(parser, 0, 2)) {
		return false;
	}
	struct command *command = parser->command;
	const char *first = parser->argument_count > 0 ? parser->arguments[0] : "down";
	const bool has_second = parser->argument_count == 2;
	for (size_t i = 0; i < COUNT(directions); i++) {
		if (strcasecmp(first, directions[i].name) == 0) {
			double notches = 1;
			const bool valid = !has_second ||
				parse_number(parser, parser->arguments[1], 0, SCRIPT_MAX_NOTCHES, &notches);
			command->x = directions[i].x * notches;
			command->y = directions[i].y * notches;
			return valid;
		}
	}
	return has_second
		? parse_pair(parser, SCRIPT_MAX_NOTCHES)
		: parse_number(parser, first, -SCRIPT_MAX_NOTCHES, SCRIPT_MAX_NOTCHES, &command->y);
}

/* Not the older keysyms that some characters have, on whose meaning toolkits disagree. */
static uint32_t keysym_from_character(int32_t point) {
	return point == '\t' ? XKB_KEY_Tab : (uint32_t)(point > 0xff ? UNICODE_KEYSYM | point : point);
}

static const struct name modifier_names[] = {{"ctrl", MODIFIER_CTRL}, {"control", MODIFIER_CTRL},
	{"shift", MODIFIER_SHIFT}, {"alt", MODIFIER_ALT}, {"super", MODIFIER_SUPER},
	{"logo", MODIFIER_SUPER}, {"meta", MODIFIER_SUPER}, {"win", MODIFIER_SUPER}};

static uint32_t keysym_from_name(const char *name) {
	static const struct name aliases[] = {{"Enter", XKB_KEY_Return}, {"Esc", XKB_KEY_Escape},
		{"Del", XKB_KEY_Delete}, {"Ins", XKB_KEY_Insert}, {"PageUp", XKB_KEY_Page_Up},
		{"PgUp", XKB_KEY_Page_Up}, {"PageDown", XKB_KEY_Page_Down}, {"PgDn", XKB_KEY_Page_Down},
		{"ArrowUp", XKB_KEY_Up}, {"ArrowDown", XKB_KEY_Down}, {"ArrowLeft", XKB_KEY_Left},
		{"ArrowRight", XKB_KEY_Right}, {"ctrl", XKB_KEY_Control_L}, {"control", XKB_KEY_Control_L},
		{"shift", XKB_KEY_Shift_L}, {"alt", XKB_KEY_Alt_L}, {"super", XKB_KEY_Super_L}};
	size_t length;
	const int32_t point = cli_decode_utf8(name, &length);
	if (name[length] == '\0') {
		return keysym_from_character(point);
	}
	uint32_t keysym = look_up(aliases, COUNT(aliases), name);
	keysym = keysym ? keysym : xkb_keysym_from_name(name, XKB_KEYSYM_NO_FLAGS);
	keysym = keysym ? keysym : xkb_keysym_from_name(name, XKB_KEYSYM_CASE_INSENSITIVE);
	/* xkbcommon also takes any number, which need not be a keysym. */
	return strncasecmp(name, "0x", 2) == 0 ? XKB_KEY_NoSymbol : keysym;
}

static void add_keystroke(const struct parser *parser, struct keystroke keystroke) {
	struct script *script = parser->script;
	if (parser->command->keystroke_count++ == 0) {
		parser->command->first_keystroke = script->keystroke_count;
	}
	script->keystrokes[script->keystroke_count++] = keystroke;
}

static bool parse_key(struct parser *parser) {
	/* This word may be or end in '#'. */
	char *name = parser->rest + strspn(parser->rest, blanks);
	parser->rest = name;
	strsep(&parser->rest, blanks);
	if (!*name) {
		return fail_usage(parser);
	}
	if (parser->rest && !split_arguments(parser, 0, 0)) {
		return false;
	}
	uint32_t modifiers = 0;
	for (char *plus; (plus = strchr(name + 1, '+')) && plus[1]; name = plus + 1) {
		*plus = '\0';
		const uint32_t modifier = look_up(modifier_names, COUNT(modifier_names), name);
		if (!modifier) {
			return fail(
				parser, "unknown modifier '%.40s': expected ctrl, shift, alt or super", name);
		}
		modifiers |= modifier;
	}
	const uint32_t keysym = keysym_from_name(name);
	if (keysym == XKB_KEY_NoSymbol) {
		return fail(parser, "unknown key '%.40s': expected %s", name, parser->usage);
	}
	/* Menus write ctrl+A for the key that is labelled A. */
	const bool is_label = modifiers && keysym >= XKB_KEY_A && keysym <= XKB_KEY_Z;
	add_keystroke(
		parser, (struct keystroke){is_label ? xkb_keysym_to_lower(keysym) : keysym, modifiers});
	return true;
}

static bool parse_type(struct parser *parser) {
	size_t length;
	for (const char *text = parser->rest; *text; text += length) {
		add_keystroke(parser,
			(struct keystroke){.keysym = keysym_from_character(cli_decode_utf8(text, &length))});
	}
	return *parser->rest || fail_usage(parser);
}

static bool parse_resize(struct parser *parser) {
	char *times = parser->rest + strspn(parser->rest, " \t0123456789");
	if (*times == 'x' || *times == 'X') {
		*times = ' ';
	}
	struct command *command = parser->command;
	return split_arguments(parser, 2, 2) &&
		parse_integer(parser, parser->arguments[0], 1, SCRIPT_MAX_SIDE, &command->width) &&
		parse_integer(parser, parser->arguments[1], 1, SCRIPT_MAX_SIDE, &command->height);
}

static bool parse_wait(struct parser *parser) {
	return split_arguments(parser, 1, 1) &&
		parse_integer(
			parser, parser->arguments[0], 0, SCRIPT_MAX_WAIT_MS, &parser->command->milliseconds);
}

static bool parse_idle(struct parser *parser) {
	return split_arguments(parser, 0, 0);
}

/* Returns why a file could not be written, as an errno, or 0. */
static int check_writable(char *path) {
	struct stat status;
	if (stat(path, &status) == 0) {
		return S_ISDIR(status.st_mode) ? EISDIR : access(path, W_OK) == 0 ? 0 : errno;
	}
	if (errno != ENOENT) {
		return errno;
	}
	char *slash = strrchr(path, '/');
	char *name = slash ? slash + 1 : path;
	const char first = *name;
	*name = '\0';
	const int error = access(slash ? path : ".", W_OK) == 0 ? 0 : errno;
	*name = first;
	return error;
}

static bool parse_screenshot(struct parser *parser) {
	char *path = parser->rest + strspn(parser->rest, blanks);
	for (size_t length = strlen(path); length > 0 && strchr(blanks, path[length - 1]); length--) {
		path[length - 1] = '\0';
	}
	if (!*path) {
		return fail_usage(parser);
	}
	parser->command->path = path;
	const int error = check_writable(path);
	return error == 0 ||
		fail(parser, "cannot write '%.160s': %s", path,
			error == ENOENT ? "its folder does not exist" : strerror(error));
}

static const struct {
	const char *name;
	enum command_type type;
	bool (*parse)(struct parser *parser);
	const char *usage;
} syntaxes[] = {
	{"move", COMMAND_MOVE, parse_move, "move X Y"},
	{"click", COMMAND_CLICK, parse_button, "click [left|middle|right]"},
	{"press", COMMAND_PRESS, parse_button, "press [left|middle|right]"},
	{"release", COMMAND_RELEASE, parse_button, "release [left|middle|right]"},
	{"scroll", COMMAND_SCROLL, parse_scroll,
		"scroll N, scroll DX DY or scroll up|down|left|right [N]"},
	{"key", COMMAND_KEYS, parse_key, "one key, as in 'key Return' or 'key ctrl+a'"},
	{"type", COMMAND_KEYS, parse_type, "type TEXT"},
	{"resize", COMMAND_RESIZE, parse_resize, "resize WIDTH HEIGHT"},
	{"wait", COMMAND_WAIT, parse_wait, "wait MILLISECONDS"},
	{"idle", COMMAND_IDLE, parse_idle, "idle"},
	{"screenshot", COMMAND_SCREENSHOT, parse_screenshot, "screenshot FILE"},
};

static bool check_characters(const struct parser *parser, const char *line, const char *end) {
	for (size_t length; line < end; line += length) {
		const int32_t point = cli_decode_utf8(line, &length);
		if (point == CLI_NOT_UTF8 || point == 0) {
			return fail(parser, "%s: save the script as UTF-8",
				point == 0 ? "a NUL byte, as in UTF-16" : "invalid UTF-8, or UTF-16");
		}
		if ((point < ' ' && point != '\t') || (point >= 0x7f && point < 0xa0)) {
			return fail(parser, "a control character, U+%04X", (uint32_t)point);
		}
	}
	return true;
}

static bool parse_line(struct parser *parser, char *line) {
	char *name = line + strspn(line, blanks);
	const size_t length = strcspn(name, " \t#");
	if (length == 0) {
		return true;
	}
	for (size_t i = 0; i < COUNT(syntaxes); i++) {
		if (strlen(syntaxes[i].name) == length &&
			strncasecmp(name, syntaxes[i].name, length) == 0) {
			parser->command = &parser->script->commands[parser->script->command_count++];
			parser->command->type = syntaxes[i].type;
			parser->command->line = parser->error->line;
			parser->usage = syntaxes[i].usage;
			/* One blank ends the name. A '#' in its place begins a comment. */
			parser->rest = name + length + (name[length] != '\0');
			if (name[length] == '#') {
				*parser->rest = '\0';
			}
			return syntaxes[i].parse(parser);
		}
	}
	name[length] = '\0';
	return fail(parser,
		"unknown command '%.40s': expected move, click, press, release, scroll, key, type, "
		"resize, wait, idle or screenshot",
		name);
}

static bool parse_lines(struct parser *parser, char *line, const char *text_end) {
	static const char byte_order_mark[] = "\xef\xbb\xbf";
	if (strncmp(line, byte_order_mark, strlen(byte_order_mark)) == 0) {
		line += strlen(byte_order_mark);
	}
	while (line < text_end) {
		char *end = line;
		while (end < text_end && *end != '\n' && *end != '\r') {
			end++;
		}
		char *next = end + (end[0] == '\r' && end[1] == '\n' ? 2 : 1);
		*end = '\0';
		parser->error->line++;
		if (!check_characters(parser, line, end) || !parse_line(parser, line)) {
			return false;
		}
		line = next;
	}
	return true;
}

/* Allocates for the most commands and keystrokes that the text could hold. */
static struct script *script_create(const char *bytes, size_t size) {
	struct script *script = calloc(1, sizeof(*script));
	if (!script) {
		return NULL;
	}
	script->commands = calloc(size / strlen("idle") + 1, sizeof(*script->commands));
	script->keystrokes = calloc(size + 1, sizeof(*script->keystrokes));
	script->text = calloc(size + 1, 1);
	if (!script->commands || !script->keystrokes || !script->text) {
		script_destroy(script);
		return NULL;
	}
	memcpy(script->text, bytes, size);
	return script;
}

struct script *script_parse(const char *bytes, size_t size, struct script_error *error) {
	struct parser parser = {.error = error};
	*error = (struct script_error){0};
	if (size > SCRIPT_MAX_BYTES) {
		fail(&parser, "a script may have at most %d bytes", SCRIPT_MAX_BYTES);
		return NULL;
	}
	parser.script = script_create(bytes, size);
	if (!parser.script) {
		fail(&parser, "%s", strerror(ENOMEM));
		return NULL;
	}
	if (!parse_lines(&parser, parser.script->text, parser.script->text + size)) {
		script_destroy(parser.script);
		return NULL;
	}
	return parser.script;
}

struct script *script_read(const char *path) {
	FILE *file = fopen(path, "rbe");
	char *bytes = file ? malloc(SCRIPT_MAX_BYTES + 1) : NULL;
	const size_t size = bytes ? fread(bytes, 1, SCRIPT_MAX_BYTES + 1, file) : 0;
	struct script *script = NULL;
	if (!bytes || ferror(file)) {
		cli_error("cannot read %s: %s", path, strerror(errno));
	} else {
		struct script_error error;
		script = script_parse(bytes, size, &error);
		if (!script && error.line > 0) {
			cli_error("%s:%u: %s", path, error.line, error.text);
		} else if (!script) {
			cli_error("%s: %s", path, error.text);
		}
	}
	free(bytes);
	if (file) {
		fclose(file);
	}
	return script;
}

void script_destroy(struct script *script) {
	if (script) {
		free(script->commands);
		free(script->keystrokes);
		free(script->text);
		free(script);
	}
}
