/* Runs a target without a fuzzer, on the files named or on those in the folders named. */
#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "fuzz.h"

static size_t replayed;

static int replay(const char *path, const struct stat *info, int kind) {
	if (kind == FTW_D) {
		return 0;
	}
	FILE *file = fopen(path, "rb");
	if (file == NULL) {
		return -1;
	}
	// Exactly the input's size, so that a sanitizer catches a read past its end.
	const size_t size = (size_t)info->st_size;
	uint8_t *data = malloc(size > 0 ? size : 1);
	const bool is_read = data != NULL && fread(data, 1, size, file) == size;
	fclose(file);
	if (is_read) {
		fprintf(stderr, "%s\n", path);
		LLVMFuzzerTestOneInput(data, size);
		replayed++;
	}
	free(data);
	return is_read ? 0 : -1;
}

int main(int argc, char *argv[]) {
	for (int i = 1; i < argc; i++) {
		if (ftw(argv[i], replay, 8) != 0) {
			fprintf(stderr, "cannot read %s: %s\n", argv[i], strerror(errno));
			return EXIT_FAILURE;
		}
	}
	if (replayed == 0) {
		fprintf(stderr, "no inputs\nusage: %s FILE|FOLDER...\n", argv[0]);
		return EXIT_FAILURE;
	}
	printf("%zu inputs replayed\n", replayed);
	return EXIT_SUCCESS;
}
