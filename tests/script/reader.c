/* Tests of the reader of damage-check's scripts. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xkbcommon/xkbcommon.h>

#include "script.h"
#include "support/suite.h"

static void print_keys(FILE *file, const struct script *script, const struct command *command) {
	fputs("keys", file);
	for (size_t i = 0; i < command->keystroke_count; i++) {
		const struct keystroke key = script->keystrokes[command->first_keystroke + i];
		fprintf(file, " %s%s%s%s", key.modifiers & MODIFIER_CTRL ? "C-" : "",
			key.modifiers & MODIFIER_ALT ? "A-" : "", key.modifiers & MODIFIER_SUPER ? "W-" : "",
			key.modifiers & MODIFIER_SHIFT ? "S-" : "");
		char name[64];
		if (key.keysym >> 24 == 1) {
			snprintf(name, sizeof(name), "U%X", key.keysym & 0xffffff);
		} else {
			xkb_keysym_get_name(key.keysym, name, sizeof(name));
		}
		fputs(name, file);
	}
}

static void print_command(FILE *file, const struct script *script, const struct command *command) {
	static const char *const names[] = {[COMMAND_MOVE] = "move",
		[COMMAND_CLICK] = "click",
		[COMMAND_PRESS] = "press",
		[COMMAND_RELEASE] = "release",
		[COMMAND_SCROLL] = "scroll"};
	switch (command->type) {
	case COMMAND_MOVE:
	case COMMAND_SCROLL:
		/* Adding zero drops the sign of a negative zero. */
		fprintf(file, "%s %g %g", names[command->type], command->x + 0.0, command->y + 0.0);
		break;
	case COMMAND_CLICK:
	case COMMAND_PRESS:
	case COMMAND_RELEASE:
		fprintf(file, "%s %x", names[command->type], command->button);
		break;
	case COMMAND_KEYS:
		print_keys(file, script, command);
		break;
	case COMMAND_RESIZE:
		fprintf(file, "resize %d %d", command->width, command->height);
		break;
	case COMMAND_WAIT:
		fprintf(file, "wait %d", command->milliseconds);
		break;
	case COMMAND_IDLE:
		fputs("idle", file);
		break;
	case COMMAND_SCREENSHOT:
		fprintf(file, "screenshot <%s>", command->path);
		break;
	}
}

/* Returns the commands with "; " between them, or "LINE: error". Valid until the next call. */
static const char *transcribe_bytes(const char *bytes, size_t size) {
	static char text[1024];
	text[0] = '\0';
	FILE *file = fmemopen(text, sizeof(text), "w");
	ck_assert_ptr_nonnull(file);
	struct script_error error;
	struct script *script = script_parse(bytes, size, &error);
	if (!script) {
		fprintf(file, "%u: %s", error.line, error.text);
	}
	for (size_t i = 0; script && i < script->command_count; i++) {
		fputs(i > 0 ? "; " : "", file);
		print_command(file, script, &script->commands[i]);
	}
	script_destroy(script);
	fclose(file);
	return text;
}

static const char *transcribe(const char *text) {
	return transcribe_bytes(text, strlen(text));
}

static void assert_begins(const char *text, const char *start) {
	ck_assert_msg(strncmp(text, start, strlen(start)) == 0, "'%s', not '%s...'", text, start);
}

static const char *const good_scripts[][2] = {
	{"", ""},
	{"# only a comment\n\n \t\n", ""},
	{"move -1.5 +.25\nmove 32767 -32767", "move -1.5 0.25; move 32767 -32767"},
	{"click\nclick RIGHT\nclick middle", "click 110; click 111; click 112"},
	{"press\npress right\nrelease left\nclick\nrelease right",
		"press 110; press 111; release 110; click 110; release 111"},
	{"scroll\nscroll 3\nscroll -0.5\nscroll 2 -1",
		"scroll 0 1; scroll 0 3; scroll 0 -0.5; scroll 2 -1"},
	{"scroll Up\nscroll down 2\nscroll left 3\nscroll right",
		"scroll 0 -1; scroll 0 2; scroll -3 0; scroll 1 0"},
	{"key Return\nkey RETURN\nkey enter\nkey Esc",
		"keys Return; keys Return; keys Return; keys Escape"},
	{"key pagedown\nkey f5\nkey backspace\nkey SPACE",
		"keys Next; keys F5; keys BackSpace; keys space"},
	{"key a\nkey A\nkey Ctrl+A\nkey shift+A", "keys a; keys A; keys C-a; keys S-a"},
	{"key Control+SHIFT+tab\nkey super+alt+1\nkey ctrl",
		"keys C-S-Tab; keys A-W-1; keys Control_L"},
	{"key +\nkey ctrl++\nkey ctrl+-", "keys plus; keys C-plus; keys C-minus"},
	{"key #\nkey ctrl+# # comment", "keys numbersign; keys C-numbersign"},
	{"key Eacute\nkey eacute\nkey ф", "keys Eacute; keys eacute; keys U444"},
	{"type  a\t# \"\\ ", "keys space a Tab numbersign space quotedbl backslash space"},
	{"type é€😀", "keys eacute U20AC U1F600"},
	{"resize 1 8192\nresize 640x480\nresize 64 X 48",
		"resize 1 8192; resize 640 480; resize 64 48"},
	{"wait 0\nwait 010\nwait 3600000", "wait 0; wait 10; wait 3600000"},
	{"idle\nidle\nidle\nidle\nidle", "idle; idle; idle; idle; idle"},
	{"screenshot  /tmp/Shot #1.png \t", "screenshot </tmp/Shot #1.png>"},
};

START_TEST(commands_are_read) {
	ck_assert_str_eq(transcribe(good_scripts[_i][0]), good_scripts[_i][1]);
}
END_TEST

static const char *const equivalent_scripts[] = {
	"move 1 2\nclick\ntype Hi\nkey Tab\nscreenshot /tmp/a.png\n",
	"move 1 2\nclick\ntype Hi\nkey Tab\nscreenshot /tmp/a.png",
	"\xef\xbb\xbfmove 1 2\r\nclick\r\n\r\ntype Hi\r\nkey Tab\r\nscreenshot /tmp/a.png\r\n",
	"move 1 2\rclick\rtype Hi\rkey Tab\rscreenshot /tmp/a.png\r",
	"  MOVE\t1   2 \n\tClick \nTYPE\tHi\nKey  TAB \nScreenShot\t/tmp/a.png \n",
	"# é\nmove 1 2# a\nclick# right\n  # b\ntype Hi\nkey Tab\t# c\nscreenshot /tmp/a.png\n#",
};

START_TEST(formatting_does_not_change_the_result) {
	ck_assert_str_eq(transcribe(equivalent_scripts[_i]),
		"move 1 2; click 110; keys H i; keys Tab; screenshot </tmp/a.png>");
}
END_TEST

static const char *const bad_lines[][2] = {
	{"clik", "unknown command 'clik'"},
	{"moves 1 2", "unknown command 'moves'"},
	{"move 1", "expected move X Y"},
	{"move 1 2 3", "unexpected '3'"},
	{"move 1,5 2", "'1,5' is not a number"},
	{"move nan 2", "'nan' is not a number"},
	{"move 0x10 2", "'0x10' is not a number"},
	{"move 0 -32768", "-32768 is not between"},
	{"click 10 20", "unexpected '20'"},
	{"click back", "unknown button 'back'"},
	{"release", "the left button is not pressed"},
	{"click right", "the right button is still pressed, since line 1"},
	{"press right", "the right button is still pressed"},
	{"scroll 1001", "1001 is not between"},
	{"scroll up -1", "-1 is not between"},
	{"scroll sideways", "'sideways' is not a number"},
	{"key", "expected one key"},
	{"key Retrun", "unknown key 'Retrun'"},
	{"key ctrl-a", "unknown key 'ctrl-a'"},
	{"key ctrl+", "unknown key 'ctrl+'"},
	{"key 0x1", "unknown key '0x1'"},
	{"key a+b", "unknown modifier 'a'"},
	{"key a b", "unexpected 'b'"},
	{"key # comment", "unexpected 'comment'"},
	{"type", "expected type TEXT"},
	{"type#a", "expected type TEXT"},
	{"type a\033b", "a control character, U+001B"},
	{"type caf\xe9", "invalid UTF-8"},
	{"resize 640", "expected resize"},
	{"resize 0x480", "0 is not between"},
	{"resize 640 8193", "8193 is not between"},
	{"wait", "expected wait MILLISECONDS"},
	{"wait 1s", "'1s' is not a number"},
	{"wait 0.5", "0.5 is not a whole number"},
	{"wait -1", "-1 is not between"},
	{"wait 3600001", "3600001 is not between"},
	{"wait 18446744073709551617", "18446744073709551617 is not between"},
	{"idle 5", "unexpected '5'"},
	{"screenshot ", "expected screenshot FILE"},
	{"screenshot /no/such/a.png", "cannot write '/no/such/a.png': its folder does not exist"},
	{"screenshot /tmp", "cannot write '/tmp': Is a directory"},
	{"screenshot /dev/null/a.png", "cannot write '/dev/null/a.png': Not a directory"},
};

START_TEST(a_wrong_line_is_named) {
	char text[128], expected[128];
	snprintf(text, sizeof(text), "press right\r\n\r\n# a\n%s\nidle\n", bad_lines[_i][0]);
	snprintf(expected, sizeof(expected), "4: %s", bad_lines[_i][1]);
	assert_begins(transcribe(text), expected);
}
END_TEST

START_TEST(utf16_is_named) {
	static const char marked[] = "\xff\xfei\0d\0l\0e\0", unmarked[] = "i\0d\0l\0e\0";
	ck_assert_ptr_nonnull(strstr(transcribe_bytes(marked, sizeof(marked) - 1), "UTF-16"));
	assert_begins(transcribe_bytes(unmarked, sizeof(unmarked) - 1), "1: a NUL byte, as in UTF-16");
}
END_TEST

START_TEST(size_is_limited) {
	char *text = malloc(SCRIPT_MAX_BYTES + 1);
	ck_assert_ptr_nonnull(text);
	for (size_t i = 0; i <= SCRIPT_MAX_BYTES; i++) {
		text[i] = "idle\n\n\n\n"[i % 8];
	}
	struct script_error error;
	struct script *script = script_parse(text, SCRIPT_MAX_BYTES, &error);
	ck_assert_ptr_nonnull(script);
	ck_assert_uint_eq(script->command_count, SCRIPT_MAX_BYTES / 8);
	ck_assert_uint_eq(script->commands[script->command_count - 1].line, SCRIPT_MAX_BYTES / 2 - 3);
	script_destroy(script);
	assert_begins(transcribe_bytes(text, SCRIPT_MAX_BYTES + 1), "0: a script may have at most");
	free(text);
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_loop_test(tests, commands_are_read, 0, LENGTH(good_scripts));
	tcase_add_loop_test(
		tests, formatting_does_not_change_the_result, 0, LENGTH(equivalent_scripts));
	tcase_add_loop_test(tests, a_wrong_line_is_named, 0, LENGTH(bad_lines));
	tcase_add_test(tests, utf16_is_named);
	tcase_add_test(tests, size_is_limited);
}
