/* Linked into damage-compositor, this makes its allocations or paints fail on a test's order. */
#include "failures.h"

#include <damage/output.h>
#include <string.h>
#include <unistd.h>

#include "support/heap.h"

static volatile sig_atomic_t paints_fail;

static void say(const char *text) {
	if (write(STDOUT_FILENO, text, strlen(text)) < 0) {
		_exit(1);
	}
}

static void handle_order(int number, siginfo_t *info, void *context) {
	(void)number;
	(void)context;
	const int order = info->si_value.sival_int % FAILURE_ORDERS;
	const int granted = info->si_value.sival_int / FAILURE_ORDERS;
	const bool has_failed = heap_stop().refused > 0;
	heap_watch_transient(order <= FAIL_ALL_ALLOCATIONS ? granted : HEAP_UNLIMITED,
		order == FAIL_ONE_ALLOCATION ? 1 : HEAP_UNLIMITED);
	paints_fail = order == FAIL_PAINTS;
	say(has_failed ? FAILURE_REPLY "1\n" : FAILURE_REPLY "0\n");
}

__attribute__((constructor)) static void listen_for_orders(void) {
	const struct sigaction action = {
		.sa_sigaction = handle_order, .sa_flags = SA_SIGINFO | SA_RESTART};
	sigaction(FAILURE_SIGNAL, &action, NULL);
}

enum dmg_status __real_dmg_output_paint_frame(
	struct dmg_output *output, pixman_image_t *target, struct dmg_frame *frame);
enum dmg_status __wrap_dmg_output_paint_frame(
	struct dmg_output *output, pixman_image_t *target, struct dmg_frame *frame);

enum dmg_status __wrap_dmg_output_paint_frame(
	struct dmg_output *output, pixman_image_t *target, struct dmg_frame *frame) {
	if (!paints_fail) {
		return __real_dmg_output_paint_frame(output, target, frame);
	}
	memset(pixman_image_get_data(target), 0x5a,
		(size_t)pixman_image_get_stride(target) * (size_t)pixman_image_get_height(target));
	say(FAILED_PAINT);
	return DMG_ERROR_NO_MEMORY;
}
