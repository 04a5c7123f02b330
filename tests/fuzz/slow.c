/* Checks a bound, and steers the fuzzer toward it. */
#include "slow.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum {
	LEVELS = 64
};

/* libFuzzer treats each byte of this section as a piece of code to reach. */
__attribute__((used,
	section(
		"__libfuzzer_extra_counters"))) static volatile uint8_t reached[SLOW_BOUND_COUNT][LEVELS];

void slow_require(enum slow_bound bound, int64_t used, int64_t allowed) {
	static const char *const names[] = {"steps of a frame", "steps of a full repaint",
		"steps of requests", "steps of queries", "heap bytes"};
	static double worst[SLOW_BOUND_COUNT];
	require(used <= allowed, "%" PRId64 " %s, of %" PRId64 " allowed", used, names[bound], allowed);
	const double share = used > 0 ? (double)used / (double)allowed : 0;
	reached[bound][(size_t)(share * (LEVELS - 1))] = 1;
	if (share > worst[bound] && getenv("DMG_FUZZ_VERBOSE") != NULL) {
		worst[bound] = share;
		fprintf(stderr, "%s: %" PRId64 ", %.2f of the bound\n", names[bound], used, share);
	}
}
