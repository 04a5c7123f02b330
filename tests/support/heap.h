/* Allocation counting and fault injection, for the library and pixman. Link `test_heap`. */
#ifndef TESTS_SUPPORT_HEAP_H
#define TESTS_SUPPORT_HEAP_H

#include <stdbool.h>
#include <stdint.h>

struct heap_stats {
	/* Allocation calls, and how many of them failed. */
	int64_t requests, refused;
	/* Net bytes allocated at the end, and at the peak. */
	int64_t growth, peak;
};

#define HEAP_UNLIMITED INT64_MAX

/*
 * Lets this many allocations succeed and fails the rest. Check allocates too, so assert only after
 * heap_stop().
 */
void heap_watch(int64_t granted);

/* The same, but allocations succeed again after `refusals` failures. */
void heap_watch_transient(int64_t granted, int64_t refusals);

/* While on, allocations succeed and are not counted as requests. Their bytes still count. */
void heap_exempt(bool on);

/* Returns what happened since heap_watch(). */
struct heap_stats heap_stop(void);

#endif
