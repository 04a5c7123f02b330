/* Human-readable numbers. */
#ifndef TOOLS_TRACE_FORMAT_H
#define TOOLS_TRACE_FORMAT_H

#include <stdint.h>

struct formatted {
	char text[32];
};

/* Such as "1,234,567". */
struct formatted format_count(uint64_t count);

/* Such as "12.5%". Only 0 and 1 come out as "0%" and "100%". */
struct formatted format_share(double share);

/* "s", unless the count is 1. */
const char *format_plural(uint64_t count);

#endif
