/* For the targets that search for slow inputs. They count steps and bytes, never seconds. */
#ifndef TESTS_FUZZ_SLOW_H
#define TESTS_FUZZ_SLOW_H

#include "cost/meter.h"
#include "fuzz.h"
#include "support/heap.h"

enum slow_bound {
	SLOW_FRAME_STEPS,
	SLOW_FULL_REPAINT_STEPS,
	SLOW_REQUEST_STEPS,
	SLOW_QUERY_STEPS,
	SLOW_HEAP_BYTES,
	SLOW_BOUND_COUNT
};

/*
 * Aborts if `used` passes `allowed`. Otherwise libFuzzer is told how near it came, so that it keeps
 * the inputs that come nearer. With DMG_FUZZ_VERBOSE set, each new worst share is printed.
 */
void slow_require(enum slow_bound bound, int64_t used, int64_t allowed);

#endif
