/* Spawns damage-check and reads its output. */
#include "fixture.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
	MAX_WORDS = 192,
	LINE_BYTES = 2048,
};

struct command {
	const char *words[MAX_WORDS];
	int count;
	char line[LINE_BYTES];
};

static void add_word(struct command *command, const char *word) {
	ck_assert_int_lt(command->count, MAX_WORDS - 1);
	command->words[command->count++] = word;
}

/* At most once for a command, which keeps the copy. */
static void add_line(struct command *command, const char *line) {
	ck_assert_int_lt(snprintf(command->line, LINE_BYTES, "%s", line), LINE_BYTES);
	char *rest = command->line;
	for (const char *word; (word = strtok_r(rest, " ", &rest)) != NULL;) {
		add_word(command, word);
	}
}

static struct live_file save_script(const char *text) {
	const struct live_file script = live_create_file();
	FILE *file = fopen(script.path, "we");
	ck_assert_ptr_nonnull(file);
	ck_assert_int_ge(fputs(text, file), 0);
	ck_assert_int_eq(fclose(file), 0);
	return script;
}

struct checker checker_start(const char *flags, const char *script, const char *const *program) {
	struct checker checker = {0};
	struct command command = {.words = {DAMAGE_CHECK, "--json"}, .count = 2};
	if (script != NULL) {
		checker.script = save_script(script);
		add_word(&command, "--script");
		add_word(&command, checker.script.path);
	}
	add_line(&command, flags);
	add_word(&command, "--");
	snprintf(checker.label, sizeof(checker.label), "%s --", flags);
	for (; *program != NULL; program++) {
		add_word(&command, *program);
		const size_t used = strlen(checker.label);
		snprintf(checker.label + used, sizeof(checker.label) - used, " %s", basename(*program));
	}
	checker.process = live_spawn(NULL, command.words);
	return checker;
}

struct checker checker_start_client(const char *flags, const char *script, const char *arguments) {
	struct command command = {.words = {CHECK_CLIENT}, .count = 1};
	add_line(&command, arguments);
	return checker_start(flags, script, command.words);
}

void checker_wait(struct checker *checker, enum checker_status status) {
	const int actual = live_process_wait(checker->process);
	ck_assert_msg(actual == (int)status, "%s: status %d, not %d:\n%.1500s%s", checker->label,
		actual, (int)status, checker->process->out, live_tail(checker->process->err));
}

const char *checker_json(const struct checker *checker) {
	const char *out = checker->process->out;
	const size_t length = strlen(out);
	const char *newline = length > 0 ? memrchr(out, '\n', length - 1) : NULL;
	const char *line = newline != NULL ? newline + 1 : out;
	ck_assert_msg(line[0] == '{' && strcmp(out + length - 2, "}\n") == 0,
		"%s: the last line is not JSON: %s", checker->label, live_tail(out));
	return line;
}

int64_t checker_number(const struct checker *checker, const char *name) {
	return (int64_t)live_json_number(checker_json(checker), name);
}

void checker_expect_number(const struct checker *checker, const char *name, int64_t expected) {
	const int64_t actual = checker_number(checker, name);
	ck_assert_msg(actual == expected, "%s: %s is %lld, not %lld:\n%.1500s", checker->label, name,
		(long long)actual, (long long)expected, checker->process->out);
}

static void squeeze_spaces(char *text) {
	char *end = text;
	for (const char *next = text; *next != '\0'; next++) {
		if (!isspace((unsigned char)*next)) {
			*end++ = *next;
		} else if (end > text && end[-1] != ' ') {
			*end++ = ' ';
		}
	}
	*end = '\0';
}

void checker_expect_words(const struct checker *checker, const char *words) {
	const char *out = checker->process->out, *json = strstr(out, "\n{");
	const int length = json != NULL ? (int)(json - out) : (int)strlen(out);
	char *text;
	ck_assert_int_ge(asprintf(&text, "%.*s\n%s", length, out, checker->process->err), 0);
	squeeze_spaces(text);
	ck_assert_msg(strstr(text, words), "%s: no \"%s\" in: %.2000s", checker->label, words, text);
	free(text);
}

void checker_destroy(struct checker *checker) {
	if (checker->script.path[0] != '\0') {
		ck_assert_int_eq(unlink(checker->script.path), 0);
	}
	live_process_destroy(checker->process);
}

void checker_run_cases(const struct checker_case *cases, int count) {
	struct checker *checkers = calloc((size_t)count, sizeof(*checkers));
	ck_assert_ptr_nonnull(checkers);
	for (int i = 0; i < count; i++) {
		checkers[i] = checker_start_client(cases[i].flags, NULL, cases[i].arguments);
	}
	for (int i = 0; i < count; i++) {
		checker_wait(&checkers[i], cases[i].status);
		checker_expect_number(&checkers[i], "stale_pixels", cases[i].stale);
		checker_expect_number(&checkers[i], "forgotten_pixels", cases[i].forgotten);
		if (cases[i].words != NULL) {
			checker_expect_words(&checkers[i], cases[i].words);
		}
		checker_destroy(&checkers[i]);
	}
	free(checkers);
}
