/*
 * Makes dlclose() a no-op in sanitized builds. Otherwise eglTerminate() unloads Mesa's driver, and
 * LeakSanitizer reports what its globals held, with no module name to suppress the leaks by.
 */
#include <dlfcn.h>

int dlclose(void *handle) {
	(void)handle;
	return 0;
}
