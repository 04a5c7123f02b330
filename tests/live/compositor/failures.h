/* The orders that a test queues for the failing build of the compositor, as a signal's value. */
#ifndef TESTS_LIVE_COMPOSITOR_FAILURES_H
#define TESTS_LIVE_COMPOSITOR_FAILURES_H

#include <signal.h>

#define FAILURE_SIGNAL SIGRTMIN

/* The value is the order, plus FAILURE_ORDERS times the allocations to grant first. */
enum failure_order {
	FAIL_ONE_ALLOCATION,
	FAIL_ALL_ALLOCATIONS,
	/* Spoil the buffer and return DMG_ERROR_NO_MEMORY. */
	FAIL_PAINTS,
	FAIL_NOTHING,
	FAILURE_ORDERS
};

/* Each order is answered on standard output: this, and '1' or '0' for whether anything failed. */
#define FAILURE_REPLY "failed "

/* Each paint that fails writes this. */
#define FAILED_PAINT "a paint failed\n"

#endif
