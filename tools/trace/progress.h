/* One line on standard error that rewrites itself, only if that is a terminal. */
#ifndef TOOLS_TRACE_PROGRESS_H
#define TOOLS_TRACE_PROGRESS_H

#include <stdint.h>

/* Shows "ACTIVITY: DONE of TOTAL UNIT (N%)" a few times a second. A total of 0 is not known. */
void progress_show(const char *activity, uint64_t done, uint64_t total, const char *unit);

/* Call before printing anything else. */
void progress_clear(void);

#endif
