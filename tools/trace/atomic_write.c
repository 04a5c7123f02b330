/* Writes to a temporary file, then renames it over the target. */
#include "atomic_write.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "failure.h"

struct content {
	bool (*fill)(void *data, FILE *file);
	void *data;
};

/* Closes the file, which may be NULL. Keeps the errno of the first failure. */
static bool fill_and_close(FILE *file, struct content content) {
	if (!file) {
		return false;
	}
	if (content.fill(content.data, file)) {
		return fclose(file) == 0;
	}
	const int error = errno;
	fclose(file);
	errno = error;
	return false;
}

static mode_t new_file_mode(void) {
	const mode_t mask = umask(0);
	umask(mask);
	return DEFFILEMODE & ~mask;
}

static bool write_and_rename(const char *path, mode_t mode, struct content content) {
	char *temporary;
	if (asprintf(&temporary, "%s.XXXXXX", path) < 0) {
		return fail_with_status(DMG_ERROR_NO_MEMORY);
	}
	const int fd = mkstemp(temporary);
	if (fd >= 0) {
		// Some file systems have no permissions, so ignore a failure.
		(void)fchmod(fd, mode);
	}
	const bool is_written =
		(fd >= 0 && fill_and_close(fdopen(fd, "w"), content) && rename(temporary, path) == 0) ||
		fail_with_errno("write", path);
	if (!is_written && fd >= 0) {
		unlink(temporary);
	}
	free(temporary);
	return is_written;
}

bool write_file_atomically(const char *path, bool (*fill)(void *data, FILE *file), void *data) {
	if (strcmp(path, "-") == 0) {
		return fill(data, stdout) || fail_with_errno("write", "standard output");
	}
	const struct content content = {fill, data};
	struct stat old;
	if (stat(path, &old) != 0) {
		return write_and_rename(path, new_file_mode(), content);
	}
	if (!S_ISREG(old.st_mode)) {
		return fill_and_close(fopen(path, "w"), content) || fail_with_errno("write", path);
	}
	// Follow symlinks rather than replace them, and refuse a read-only file.
	char *target = access(path, W_OK) == 0 ? realpath(path, NULL) : NULL;
	const bool is_written = target ? write_and_rename(target, old.st_mode & ACCESSPERMS, content)
								   : fail_with_errno("write", path);
	free(target);
	return is_written;
}
