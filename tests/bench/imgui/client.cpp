#include "client.h"

#include <GLES2/gl2.h>
#include <imgui_impl_damage.h>
#include <imgui_impl_opengl3.h>
#include <imgui_internal.h>
#include <string.h>

#include "cells.h"
#include "imgui/program.h"

/* ImGui lays its windows out in so many frames. */
constexpr int LAYOUT_FRAMES = 4;

struct imgui_client {
	dmg_tracker *tracker;
	imgui_script script;
	Program program;
	ImGuiStyle style;
	ImVec4 clear_color;
	ImGui_ImplDamage *adapter;
	HashedCells cells;
};

static void type(imgui_client &client, int step) {
	client.program.focuses_text = client.program.frames == LAYOUT_FRAMES;
	ImGuiInputTextState &text = ImGui::GetCurrentContext()->InputTextState;
	if (step == 0 && text.ID != 0) {
		text.SelectAll();
	}
	ImGui::GetIO().AddInputCharacter(unsigned("The quick brown "[step]));
}

/* `swing` goes from 0 up to half of the script's length, and back. */
static void fade_style(const ImGuiStyle &original, float swing) {
	for (int i = 0; i < ImGuiCol_COUNT; i++) {
		const float red = original.Colors[i].x;
		ImGui::GetStyle().Colors[i].x = red + (red < 0.5f ? 0.02f : -0.02f) * swing;
	}
}

static void give_input(imgui_client &client, int frame) {
	constexpr int HALF = IMGUI_SCRIPT_FRAMES / 2;
	ImGuiIO &io = ImGui::GetIO();
	const int step = frame % IMGUI_SCRIPT_FRAMES;
	const float swing = float(step < HALF ? step : IMGUI_SCRIPT_FRAMES - step);
	const float direction = step < HALF ? 1 : -1;
	switch (client.script) {
	case IMGUI_RESTS:
	case IMGUI_FILLS_WITH_TEXT:
		break;
	case IMGUI_TYPES:
		type(client, step);
		break;
	case IMGUI_HOVERS:
		io.MousePos = client.program.buttons[step % 4];
		break;
	case IMGUI_PLOTS:
		client.program.phase = 0.1f * swing;
		break;
	case IMGUI_DRAGS_DEMO:
	case IMGUI_DRAGS_METRICS:
		io.MousePos = frame < 2
			? program_point(client.script == IMGUI_DRAGS_DEMO ? DEMO : METRICS, {200, 8})
			: ImVec2(io.MousePos.x + 5 * direction, io.MousePos.y + 3 * direction);
		io.MouseDown[0] = frame > 0;
		break;
	case IMGUI_SCROLLS:
		io.MousePos = program_point(DEMO, {500, 300});
		io.MouseWheel = -0.25f * direction;
		break;
	case IMGUI_FADES_ALL:
		client.clear_color.z = (100 + 5 * swing) / 255;
		// Falls through.
	case IMGUI_FADES_WINDOWS:
		fade_style(client.style, swing);
	}
}

static void fill_with_text(int step) {
	char line[270];
	for (int row = 0; row < 83; row++) {
		for (int i = 0; i < IM_ARRAYSIZE(line); i++) {
			line[i] = char('a' + (i + 7 * row + step) % 26);
		}
		ImGui::GetBackgroundDrawList()->AddText(
			{0, float(13 * row)}, IM_COL32_WHITE, line, line + sizeof(line));
	}
}

static void run_frame(imgui_client &client) {
	if (client.program.frames >= LAYOUT_FRAMES) {
		give_input(client, client.program.frames - LAYOUT_FRAMES);
	}
	ImGui_ImplOpenGL3_NewFrame();
	ImGui::NewFrame();
	program_show(client.program);
	if (client.script == IMGUI_FILLS_WITH_TEXT) {
		fill_with_text(client.program.frames % IMGUI_SCRIPT_FRAMES);
	}
	ImGui::Render();
}

imgui_client *imgui_client_create(dmg_tracker *tracker, imgui_script script) {
	const pixman_box32_t bounds = dmg_tracker_bounds(tracker);
	program_create_context({float(bounds.x2), float(bounds.y2)}, 1);
	ImGui_ImplDamage *adapter = ImGui_ImplDamage_Create();
	if (!adapter || !ImGui_ImplOpenGL3_Init("#version 300 es")) {
		return nullptr;
	}
	imgui_client *client = new imgui_client{
		tracker, script, {}, ImGui::GetStyle(), ImColor(115, 140, 153), adapter, {}};
	// The metrics window shows a mean over up to 120 frames.
	for (int i = 0; i < LAYOUT_FRAMES + 8 * IMGUI_SCRIPT_FRAMES; i++) {
		run_frame(*client);
	}
	return client;
}

void imgui_client_update(imgui_client *client, imgui_method method) {
	run_frame(*client);
	const ImDrawData *data = ImGui::GetDrawData();
	if (method == IMGUI_ADAPTER) {
		ImGui_ImplDamage_AddDamage(client->adapter, data, &client->clear_color, client->tracker);
	} else if (method == IMGUI_HASHED_CELLS) {
		client->cells.add_damage(*data, client->clear_color, client->tracker);
	} else {
		dmg_accumulator_add_all(dmg_tracker_damage(client->tracker));
	}
}

void imgui_client_draw(imgui_client *client, imgui_method method, dmg_boxes repaint) {
	ImDrawData *data = ImGui::GetDrawData();
	if (method == IMGUI_ADAPTER) {
		ImGui_ImplDamage_RenderDrawData(client->adapter, data, repaint);
		return;
	}
	const ImVec4 &color = client->clear_color;
	const pixman_box32_t bounds = dmg_tracker_bounds(client->tracker);
	glClearColor(color.x, color.y, color.z, color.w);
	if (memcmp(repaint.items, &bounds, sizeof(bounds)) == 0) {
		glClear(GL_COLOR_BUFFER_BIT);
		ImGui_ImplOpenGL3_RenderDrawData(data);
		return;
	}
	glEnable(GL_SCISSOR_TEST);
	for (size_t i = 0; i < repaint.count; i++) {
		const pixman_box32_t box = repaint.items[i];
		glScissor(box.x1, bounds.y2 - box.y2, box.x2 - box.x1, box.y2 - box.y1);
		glClear(GL_COLOR_BUFFER_BIT);
	}
	glDisable(GL_SCISSOR_TEST);
	client->cells.draw(*data, repaint);
}
