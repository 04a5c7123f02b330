#include "lines.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

enum {
	MEGABYTE = 1 << 20,
	LONGEST_LINE = MEGABYTE,
	/* Small enough to be still in the cache when it is parsed. */
	CHUNK = 1 << 16,
	LONGEST_SIGNATURE = 4,
};

/* Reads more, after at most LONGEST_LINE + 1 bytes that are left. */
static bool fill(struct lines *lines) {
	if (lines->start > 0) {
		memmove(lines->buffer, lines->buffer + lines->start, lines->end - lines->start);
		lines->end -= lines->start;
		lines->searched -= lines->start;
		lines->start = 0;
	}
	ssize_t count;
	while ((count = read(lines->fd, lines->buffer + lines->end, CHUNK)) < 0) {
		if (errno == EAGAIN) {
			poll(&(struct pollfd){.fd = lines->fd, .events = POLLIN}, 1, -1);
		} else if (errno != EINTR) {
			return reading_fail(lines->reading, "cannot read: %s", strerror(errno));
		}
	}
	const uint64_t before = lines->bytes_read;
	lines->bytes_read += (uint64_t)count;
	lines->end += (size_t)count;
	lines->is_at_end = count == 0;
	const struct trace_listener *listener = lines->reading->listener;
	if (listener->progress != NULL && before / MEGABYTE != lines->bytes_read / MEGABYTE) {
		listener->progress(listener->data, lines->bytes_read);
	}
	return true;
}

static bool check_signature(struct lines *lines) {
	static const struct {
		const char *signature, *format, *program;
	} packings[] = {
		{"\x1f\x8b", "gzip", "zcat"},
		{"\x28\xb5\x2f\xfd", "zstd", "zstdcat"},
		{"\xfd\x37zX", "xz", "xzcat"},
		{"BZh", "bzip2", "bzcat"},
		{"\x04\x22\x4d\x18", "lz4", "lz4cat"},
		{"PK\x03\x04", "zip", "funzip"},
	};
	struct text text = {lines->buffer, lines->buffer + lines->end};
	if (text_is_empty(text)) {
		return reading_fail(lines->reading, "the input is empty");
	}
	for (size_t i = 0; i < sizeof(packings) / sizeof(*packings); i++) {
		if (text_take(&text, packings[i].signature)) {
			return reading_fail(lines->reading, "this is compressed with %s: pipe it through %s",
				packings[i].format, packings[i].program);
		}
	}
	const char *bytes = text.start;
	const bool alternates = lines->end >= LONGEST_SIGNATURE && !bytes[0] == !bytes[2] &&
		!bytes[1] == !bytes[3] && !bytes[0] != !bytes[1];
	if (alternates || text_take(&text, "\xff\xfe") || text_take(&text, "\xfe\xff")) {
		return reading_fail(
			lines->reading, "this is UTF-16 text: pipe it through iconv -f UTF-16 -t UTF-8");
	}
	return true;
}

bool lines_open(struct lines *lines, struct reading *reading, int fd) {
	*lines = (struct lines){.reading = reading, .fd = fd, .terminator = '\n'};
	lines->buffer = calloc(1, LONGEST_LINE + 1 + CHUNK);
	if (lines->buffer == NULL) {
		return reading_check(reading, DMG_ERROR_NO_MEMORY);
	}
	while (lines->end < LONGEST_SIGNATURE && !lines->is_at_end) {
		if (!fill(lines)) {
			return false;
		}
	}
	return check_signature(lines);
}

void lines_close(struct lines *lines) {
	free(lines->buffer);
}

/* A lone CR ends lines only where there is no LF, since programs also use it to rewrite a line. */
static bool switch_to_carriage_returns(struct lines *lines) {
	if (lines->count > 0 || lines->terminator == '\r') {
		return false;
	}
	lines->terminator = '\r';
	lines->searched = lines->start;
	return true;
}

bool lines_next(struct lines *lines, struct line *line) {
	char *end;
	while ((end = memchr(lines->buffer + lines->searched, lines->terminator,
				lines->end - lines->searched)) == NULL) {
		lines->searched = lines->end;
		if (!lines->is_at_end && lines->end - lines->start <= LONGEST_LINE + 1) {
			if (!fill(lines)) {
				return false;
			}
		} else if (lines->start == lines->end) {
			return false;
		} else if (!switch_to_carriage_returns(lines)) {
			break;
		}
	}
	const bool is_cut = end == NULL;
	*line = (struct line){
		lines->buffer + lines->start, is_cut ? lines->buffer + lines->end : end, is_cut};
	lines->start = lines->searched = (size_t)(line->end - lines->buffer) + !is_cut;
	lines->reading->line = ++lines->count;
	if (line->end - line->start > LONGEST_LINE &&
		(line->end - line->start > LONGEST_LINE + 1 || line->end[-1] != '\r')) {
		return reading_fail(lines->reading, "the line is longer than 1 MB");
	}
	while (line->end != line->start && line->end[-1] == '\r') {
		line->end--;
	}
	// Files that were joined have a mark in the middle.
	if (line->end - line->start >= 3 && memcmp(line->start, "\xef\xbb\xbf", 3) == 0) {
		line->start += 3;
	}
	return true;
}
