/* Runs the main() of a shared object that it opens privately, as an interpreter opens a binding. */
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char *argv[]) {
	void *plugin = argc > 1 ? dlopen(argv[1], RTLD_NOW | RTLD_LOCAL) : NULL;
	void *address = plugin != NULL ? dlsym(plugin, "main") : NULL;
	if (address == NULL) {
		return EXIT_FAILURE;
	}
	int (*run)(int, char **);
	memcpy(&run, &address, sizeof(address));
	return run(argc - 1, argv + 1);
}
