/* Runs damage-check. A run mostly sleeps, so start several before waiting for the first. */
#ifndef TESTS_LIVE_CHECK_FIXTURE_H
#define TESTS_LIVE_CHECK_FIXTURE_H

#include "live.h"
#include "support/suite.h"

enum checker_status {
	CHECKER_CLEAN,
	CHECKER_FAULTY,
	CHECKER_USAGE,
	CHECKER_FAILED,
};

struct checker {
	struct live_process *process;
	/* Its path is empty without a script. */
	struct live_file script;
	/* Names the run in messages. */
	char label[160];
};

/* Adds --json to `flags`, which are split at spaces. `script` is a script's text, or NULL. */
struct checker checker_start(const char *flags, const char *script, const char *const *program);

/* The same for the client in client/, whose `arguments` are split at spaces too. */
struct checker checker_start_client(const char *flags, const char *script, const char *arguments);

void checker_wait(struct checker *checker, enum checker_status status);

/* The last line of standard output, which must be a JSON object. */
const char *checker_json(const struct checker *checker);

/* The first field of this name in that line. */
int64_t checker_number(const struct checker *checker, const char *name);
void checker_expect_number(const struct checker *checker, const char *name, int64_t expected);

/* Looks for `words` before the JSON line and in standard error. A line break counts as a space. */
void checker_expect_words(const struct checker *checker, const char *words);

void checker_destroy(struct checker *checker);

/* A run of the client, and what must come of it. */
struct checker_case {
	const char *flags, *arguments;
	enum checker_status status;
	int64_t stale, forgotten;
	/* NULL for none. */
	const char *words;
};

/* Runs them all at once. */
void checker_run_cases(const struct checker_case *cases, int count);

#endif
