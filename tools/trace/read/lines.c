/* Buffered line reading, and detection of compressed and UTF-16 input. */
#include "lines.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

enum {
	MEGABYTE = 1 << 20,
	MAX_LINE_LENGTH = MEGABYTE,
	/* Small enough to be still in the cache when it is parsed. */
	READ_SIZE = 1 << 16,
	MAX_SIGNATURE_LENGTH = 4,
};

/* Reads one more block. At most MAX_LINE_LENGTH + 1 unconsumed bytes may be in the buffer. */
static bool fill(struct lines *lines) {
	if (lines->start > 0) {
		memmove(lines->buffer, lines->buffer + lines->start, lines->end - lines->start);
		lines->end -= lines->start;
		lines->searched -= lines->start;
		lines->start = 0;
	}
	ssize_t count;
	while ((count = read(lines->fd, lines->buffer + lines->end, READ_SIZE)) < 0) {
		if (errno == EAGAIN) {
			poll(&(struct pollfd){.fd = lines->fd, .events = POLLIN}, 1, -1);
		} else if (errno != EINTR) {
			return context_fail(lines->context, "cannot read: %s", strerror(errno));
		}
	}
	const uint64_t before = lines->bytes_read;
	lines->bytes_read += (uint64_t)count;
	lines->end += (size_t)count;
	lines->is_at_end = count == 0;
	const struct trace_listener *listener = lines->context->listener;
	if (listener->progress != NULL && before / MEGABYTE != lines->bytes_read / MEGABYTE) {
		listener->progress(listener->data, lines->bytes_read);
	}
	return true;
}

static bool check_signature(struct lines *lines) {
	static const struct {
		const char *signature, *format, *program;
	} compressors[] = {
		{"\x1f\x8b", "gzip", "zcat"},
		{"\x28\xb5\x2f\xfd", "zstd", "zstdcat"},
		{"\xfd\x37zX", "xz", "xzcat"},
		{"BZh", "bzip2", "bzcat"},
		{"\x04\x22\x4d\x18", "lz4", "lz4cat"},
		{"PK\x03\x04", "zip", "funzip"},
	};
	struct text text = {lines->buffer, lines->buffer + lines->end};
	if (text_is_empty(text)) {
		return context_fail(lines->context, "the input is empty");
	}
	for (size_t i = 0; i < sizeof(compressors) / sizeof(*compressors); i++) {
		if (text_consume(&text, compressors[i].signature)) {
			return context_fail(lines->context, "this is compressed with %s: pipe it through %s",
				compressors[i].format, compressors[i].program);
		}
	}
	const char *bytes = text.start;
	const bool alternates = lines->end >= MAX_SIGNATURE_LENGTH && !bytes[0] == !bytes[2] &&
		!bytes[1] == !bytes[3] && !bytes[0] != !bytes[1];
	if (alternates || text_consume(&text, "\xff\xfe") || text_consume(&text, "\xfe\xff")) {
		return context_fail(
			lines->context, "this is UTF-16 text: pipe it through iconv -f UTF-16 -t UTF-8");
	}
	return true;
}

bool lines_open(struct lines *lines, struct parse_context *context, int fd) {
	*lines = (struct lines){.context = context, .fd = fd, .terminator = '\n'};
	lines->buffer = calloc(1, MAX_LINE_LENGTH + 1 + READ_SIZE);
	if (lines->buffer == NULL) {
		return context_check(context, DMG_ERROR_NO_MEMORY);
	}
	while (lines->end < MAX_SIGNATURE_LENGTH && !lines->is_at_end) {
		if (!fill(lines)) {
			return false;
		}
	}
	return check_signature(lines);
}

void lines_close(struct lines *lines) {
	free(lines->buffer);
}

/* A lone CR ends lines only in input with no LF, because progress output also uses CR. */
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
		if (!lines->is_at_end && lines->end - lines->start <= MAX_LINE_LENGTH + 1) {
			if (!fill(lines)) {
				return false;
			}
		} else if (lines->start == lines->end) {
			return false;
		} else if (!switch_to_carriage_returns(lines)) {
			break;
		}
	}
	const bool is_unterminated = end == NULL;
	*line = (struct line){lines->buffer + lines->start,
		is_unterminated ? lines->buffer + lines->end : end, is_unterminated};
	lines->start = lines->searched = (size_t)(line->end - lines->buffer) + !is_unterminated;
	lines->context->line = ++lines->count;
	if (line->end - line->start > MAX_LINE_LENGTH &&
		(line->end - line->start > MAX_LINE_LENGTH + 1 || line->end[-1] != '\r')) {
		return context_fail(lines->context, "the line is longer than 1 MB");
	}
	while (line->end != line->start && line->end[-1] == '\r') {
		line->end--;
	}
	// Concatenated files can have a byte-order mark on any line.
	if (line->end - line->start >= 3 && memcmp(line->start, "\xef\xbb\xbf", 3) == 0) {
		line->start += 3;
	}
	return true;
}
