/* Findings as one line of JSON. docs/check-results.md lists the keys. */
#include <inttypes.h>

#include "cli.h"
#include "results.h"

/* A member that follows another. Its value is null if there is no text. */
static void print_text(FILE *file, const char *key, const char *text) {
	fprintf(file, ",\"%s\":", key);
	if (text && text[0]) {
		cli_write_json_string(file, text);
	} else {
		fputs("null", file);
	}
}

static void print_pixels(FILE *file, const struct pixel_counts *pixels) {
	fprintf(file,
		"\"stale_pixels\":%" PRIu64 ",\"forgotten_pixels\":%" PRIu64 ",\"declared_pixels\":%" PRIu64
		",\"changed_pixels\":%" PRIu64 ",\"excused_pixels\":%" PRIu64,
		pixels->stale, pixels->forgotten, pixels->declared, pixels->changed, pixels->excused);
}

static void print_surface(FILE *file, const struct surface_findings *surface) {
	fprintf(file, "{\"id\":%" PRIu32 ",\"title\":", surface->id);
	cli_write_json_string(file, surface->name);
	print_text(file, "role", surface->role);
	fprintf(file, ",\"width\":%d,\"height\":%d,\"commits\":%" PRIu64 ",", surface->width,
		surface->height, surface->commits);
	print_pixels(file, &surface->pixels);
	fprintf(file, ",\"checked_pixels\":%" PRIu64, surface->checked_pixels);
	print_text(file, "unchecked_reason", surface->unchecked_reason);
	fputc('}', file);
}

static void print_fault(FILE *file, const struct fault *fault) {
	const struct rect *area = &fault->window_area;
	fprintf(file,
		"{\"kind\":\"%s\",\"excused\":%s,\"surface\":%" PRIu32 ",\"commit\":%" PRIu64
		",\"time_ms\":%" PRId64 ",\"pixels\":%" PRIu64
		",\"area\":[%d,%d,%d,%d],\"occurrences\":%" PRIu64,
		fault->kind == FAULT_STALE ? "stale" : "forgotten", fault->is_excused ? "true" : "false",
		fault->surface->id, fault->commit, fault->time_ms, fault->pixels, area->x, area->y,
		area->width, area->height, fault->occurrences);
	print_text(file, "cause", fault->cause);
	fputc('}', file);
}

void json_print(const struct findings *findings, FILE *file) {
	static const char *const results[] = {
		[VERDICT_CLEAN] = "clean",
		[VERDICT_FAULTY] = "faulty",
		[VERDICT_WASTEFUL] = "wasteful",
		[VERDICT_FAILED] = "failed",
	};
	fputc('{', file);
	print_pixels(file, &findings->pixels);
	print_text(file, "result", results[findings->verdict]);
	print_text(file, "failure", findings->failure);
	fputs(",\"surfaces\":[", file);
	for (size_t i = 0; i < findings_listed(findings->surface_count, MAX_LISTED_SURFACES); i++) {
		fputs(i > 0 ? "," : "", file);
		print_surface(file, &findings->surfaces[i]);
	}
	fputs("],\"faults\":[", file);
	for (size_t i = 0; i < findings_listed(findings->fault_count, MAX_LISTED_FAULTS); i++) {
		fputs(i > 0 ? "," : "", file);
		print_fault(file, &findings->faults[i]);
	}
	fputs("]}\n", file);
}
