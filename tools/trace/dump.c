/* The dump command: one surface's frames as .rects. */
#include <inttypes.h>
#include <unistd.h>

#include "commands.h"
#include "failure.h"
#include "repaint.h"
#include "selection.h"

static void write_heading(const struct options *options, const struct surface *surface) {
	fputs("# ", stdout);
	surface_write_name(surface, stdout);
	printf("\n# %s space, age %" PRIu32 ", ", space_names[options->space], options->age);
	if (options->max_rects) {
		printf("covers of at most %" PRIu32 "\n", options->max_rects);
	} else {
		puts("exact damage");
	}
}

/* Writes a space and a non-negative number so that they end at `end`. Returns their start. */
static char *prepend_number(char *end, int32_t number) {
	uint32_t rest = (uint32_t)number;
	do {
		*--end = (char)('0' + rest % 10);
		rest /= 10;
	} while (rest > 0);
	*--end = ' ';
	return end;
}

/* Formatted by hand: printf() makes a whole dump up to a third slower. */
static void write_rect(pixman_box32_t box) {
	static const char word[4] = {'r', 'e', 'c', 't'};
	char line[64];
	char *const end = line + sizeof(line), *start = end;
	*--start = '\n';
	start = prepend_number(start, box.y2 - box.y1);
	start = prepend_number(start, box.x2 - box.x1);
	start = prepend_number(start, box.y1);
	start = prepend_number(start, box.x1) - sizeof(word);
	memcpy(start, word, sizeof(word));
	fwrite(start, 1, (size_t)(end - start), stdout);
}

static bool write_frames(
	struct selection *selection, struct repaint *repaint, pixman_region32_t *bands) {
	struct size size = {-1, -1};
	for (uint64_t frame = 0; frame < selection->surface->frames; frame++) {
		struct spooled_frame next;
		if (!selection_next(selection, &next)) {
			return false;
		}
		const struct trace_view view = next.view;
		struct dmg_boxes boxes;
		enum dmg_status status = repaint_next(repaint, &view, next.rects, &boxes);
		// pixman's banded form is canonical, so equal damage prints as equal text.
		if (status == DMG_OK && repaint->max_boxes == 0) {
			status = dmg_region_set_boxes(bands, boxes);
			boxes = dmg_boxes_from_region(bands);
		}
		if (status != DMG_OK) {
			return fail_with_status(status);
		}
		if (view.width != size.width || view.height != size.height) {
			size = (struct size){view.width, view.height};
			printf("size %" PRId32 " %" PRId32 "\n", size.width, size.height);
		}
		for (size_t i = 0; i < boxes.count; i++) {
			write_rect(boxes.items[i]);
		}
		fputs("frame\n", stdout);
		if (ferror(stdout)) {
			return fail_with_errno("write", "standard output");
		}
	}
	return true;
}

bool dump_run(const struct options *options) {
	struct selection selection;
	struct repaint repaint = {.age = options->age, .max_boxes = options->max_rects};
	bool is_done = selection_open(&selection, options);
	if (is_done) {
		// Show progress only when stdout is a file: a pipe may also end at the terminal.
		const bool goes_to_file = !isatty(STDOUT_FILENO) && lseek(STDOUT_FILENO, 0, SEEK_CUR) >= 0;
		selection.activity = goes_to_file ? "writing" : NULL;
		write_heading(options, selection.surface);
		pixman_region32_t bands;
		pixman_region32_init(&bands);
		is_done = write_frames(&selection, &repaint, &bands);
		pixman_region32_fini(&bands);
	}
	repaint_finish(&repaint);
	selection_finish(&selection);
	return is_done;
}
