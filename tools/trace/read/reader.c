/* Detects the format of a trace, and passes its lines to the matching parser. */
#include "log.h"
#include "rects.h"

enum format {
	FORMAT_UNKNOWN,
	FORMAT_RECTS,
	FORMAT_LOG,
};

enum {
	/* After this many lines with a .rects keyword and no Wayland message, it is not a log. */
	RECTS_KEYWORD_THRESHOLD = 1000
};

struct reader {
	struct parse_context context;
	struct lines lines;
	struct rects rects;
	struct log log;
	enum format format;
	/* While the format is unknown: the first .rects error, and how many lines had a keyword. */
	bool has_rects_error;
	struct trace_error rects_error;
	uint32_t keywords;
};

static void fail_as_rects(struct reader *reader) {
	reader->context.line = 0;
	context_fail(&reader->context, "%s",
		reader->keywords > 0 ? reader->rects_error.text
							 : "this is neither a .rects file nor a log with Wayland messages: run "
							   "a Wayland client with WAYLAND_DEBUG=1 and save its standard error");
}

/* A log may begin with arbitrary output, so only a complete frame or a message decides. */
static void detect_format(struct reader *reader, struct line line) {
	struct parse_context *context = &reader->context;
	if (rects_is_blank_or_comment(line_text(line))) {
		return;
	}
	reader->keywords += rects_has_keyword(line_text(line));
	if (!reader->has_rects_error) {
		rects_read_line(&reader->rects, line);
		if (context->result != TRACE_FAILED) {
			reader->format = reader->rects.had_frame ? FORMAT_RECTS : FORMAT_UNKNOWN;
			return;
		}
		reader->has_rects_error = true;
		reader->rects_error = context->error;
		context->result = TRACE_DONE;
	}
	log_read_line(&reader->log, line);
	if (reader->log.has_messages) {
		reader->format = FORMAT_LOG;
	} else if (reader->keywords >= RECTS_KEYWORD_THRESHOLD) {
		fail_as_rects(reader);
	}
}

static void read_all(struct reader *reader) {
	for (struct line line;
		 reader->context.result == TRACE_DONE && lines_next(&reader->lines, &line);) {
		if (reader->format == FORMAT_RECTS) {
			rects_read_line(&reader->rects, line);
		} else if (reader->format == FORMAT_LOG) {
			log_read_line(&reader->log, line);
		} else {
			detect_format(reader, line);
		}
	}
	if (reader->context.result != TRACE_DONE) {
		return;
	}
	if (reader->format == FORMAT_LOG) {
		log_finish(&reader->log);
	} else if (reader->has_rects_error) {
		fail_as_rects(reader);
	} else {
		rects_finish(&reader->rects);
	}
}

enum trace_result trace_read(
	int fd, const struct trace_listener *listener, struct trace_error *error) {
	struct reader reader = {.context.listener = listener};
	struct parse_context *context = &reader.context;
	rects_open(&reader.rects, context);
	log_open(&reader.log, context);
	if (lines_open(&reader.lines, context, fd)) {
		read_all(&reader);
	}
	log_close(&reader.log);
	rects_close(&reader.rects);
	lines_close(&reader.lines);
	context_finish(context);
	if (context->result == TRACE_FAILED) {
		*error = context->error;
	}
	return context->result;
}
