/* damage-imgui: wait, let ImGui build a frame, and draw what differs from the last one. */
#include "input.h"
#include "pacing.h"
#include "painter.h"
#include "script.h"
#include "ui.h"

#include <cinttypes>
#include <cstdlib>
#include <ctime>

namespace {

constexpr float FIXED_STEP_SECONDS = 1.0f / 60;

struct App {
	options settings;
	window *target = nullptr;
	Ui ui;
	Input input;
	Script script;
	Pacing pacing;
	Painter painter;
	/* When ImGui last built a frame, and the time that it has been given since one was shown. */
	double build_time = 0;
	float unshown_seconds = 0;
	/* The process's CPU time after the first frame, which compiles shaders. */
	double start_cpu_seconds = 0;
};

double read_clock(clockid_t clock) {
	timespec now;
	clock_gettime(clock, &now);
	return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) / 1e9;
}

bool is_headless(const App &app) {
	return window_backend(app.target) == WINDOW_BACKEND_HEADLESS;
}

void resize(App &app) {
	const auto size = window_size(app.target);
	const auto scale =
		static_cast<float>(app.settings.scale * size.scale / double{WINDOW_SCALE_ONE});
	if (ui_resize(app.ui, size.width, size.height, scale)) {
		// GL may give the new texture the old one's id.
		ImGui_ImplDamage_DamageTexture(app.painter.adapter, ImGui::GetIO().Fonts->TexID);
	}
}

/* Scripts and headless runs take fixed steps, so that they give the same pictures every time. */
void build(App &app) {
	const double now = read_clock(CLOCK_MONOTONIC);
	const float seconds = is_headless(app) || script_is_playing(app.script)
		? FIXED_STEP_SECONDS
		: static_cast<float>(now - app.build_time);
	app.build_time = now;
	app.unshown_seconds += seconds;
	ui_build(app.ui, seconds, app.pacing.frame_rate);
	input_end_frame(app.input);
}

void handle_input(App &app, const window_event &event) {
	if (input_needs_frame(app.input, event)) {
		build(app);
	}
	input_handle(app.input, app.target, event, app.ui.scale);
	pacing_note_input(app.pacing);
}

dmg_status show_frame(App &app) {
	window_event event;
	if (script_event(app.script, app.ui, event)) {
		handle_input(app, event);
	}
	build(app);
	script_advance(app.script);
	pacing_note_frame(app.pacing, app.unshown_seconds, painter_add_damage(app.painter));
	app.unshown_seconds = 0;
	dmg_status status = painter_set_highlight(app.painter, app.ui.highlights);
	if (status == DMG_OK) {
		status = painter_paint(app.painter);
	}
	if (app.painter.frames == 1) {
		app.start_cpu_seconds = read_clock(CLOCK_PROCESS_CPUTIME_ID);
	}
	return status;
}

/* As pacing_delay(). */
int frame_delay(const App &app) {
	const bool is_busy = app.settings.common.frames > 0 || script_is_playing(app.script) ||
		input_is_held(app.input) || painter_is_fading(app.painter);
	return is_busy ? 0 : pacing_delay(app.pacing, ImGui::GetIO().WantTextInput);
}

bool is_finished(const App &app) {
	if (app.settings.common.frames > 0) {
		return app.painter.frames >= app.settings.common.frames;
	}
	return is_headless(app) && app.painter.frames > 0 && !script_is_playing(app.script);
}

dmg_status run(App &app) {
	app.ui.highlights = app.settings.highlight;
	app.script = script_start(app.settings.script, app.settings.common.frames > 0);
	input_start();
	resize(app);
	app.build_time = read_clock(CLOCK_MONOTONIC);
	dmg_status status = DMG_OK;
	bool has_timed_out = false;
	while (status == DMG_OK && !app.input.wants_quit && !is_finished(app)) {
		const int delay = has_timed_out ? 0 : frame_delay(app);
		const window_event event = window_wait(app.target, delay == 0, delay > 0 ? delay : -1);
		has_timed_out = event.type == WINDOW_EVENT_TIMEOUT;
		switch (event.type) {
		case WINDOW_EVENT_FRAME:
			status = show_frame(app);
			break;
		case WINDOW_EVENT_RESIZE:
			resize(app);
			break;
		case WINDOW_EVENT_TIMEOUT:
			break;
		case WINDOW_EVENT_CLOSE:
		case WINDOW_EVENT_FAILED:
			return DMG_OK;
		default:
			handle_input(app, event);
		}
	}
	return status;
}

void print_json(const App &app, double cpu_seconds) {
	const Painter &painter = app.painter;
	const auto size = window_size(app.target);
	printf("{\"backend\":\"%s\",\"mode\":\"%s\",\"script\":\"%s\",\"width\":%d,\"height\":%d,"
		   "\"scale\":%g,",
		window_backend_names[window_backend(app.target)], mode_names[app.settings.mode],
		script_names[app.settings.script], size.width, size.height, app.ui.scale);
	printf("\"frames\":%" PRIu64 ",\"changed_frames\":%" PRIu64 ",\"painted_frames\":%" PRIu64
		   ",\"verified_frames\":%" PRIu64 ",\"wrong_frames\":%" PRIu64 ",",
		painter.frames, painter.changed_frames, painter.painted_frames,
		painter.verifier.verified_frames, painter.verifier.wrong_frames);
	printf("\"damaged_pixels\":%" PRIu64 ",\"drawn_pixels\":%" PRIu64 ",\"cpu_ms\":%.6f,",
		painter.damaged_pixels, painter.drawn_pixels,
		painter.frames > 1 ? 1000 * cpu_seconds / static_cast<double>(painter.frames - 1) : 0);
	printf("\"style_x\":%g,\"style_y\":%g,\"style_scroll\":%g,\"text\":", app.ui.style_position.x,
		app.ui.style_position.y, app.ui.style_scroll);
	cli_write_json_string(stdout, app.ui.text);
	printf(",\"gl_renderer\":");
	cli_write_json_string(stdout, window_gl_name(painter.gl));
	printf("}\n");
}

/* Returns whether all went well. */
bool report(const App &app, dmg_status status) {
	const double cpu_seconds = read_clock(CLOCK_PROCESS_CPUTIME_ID) - app.start_cpu_seconds;
	if (status != DMG_OK) {
		cli_error("cannot paint: %s", dmg_status_text(status));
		return false;
	}
	if (!window_sync(app.target)) {
		cli_error("%s", window_failure(app.target));
		return false;
	}
	if (app.settings.common.json) {
		print_json(app, cpu_seconds);
	}
	const char *png = app.settings.common.png;
	return (!png || app_save_png(window_gl_last_image(app.painter.gl), png)) &&
		app_flush_output() && app.painter.verifier.wrong_frames == 0;
}

bool run_with_imgui(App &app, window_gl *gl) {
	if (!ui_start()) {
		cli_error("ImGui's OpenGL 3 back end does not start");
		return false;
	}
	const dmg_status status = painter_start(app.painter, &app.settings, app.target, gl);
	recording record;
	bool succeeded = recording_start(&record, app.target, app.settings.common.record) &&
		report(app, status == DMG_OK ? run(app) : status);
	succeeded = recording_finish(&record) && succeeded;
	painter_finish(app.painter);
	ui_stop();
	return succeeded;
}

bool run_with_gl(App &app) {
	window_gl_options wanted = {};
	wanted.reads_back = app.settings.common.png != nullptr;
	wanted.desktop = true;
	wanted.repaint_budget = DMG_GL_MESH_BUDGET;
	window_error error;
	window_gl *gl = window_gl_create(app.target, wanted, &error);
	if (!gl) {
		cli_error("%s", error.text);
		return false;
	}
	const bool succeeded = run_with_imgui(app, gl);
	window_gl_destroy(gl);
	return succeeded;
}

} // namespace

int main(int argc, char *argv[]) {
	App app;
	const options_result result = options_parse(&app.settings, argc, argv);
	if (result == OPTIONS_INVALID) {
		return CLI_EXIT_USAGE;
	}
	if (result == OPTIONS_EXIT) {
		return app_flush_output() ? EXIT_SUCCESS : EXIT_FAILURE;
	}
	app.target = app_open_window(&app.settings.common.window);
	const bool succeeded = app.target && run_with_gl(app);
	window_destroy(app.target);
	return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}
