/* Fuzzes the reader of damage-check's scripts. */
#include "script.h"

#include <linux/input-event-codes.h>
#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>
#include <xkbcommon/xkbcommon.h>

#include "fuzz.h"

static const char byte_order_mark[] = "\xef\xbb\xbf";

static void check_limits(const struct script *script) {
	bool is_pressed[3] = {false};
	size_t keystrokes = 0;
	for (size_t i = 0; i < script->command_count; i++) {
		const struct command *command = &script->commands[i];
		bool valid = command->line > (i > 0 ? command[-1].line : 0);
		switch (command->type) {
		case COMMAND_MOVE:
		case COMMAND_SCROLL: {
			const double limit =
				command->type == COMMAND_MOVE ? SCRIPT_MAX_COORDINATE : SCRIPT_MAX_NOTCHES;
			valid &= fabs(command->x) <= limit && fabs(command->y) <= limit;
			break;
		}
		case COMMAND_CLICK:
		case COMMAND_PRESS:
		case COMMAND_RELEASE:
			require(command->button - BTN_LEFT < 3, "button %u", command->button);
			valid &= is_pressed[command->button - BTN_LEFT] == (command->type == COMMAND_RELEASE);
			is_pressed[command->button - BTN_LEFT] = command->type == COMMAND_PRESS;
			break;
		case COMMAND_KEYS:
			valid &= command->first_keystroke == keystrokes && command->keystroke_count > 0;
			keystrokes += command->keystroke_count;
			break;
		case COMMAND_RESIZE:
			valid &= command->width > 0 && command->width <= SCRIPT_MAX_SIDE &&
				command->height > 0 && command->height <= SCRIPT_MAX_SIDE;
			break;
		case COMMAND_WAIT:
			valid &= command->milliseconds >= 0 && command->milliseconds <= SCRIPT_MAX_WAIT_MS;
			break;
		case COMMAND_IDLE:
			break;
		case COMMAND_SCREENSHOT:
			valid &= command->path[0] != '\0' && !strpbrk(command->path, "\r\n");
			break;
		}
		require(valid, "line %u gave a command out of bounds", command->line);
	}
	require(keystrokes == script->keystroke_count, "keystrokes belong to no command");
}

/* Returns the start of a line, counted from 1. */
static const char *find_line(const char *text, uint32_t line) {
	for (; line > 1; line--) {
		text += strcspn(text, "\r\n");
		text += strncmp(text, "\r\n", 2) == 0 ? 2 : 1;
	}
	return text;
}

static void check_typing(const struct script *script, const char *text) {
	const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
	require(utf8, "there is no UTF-8 locale");
	const locale_t before = uselocale(utf8);
	for (size_t i = 0; i < script->command_count; i++) {
		const struct command *command = &script->commands[i];
		const char *next = find_line(text, command->line);
		if (strncmp(next, "type ", strlen("type ")) != 0) {
			continue;
		}
		next += strlen("type ");
		const char *end = next + strcspn(next, "\r\n");
		for (size_t j = 0; j < command->keystroke_count; j++) {
			wchar_t character = 0;
			const size_t length = mbrtowc(&character, next, (size_t)(end - next), &(mbstate_t){0});
			const uint32_t keysym = script->keystrokes[command->first_keystroke + j].keysym;
			require(length <= 4 && (uint32_t)character == xkb_keysym_to_utf32(keysym),
				"line %u types another character", command->line);
			next += length;
		}
		require(next == end, "line %u is not typed to its end", command->line);
	}
	uselocale(before);
	freelocale(utf8);
}

/* Puts a comment before each line, so that line N becomes line 2N, and ends both with CRLF. */
static char *reformat(const char *text, size_t size, size_t *new_size) {
	char *result;
	FILE *file = open_memstream(&result, new_size);
	require(file, "out of memory");
	fprintf(file, "%s# click\r\n", byte_order_mark);
	for (size_t i = 0; i < size; i++) {
		if (text[i] != '\r' && text[i] != '\n') {
			fputc(text[i], file);
		} else if (text[i] == '\n' || text[i + 1] != '\n') {
			fputs("\r\n\t# click\r\n", file);
		}
	}
	fclose(file);
	return result;
}

static void check_same(const struct script *script, const struct script *other) {
	require(script->command_count == other->command_count &&
			script->keystroke_count == other->keystroke_count &&
			memcmp(script->keystrokes, other->keystrokes,
				script->keystroke_count * sizeof(*script->keystrokes)) == 0,
		"formatting changes the script");
	for (size_t i = 0; i < script->command_count; i++) {
		const struct command *a = &script->commands[i], *b = &other->commands[i];
		require(a->type == b->type && 2 * a->line == b->line &&
				(a->type != COMMAND_SCREENSHOT || strcmp(a->path, b->path) == 0),
			"formatting changes line %u", a->line);
	}
}

void fuzz_run(const uint8_t *data, size_t size) {
	char *bytes = calloc(size + 1, 1);
	require(bytes, "out of memory");
	memcpy(bytes, data, size);
	const size_t mark = strncmp(bytes, byte_order_mark, 3) == 0 ? 3 : 0;
	size_t other_size;
	char *other_bytes = reformat(bytes + mark, size - mark, &other_size);

	struct script_error error, other_error;
	struct script *script = script_parse((const char *)data, size, &error);
	struct script *other = script_parse(other_bytes, other_size, &other_error);
	if (script) {
		check_limits(script);
		check_typing(script, bytes + mark);
	}
	if (other_size <= SCRIPT_MAX_BYTES) {
		require(!script == !other, "formatting decides whether the script is read");
		if (script && other) {
			check_same(script, other);
		} else {
			require(error.line > 0 && error.text[0] && other_error.line == 2 * error.line,
				"an error on line %u is on line %u with comments", error.line, other_error.line);
		}
	}
	script_destroy(script);
	script_destroy(other);
	free(bytes);
	free(other_bytes);
}
