/* Findings in words. */
#include "summary.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "cli.h"
#include "results.h"

enum {
	MAX_NAME_CHARACTERS = 60,
	MAX_TOLD_REQUESTS = 6,
	MAX_TOLD_SURFACES = 6,
};

static void write_count(FILE *file, uint64_t count, const char *noun) {
	fprintf(file, "%" PRIu64 " %s%s", count, noun, count == 1 ? "" : "s");
}

/* Rounding must not turn a little into none, or most into all. */
static void write_percent(FILE *file, double percent) {
	if (percent > 0 && percent < 0.1) {
		fputs("under 0.1%", file);
	} else {
		fprintf(file, "%.1f%%", percent > 99.9 && percent < 100 ? 99.9 : percent);
	}
}

static void write_phrase(FILE *file, const char *phrase) {
	cli_write_text(file, phrase, SIZE_MAX);
}

void summary_write_unlisted(FILE *file, size_t count, const char *noun) {
	fprintf(file, "%zu more %s%s not listed.", count, noun, count == 1 ? " is" : "s are");
}

void summary_write_surface(FILE *file, const struct surface_findings *surface) {
	fprintf(file, "wl_surface@%" PRIu32 " (%s", surface->id, surface->role);
	if (surface->name[0]) {
		fputs(" \"", file);
		cli_write_text(file, surface->name, MAX_NAME_CHARACTERS);
		fputc('"', file);
	}
	fputc(')', file);
}

void summary_write_fault(FILE *file, const struct fault *fault) {
	write_count(
		file, fault->pixels, fault->kind == FAULT_STALE ? "stale pixel" : "forgotten pixel");
	fputs(" in ", file);
	summary_write_surface(file, fault->surface);
}

static void write_meaning(FILE *file, const struct fault *fault) {
	fputs(fault->kind == FAULT_STALE ? "the buffer changed outside the declared damage"
									 : "the buffer kept old pixels until a repaint was forced",
		file);
}

static void write_place(FILE *file, const struct fault *fault) {
	const pixman_box32_t *box = &fault->bounds;
	fprintf(file, "%dx%d at %d,%d in the buffer", box->x2 - box->x1, box->y2 - box->y1, box->x1,
		box->y1);
}

static void write_time(FILE *file, const struct fault *fault) {
	fprintf(file, "%scommit %" PRIu64 ", %s%" PRId64 " ms after the first window",
		fault->kind == FAULT_STALE ? "" : "after ", fault->commit,
		fault->kind == FAULT_STALE ? "" : "found ", fault->time_ms);
}

static bool is_repeated(const struct fault *fault) {
	return fault->occurrences > 1;
}

static void write_repeats(FILE *file, const struct fault *fault) {
	fprintf(file, "%" PRIu64 " times, with %" PRIu64 " pixels in all", fault->occurrences,
		fault->total_pixels);
}

static void write_requests(FILE *file, const struct fault *fault) {
	const struct damage_requests *requests = &fault->requests;
	const size_t told = findings_listed(requests->count, MAX_TOLD_REQUESTS);
	for (size_t i = 0; i < told; i++) {
		const struct rect *rect = &requests->items[i].rect;
		fprintf(file, "%s%s(%d, %d, %d, %d)", i > 0 ? ", " : "",
			requests->items[i].in_buffer ? "damage_buffer" : "damage", rect->x, rect->y,
			rect->width, rect->height);
	}
	if (told == 0) {
		fputs("no damage", file);
	} else if (told < requests->count) {
		fprintf(file, " and %zu more", requests->count - told);
	}
	if (fault->kind == FAULT_FORGOTTEN) {
		fputs(" in the last commit before the repaint", file);
	}
}

static bool has_cause(const struct fault *fault) {
	return fault->cause[0] != '\0';
}

/* Forgotten pixels have only the last commit, which mostly has nothing to do with them. */
static bool has_relevant_requests(const struct fault *fault) {
	return fault->kind == FAULT_STALE || has_cause(fault);
}

static void write_cause(FILE *file, const struct fault *fault) {
	write_phrase(file, fault->cause);
}

static bool is_unexcused(const struct fault *fault) {
	return !fault->is_excused;
}

static void write_excuse(FILE *file, const struct fault *fault) {
	const struct rect *area = &fault->window_area;
	fprintf(file, "--ignore-area %d,%d,%d,%d%s", area->x, area->y, area->width, area->height,
		is_repeated(fault) ? " (repeats may lie elsewhere)" : "");
}

const struct fault_detail summary_fault_details[] = {
	{"what", write_meaning, NULL},
	{"where", write_place, NULL},
	{"when", write_time, NULL},
	{"seen", write_repeats, is_repeated},
	{"declared", write_requests, has_relevant_requests},
	{"likely cause", write_cause, has_cause},
	{"to excuse", write_excuse, is_unexcused},
	{NULL, NULL, NULL},
};

void summary_write_excused_fault(FILE *file, const struct fault *fault) {
	summary_write_fault(file, fault);
	fputs(", ", file);
	write_place(file, fault);
	if (is_repeated(fault)) {
		fprintf(file, ", %" PRIu64 " times", fault->occurrences);
	}
}

void summary_write_buffers(FILE *file, const struct surface_findings *surface) {
	fprintf(file, "%dx%d, ", surface->width, surface->height);
	write_count(file, surface->commits, "commit");
	fputs(", ", file);
	write_count(file, surface->buffers, "buffer");
}

void summary_write_waste(FILE *file, const struct pixel_counts *pixels) {
	if (pixels->declared == 0) {
		fputs("no damage apart from first buffers and resizes", file);
		return;
	}
	write_count(file, pixels->declared, "pixel");
	fprintf(file, " declared, %" PRIu64 " changed: ", pixels->changed);
	write_percent(file, findings_waste_percent(pixels));
	fputs(" waste", file);
}

static uint64_t surface_area(const struct surface_findings *surface) {
	return (uint64_t)surface->width * (uint64_t)surface->height;
}

void summary_write_unchecked(FILE *file, const struct surface_findings *surface) {
	const uint64_t area = surface_area(surface);
	if (surface->checked_pixels > 0 && surface->checked_pixels < area) {
		write_percent(file, 100 * (double)(area - surface->checked_pixels) / (double)area);
		fputc(' ', file);
	}
	fputs("not checked for forgotten pixels: ", file);
	write_phrase(file, surface->unchecked_reason);
}

/* A cursor's image is often committed before, or without, its role. */
static bool is_cursor(const struct surface_findings *surface) {
	return strcmp(surface->role, "cursor") == 0 || strcmp(surface->role, "surface") == 0;
}

void summary_write_coverage(FILE *file, const struct findings *findings) {
	const char *rest = findings->came_to_rest ? "came to rest" : "did not come to rest";
	fprintf(file, "The program %s.", findings->has_exited ? "exited" : rest);
	size_t unchecked = 0;
	for (size_t i = 0; i < findings_listed(findings->surface_count, MAX_LISTED_SURFACES); i++) {
		unchecked += findings->surfaces[i].unchecked_reason && !is_cursor(&findings->surfaces[i]);
	}
	if (unchecked > 0) {
		fprintf(file, " %zu %s not fully checked for forgotten pixels.", unchecked,
			unchecked == 1 ? "surface was" : "surfaces were");
	}
}

void summary_write_verdict(FILE *file, const struct findings *findings) {
	const struct pixel_counts *pixels = &findings->pixels;
	switch (findings->verdict) {
	case VERDICT_CLEAN:
		fputs("Clean: no stale or forgotten pixels were found", file);
		break;
	case VERDICT_FAULTY:
		fprintf(file, "Faulty: %" PRIu64 " stale and %" PRIu64 " forgotten pixels", pixels->stale,
			pixels->forgotten);
		break;
	case VERDICT_WASTEFUL:
		fputs("Wasteful: ", file);
		write_percent(file, findings_waste_percent(pixels));
		fprintf(
			file, " of the declared pixels did not change; the limit is %g%%", findings->max_waste);
		break;
	case VERDICT_FAILED:
		fputs("Failed: ", file);
		write_phrase(file, findings->failure);
		break;
	}
	if (pixels->excused > 0) {
		fputs(" (", file);
		write_count(file, pixels->excused, "pixel");
		fputs(" excused)", file);
	}
	fputc('.', file);
}

static void print_fault(FILE *file, const struct fault *fault, size_t number) {
	fprintf(file, "Fault %zu: ", number);
	summary_write_fault(file, fault);
	for (const struct fault_detail *detail = summary_fault_details; detail->label; detail++) {
		if (!detail->applies || detail->applies(fault)) {
			fprintf(file, "\n  %s:%*s", detail->label, 13 - (int)strlen(detail->label), "");
			detail->write(file, fault);
		}
	}
	fputs("\n\n", file);
}

static void print_faults(FILE *file, const struct findings *findings) {
	const size_t listed = findings_listed(findings->fault_count, MAX_LISTED_FAULTS);
	size_t number = 0;
	for (size_t i = 0; i < listed; i++) {
		if (!findings->faults[i].is_excused) {
			print_fault(file, &findings->faults[i], ++number);
		}
	}
	for (size_t i = 0; i < listed; i++) {
		if (findings->faults[i].is_excused) {
			fputs("Excused: ", file);
			summary_write_excused_fault(file, &findings->faults[i]);
			fputc('\n', file);
		}
	}
	if (listed < findings->fault_count) {
		summary_write_unlisted(file, findings->fault_count - listed, "fault");
		fputc('\n', file);
	}
	if (number < findings->fault_count) {
		fputc('\n', file);
	}
}

/* Subsurfaces are mostly decorations, and a shadow is larger than its window. */
static int surface_rank(const struct surface_findings *surface) {
	if (surface->pixels.stale + surface->pixels.forgotten > 0) {
		return 0;
	}
	return is_cursor(surface) ? 3 : strcmp(surface->role, "subsurface") == 0 ? 2 : 1;
}

static int compare_surfaces(const void *left, const void *right) {
	const struct surface_findings *a = *(const struct surface_findings *const *)left;
	const struct surface_findings *b = *(const struct surface_findings *const *)right;
	if (surface_rank(a) != surface_rank(b)) {
		return surface_rank(a) - surface_rank(b);
	}
	const uint64_t a_pixels = surface_area(a) + a->pixels.declared;
	const uint64_t b_pixels = surface_area(b) + b->pixels.declared;
	if (a_pixels != b_pixels) {
		return a_pixels > b_pixels ? -1 : 1;
	}
	return (a > b) - (a < b);
}

size_t summary_sort_surfaces(
	const struct findings *findings, const struct surface_findings *order[MAX_LISTED_SURFACES]) {
	const size_t listed = findings_listed(findings->surface_count, MAX_LISTED_SURFACES);
	for (size_t i = 0; i < listed; i++) {
		order[i] = &findings->surfaces[i];
	}
	qsort(order, listed, sizeof(*order), compare_surfaces);
	return listed;
}

static void print_surface(FILE *file, const struct surface_findings *surface) {
	summary_write_surface(file, surface);
	fputs(": ", file);
	summary_write_buffers(file, surface);
	if (surface->pixels.declared > 0) {
		fputs("\n  ", file);
		summary_write_waste(file, &surface->pixels);
	}
	if (surface->unchecked_reason) {
		fputs("\n  ", file);
		summary_write_unchecked(file, surface);
	}
	fputc('\n', file);
}

static void print_surfaces(FILE *file, const struct findings *findings) {
	const struct surface_findings *order[MAX_LISTED_SURFACES];
	const size_t listed = summary_sort_surfaces(findings, order);
	size_t told = 0, untold = findings->surface_count - listed;
	for (size_t i = 0; i < listed; i++) {
		if (is_cursor(order[i])) {
			continue;
		}
		if (told < MAX_TOLD_SURFACES) {
			print_surface(file, order[i]);
			told++;
		} else {
			untold++;
		}
	}
	if (untold > 0) {
		summary_write_unlisted(file, untold, "surface");
		fputc('\n', file);
	}
	if (told + untold > 0) {
		fputc('\n', file);
	}
}

void summary_print(const struct findings *findings, FILE *file) {
	print_faults(file, findings);
	print_surfaces(file, findings);
	if (findings->verdict != VERDICT_FAILED) {
		summary_write_coverage(file, findings);
		fputc('\n', file);
	}
	summary_write_verdict(file, findings);
	fputc('\n', file);
}
