/* A trace listener that prints its callbacks, and assertions on the resulting text. */
#include "reader-transcript.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

void print_view(FILE *out, struct trace_view view) {
	pixman_region32_t region;
	pixman_region32_init_rects(&region, view.damage.items, (int)view.damage.count);
	int count;
	const pixman_box32_t *boxes = pixman_region32_rectangles(&region, &count);
	fprintf(out, " %dx%d", view.width, view.height);
	for (int i = 0; i < count; i++) {
		const pixman_box32_t box = boxes[i];
		fprintf(out, " %d,%d,%d,%d", box.x1, box.y1, box.x2 - box.x1, box.y2 - box.y1);
	}
	pixman_region32_fini(&region);
}

void print_frame(FILE *out, const struct trace_frame *frame) {
	const struct trace_view surface = frame->views[TRACE_SPACE_SURFACE];
	const struct trace_view buffer = frame->views[TRACE_SPACE_BUFFER];
	fprintf(out, "%u.%u %" PRIu64 ":", frame->surface->id, frame->surface->generation,
		frame->declared_rects);
	print_view(out, surface);
	if (surface.width != buffer.width || surface.height != buffer.height ||
		(surface.damage.items != buffer.damage.items &&
			!boxes_equal(surface.damage, buffer.damage))) {
		fputs(" |", out);
		print_view(out, buffer);
	}
	fputs("\n", out);
}

static bool on_frame(void *out, const struct trace_frame *frame) {
	print_frame(out, frame);
	return true;
}

static void on_end(void *out, struct trace_surface *surface) {
	fprintf(out, "end %u.%u %s <%s>\n", surface->id, surface->generation, surface->role,
		surface->title);
}

static void on_warning(void *out, const char *text) {
	fprintf(out, "warning: %s\n", text);
}

enum trace_result read_bytes(const char *bytes, size_t length,
	const struct trace_listener *listener, struct trace_error *error) {
	const int fd = memfd_create("trace", MFD_CLOEXEC);
	require(fd >= 0 && pwrite(fd, bytes, length, 0) == (ssize_t)length, "cannot write the trace");
	const enum trace_result result = trace_read(fd, listener, error);
	close(fd);
	return result;
}

const char *transcribe_bytes(const char *bytes, size_t length) {
	static char *texts[2];
	static size_t calls;
	char *text;
	size_t size;
	FILE *out = open_memstream(&text, &size);
	const struct trace_listener listener = {on_frame, on_end, on_warning, .data = out};
	struct trace_error error;
	if (read_bytes(bytes, length, &listener, &error) == TRACE_FAILED) {
		fprintf(out, "error: %s\n", error.text);
	}
	fclose(out);
	free(texts[++calls % 2]);
	return texts[calls % 2] = text;
}

const char *transcribe(const char *text) {
	return transcribe_bytes(text, strlen(text));
}

char *load_trace(const char *name) {
	char *path, *text = NULL;
	size_t size = 0;
	require(asprintf(&path, "%s/%s", TEST_DATA, name) > 0, "no memory");
	FILE *file = fopen(path, "r");
	require(file != NULL && getdelim(&text, &size, '\0', file) > 0, "cannot read %s", path);
	fclose(file);
	free(path);
	return text;
}

void assert_same_text(const char *got, const char *expected) {
	size_t line = 0, i = 0;
	for (; got[i] == expected[i] && got[i] != '\0'; i++) {
		line = got[i] == '\n' ? i + 1 : line;
	}
	require(got[i] == expected[i], "got\n%.400s\nand not\n%.400s", got + line, expected + line);
}

void assert_contains(const char *got, const char *part) {
	require(strstr(got, part) != NULL, "no \"%.400s\" in\n%.800s", part, got);
}
