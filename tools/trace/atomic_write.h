/* Atomic file replacement: a failed write leaves the old file intact. */
#ifndef TOOLS_TRACE_ATOMIC_WRITE_H
#define TOOLS_TRACE_ATOMIC_WRITE_H

#include <stdbool.h>
#include <stdio.h>

/*
 * `fill` returns false with errno set on failure. Devices, pipes and "-" are written in place.
 * Prints an error and returns false on failure.
 */
bool write_file_atomically(const char *path, bool (*fill)(void *data, FILE *file), void *data);

#endif
