/* Draws ImGui's frames through the adapter, and compares each with the stock back end's. */
#ifndef TESTS_IMGUI_SCREEN_H
#define TESTS_IMGUI_SCREEN_H

#include <GLES3/gl3.h>
#include <functional>
#include <imgui_impl_damage.h>
#include <vector>

extern "C" {
#include "support/random.h"
#include "support/suite.h"
}

struct ScreenOptions {
	/* In ImGui's units. */
	ImVec2 size = {400, 300};
	float scale = 1;
	/* Buffers take turns, so this is also their age. */
	size_t buffers = 2;
	/* As a window's. llvmpipe has another rasterizer for it. */
	bool is_bgra = false;
};

struct Framebuffer {
	GLuint texture, name;
};

/* An ImGui context and its swap chain. All screens share one surfaceless GL context. */
class Screen {
  public:
	explicit Screen(const ScreenOptions &wanted = {});
	~Screen();
	Screen(const Screen &) = delete;
	Screen &operator=(const Screen &) = delete;

	/* Replaces the buffers, and leaves ImGui's DisplaySize alone. */
	void resize(int32_t width, int32_t height);

	/* Runs a frame and checks the picture on screen. Returns the damage in pixels. */
	int64_t frame(const std::function<void()> &show);

	/* Draws random boxes of the last frame, and checks every pixel inside and outside them. */
	void check_boxes(struct random *random);

	int64_t area() const;

	ImGui_ImplDamage *adapter;
	ImVec4 clear_color = {0.45f, 0.55f, 0.6f, 1};
	/* If not, the screen clears the repaint itself. */
	bool adapter_clears = true;
	ImVec2 display_position;

  private:
	using Pixels = std::vector<uint32_t>;

	Pixels read(const Framebuffer &buffer) const;
	void clear(dmg_boxes boxes, ImVec4 color) const;
	void draw_repaint();
	void expect_pixels(const Pixels &actual, const Pixels &expected) const;
	void delete_buffers();

	ScreenOptions options;
	ImGuiContext *context;
	dmg_tracker *tracker = nullptr;
	/* The swap chain, and after it the buffer for full repaints. */
	std::vector<Framebuffer> buffers;
	size_t front = 0;
	int frames = 0;
	ImDrawData *data = nullptr;
};

#endif
