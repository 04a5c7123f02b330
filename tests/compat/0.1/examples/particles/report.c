#include "report.h"

#include <damage/pixels.h>
#include <inttypes.h>

#include "cli.h"

static const char *json_bool(bool value) {
	return value ? "true" : "false";
}

static void print_json_text(const char *text) {
	if (text) {
		cli_write_json_string(stdout, text);
	} else {
		fputs("null", stdout);
	}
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
	print_json_text(png);
	printf(",\"rotate\":%s,\"zoom\":%s,\"scroll\":%s,\"images\":%" PRIu32 ",",
		json_bool(result->settings.motion.turns), json_bool(result->settings.motion.zooms),
		json_bool(swarm->scrolls), swarm->images);
	printf("\"renderer\":\"%s\",\"draw_calls\":%" PRIu64 ",\"evictions\":%" PRIu64
		   ",\"gl_renderer\":",
		renderer_names[result->settings.renderer], result->draw_calls, result->evictions);
	print_json_text(result->gl_name[0] ? result->gl_name : NULL);
	puts("}");
}

static void print_heading(const struct report *report, const struct result *result) {
	const struct swarm_options *swarm = &report->options->stage.swarm;
	printf("%" PRIu32 " %s particles of %" PRId32 "x%" PRId32 ", %g%% moving, ",
		result->settings.count, swarm->opaque ? "opaque" : "translucent", swarm->sprite_size,
		swarm->sprite_size, swarm->moving_percent);
	printf("%" PRId32 "x%" PRId32 " %s, %s kernels", result->size.width, result->size.height,
		window_backend_names[report->backend], dmg_kernels_name(dmg_kernels_current()));
	const char *gl_name = report->results[report->result_count - 1].gl_name;
	if (gl_name[0]) {
		fputs(", GL on ", stdout);
		cli_write_json_string(stdout, gl_name);
	}
	printf("\n\n%-6s %7s %10s %9s %9s %10s %7s %11s%s  %-12s %10s\n", "mode", "frames", "frames/s",
		"CPU ms", "paint ms", "repainted", "sent", "boxes sent",
		report->options->compare ? "  vs full" : "", "renderer", "draw calls");
}

static void print_row(const struct report *report, const struct result *result) {
	const struct figures *figures = &result->figures;
	printf("%-6s %7" PRIu64 " %10.1f %9.3f %9.3f %9.1f%% %6.1f%% %11.1f",
		mode_names[result->settings.mode], figures->frames, figures->frames_per_second,
		figures->cpu_ms, figures->paint_ms, 100 * figures->repainted_share,
		100 * figures->sent_share, figures->sent_boxes);
	const struct result *full = &report->results[MODE_FULL];
	if (report->options->compare && figures->cpu_ms > 0 && full->settings.mode == MODE_FULL) {
		printf(" %7.2fx", full->figures.cpu_ms / figures->cpu_ms);
	} else if (report->options->compare) {
		printf(" %8s", "-");
	}
	printf(
		"  %-12s %10" PRIu64 "\n", renderer_names[result->settings.renderer], result->draw_calls);
}

void report_print(const struct report *report) {
	const bool json = report->options->common.json;
	for (size_t i = 0; i < report->result_count; i++) {
		const struct result *result = &report->results[i];
		if (json) {
			print_json(report, result, i == report->png_result ? report->png : NULL);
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
