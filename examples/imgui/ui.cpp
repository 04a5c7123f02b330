/* The ImGui context, its font and its windows. */
#include "ui.h"

#include "imgui_impl_opengl3.h"

#include <algorithm>
#include <cfloat>
#include <cmath>

namespace {

constexpr float FONT_SIZE = 13;
constexpr int MAX_FONT_DENSITY = 8;
constexpr float GAP = 8, MIN_WIDTH = 330, MAX_WIDTH = 620;
constexpr float CONTROLS_HEIGHT = 132, MAX_STYLE_HEIGHT = 560;
constexpr int PLOT_POINTS = 90;

const char CONTROLS_TITLE[] = "libdamage";
const char STYLE_TITLE[] = "Dear ImGui Style Editor";

/* Cuts a window of this height, and a gap, from the top of `column`. */
Rect take_rows(Rect &column, float height) {
	const Rect rect = {column.position, {column.size.x, std::floor(height)}};
	column.position.y += rect.size.y + GAP;
	column.size.y -= rect.size.y + GAP;
	return rect;
}

/* Tiles the display with as many columns as fit, up to three. */
Layout lay_out(ImVec2 display) {
	const float count = std::min(std::max(std::floor(display.x / (MIN_WIDTH + GAP)), 1.0f), 3.0f);
	const ImVec2 size(std::min(std::floor((display.x - GAP) / count) - GAP, MAX_WIDTH),
		std::floor(display.y) - 2 * GAP);
	const auto column = [&](float index) {
		return Rect{{GAP + index * (size.x + GAP), GAP}, size};
	};
	Rect left = column(0), middle = column(1);
	Layout layout;
	layout.controls =
		take_rows(left, std::min(CONTROLS_HEIGHT, size.y / (count > 1 ? 2.0f : 4.0f)));
	if (count > 1) {
		layout.demo = left;
		const float height = count > 2 ? size.y : size.y * 0.6f;
		layout.style = take_rows(middle, std::min(height, MAX_STYLE_HEIGHT));
		layout.metrics = count > 2 ? column(2) : middle;
	} else {
		const float height = (left.size.y - 2 * GAP) / 3;
		layout.demo = take_rows(left, height);
		layout.style = take_rows(left, std::min(height, MAX_STYLE_HEIGHT));
		layout.metrics = left;
	}
	return layout;
}

/* By name, because the demo window overrides SetNextWindowPos(). */
void place(const char *title, Rect rect) {
	constexpr float least = 1; // Zero would ask for the size of the contents.
	ImGui::SetWindowPos(title, rect.position);
	ImGui::SetWindowSize(title, {std::max(rect.size.x, least), std::max(rect.size.y, least)});
}

/* The font is drawn on a grid of pixels, so only whole multiples keep its shapes and advances. */
void load_font(int density) {
	ImFontAtlas *atlas = ImGui::GetIO().Fonts;
	ImFontConfig config;
	config.SizePixels = FONT_SIZE * static_cast<float>(density);
	config.OversampleH = config.OversampleV = 1;
	config.PixelSnapH = true;
	ImGui_ImplOpenGL3_DestroyFontsTexture();
	atlas->Clear();
	atlas->AddFontDefault(&config)->Scale = 1 / static_cast<float>(density);
	ImGui::GetIO().FontDefault = nullptr;
	ImGui_ImplOpenGL3_CreateFontsTexture();
}

/* The back end truncates length * scale, which must give `pixels` back. */
float display_length(int32_t pixels, float scale) {
	const float length = static_cast<float>(pixels) / scale;
	return static_cast<int32_t>(length * scale) < pixels ? std::nextafter(length, FLT_MAX) : length;
}

ImVec2 item_center() {
	const ImVec2 min = ImGui::GetItemRectMin(), max = ImGui::GetItemRectMax();
	return {(min.x + max.x) / 2, (min.y + max.y) / 2};
}

float plot_value(void *phase, int index) {
	const float x = *static_cast<const float *>(phase) + static_cast<float>(index) * 0.1f;
	return std::sin(x) * 0.6f + std::sin(3 * x) * 0.3f;
}

void show_help() {
#if IMGUI_VERSION_NUM >= 18900
	const bool is_hovered = ImGui::IsItemHovered(ImGuiHoveredFlags_DelayNormal);
#else
	const bool is_hovered = ImGui::IsItemHovered();
#endif
	if (is_hovered) {
		ImGui::SetTooltip(
			"Only what changed is drawn and sent.\nHighlight tints it. Ctrl+Q quits.");
	}
}

void show_controls(Ui &ui) {
	if (ui.animates) {
		constexpr float period = 6.2831853f;
		ui.plot_phase = std::fmod(ui.plot_phase + 3 * ImGui::GetIO().DeltaTime, period);
	}
	if (ImGui::Begin(CONTROLS_TITLE)) {
		ImGui::SetNextItemWidth(-FLT_MIN);
		ImGui::InputTextWithHint("##text", "Type here", ui.text, sizeof(ui.text));
		ui.field_center = item_center();
		ImGui::Checkbox("Animate", &ui.animates);
		ui.animate_center = item_center();
		ImGui::SameLine();
		ImGui::Checkbox("Highlight", &ui.highlights);
		ImGui::SameLine();
		ImGui::TextDisabled("(?)");
		ui.help_center = item_center();
		show_help();
		ImGui::PlotLines("##plot", plot_value, &ui.plot_phase, PLOT_POINTS, 0, nullptr, -1, 1,
			{ImGui::GetContentRegionAvail().x, 48});
	}
	ImGui::End();
}

void show_style(Ui &ui) {
	if (ImGui::Begin(STYLE_TITLE)) {
		ImGui::ShowStyleEditor();
	}
	ui.style_position = ImGui::GetWindowPos();
	ui.style_scroll = ImGui::GetScrollY();
	ImGui::End();
}

} // namespace

bool ui_start() {
	ImGui::CreateContext();
	ImGui::GetIO().IniFilename = nullptr;
	if (!ImGui_ImplOpenGL3_Init()) {
		ImGui::DestroyContext();
		return false;
	}
	// Creates the shaders, which is all that this call ever does.
	ImGui_ImplOpenGL3_NewFrame();
	return true;
}

void ui_stop() {
	ImGui_ImplOpenGL3_Shutdown();
	ImGui::DestroyContext();
}

bool ui_resize(Ui &ui, int32_t width, int32_t height, float scale) {
	const bool is_first = ui.scale == 0;
	ImGuiIO &io = ImGui::GetIO();
	ui.scale = scale;
	io.DisplaySize = {display_length(width, scale), display_length(height, scale)};
	io.DisplayFramebufferScale = {scale, scale};
	const int density = std::min(static_cast<int>(std::ceil(scale)), MAX_FONT_DENSITY);
	const bool has_new_font = density != ui.font_density;
	if (has_new_font) {
		ui.font_density = density;
		load_font(density);
	}
	if (is_first) {
		// A window has to exist to be placed.
		ui_build(ui, 0, 0);
	}
	ui.layout = lay_out(io.DisplaySize);
	place(CONTROLS_TITLE, ui.layout.controls);
	place("Dear ImGui Demo", ui.layout.demo);
	place(STYLE_TITLE, ui.layout.style);
	place("Dear ImGui Metrics/Debugger", ui.layout.metrics);
	// Scroll bars and wrapped text follow a new size one frame late.
	ui_build(ui, 0, 0);
	return has_new_font;
}

void ui_build(Ui &ui, float seconds, float frame_rate) {
	constexpr float least_seconds = 1e-6f; // ImGui refuses zero.
	ImGui::GetIO().DeltaTime = std::max(seconds, least_seconds);
	ImGui::NewFrame();
	// ImGui's own average differs in each frame, so showing it would ask for frames without end.
	ImGui::GetIO().Framerate = frame_rate;
	ImGui::ShowMetricsWindow();
	show_style(ui);
	ImGui::ShowDemoWindow();
	show_controls(ui);
	ImGui::Render();
}
