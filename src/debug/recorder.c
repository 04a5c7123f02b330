/* Writes frames as .rects text. Plain decimal integers are the same in every locale. */
#include <damage/debug.h>
#include <errno.h>
#include <inttypes.h>

#include "history/tracker.h"

struct dmg_recorder {
	FILE *stream;
	struct dmg_tracker *tracker;
	/* As last written, or -1. */
	int32_t width, height;
	/* The first failure, after which nothing is written, and its errno. */
	enum dmg_status status;
	int error;
};

static bool write_size(struct dmg_recorder *recorder, int32_t width, int32_t height) {
	if (width == recorder->width && height == recorder->height) {
		return true;
	}
	recorder->width = width;
	recorder->height = height;
	return fprintf(recorder->stream, "size %" PRId32 " %" PRId32 "\n", width, height) >= 0;
}

static bool write_frame(FILE *stream, pixman_box32_t bounds, struct dmg_boxes damage) {
	for (size_t i = 0; i < damage.count; i++) {
		const pixman_box32_t box = dmg_box_intersect(damage.items[i], bounds);
		if (!dmg_box_is_empty(box) &&
			fprintf(stream, "rect %" PRId32 " %" PRId32 " %" PRId32 " %" PRId32 "\n", box.x1,
				box.y1, box.x2 - box.x1, box.y2 - box.y1) < 0) {
			return false;
		}
	}
	return fputs("frame\n", stream) != EOF;
}

/* Flushes each frame, so that the recording survives a crash. */
static void flush(struct dmg_recorder *recorder, bool is_written) {
	if (!is_written || fflush(recorder->stream) != 0) {
		recorder->status = DMG_ERROR_SYSTEM;
		recorder->error = errno;
	}
}

void dmg_recorder_add_frame(
	struct dmg_recorder *recorder, int32_t width, int32_t height, struct dmg_boxes damage) {
	if (recorder == NULL || recorder->status != DMG_OK) {
		return;
	}
	if (width < 0 || height < 0 || width > DMG_MAX_SIDE || height > DMG_MAX_SIDE ||
		(damage.items == NULL && damage.count != 0)) {
		recorder->status = DMG_ERROR_INVALID;
		return;
	}
	// A presenter may still have its own errno to report.
	const int saved_errno = errno;
	flush(recorder,
		write_size(recorder, width, height) &&
			write_frame(recorder->stream, (pixman_box32_t){0, 0, width, height}, damage));
	errno = saved_errno;
}

static void record_commit(void *recorder, struct dmg_frame *frame) {
	const pixman_box32_t bounds = dmg_tracker_bounds(dmg_frame_tracker(frame));
	dmg_recorder_add_frame(recorder, bounds.x2, bounds.y2, dmg_frame_damage(frame));
}

enum dmg_status dmg_recorder_create(
	struct dmg_tracker *tracker, FILE *stream, struct dmg_recorder **out) {
	if (stream == NULL || out == NULL) {
		return DMG_ERROR_INVALID;
	}
	if (tracker != NULL && dmg_tracker_has_observer(tracker)) {
		return DMG_ERROR_IN_USE;
	}
	struct dmg_recorder *recorder = malloc(sizeof(*recorder));
	if (recorder == NULL) {
		return DMG_ERROR_NO_MEMORY;
	}
	*recorder =
		(struct dmg_recorder){.stream = stream, .tracker = tracker, .width = -1, .height = -1};
	flush(recorder, fputs("# Frame damage, recorded by libdamage\n", stream) != EOF);
	if (tracker != NULL) {
		dmg_tracker_set_observer(tracker, (struct dmg_commit_observer){record_commit, recorder});
	}
	*out = recorder;
	return DMG_OK;
}

enum dmg_status dmg_recorder_destroy(struct dmg_recorder *recorder) {
	if (recorder == NULL) {
		return DMG_OK;
	}
	const struct dmg_recorder ended = *recorder;
	free(recorder);
	if (ended.tracker != NULL) {
		dmg_tracker_set_observer(ended.tracker, (struct dmg_commit_observer){0});
	}
	if (ended.status == DMG_ERROR_SYSTEM) {
		errno = ended.error;
	}
	return ended.status;
}
