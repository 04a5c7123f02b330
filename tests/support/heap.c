/* Stands in front of the allocator: AddressSanitizer's if it is there, or else glibc's. */
#include "heap.h"

#include <stdbool.h>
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

static bool watching;
static int64_t limit;
static struct heap_use use;

void heap_watch(int64_t granted) {
	use = (struct heap_use){0};
	limit = granted;
	watching = true;
}

struct heap_use heap_stop(void) {
	watching = false;
	return use;
}

UNCHECKED static bool grant(void) {
	if (watching && ++use.requests > limit) {
		use.refused++;
		return false;
	}
	return true;
}

UNCHECKED static void *record(void *memory, int64_t sign) {
	if (watching && memory != NULL) {
		use.growth += sign * (int64_t)malloc_usable_size(memory);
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
