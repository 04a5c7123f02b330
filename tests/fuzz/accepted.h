/* Checks a call's status against whether its arguments were valid. */
#ifndef TESTS_FUZZ_ACCEPTED_H
#define TESTS_FUZZ_ACCEPTED_H

#include "support/bitmap.h"

/* Fails unless a valid call succeeded and any other gave an error. Returns `is_valid`. */
static inline bool accepted(enum dmg_status status, bool is_valid) {
	require(is_valid ? status == DMG_OK : status < 0, "a call that is %s gave: %s",
		is_valid ? "valid" : "invalid", dmg_status_text(status));
	return is_valid;
}

#endif
