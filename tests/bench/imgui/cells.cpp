#include "cells.h"

#include <algorithm>
#include <imgui_impl_opengl3.h>
#include <string.h>

constexpr int CELL_SIZE = 32;

static uint64_t mix(uint64_t hash, uint64_t value) {
	hash = (hash ^ value) * 0x9e3779b97f4a7c15U;
	return hash ^ (hash >> 32);
}

/* Eight bytes at a time, where lite-xl takes one. */
template <typename T> static uint64_t mix_bytes(uint64_t hash, const T &value) {
	uint64_t words[(sizeof(T) + 7) / 8] = {};
	memcpy(words, &value, sizeof(T));
	for (const uint64_t word : words) {
		hash = mix(hash, word);
	}
	return hash;
}

static pixman_box32_t intersect(pixman_box32_t a, pixman_box32_t b) {
	return {std::max(a.x1, b.x1), std::max(a.y1, b.y1), std::min(a.x2, b.x2), std::min(a.y2, b.y2)};
}

static pixman_box32_t unite(pixman_box32_t a, pixman_box32_t b) {
	return {std::min(a.x1, b.x1), std::min(a.y1, b.y1), std::max(a.x2, b.x2), std::max(a.y2, b.y2)};
}

static bool is_empty(pixman_box32_t box) {
	return box.x1 >= box.x2 || box.y1 >= box.y2;
}

void HashedCells::hash_command(
	const ImDrawList &list, const ImDrawCmd &cmd, pixman_box32_t bounds) {
	const ImVec4 &clip = cmd.ClipRect;
	const int32_t left = int32_t(clip.x), bottom = bounds.y2 - int32_t(float(bounds.y2) - clip.w);
	const pixman_box32_t scissor = intersect(
		bounds, {left, bottom - int32_t(clip.w - clip.y), left + int32_t(clip.z - clip.x), bottom});
	const uint64_t seed = mix_bytes(0, cmd.GetTexID());
	const ImDrawVert *vertices = list.VtxBuffer.Data + cmd.VtxOffset;
	const unsigned end = cmd.IdxOffset + cmd.ElemCount;
	for (unsigned first = cmd.IdxOffset, count; first < end; first += count) {
		const ImDrawIdx *index = list.IdxBuffer.Data + first;
		const bool is_quad = first + 6 <= end && index[3] == index[0] && index[4] == index[2];
		count = is_quad ? 6 : 3;
		const ImDrawVert *corners[] = {vertices + index[0], vertices + index[1],
			vertices + index[2], vertices + index[count - 1]};
		ImVec2 low = corners[0]->pos, high = low;
		uint64_t hash = seed;
		for (const ImDrawVert *corner : corners) {
			low = {std::min(low.x, corner->pos.x), std::min(low.y, corner->pos.y)};
			high = {std::max(high.x, corner->pos.x), std::max(high.y, corner->pos.y)};
			hash = mix(hash, mix_bytes(0, *corner));
		}
		// Truncating rounds down on the screen, and what is off it is clipped.
		const pixman_box32_t box = intersect(scissor,
			{int32_t(low.x), int32_t(low.y), int32_t(high.x + 0.99f), int32_t(high.y + 0.99f)});
		if (is_empty(box)) {
			continue;
		}
		hash = mix_bytes(hash, box);
		quads.push_back({box, first, count});
		for (int y = box.y1 / CELL_SIZE; y <= (box.y2 - 1) / CELL_SIZE; y++) {
			uint64_t *row = cells.data() + y * columns;
			for (int x = box.x1 / CELL_SIZE; x <= (box.x2 - 1) / CELL_SIZE; x++) {
				row[x] = mix(row[x], hash);
			}
		}
	}
	commands.push_back({scissor, quads.size()});
}

/* Grows the newest rectangle that touches this one. */
void HashedCells::push_rect(pixman_box32_t rect) {
	for (auto old = rects.rbegin(); old != rects.rend(); ++old) {
		if (rect.x1 <= old->x2 && rect.x2 >= old->x1 && rect.y1 <= old->y2 && rect.y2 >= old->y1) {
			*old = unite(*old, rect);
			return;
		}
	}
	rects.push_back(rect);
}

void HashedCells::add_damage(
	const ImDrawData &data, const ImVec4 &clear_color, dmg_tracker *tracker) {
	const pixman_box32_t bounds = dmg_tracker_bounds(tracker);
	columns = (bounds.x2 + CELL_SIZE - 1) / CELL_SIZE;
	const int rows = (bounds.y2 + CELL_SIZE - 1) / CELL_SIZE;
	cells.swap(last_cells);
	cells.assign(size_t(columns) * size_t(rows), mix_bytes(0, clear_color));
	last_cells.resize(cells.size());
	quads.clear();
	commands.clear();
	for (int i = 0; i < data.CmdListsCount; i++) {
		for (const ImDrawCmd &cmd : data.CmdLists[i]->CmdBuffer) {
			hash_command(*data.CmdLists[i], cmd, bounds);
		}
	}
	rects.clear();
	for (size_t i = 0; i < cells.size(); i++) {
		if (cells[i] != last_cells[i]) {
			const int x = int(i) % columns * CELL_SIZE, y = int(i) / columns * CELL_SIZE;
			push_rect({x, y, x + CELL_SIZE, y + CELL_SIZE});
		}
	}
	dmg_accumulator_add_boxes(dmg_tracker_damage(tracker), {rects.data(), rects.size()});
}

void HashedCells::draw(ImDrawData &data, dmg_boxes repaint) {
	replacements.resize(size_t(data.CmdListsCount));
	const Command *command = commands.data();
	size_t begin = 0;
	for (int i = 0; i < data.CmdListsCount; i++) {
		const ImDrawList &list = *data.CmdLists[i];
		Replacement &out = replacements[size_t(i)];
		out.commands.resize(0);
		out.indices.resize(0);
		for (ImDrawCmd cmd : list.CmdBuffer) {
			for (size_t j = 0; j < repaint.count; j++) {
				const pixman_box32_t box = intersect(repaint.items[j], command->box);
				cmd.IdxOffset = unsigned(out.indices.Size);
				for (size_t k = begin; !is_empty(box) && k < command->end; k++) {
					if (!is_empty(intersect(quads[k].box, box))) {
						const int count = int(quads[k].index_count);
						out.indices.resize(out.indices.Size + count);
						std::copy_n(list.IdxBuffer.Data + quads[k].first_index, count,
							out.indices.end() - count);
					}
				}
				cmd.ElemCount = unsigned(out.indices.Size) - cmd.IdxOffset;
				cmd.ClipRect = {float(box.x1), float(box.y1), float(box.x2), float(box.y2)};
				if (cmd.ElemCount > 0) {
					out.commands.push_back(cmd);
				}
			}
			begin = command++->end;
		}
	}
	const auto swap_replacements = [&] {
		for (int i = 0; i < data.CmdListsCount; i++) {
			data.CmdLists[i]->CmdBuffer.swap(replacements[size_t(i)].commands);
			data.CmdLists[i]->IdxBuffer.swap(replacements[size_t(i)].indices);
		}
	};
	swap_replacements();
	ImGui_ImplOpenGL3_RenderDrawData(&data);
	swap_replacements();
}
