/* Error helpers. Each clears the progress line, prints a message and returns false. */
#ifndef TOOLS_TRACE_FAILURE_H
#define TOOLS_TRACE_FAILURE_H

#include <cli.h>
#include <damage/base.h>
#include <errno.h>
#include <string.h>

#include "progress.h"

static inline bool fail_with_status(enum dmg_status status) {
	progress_clear();
	cli_error("%s", dmg_status_text(status));
	return false;
}

/* Prints "cannot ACTION OBJECT: " and errno's text. */
static inline bool fail_with_errno(const char *action, const char *object) {
	const int error = errno;
	progress_clear();
	cli_error("cannot %s %s: %s", action, object, strerror(error));
	return false;
}

#endif
