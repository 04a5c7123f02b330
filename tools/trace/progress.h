/* A progress line on stderr, shown only if that is a terminal. */
#ifndef TOOLS_TRACE_PROGRESS_H
#define TOOLS_TRACE_PROGRESS_H

#include <stdint.h>

/* Shows "ACTIVITY: DONE of TOTAL UNIT (N%)", rate-limited. A total of 0 means unknown. */
void progress_show(const char *activity, uint64_t done, uint64_t total, const char *unit);

/* Call before printing anything else. */
void progress_clear(void);

#endif
