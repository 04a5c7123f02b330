/* Reading the public structs that begin with their size. */
#ifndef DMG_BASE_OPTIONS_H
#define DMG_BASE_OPTIONS_H

#include <damage/base.h>
#include <string.h>

/*
 * Copies `given`, which may be NULL or come from an older or newer header, into `out`. Fields that
 * the caller lacks become zero. Fields that this version lacks must be zero.
 */
static inline enum dmg_status dmg_options_read(void *out, size_t out_size, const void *given) {
	memset(out, 0, out_size);
	if (given == NULL) {
		return DMG_OK;
	}
	const size_t max_size = 4096;
	size_t size;
	memcpy(&size, given, sizeof(size));
	if (size < sizeof(size) || size > max_size) {
		return DMG_ERROR_INVALID;
	}
	for (size_t i = out_size; i < size; i++) {
		if (((const uint8_t *)given)[i] != 0) {
			return DMG_ERROR_UNSUPPORTED;
		}
	}
	memcpy(out, given, size < out_size ? size : out_size);
	return DMG_OK;
}

#endif
