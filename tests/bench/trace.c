/*
 * The trace reader's throughput, beside only reading the bytes and counting lines, and
 * damage-trace on intricate damage.
 */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench.h"
#include "reader.h"

enum {
	STREAM_BYTES = 2 << 20,
	BARS = 8000,
	MAX_COMMAND_BYTES = 256 << 20,
};

struct stream {
	int fd;
	uint64_t frames, lines;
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

static void run_count_lines(void *state) {
	struct stream *stream = state;
	static char buffer[1 << 16];
	stream->lines = 0;
	ssize_t length;
	for (off_t offset = 0; (length = pread(stream->fd, buffer, sizeof(buffer), offset)) > 0;
		 offset += length) {
		const char *end = buffer + length;
		for (const char *at = buffer; (at = memchr(at, '\n', (size_t)(end - at))) != NULL; at++) {
			stream->lines++;
		}
	}
	bench_require(stream->lines > 0, "lines in the trace");
}

/* Writes a trace, and then the lines from `first` up to `last` repeatedly. */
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
		bench_require(written > 0 && !ferror(out), "memory for the stream");
	}
	free(text);
	fclose(in);
	fclose(out);
	return written;
}

static void write_staggered_bars(FILE *file) {
	fputs("size 16000 24000\n", file);
	for (int i = 0; i < BARS; i++) {
		fprintf(file, "rect %d %d 1 16000\n", 2 * i, i);
	}
	fputs("frame\n", file);
}

/* As many bars again, in frames that are each small enough to stay exact. */
static void write_crossing_bars(FILE *file) {
	fputs("size 1920 1080\n", file);
	for (int i = 0; i < BARS; i++) {
		const int at = i % 1000;
		fprintf(file, at % 2 ? "rect %d 0 1 1080\n" : "rect 0 %d 1920 1\n", at);
		fputs(at == 999 ? "frame\n" : "", file);
	}
}

struct command {
	const char *name;
	FILE *input;
};

static void run_command(void *state) {
	const struct command *command = state;
	const int input = fileno(command->input);
	const pid_t child = fork();
	if (child == 0) {
		const int null = open("/dev/null", O_WRONLY);
		const struct rlimit limit = {MAX_COMMAND_BYTES, MAX_COMMAND_BYTES};
		if (null >= 0 && lseek(input, 0, SEEK_SET) == 0 && dup2(input, STDIN_FILENO) >= 0 &&
			dup2(null, STDOUT_FILENO) >= 0 && dup2(null, STDERR_FILENO) >= 0 &&
			setrlimit(RLIMIT_AS, &limit) == 0) {
			execl(DAMAGE_TRACE, DAMAGE_TRACE, command->name, "-", (char *)NULL);
		}
		_exit(EXIT_FAILURE);
	}
	int status = 0;
	bench_require(child > 0 && waitpid(child, &status, 0) == child && status == 0,
		"damage-trace to succeed in 256 MB");
}

static void bench_commands(void) {
	static const struct {
		const char *name, *command;
		void (*write)(FILE *file);
	} rows[] = {
		{"trace stats of 8000 staggered bars", "stats", write_staggered_bars},
		{"trace dump of 8000 staggered bars", "dump", write_staggered_bars},
		{"trace dump of 8 frames of 1000 crossing bars", "dump", write_crossing_bars},
	};
	for (size_t i = 0; i < ARRAY_LENGTH(rows); i++) {
		if (!bench_wanted(rows[i].name)) {
			continue;
		}
		struct command command = {rows[i].command, tmpfile()};
		bench_require(command.input != NULL, "a temporary file");
		rows[i].write(command.input);
		bench_require(fflush(command.input) == 0, "space for the trace");
		struct contender ours = {.run = run_command, .state = &command};
		const struct contender limit = {
			.name = "one second", .note = "the whole program, limited to 256 MB", .seconds = 1};
		bench_time(&ours, 1);
		bench_report(rows[i].name, &ours, &limit, 1);
		fclose(command.input);
	}
}

void bench_trace(void) {
	bench_commands();
	// The repeated part of a log starts after its long-lived objects are created.
	static const struct {
		const char *file;
		size_t first, last;
	} rows[] = {
		{"simple-damage-viewport.wllog", 200, 1200},
		{"foot-typing.rects", 1, SIZE_MAX},
		{"x11-ico-grid.rects", 1, SIZE_MAX},
	};
	for (size_t i = 0; i < ARRAY_LENGTH(rows); i++) {
		char name[64];
		snprintf(name, sizeof(name), "trace read %s", rows[i].file);
		if (!bench_wanted(name)) {
			continue;
		}
		struct stream stream = {.fd = memfd_create("trace", 0)};
		const size_t bytes = write_stream(stream.fd, rows[i].file, rows[i].first, rows[i].last);
		struct contender both[] = {
			{.run = run_read, .state = &stream},
			{.name = "counting lines",
				.run = run_count_lines,
				.state = &stream,
				.note = "times are for 1 MB; it parses nothing"},
		};
		bench_time(both, 2);
		both[0].seconds *= 1e6 / (double)bytes;
		both[1].seconds *= 1e6 / (double)bytes;
		bench_report(name, &both[0], &both[1], 0);
		close(stream.fd);
	}
}
