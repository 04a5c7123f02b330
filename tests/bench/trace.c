/* Reading traces, as a multiple of 100 MB/s. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "bench.h"
#include "reader.h"

enum {
	STREAM_BYTES = 8 << 20
};

struct stream {
	int fd;
	uint64_t frames;
};

static bool count_frame(void *data, const struct trace_frame *frame) {
	(void)frame;
	((struct stream *)data)->frames++;
	return true;
}

static void run_read(void *state) {
	struct stream *stream = state;
	const struct trace_listener listener = {.frame = count_frame, .data = stream};
	struct trace_error error;
	stream->frames = 0;
	bench_require(lseek(stream->fd, 0, SEEK_SET) == 0 &&
			trace_read(stream->fd, &listener, &error) == TRACE_DONE && stream->frames > 0,
		"frames from the trace");
}

/* Writes a trace, and then the lines from `first` up to `last` again and again. */
static size_t write_stream(int fd, const char *name, size_t first, size_t last) {
	char path[4096], *text = NULL;
	snprintf(path, sizeof(path), "%s/%s", TRACE_FOLDER, name);
	FILE *in = fopen(path, "r"), *out = fdopen(dup(fd), "w");
	bench_require(in != NULL && out != NULL, "the trace to open");
	size_t written = 0, capacity = 0;
	for (size_t from = 1; written < STREAM_BYTES; from = first) {
		rewind(in);
		ssize_t length;
		for (size_t line = 1; line <= last && (length = getline(&text, &capacity, in)) > 0;
			 line++) {
			written += line >= from ? fwrite(text, 1, (size_t)length, out) : 0;
		}
		bench_require(written > 0 && !ferror(out), "room for the stream");
	}
	free(text);
	fclose(in);
	fclose(out);
	return written;
}

void bench_trace(void) {
	// What repeats of a log comes after its lasting objects were made.
	static const struct {
		const char *file;
		size_t first, last;
	} rows[] = {
		{"simple-damage-viewport.wllog", 200, 1200},
		{"simple-egl-libwayland-1.23.wllog", 400, 700},
		{"foot-typing.rects", 1, SIZE_MAX},
		{"x11-ico-grid.rects", 1, SIZE_MAX},
		{"xwayland.rects", 1, SIZE_MAX},
	};
	for (size_t i = 0; i < sizeof(rows) / sizeof(*rows); i++) {
		char name[64];
		snprintf(name, sizeof(name), "trace read %s", rows[i].file);
		if (!bench_wanted(name)) {
			continue;
		}
		struct stream stream = {.fd = memfd_create("trace", 0)};
		const size_t bytes = write_stream(stream.fd, rows[i].file, rows[i].first, rows[i].last);
		struct contender ours = {.run = run_read, .state = &stream};
		bench_time(&ours, 1);
		const struct contender pace = {.name = "100 MB/s", .seconds = (double)bytes / 100e6};
		bench_report(name, &ours, &pace, 1);
		close(stream.fd);
	}
}
