/* Watches the allocations of the library and pixman, and makes them fail. Link `test_heap`. */
#ifndef TESTS_SUPPORT_HEAP_H
#define TESTS_SUPPORT_HEAP_H

#include <stdbool.h>
#include <stdint.h>

struct heap_use {
	/* Requests for memory, and how many of them failed. */
	int64_t requests, refused;
	/* Bytes gained by the end, and the most at any time. */
	int64_t growth, peak;
};

#define HEAP_UNLIMITED INT64_MAX

/* Grants this many allocations and refuses the rest. Check allocates too: assert after the stop. */
void heap_watch(int64_t granted);

/* The same, but grants requests again once it has refused `refusals`. */
void heap_watch_briefly(int64_t granted, int64_t refusals);

/* While this is on, requests are granted and not counted, but their bytes are. */
void heap_exempt(bool on);

/* Returns what happened since heap_watch(). */
struct heap_use heap_stop(void);

#endif
