#include "loaded.h"

#include <link.h>
#include <stdbool.h>
#include <string.h>

struct search {
	const char *name;
	const char *const *definers;
	const char *path;
};

static int match_library(struct dl_phdr_info *object, size_t size, void *data) {
	(void)size;
	struct search *search = data;
	if (strncmp(basename(object->dlpi_name), search->name, strlen(search->name)) == 0) {
		search->path = object->dlpi_name;
	}
	return search->path != NULL;
}

const char *loaded_library(const char *prefix) {
	struct search search = {.name = prefix};
	dl_iterate_phdr(match_library, &search);
	return search.path;
}

/* glibc relocates the addresses in a writable dynamic section, and musl does not. */
static const void *locate(const struct dl_phdr_info *object, ElfW(Addr) address) {
	// NOLINTNEXTLINE(performance-no-int-to-ptr): ELF gives addresses as integers.
	return (const void *)(address < object->dlpi_addr ? object->dlpi_addr + address : address);
}

/* Whether the names of the object's dynamic symbols include `name`. */
static bool mentions(const struct dl_phdr_info *object, const char *name) {
	const char *strings = NULL;
	size_t size = 0;
	for (size_t i = 0; i < object->dlpi_phnum; i++) {
		if (object->dlpi_phdr[i].p_type != PT_DYNAMIC) {
			continue;
		}
		const ElfW(Dyn) *entry = locate(object, object->dlpi_addr + object->dlpi_phdr[i].p_vaddr);
		for (; entry->d_tag != DT_NULL; entry++) {
			if (entry->d_tag == DT_STRTAB) {
				strings = locate(object, entry->d_un.d_ptr);
			} else if (entry->d_tag == DT_STRSZ) {
				size = entry->d_un.d_val;
			}
		}
	}
	return strings != NULL && memmem(strings, size, name, strlen(name) + 1) != NULL;
}

static int match_importer(struct dl_phdr_info *object, size_t size, void *data) {
	(void)size;
	struct search *search = data;
	const char *path = object->dlpi_name;
	if (strcmp(path, search->definers[0]) != 0 && strcmp(path, search->definers[1]) != 0 &&
		mentions(object, search->name)) {
		search->path = path;
	}
	return search->path != NULL;
}

const char *loaded_importer(const char *function, const char *const definers[static 2]) {
	struct search search = {.name = function, .definers = definers};
	dl_iterate_phdr(match_importer, &search);
	return search.path;
}
