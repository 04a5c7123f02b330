/* Failed allocations in the recorder, and in reading what it wrote and a client's log. */
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "reader.h"
#include "screen.h"

struct tally {
	uint64_t frames, pixels;
	bool is_rounded;
};

static bool count_frame(void *data, const struct trace_frame *frame) {
	struct tally *tally = data;
	tally->frames++;
	tally->pixels += dmg_boxes_area(frame->views[TRACE_SPACE_BUFFER].damage);
	return true;
}

static void note_warning(void *data, const char *text) {
	((struct tally *)data)->is_rounded |= strstr(text, "rounded") != NULL;
}

static void verify_tally(struct tally read, struct tally truth) {
	verify(read.frames == truth.frames);
	verify(read.is_rounded ? read.pixels >= truth.pixels : read.pixels == truth.pixels);
}

/* False if the reader said that memory ran short. */
static bool read_trace(int fd, struct tally *tally) {
	struct trace_error error;
	verify(lseek(fd, 0, SEEK_SET) == 0);
	const enum trace_result result = trace_read(fd,
		&(struct trace_listener){.frame = count_frame, .warning = note_warning, .data = tally},
		&error);
	verify(result == TRACE_DONE || (result == TRACE_FAILED && strstr(error.text, "memory")));
	verify(result == TRACE_DONE || !trial_is_reference());
	return result == TRACE_DONE;
}

static void record_and_read_back(void) {
	heap_exempt(true);
	FILE *stream = fdopen(memfd_create("recording", 0), "w");
	verify(stream != NULL);
	heap_exempt(false);
	struct screen screen = screen_create();
	struct dmg_recorder *recorder = NULL;
	insist(dmg_recorder_create(screen.tracker, stream, &recorder));
	struct random random = {1};
	struct tally written = {0}, read = {0};
	for (size_t step = 0; step < 4; step++, written.frames++) {
		for (size_t i = 0; i <= 10 * step; i++) {
			const pixman_box32_t box = random_box(&random, SCREEN_WIDTH, SCREEN_HEIGHT, 5);
			dmg_accumulator_add_box(dmg_tracker_damage(screen.tracker), box);
		}
		const struct dmg_canvas canvas = screen_begin(&screen, step);
		written.pixels += dmg_boxes_area(dmg_frame_damage(canvas.frame));
		screen_end(&screen, canvas, step, true);
	}
	verify(dmg_recorder_destroy(recorder) == DMG_OK);
	if (read_trace(fileno(stream), &read)) {
		verify_tally(read, written);
	}
	fclose(stream);
	screen_destroy(screen);
}

static void read_a_log(void) {
	const int fd = open(TEST_DATA "/subsurfaces.wllog", O_RDONLY);
	struct tally tally = {0};
	if (read_trace(fd, &tally)) {
		static struct tally reference;
		reference = trial_is_reference() ? tally : reference;
		verify_tally(tally, reference);
	}
	close(fd);
}

void (*const trial_scripts[])(void) = {record_and_read_back, read_a_log};
const int trial_script_count = LENGTH(trial_scripts);
