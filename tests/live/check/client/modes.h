/* What the test client does once its window is shown. */
#ifndef TESTS_LIVE_CHECK_CLIENT_MODES_H
#define TESTS_LIVE_CHECK_CLIENT_MODES_H

#include "window.h"

/* The client stays at rest if this returns. */
typedef void mode_function(struct window *window);

/* NULL for an unknown name. */
mode_function *mode_find(const char *name);

#endif
