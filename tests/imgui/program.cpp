#include "program.h"

#include <imgui_internal.h>
#include <initializer_list>
#include <math.h>

ImGuiContext *program_create_context(ImVec2 size, float scale) {
	ImGuiContext *context = ImGui::CreateContext();
	ImGui::SetCurrentContext(context);
	ImGuiIO &io = ImGui::GetIO();
	io.IniFilename = nullptr;
	io.DisplaySize = size;
	io.DisplayFramebufferScale = {scale, scale};
	io.DeltaTime = 1.0f / 60;
	return context;
}

static float plot_value(void *program, int index) {
	const float x = float(index) * 0.1f + static_cast<Program *>(program)->phase;
	return sinf(x) + 0.4f * sinf(2.7f * x);
}

static void show_tools(Program &program) {
	ImGui::Begin(TOOLS);
	if (program.focuses_text) {
		ImGui::SetKeyboardFocusHere();
		program.focuses_text = false;
	}
	ImGui::InputText("text", program.text, sizeof(program.text));
	const char *const labels[] = {"Open", "Save", "Undo", "Redo"};
	for (int i = 0; i < 4; i++) {
		ImGui::Button(labels[i]);
		program.buttons[i] = {ImGui::GetItemRectMin().x + 5, ImGui::GetItemRectMin().y + 5};
		ImGui::SameLine();
	}
	ImGui::NewLine();
	ImGui::PlotLines("plot", plot_value, &program, 120, 0, nullptr, -1.5f, 1.5f, {0, 80});
	ImGui::End();
}

/* The rectangle is in pixels of 1080p. */
static void place(const char *window, float x, float y, float width, float height) {
	const ImVec2 display = ImGui::GetIO().DisplaySize;
	const ImVec2 unit = {display.x / 1920, display.y / 1080};
	ImGui::SetWindowPos(window, {x * unit.x, y * unit.y});
	ImGui::SetWindowSize(window, {width * unit.x, height * unit.y});
}

static void open_sections_of_demo() {
	ImGui::Begin(DEMO);
	for (const char *section : {"Widgets", "Basic"}) {
		ImGui::GetStateStorage()->SetBool(ImGui::GetID(section), true);
	}
	ImGui::End();
}

void program_show(Program &program) {
	ImGui::ShowDemoWindow();
	ImGui::ShowMetricsWindow();
	ImGui::Begin(STYLE);
	ImGui::ShowStyleEditor();
	ImGui::End();
	show_tools(program);
	if (program.frames++ == 0) {
		place(STYLE, 40, 20, 550, 680);
		// Where ImGui puts it.
		place(DEMO, 650, 20, 550, 680);
		place(METRICS, 1300, 20, 550, 400);
		place(TOOLS, 1300, 460, 550, 400);
		open_sections_of_demo();
	}
}

ImVec2 program_point(const char *window, ImVec2 offset) {
	const ImVec2 corner = ImGui::FindWindowByName(window)->Pos;
	return {corner.x + offset.x, corner.y + offset.y};
}
