/* Writes a file so that a failure leaves what was there before. */
#ifndef TOOLS_TRACE_REPLACEMENT_H
#define TOOLS_TRACE_REPLACEMENT_H

#include <stdbool.h>
#include <stdio.h>

/*
 * `fill` returns false with errno set. A device, a pipe and "-" are written in place. Returns
 * false once it has said what went wrong.
 */
bool replace_file(const char *path, bool (*fill)(void *data, FILE *file), void *data);

#endif
