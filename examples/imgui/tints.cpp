/* Draws a highlight with ImGui's back end, apart from the frame so that it is not itself damage. */
#include "tints.h"

#include "imgui.h"
#include "imgui_impl_opengl3.h"

namespace {

/* Keeps a list's vertices within 16-bit indices. */
constexpr size_t BATCH_BOXES = 8192;

/* ImGui blends colours that are not premultiplied. */
ImU32 straight_color(pixman_color_t color) {
	const float alpha = color.alpha ? static_cast<float>(color.alpha) : 1.0f;
	return ImGui::ColorConvertFloat4ToU32(
		{static_cast<float>(color.red) / alpha, static_cast<float>(color.green) / alpha,
			static_cast<float>(color.blue) / alpha, static_cast<float>(color.alpha) / UINT16_MAX});
}

ImVec2 point(int32_t x, int32_t y) {
	return {static_cast<float>(x), static_cast<float>(y)};
}

void draw_boxes(const pixman_box32_t *boxes, size_t count, ImU32 color, ImVec2 size) {
	ImDrawList list(ImGui::GetDrawListSharedData());
	list._ResetForNewFrame();
	list.PushTextureID(ImGui::GetIO().Fonts->TexID);
	list.PushClipRect({0, 0}, size);
	for (size_t i = 0; i < count; i++) {
		list.AddRectFilled(point(boxes[i].x1, boxes[i].y1), point(boxes[i].x2, boxes[i].y2), color);
	}
	ImDrawData data;
#if IMGUI_VERSION_NUM >= 18973
	data.CmdLists.push_back(&list);
#else
	ImDrawList *lists[] = {&list};
	data.CmdLists = lists;
#endif
	data.CmdListsCount = 1;
	data.DisplaySize = size;
	data.FramebufferScale = {1, 1};
	ImGui_ImplOpenGL3_RenderDrawData(&data);
}

} // namespace

void tints_draw(dmg_highlight *highlight, pixman_box32_t bounds) {
	dmg_tint tint;
	for (size_t index = 0; dmg_highlight_tint(highlight, index, &tint); index++) {
		for (size_t first = 0; first < tint.boxes.count; first += BATCH_BOXES) {
			const size_t left = tint.boxes.count - first;
			draw_boxes(tint.boxes.items + first, left < BATCH_BOXES ? left : BATCH_BOXES,
				straight_color(tint.color), point(bounds.x2, bounds.y2));
		}
	}
}
