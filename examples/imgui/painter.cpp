/* Finds what changed in ImGui's last frame, and draws, verifies, tints and presents it. */
#include "painter.h"

#include "imgui_impl_opengl3.h"
#include "imgui_internal.h"
#include "tints.h"

#include <GLES2/gl2.h>
#include <type_traits>

namespace {

const ImVec4 CLEAR_COLOR(0.27f, 0.33f, 0.38f, 1);
constexpr uint64_t FORGOTTEN_FRAME_PERIOD = 10;

#if IMGUI_VERSION_NUM >= 19000
ImGuiDebugAllocInfo &allocation_counts() {
	return GImGui->DebugAllocInfo;
}
#else
int &allocation_counts() {
	return ImGui::GetIO().MetricsActiveAllocations;
}
#endif

/*
 * Keeps a scope's allocations out of the count that the metrics window shows, so that both modes
 * give the same picture and painting a frame never causes another.
 */
struct Uncounted {
	const std::decay<decltype(allocation_counts())>::type saved = allocation_counts();

	~Uncounted() {
		allocation_counts() = saved;
	}
};

/* A frame as ImGui's own examples draw it. */
void draw_whole() {
	glClearColor(CLEAR_COLOR.x, CLEAR_COLOR.y, CLEAR_COLOR.z, CLEAR_COLOR.w);
	glClear(GL_COLOR_BUFFER_BIT);
	ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

} // namespace

dmg_status painter_start(Painter &painter, const options *settings, window *target, window_gl *gl) {
	painter.settings = settings;
	painter.tracker = window_tracker(target);
	painter.gl = gl;
	painter.adapter = ImGui_ImplDamage_Create();
	return painter.adapter ? DMG_OK : DMG_ERROR_NO_MEMORY;
}

void painter_finish(Painter &painter) {
	dmg_highlight_destroy(painter.highlight);
	ImGui_ImplDamage_Destroy(painter.adapter);
}

dmg_status painter_set_highlight(Painter &painter, bool enabled) {
	if (enabled && !painter.highlight) {
		return dmg_highlight_create(painter.tracker, nullptr, &painter.highlight);
	}
	if (!enabled) {
		dmg_highlight_destroy(painter.highlight);
		painter.highlight = nullptr;
	}
	return DMG_OK;
}

bool painter_is_fading(const Painter &painter) {
	return painter.highlight && dmg_highlight_is_fading(painter.highlight);
}

bool painter_add_damage(Painter &painter) {
	const Uncounted uncounted;
	dmg_accumulator *damage = dmg_tracker_damage(painter.tracker);
	painter.frames++;
	if (painter.settings->mode == MODE_FULL) {
		dmg_accumulator_add_all(damage);
	} else {
		ImGui_ImplDamage_AddDamage(
			painter.adapter, ImGui::GetDrawData(), &CLEAR_COLOR, painter.tracker);
	}
	if (painter.settings->forget_damage && painter.frames % FORGOTTEN_FRAME_PERIOD == 0) {
		dmg_accumulator_clear(damage);
	}
	const bool has_changed = !dmg_accumulator_is_empty(damage);
	painter.changed_frames += has_changed;
	return has_changed;
}

dmg_status painter_paint(Painter &painter) {
	const Uncounted uncounted;
	dmg_accumulator *damage = dmg_tracker_damage(painter.tracker);
	const uint64_t damaged_pixels = dmg_boxes_area(dmg_accumulator_boxes(damage));
	if (painter.highlight) {
		dmg_highlight_prepare(painter.highlight);
	}
	if (painter.settings->verify && dmg_accumulator_is_empty(damage)) {
		// That nothing changed is a claim too, and only an open frame has a buffer to check.
		dmg_accumulator_add_box(damage, {0, 0, 1, 1});
	}
	dmg_boxes repaint;
	if (dmg_accumulator_is_empty(damage) || window_gl_begin(painter.gl, &repaint) != DMG_OK) {
		return DMG_OK;
	}
	if (painter.settings->mode == MODE_FULL) {
		draw_whole();
	} else {
		ImGui_ImplDamage_RenderDrawData(painter.adapter, ImGui::GetDrawData(), repaint);
	}
	const dmg_status status = painter.settings->verify
		? verifier_check(
			  painter.verifier, dmg_tracker_bounds(painter.tracker), painter.frames, draw_whole)
		: DMG_OK;
	if (painter.highlight) {
		tints_draw(painter.highlight, dmg_tracker_bounds(painter.tracker));
	}
	painter.damaged_pixels += damaged_pixels;
	painter.drawn_pixels += dmg_boxes_area(repaint);
	painter.painted_frames += window_gl_commit(painter.gl, nullptr) == DMG_OK;
	return status;
}
