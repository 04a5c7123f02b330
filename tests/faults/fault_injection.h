/* Allocation fault injection: reruns a script of calls, failing each of its allocations in turn. */
#ifndef TESTS_FAULTS_FAULT_INJECTION_H
#define TESTS_FAULTS_FAULT_INJECTION_H

#include "support/bitmap.h"
#include "support/heap.h"

/* Each program defines these. A script's first run is the reference, and has no faults. */
extern void (*const fault_scripts[])(void);
extern const int fault_script_count;

bool fault_is_reference(void);

/* Disables leak checks for the rest of the test, for scripts in which another library leaks. */
void fault_allow_leaks(void);

/* Fails the test unless the reference had the same number, or pixels, at this step. */
void fault_match(size_t step, uint64_t number);
void fault_match_image(size_t step, pixman_image_t *image);

/* An image of opaque noise, whose allocation does not fail. */
pixman_image_t *fault_create_image(pixman_format_code_t format, int32_t width, int32_t height);

/* True for DMG_OK and false for DMG_ERROR_NO_MEMORY. Any other status fails the test. */
#define ok_unless_oom(call) fault_ok_unless_oom((call), #call)
bool fault_ok_unless_oom(enum dmg_status status, const char *call);

/* An assertion that, unlike Check's, does not allocate. */
#define verify(condition) ((condition) ? (void)0 : fault_fail_test(#condition))
void fault_fail_test(const char *what);

/* For a call that the script depends on. If it runs out of memory, a retry must succeed. */
#define retry_on_oom(call) \
	(ok_unless_oom(call) ? (void)0 \
						 : (heap_exempt(true), verify((call) == DMG_OK), heap_exempt(false)))

#endif
