/* The text and JSON output of the stats command. */
#include "report.h"

#include <cli.h>
#include <inttypes.h>
#include <math.h>

#include "format.h"

enum {
	/* With fewer frames, a diagnosis would mean little. */
	MIN_FRAMES_FOR_DIAGNOSIS = 5,
};

static const struct {
	const char *label, *key;
} strategies[STRATEGY_COUNT] = {
	[STRATEGY_FULL] = {"full repaint", "full"},
	[STRATEGY_BOUNDING_BOX] = {"bounding box", "bounding_box"},
	[STRATEGY_BOX_PAST_LIMIT] = {"bounding box past 20", "bounding_box_past_20"},
	[STRATEGY_COVER] = {"cover of 20 boxes", "cover"},
	[STRATEGY_EXACT] = {"exact damage", "exact"},
};

static double ratio(uint64_t part, uint64_t whole) {
	return whole ? (double)part / (double)whole : 0;
}

static void print_diagnosis(const struct surface *surface, const struct metrics *metrics) {
	const uint64_t *pixels = metrics->pixels;
	const double damaged = ratio(pixels[STRATEGY_EXACT], pixels[STRATEGY_FULL]);
	const double past_limit_cost = ratio(pixels[STRATEGY_BOX_PAST_LIMIT], pixels[STRATEGY_COVER]);
	const double box_cost = ratio(pixels[STRATEGY_BOUNDING_BOX], pixels[STRATEGY_COVER]);
	const uint64_t drawn = surface_drawn_frames(surface);
	const uint64_t drawn_empty = metrics->empty_frames - (surface->frames - drawn);
	if (2 * surface->kinds[TRACE_FRAME_BUFFER_WITHOUT_DAMAGE].frames > drawn) {
		puts("  Most frames damage nothing: the program must declare what its new buffers change.");
	} else if (2 * metrics->unsized_frames > drawn) {
		puts(
			"  The size is not known, so shares may be too high: record from the program's start.");
	} else if (2 * metrics->full_frames > drawn) {
		puts("  Most frames declare everything: the program must say what really changed.");
	} else if (metrics->share.median >= 0.75) {
		puts("  Most frames declare nearly everything: check that so much really changes.");
	} else if (2 * drawn_empty > drawn) {
		puts("  Most frames damage nothing: the program commits with nothing new to show.");
	} else if (past_limit_cost >= 1.5) {
		printf("  Damage is scattered: the bounding box past 20 paints %.1fx what a cover does.\n",
			past_limit_cost);
	} else if (box_cost >= 1.5) {
		printf("  Damage lies in separate places: one box paints %.1fx what a cover does.\n",
			box_cost);
	} else {
		printf("  Damage is compact: repainting only that saves %s of the pixels.\n",
			format_share(1 - damaged).text);
	}
	if (2 * metrics->unscaled_frames > drawn) {
		puts("  That holds at scale 1 only: the scale is not known, so shares may be too low.");
	}
}

/* Damage that is absent or has no end leaves an unsized surface at 0x0 or 1x1. */
static bool has_size(const struct metrics *metrics) {
	return !metrics->is_unsized || metrics->size.width > 1 || metrics->size.height > 1;
}

static void print_size(const struct metrics *metrics) {
	const struct size size = metrics->size, buffer = metrics->buffer_size;
	if (!has_size(metrics)) {
		puts("  size        not known");
		return;
	}
	printf("  size        %s%" PRId32 "x%" PRId32,
		metrics->is_unsized ? "not known, taken as " : "", size.width, size.height);
	if (buffer.width != size.width || buffer.height != size.height) {
		printf(" from a buffer of %" PRId32 "x%" PRId32, buffer.width, buffer.height);
	}
	if (metrics->resizes > 0) {
		printf(", after %s resize%s", format_count(metrics->resizes).text,
			format_plural(metrics->resizes));
	}
	putchar('\n');
}

static void print_pixels(const uint64_t pixels[STRATEGY_COUNT]) {
	static const char bar[] = "  ####################";
	const int indent = 2, longest = (int)sizeof(bar) - 1 - indent;
	const int digits = (int)strlen(format_count(pixels[STRATEGY_FULL]).text);
	puts("  pixels painted by");
	for (int i = 0; i < STRATEGY_COUNT; i++) {
		const double share = ratio(pixels[i], pixels[STRATEGY_FULL]);
		const int marks = (int)lround(share * longest);
		printf("    %-20s  %*s  %6s%.*s\n", strategies[i].label, digits,
			format_count(pixels[i]).text, format_share(share).text, marks > 0 ? indent + marks : 0,
			bar);
	}
}

static void print_surface(const struct surface *surface, const struct metrics *metrics) {
	const uint64_t drawn = surface_drawn_frames(surface);
	if (drawn >= MIN_FRAMES_FOR_DIAGNOSIS) {
		print_diagnosis(surface, metrics);
	}
	print_size(metrics);
	printf("  frames      %s", format_count(surface->frames).text);
	if (metrics->empty_frames > 0) {
		printf(", %s with no damage", format_count(metrics->empty_frames).text);
	}
	printf("\n  drawn       %s frame%s\n", format_count(drawn).text, format_plural(drawn));
	printf("  rectangles  median %.10g, worst %.0f, %s in all\n", metrics->rects.median,
		metrics->rects.worst, format_count(metrics->total_rects).text);
	printf("  damaged     median %s, worst %s\n", format_share(metrics->share.median).text,
		format_share(metrics->share.worst).text);
	printf("  everything  in %s frame%s (%s)\n", format_count(metrics->full_frames).text,
		format_plural(metrics->full_frames), format_share(ratio(metrics->full_frames, drawn)).text);
	if (has_size(metrics)) {
		print_pixels(metrics->pixels);
	}
}

void report_text(const struct catalog *catalog, const struct metrics *metrics) {
	const size_t count = catalog->surfaces.count;
	uint64_t all_damage = 0;
	bool are_comparable = count > 1;
	for (size_t i = 0; i < count; i++) {
		all_damage += catalog->surfaces.items[i]->damaged_pixels;
		are_comparable = are_comparable && !metrics[i].is_unsized;
	}
	for (size_t i = 0; i < count; i++) {
		const struct surface *surface = catalog->surfaces.items[i];
		if (i > 0) {
			putchar('\n');
		}
		surface_write_name(surface, stdout);
		if (are_comparable) {
			printf(": %s of all damage",
				format_share(ratio(surface->damaged_pixels, all_damage)).text);
		}
		putchar('\n');
		print_surface(surface, &metrics[surface->index]);
	}
}

static void print_surface_json(const struct surface *surface, const struct metrics *metrics) {
	printf("{\"id\":%" PRIu32 ",\"generation\":%" PRIu32 ",\"title\":", surface->id,
		surface->generation);
	cli_write_json_string(stdout, surface->title);
	fputs(",\"role\":", stdout);
	cli_write_json_string(stdout, surface->role);
	printf(",\"width\":%" PRId32 ",\"height\":%" PRId32, metrics->size.width, metrics->size.height);
	printf(",\"buffer_width\":%" PRId32 ",\"buffer_height\":%" PRId32, metrics->buffer_size.width,
		metrics->buffer_size.height);
	printf(",\"resizes\":%" PRIu64 ",\"frames\":%" PRIu64, metrics->resizes, surface->frames);
	printf(",\"drawn_frames\":%" PRIu64, surface_drawn_frames(surface));
	printf(",\"full_frames\":%" PRIu64 ",\"empty_frames\":%" PRIu64, metrics->full_frames,
		metrics->empty_frames);
	printf(",\"rectangles\":{\"median\":%.10g,\"worst\":%.0f,\"total\":%" PRIu64 "}",
		metrics->rects.median, metrics->rects.worst, metrics->total_rects);
	printf(",\"damaged_share\":{\"median\":%.10g,\"worst\":%.10g},\"pixels\":",
		metrics->share.median, metrics->share.worst);
	for (int i = 0; i < STRATEGY_COUNT; i++) {
		printf("%c\"%s\":%" PRIu64, i == 0 ? '{' : ',', strategies[i].key, metrics->pixels[i]);
	}
	fputs("}}", stdout);
}

void report_json(const struct catalog *catalog, const struct metrics *metrics) {
	fputs("{\"surfaces\":[", stdout);
	for (size_t i = 0; i < catalog->surfaces.count; i++) {
		const struct surface *surface = catalog->surfaces.items[i];
		fputs(i == 0 ? "\n" : ",\n", stdout);
		print_surface_json(surface, &metrics[surface->index]);
	}
	puts("\n]}");
}
