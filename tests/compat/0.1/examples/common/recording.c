#include "recording.h"

#include "cli.h"
#include "process.h"

#include <errno.h>
#include <string.h>

static bool check(const struct recording *recording, enum dmg_status status) {
	if (status != DMG_OK) {
		cli_error("cannot write '%s': %s", recording->path,
			status == DMG_ERROR_SYSTEM ? strerror(errno) : dmg_status_text(status));
	}
	return status == DMG_OK;
}

bool recording_start(struct recording *recording, struct window *window, const char *path) {
	*recording = (struct recording){.path = path};
	if (!path) {
		return true;
	}
	process_survive_broken_pipes();
	FILE *file = fopen(path, "we");
	if (!file) {
		return check(recording, DMG_ERROR_SYSTEM);
	}
	if (!check(
			recording, dmg_recorder_create(window_tracker(window), file, &recording->recorder))) {
		fclose(file);
		return false;
	}
	recording->file = file;
	return true;
}

bool recording_finish(struct recording *recording) {
	if (!recording->file) {
		return true;
	}
	const bool written = check(recording, dmg_recorder_destroy(recording->recorder));
	const bool closed = fclose(recording->file) == 0;
	recording->file = NULL;
	return written && check(recording, closed ? DMG_OK : DMG_ERROR_SYSTEM);
}
