#include "report.h"

#include <damage/pixels.h>
#include <inttypes.h>

#include "cli.h"

static const char *json_bool(bool value) {
	return value ? "true" : "false";
}

static void print_json(const struct report *report, const struct result *result, const char *png) {
	const struct swarm_options *swarm = &report->options->stage.swarm;
	const struct figures *figures = &result->figures;
	printf("{\"mode\":\"%s\",\"backend\":\"%s\",\"kernels\":\"%s\",",
		mode_names[result->settings.mode], window_backend_names[report->backend],
		dmg_kernels_name(dmg_kernels_current()));
	printf("\"width\":%" PRId32 ",\"height\":%" PRId32 ",\"count\":%" PRIu32
		   ",\"sprite_size\":%" PRId32 ",",
		result->size.width, result->size.height, result->settings.count, swarm->sprite_size);
	printf("\"opaque\":%s,\"moving_percent\":%g,\"seed\":%" PRIu64 ",\"highlight\":%s,",
		json_bool(swarm->opaque), swarm->moving_percent, swarm->seed,
		json_bool(result->settings.highlight));
	printf("\"frames\":%" PRIu64
		   ",\"seconds\":%.6f,\"fps\":%.2f,\"cpu_ms\":%.6f,\"paint_ms\":%.6f,",
		figures->frames, figures->seconds, figures->frames_per_second, figures->cpu_ms,
		figures->paint_ms);
	printf("\"repainted_percent\":%.4f,\"sent_percent\":%.4f,\"boxes_sent\":%.2f,\"png\":",
		100 * figures->repainted_share, 100 * figures->sent_share, figures->sent_boxes);
	if (png) {
		cli_write_json_string(stdout, png);
	} else {
		fputs("null", stdout);
	}
	puts("}");
}

static void print_heading(const struct report *report, const struct result *result) {
	const struct swarm_options *swarm = &report->options->stage.swarm;
	printf("%" PRIu32 " %s particles of %" PRId32 "x%" PRId32 ", %g%% moving, ",
		result->settings.count, swarm->opaque ? "opaque" : "translucent", swarm->sprite_size,
		swarm->sprite_size, swarm->moving_percent);
	printf("%" PRId32 "x%" PRId32 " %s, %s kernels\n\n", result->size.width, result->size.height,
		window_backend_names[report->backend], dmg_kernels_name(dmg_kernels_current()));
	printf("%-6s %7s %10s %9s %9s %10s %7s %11s%s\n", "mode", "frames", "frames/s", "CPU ms",
		"paint ms", "repainted", "sent", "boxes sent", report->options->compare ? "  vs full" : "");
}

static void print_row(const struct report *report, const struct result *result) {
	const struct figures *figures = &result->figures;
	printf("%-6s %7" PRIu64 " %10.1f %9.3f %9.3f %9.1f%% %6.1f%% %11.1f",
		mode_names[result->settings.mode], figures->frames, figures->frames_per_second,
		figures->cpu_ms, figures->paint_ms, 100 * figures->repainted_share,
		100 * figures->sent_share, figures->sent_boxes);
	if (report->options->compare && figures->cpu_ms > 0) {
		printf(" %7.2fx", report->results[MODE_FULL].figures.cpu_ms / figures->cpu_ms);
	}
	putchar('\n');
}

void report_print(const struct report *report) {
	const bool json = report->options->json;
	for (size_t i = 0; i < report->result_count; i++) {
		const struct result *result = &report->results[i];
		if (json) {
			print_json(report, result, i + 1 == report->result_count ? report->png : NULL);
			continue;
		}
		if (i == 0) {
			print_heading(report, result);
		}
		print_row(report, result);
	}
	if (report->png && !json) {
		// Quoted and escaped, because a file's name can hold anything.
		fputs("\nThe last frame is in ", stdout);
		cli_write_json_string(stdout, report->png);
		putchar('\n');
	}
}
