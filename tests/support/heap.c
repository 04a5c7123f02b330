/* Interposes malloc(), forwarding to AddressSanitizer's allocator if present, or else glibc's. */
#include "heap.h"

#include <errno.h>
#include <stddef.h>

// The loader allocates before the sanitizers are ready.
#define UNCHECKED __attribute__((no_sanitize("address", "undefined")))
#define WEAK __attribute__((weak))

void *malloc(size_t size);
void *calloc(size_t count, size_t size);
void *realloc(void *memory, size_t size);
void free(void *memory);
size_t malloc_usable_size(void *memory);

void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *memory, size_t size);
void __libc_free(void *memory);
WEAK void *__interceptor_malloc(size_t size);
WEAK void *__interceptor_calloc(size_t count, size_t size);
WEAK void *__interceptor_realloc(void *memory, size_t size);
WEAK void __interceptor_free(void *memory);

#define REAL(name) (__interceptor_##name ? __interceptor_##name : __libc_##name)

static bool watching, exempt;
static int64_t limit, max_refusals;
static struct heap_stats use;

void heap_watch_transient(int64_t granted, int64_t refusals) {
	use = (struct heap_stats){0};
	limit = granted;
	max_refusals = refusals;
	watching = true;
	exempt = false;
}

void heap_watch(int64_t granted) {
	heap_watch_transient(granted, HEAP_UNLIMITED);
}

void heap_exempt(bool on) {
	exempt = on;
}

struct heap_stats heap_stop(void) {
	watching = false;
	return use;
}

UNCHECKED static bool grant(void) {
	if (watching && !exempt && ++use.requests > limit && use.refused < max_refusals) {
		use.refused++;
		errno = ENOMEM;
		return false;
	}
	return true;
}

UNCHECKED static void *record(void *memory, int64_t sign) {
	if (watching && memory != NULL) {
		use.growth += sign * (int64_t)malloc_usable_size(memory);
		use.peak = use.growth > use.peak ? use.growth : use.peak;
	}
	return memory;
}

UNCHECKED void *malloc(size_t size) {
	return grant() ? record(REAL(malloc)(size), 1) : NULL;
}

UNCHECKED void *calloc(size_t count, size_t size) {
	return grant() ? record(REAL(calloc)(count, size), 1) : NULL;
}

UNCHECKED void *realloc(void *memory, size_t size) {
	return grant() ? record(REAL(realloc)(record(memory, -1), size), 1) : NULL;
}

UNCHECKED void free(void *memory) {
	REAL(free)(record(memory, -1));
}
