/* Watches the allocations of the library and pixman, and makes them fail. Link `test_heap`. */
#ifndef TESTS_SUPPORT_HEAP_H
#define TESTS_SUPPORT_HEAP_H

#include <stdint.h>

struct heap_use {
	/* Requests for memory, and how many of them failed. */
	int64_t requests, refused;
	/* Bytes gained. */
	int64_t growth;
};

#define HEAP_UNLIMITED INT64_MAX

/* Grants this many allocations and refuses the rest. Check allocates too: assert after the stop. */
void heap_watch(int64_t granted);

/* Returns what happened since heap_watch(). */
struct heap_use heap_stop(void);

#endif
