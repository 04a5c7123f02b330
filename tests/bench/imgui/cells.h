/*
 * The peer of the ImGui rows: lite-xl's render cache, on triangles. Each quad's hash is mixed into
 * the cells that it overlaps, and cells whose hash changed are merged into rectangles. Only for
 * frames at scale 1 without callbacks.
 */
#ifndef TESTS_BENCH_IMGUI_CELLS_H
#define TESTS_BENCH_IMGUI_CELLS_H

#include <damage/tracker.h>
#include <imgui.h>
#include <vector>

class HashedCells {
  public:
	void add_damage(const ImDrawData &data, const ImVec4 &clear_color, dmg_tracker *tracker);

	/* As ImGui_ImplDamage_RenderDrawData(), after the boxes have been cleared. */
	void draw(ImDrawData &data, dmg_boxes repaint);

  private:
	/* One triangle or two. */
	struct Quad {
		pixman_box32_t box;
		unsigned first_index, index_count;
	};

	/* An ImDrawCmd, whose quads end at `end`. */
	struct Command {
		pixman_box32_t box;
		size_t end;
	};

	void hash_command(const ImDrawList &list, const ImDrawCmd &cmd, pixman_box32_t bounds);
	void push_rect(pixman_box32_t rect);

	int columns = 0;
	std::vector<uint64_t> cells, last_cells;
	std::vector<pixman_box32_t> rects;
	std::vector<Quad> quads;
	std::vector<Command> commands;

	/* What a list's commands and indices are swapped with while it is drawn. */
	struct Replacement {
		ImVector<ImDrawCmd> commands;
		ImVector<ImDrawIdx> indices;
	};
	std::vector<Replacement> replacements;
};

#endif
