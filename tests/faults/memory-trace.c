/* Allocation failures in the recorder, and in parsing its output and a client's log. */
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "reader.h"
#include "screen.h"

struct totals {
	uint64_t frames, pixels;
	bool is_rounded;
};

static bool count_frame(void *data, const struct trace_frame *frame) {
	struct totals *totals = data;
	totals->frames++;
	totals->pixels += dmg_boxes_area(frame->views[TRACE_SPACE_BUFFER].damage);
	return true;
}

static void on_warning(void *data, const char *text) {
	((struct totals *)data)->is_rounded |= strstr(text, "rounded") != NULL;
}

static void verify_totals(struct totals read, struct totals expected) {
	verify(read.frames == expected.frames);
	verify(read.is_rounded ? read.pixels >= expected.pixels : read.pixels == expected.pixels);
}

/* Returns false if the reader ran out of memory. */
static bool read_trace(int fd, struct totals *totals) {
	struct trace_error error;
	verify(lseek(fd, 0, SEEK_SET) == 0);
	const enum trace_result result = trace_read(fd,
		&(struct trace_listener){.frame = count_frame, .warning = on_warning, .data = totals},
		&error);
	verify(result == TRACE_DONE || (result == TRACE_FAILED && strstr(error.text, "memory")));
	verify(result == TRACE_DONE || !fault_is_reference());
	return result == TRACE_DONE;
}

static void record_and_read_back(void) {
	heap_exempt(true);
	FILE *stream = fdopen(memfd_create("recording", 0), "w");
	verify(stream != NULL);
	heap_exempt(false);
	struct screen screen = screen_create();
	struct dmg_recorder *recorder = NULL;
	retry_on_oom(dmg_recorder_create(screen.tracker, stream, &recorder));
	struct random random = {1};
	struct totals written = {0}, read = {0};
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
		verify_totals(read, written);
	}
	fclose(stream);
	screen_destroy(screen);
}

static void read_a_log(void) {
	const int fd = open(TEST_DATA "/subsurfaces.wllog", O_RDONLY);
	struct totals totals = {0};
	if (read_trace(fd, &totals)) {
		static struct totals reference;
		reference = fault_is_reference() ? totals : reference;
		verify_totals(totals, reference);
	}
	close(fd);
}

void (*const fault_scripts[])(void) = {record_and_read_back, read_a_log};
const int fault_script_count = LENGTH(fault_scripts);
