/* An ImGui program with the demo, metrics and style windows, for the tests and the benchmark. */
#ifndef TESTS_IMGUI_PROGRAM_H
#define TESTS_IMGUI_PROGRAM_H

#include <imgui.h>

/* Window titles. */
constexpr const char *DEMO = "Dear ImGui Demo";
constexpr const char *METRICS = "Dear ImGui Metrics/Debugger";
constexpr const char *STYLE = "Style";
constexpr const char *TOOLS = "Tools";

/* The state of its own window, which has a text field, buttons and a plot. */
struct Program {
	char text[64] = "";
	bool focuses_text = false;
	/* Moves the plot. */
	float phase = 0;
	/* Where the last frame put things. */
	ImVec2 buttons[4];
	int frames = 0;
};

/* Makes a current context that reads no file and no clock. */
ImGuiContext *program_create_context(ImVec2 size, float scale);

/* Call between ImGui::NewFrame() and ImGui::Render(). The layout is in proportion to the display.
 */
void program_show(Program &program);

/* The point that lies `offset` from a window's top left corner. */
ImVec2 program_point(const char *window, ImVec2 offset);

#endif
