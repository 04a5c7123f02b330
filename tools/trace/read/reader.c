/* Tells the two formats apart, and feeds the lines to the right one. */
#include "log.h"
#include "rects.h"

enum format {
	FORMAT_UNKNOWN,
	FORMAT_RECTS,
	FORMAT_LOG,
};

enum {
	/* A program does not print this many lines like those of .rects before it connects. */
	CONVINCING_KEYWORDS = 1000
};

struct reader {
	struct reading reading;
	struct lines lines;
	struct rects rects;
	struct log log;
	enum format format;
	/* While the format is unknown: what would be wrong with a .rects file, and the case for one. */
	bool has_objection;
	struct trace_error objection;
	uint32_t keywords;
};

static void object_to_rects(struct reader *reader) {
	reader->reading.line = 0;
	reading_fail(&reader->reading, "%s",
		reader->keywords > 0 ? reader->objection.text
							 : "this is neither a .rects file nor a log with Wayland messages: run "
							   "a Wayland client with WAYLAND_DEBUG=1 and save its standard error");
}

/* A log may begin with any output, so only a whole frame or a message settles the matter. */
static void try_both(struct reader *reader, struct line line) {
	struct reading *reading = &reader->reading;
	if (rects_is_remark(line_text(line))) {
		return;
	}
	reader->keywords += rects_has_keyword(line_text(line));
	if (!reader->has_objection) {
		rects_read_line(&reader->rects, line);
		if (reading->result != TRACE_FAILED) {
			reader->format = reader->rects.had_frame ? FORMAT_RECTS : FORMAT_UNKNOWN;
			return;
		}
		reader->has_objection = true;
		reader->objection = reading->error;
		reading->result = TRACE_DONE;
	}
	log_read_line(&reader->log, line);
	if (reader->log.has_messages) {
		reader->format = FORMAT_LOG;
	} else if (reader->keywords >= CONVINCING_KEYWORDS) {
		object_to_rects(reader);
	}
}

static void read_all(struct reader *reader) {
	for (struct line line;
		 reader->reading.result == TRACE_DONE && lines_next(&reader->lines, &line);) {
		if (reader->format == FORMAT_RECTS) {
			rects_read_line(&reader->rects, line);
		} else if (reader->format == FORMAT_LOG) {
			log_read_line(&reader->log, line);
		} else {
			try_both(reader, line);
		}
	}
	if (reader->reading.result != TRACE_DONE) {
		return;
	}
	if (reader->format == FORMAT_LOG) {
		log_finish(&reader->log);
	} else if (reader->has_objection) {
		object_to_rects(reader);
	} else {
		rects_finish(&reader->rects);
	}
}

enum trace_result trace_read(
	int fd, const struct trace_listener *listener, struct trace_error *error) {
	struct reader reader = {.reading.listener = listener};
	struct reading *reading = &reader.reading;
	if (lines_open(&reader.lines, reading, fd) && rects_open(&reader.rects, reading) &&
		log_open(&reader.log, reading)) {
		read_all(&reader);
	}
	log_close(&reader.log);
	rects_close(&reader.rects);
	lines_close(&reader.lines);
	if (reading->result == TRACE_FAILED) {
		*error = reading->error;
	}
	return reading->result;
}
