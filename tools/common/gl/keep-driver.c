/*
 * For sanitized builds only. eglTerminate() unloads Mesa's driver, after which LeakSanitizer takes
 * what the driver's globals held for leaks, and cannot name the driver to suppress them.
 */
#include <dlfcn.h>

int dlclose(void *handle) {
	(void)handle;
	return 0;
}
