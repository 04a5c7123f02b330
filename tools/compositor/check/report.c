/* --report: index.html and its pictures. */
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli.h"
#include "pictures.h"
#include "results.h"
#include "summary.h"

enum {
	FILE_NAME_SIZE = 64,
	MAX_ARGUMENT_CHARACTERS = 1000,
};

struct report {
	const char *folder;
	/* Both write to the page, but `text` escapes what it is given. */
	FILE *html, *text;
	/* Only the first failure is told. */
	bool has_failed;
};

/* Each is written whole and in detail. */
static const struct fault_picture {
	const char *name, *caption;
	cairo_surface_t *(*draw)(const struct fault *fault, const struct viewpoint *viewpoint);
} fault_pictures[] = {
	{"shown", "What was shown", picture_shown},
	{"expected", "What should have been", picture_expected},
	{"difference", "The difference", picture_difference},
	{NULL, NULL, NULL},
};

static const char page_name[] = "index.html";

static const char page_head[] =
	"<!DOCTYPE html>\n"
	"<html lang=\"en\">\n"
	"<meta charset=\"utf-8\">\n"
	"<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
	"<style>\n"
	":root { color-scheme: light dark; }\n"
	"body { font: 16px/1.45 system-ui, sans-serif; max-width: 70rem; margin: 0 auto;\n"
	"  padding: 1rem; overflow-wrap: anywhere; }\n"
	"h1 { font-size: 1.4rem; padding: .6rem .9rem; margin: .5rem 0;\n"
	"  border-left: .4rem solid #d22; background: #dd222218; }\n"
	"h1.clean { border-color: #294; background: #22994418; }\n"
	"h2 { font-size: 1.2rem; margin: 2rem 0 .6rem; padding-top: 1rem;\n"
	"  border-top: 1px solid #8886; }\n"
	"h3 { font-size: 1rem; margin: 1.4rem 0 .2rem; }\n"
	"p { margin: .4rem 0; }\n"
	"dl { display: grid; grid-template-columns: max-content 1fr; gap: .1rem 1rem; }\n"
	"dt, figcaption { opacity: .75; }\n"
	"dd, figure { margin: 0; }\n"
	".pictures { display: grid; grid-template-columns: repeat(3, 1fr); gap: 1rem; }\n"
	"@media (max-width: 40rem) { .pictures { grid-template-columns: 1fr; } }\n"
	"img { display: block; max-width: 100%; max-height: 30rem; margin: .3rem 0 .6rem;\n"
	"  outline: 1px solid #888; }\n"
	".key { display: inline-block; margin-right: 1.2rem; }\n"
	".key span { display: inline-block; width: .8em; height: .8em; margin-right: .4em;\n"
	"  outline: 1px solid #888; }\n"
	"</style>\n";

static void fail(struct report *report, const char *name, const char *reason) {
	if (!report->has_failed) {
		cli_error("cannot write %s/%s: %s", report->folder, name, reason);
	}
	report->has_failed = true;
}

static bool make_path(struct report *report, const char *name, char path[PATH_MAX]) {
	if (snprintf(path, PATH_MAX, "%s/%s", report->folder, name) >= PATH_MAX) {
		fail(report, name, strerror(ENAMETOOLONG));
		return false;
	}
	return true;
}

static void remove_file(struct report *report, const char *name) {
	char path[PATH_MAX];
	if (make_path(report, name, path) && unlink(path) != 0 && errno != ENOENT) {
		fail(report, name, strerror(errno));
	}
}

static FILE *create_file(struct report *report, const char *name) {
	char path[PATH_MAX];
	FILE *file = make_path(report, name, path) ? fopen(path, "wxe") : NULL;
	if (!file) {
		fail(report, name, strerror(errno));
	}
	return file;
}

/* Removes the file if it is incomplete. */
static void close_file(struct report *report, const char *name, FILE *file) {
	const bool had_error = ferror(file);
	if (fclose(file) != 0 || had_error) {
		fail(report, name, strerror(errno));
		remove_file(report, name);
	}
}

static void name_fault_picture(
	char name[FILE_NAME_SIZE], size_t number, const struct fault_picture *picture, bool is_detail) {
	snprintf(name, FILE_NAME_SIZE, "fault-%zu-%s%s.png", number, picture->name,
		is_detail ? "-detail" : "");
}

static void name_waste_picture(char name[FILE_NAME_SIZE], size_t number) {
	snprintf(name, FILE_NAME_SIZE, "waste-%zu.png", number);
}

/* Goes by the names that a report can have, so that nothing else in the folder is touched. */
static void remove_old_report(struct report *report) {
	char name[FILE_NAME_SIZE];
	remove_file(report, page_name);
	for (size_t number = 1; number <= MAX_LISTED_FAULTS; number++) {
		for (const struct fault_picture *picture = fault_pictures; picture->name; picture++) {
			name_fault_picture(name, number, picture, false);
			remove_file(report, name);
			name_fault_picture(name, number, picture, true);
			remove_file(report, name);
		}
	}
	for (size_t number = 1; number <= MAX_LISTED_SURFACES; number++) {
		name_waste_picture(name, number);
		remove_file(report, name);
	}
}

static cairo_status_t write_png_bytes(void *file, const unsigned char *bytes, unsigned int size) {
	return fwrite(bytes, 1, size, file) == size ? CAIRO_STATUS_SUCCESS : CAIRO_STATUS_WRITE_ERROR;
}

/* Saves and destroys the picture, and puts it on the page as a link to itself. */
static void write_picture(
	struct report *report, const char *name, const char *description, cairo_surface_t *picture) {
	FILE *file = create_file(report, name);
	if (file) {
		const cairo_status_t status =
			cairo_surface_write_to_png_stream(picture, write_png_bytes, file);
		close_file(report, name, file);
		if (status != CAIRO_STATUS_SUCCESS) {
			fail(report, name, cairo_status_to_string(status));
		}
	}
	cairo_surface_destroy(picture);
	fprintf(
		report->html, "<a href=\"%s\"><img src=\"%s\" alt=\"%s\"></a>\n", name, name, description);
}

static ssize_t write_escaped(void *html, const char *bytes, size_t size) {
	for (size_t i = 0; i < size; i++) {
		const char *entity = bytes[i] == '<' ? "&lt;"
			: bytes[i] == '>'				 ? "&gt;"
			: bytes[i] == '&'				 ? "&amp;"
			: bytes[i] == '"'				 ? "&quot;"
											 : NULL;
		if (entity) {
			fputs(entity, html);
		} else {
			fputc(bytes[i], html);
		}
	}
	return (ssize_t)size;
}

static void write_key(struct report *report, uint32_t color, const char *label) {
	fprintf(report->html,
		"<span class=\"key\"><span style=\"background: #%06x\"></span>%s</span>\n", color, label);
}

static void write_fault_pictures(struct report *report, const struct fault *fault, size_t number) {
	const struct viewpoint detail = picture_detail(fault), whole = picture_whole(fault->expected);
	char name[FILE_NAME_SIZE];
	fputs("<div class=\"pictures\">\n", report->html);
	for (const struct fault_picture *picture = fault_pictures; picture->name; picture++) {
		fprintf(report->html, "<figure><figcaption>%s</figcaption>\n", picture->caption);
		name_fault_picture(name, number, picture, true);
		write_picture(report, name, "Detail", picture->draw(fault, &detail));
		name_fault_picture(name, number, picture, false);
		write_picture(report, name, "The whole surface", picture->draw(fault, &whole));
		fputs("</figure>\n", report->html);
	}
	fputs("</div>\n<p>", report->html);
	write_key(report, COLOR_WRONG, fault->kind == FAULT_STALE ? "stale" : "forgotten");
	if (pixman_region32_not_empty(&fault->declared)) {
		write_key(report, COLOR_DECLARED, "declared");
	}
	char label[128];
	snprintf(label, sizeof(label), "the detail: %dx%d at %d,%d, drawn at %d:1", detail.area.width,
		detail.area.height, detail.area.x, detail.area.y, detail.zoom);
	write_key(report, COLOR_DETAIL, label);
	fputs("</p>\n", report->html);
}

static void write_fault(struct report *report, const struct fault *fault, size_t number) {
	fprintf(report->html, "<h2>Fault %zu: ", number);
	summary_write_fault(report->text, fault);
	fputs("</h2>\n<dl>\n", report->html);
	for (const struct fault_detail *detail = summary_fault_details; detail->label; detail++) {
		if (!detail->applies || detail->applies(fault)) {
			fprintf(report->html, "<dt>%s</dt><dd>", detail->label);
			detail->write(report->text, fault);
			fputs("</dd>\n", report->html);
		}
	}
	fputs("</dl>\n", report->html);
	if (fault->shown && fault->expected) {
		write_fault_pictures(report, fault, number);
	} else {
		fputs("<p>No pictures were kept of this fault.</p>\n", report->html);
	}
}

static void write_unlisted(struct report *report, size_t count, size_t listed, const char *noun) {
	if (listed < count) {
		fputs("<p>", report->html);
		summary_write_unlisted(report->text, count - listed, noun);
		fputs("</p>\n", report->html);
	}
}

static void write_faults(struct report *report, const struct findings *findings) {
	const size_t listed = findings_listed(findings->fault_count, MAX_LISTED_FAULTS);
	size_t number = 0;
	for (size_t i = 0; i < listed; i++) {
		if (!findings->faults[i].is_excused) {
			write_fault(report, &findings->faults[i], ++number);
		}
	}
	if (number < listed) {
		fputs("<h2>Excused</h2>\n", report->html);
	}
	for (size_t i = 0; i < listed; i++) {
		if (findings->faults[i].is_excused) {
			fputs("<p>", report->html);
			summary_write_excused_fault(report->text, &findings->faults[i]);
			fputs("</p>\n", report->html);
		}
	}
	write_unlisted(report, findings->fault_count, listed, "fault");
}

static void write_waste_map(
	struct report *report, const struct surface_findings *surface, size_t number) {
	char name[FILE_NAME_SIZE];
	name_waste_picture(name, number);
	write_picture(report, name, "A map of the waste", picture_waste(surface));
	fputs("<p><span class=\"key\">Declared without changing:</span>\n", report->html);
	for (size_t i = 0; i < WASTE_BAND_COUNT; i++) {
		write_key(report, picture_waste_bands[i].color, picture_waste_bands[i].label);
	}
	fputs("</p>\n", report->html);
}

static void write_surfaces(struct report *report, const struct findings *findings) {
	const struct surface_findings *order[MAX_LISTED_SURFACES];
	const size_t listed = summary_sort_surfaces(findings, order);
	if (listed > 0) {
		fputs("<h2>Surfaces and their waste</h2>\n", report->html);
	}
	for (size_t i = 0; i < listed; i++) {
		const struct surface_findings *surface = order[i];
		fputs("<h3>", report->html);
		summary_write_surface(report->text, surface);
		fputs("</h3>\n<p>", report->html);
		summary_write_buffers(report->text, surface);
		fputs("<br>\n", report->html);
		summary_write_waste(report->text, &surface->pixels);
		if (surface->unchecked_reason) {
			fputs("<br>\n", report->html);
			summary_write_unchecked(report->text, surface);
		}
		fputs("</p>\n", report->html);
		if (surface->waste && surface->waste_picture) {
			write_waste_map(report, surface, i + 1);
		}
	}
	write_unlisted(report, findings->surface_count, listed, "surface");
}

static void write_command(struct report *report, char *const *command) {
	for (char *const *argument = command; *argument; argument++) {
		const char *quote = !**argument || strchr(*argument, ' ') ? "'" : "";
		fprintf(report->text, "%s%s", argument == command ? "" : " ", quote);
		cli_write_text(report->text, *argument, MAX_ARGUMENT_CHARACTERS);
		fputs(quote, report->text);
	}
}

static void write_page(struct report *report, const struct findings *findings) {
	fprintf(report->html, "%s<title>damage-check: ", page_head);
	write_command(report, findings->command);
	fputs("</title>\n<p><code>", report->html);
	write_command(report, findings->command_line);
	fprintf(report->html, "</code></p>\n<h1%s>",
		findings->verdict == VERDICT_CLEAN ? " class=\"clean\"" : "");
	summary_write_verdict(report->text, findings);
	fputs("</h1>\n", report->html);
	if (findings->verdict != VERDICT_FAILED) {
		fputs("<p>", report->html);
		summary_write_coverage(report->text, findings);
		fputs("</p>\n", report->html);
	}
	write_faults(report, findings);
	write_surfaces(report, findings);
	fputs("</html>\n", report->html);
}

/* Like mkdir -p. Sets errno on failure. */
static bool make_folders(const char *folder) {
	char *path = strdup(folder);
	if (!path) {
		return false;
	}
	int error = 0;
	for (char *end = path; *end && error == 0;) {
		end += strspn(end, "/");
		end += strcspn(end, "/");
		const char kept = *end;
		*end = '\0';
		error = mkdir(path, 0777) == 0 || errno == EEXIST ? 0 : errno;
		*end = kept;
	}
	free(path);
	errno = error;
	return error == 0;
}

bool report_prepare(const char *folder) {
	struct stat status;
	if (make_folders(folder) && stat(folder, &status) == 0) {
		if (!S_ISDIR(status.st_mode)) {
			errno = ENOTDIR;
		} else if (access(folder, W_OK | X_OK) == 0) {
			return true;
		}
	}
	cli_error("cannot write a report to '%s': %s", folder, strerror(errno));
	return false;
}

bool report_write(const struct findings *findings, const char *folder) {
	struct report report = {.folder = folder};
	remove_old_report(&report);
	report.html = create_file(&report, page_name);
	if (!report.html) {
		return false;
	}
	report.text = fopencookie(report.html, "w", (cookie_io_functions_t){.write = write_escaped});
	if (report.text) {
		/* Text and markup must reach the page in the order of the calls. */
		setvbuf(report.text, NULL, _IONBF, 0);
		write_page(&report, findings);
		fclose(report.text);
	} else {
		fail(&report, page_name, strerror(errno));
	}
	close_file(&report, page_name, report.html);
	return !report.has_failed;
}
