/* For LD_PRELOAD with glibc: counts every allocation, and prints the number at the end as JSON. */
#include <errno.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>

void *__libc_malloc(size_t size);
void *__libc_calloc(size_t nmemb, size_t size);
void *__libc_realloc(void *ptr, size_t size);
void *__libc_memalign(size_t alignment, size_t size);

static unsigned long calls;

void *malloc(size_t size) {
	calls++;
	return __libc_malloc(size);
}

void *calloc(size_t nmemb, size_t size) {
	calls++;
	return __libc_calloc(nmemb, size);
}

void *realloc(void *ptr, size_t size) {
	calls++;
	return __libc_realloc(ptr, size);
}

void *memalign(size_t alignment, size_t size) {
	calls++;
	return __libc_memalign(alignment, size);
}

void *aligned_alloc(size_t alignment, size_t size) {
	return memalign(alignment, size);
}

int posix_memalign(void **memptr, size_t alignment, size_t size) {
	*memptr = memalign(alignment, size);
	return *memptr ? 0 : ENOMEM;
}

__attribute__((destructor)) static void report(void) {
	printf("{\"allocations\":%lu}\n", calls);
}
