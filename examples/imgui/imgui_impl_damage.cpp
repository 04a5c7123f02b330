/*
 * Each ImDrawList is compared with a copy from the last frame. If they are equal, its group in the
 * dmg_draw_list is kept; if not, its commands are added as meshes, and the dmg_draw_list finds the
 * triangles that changed. To draw, the copies get new commands, one for each old command and box,
 * with only the indices that touch the box, and go to the stock back end in one call.
 *
 * While nearly everything changes, that only adds to the cost. Most such frames skip the
 * dmg_draw_list and damage everything.
 *
 * SPDX-License-Identifier: MIT
 */
#include "imgui_impl_damage.h"

#include "imgui_impl_opengl3.h"

#include <algorithm>
#include <damage/list.h>
#include <functional>
#include <math.h>
#include <string.h>

/* Either will do: only functions of OpenGL 1.1 are called. */
#if __has_include(<GLES2/gl2.h>)
#include <GLES2/gl2.h>
#else
#include <GL/gl.h>
#endif

#if IMGUI_VERSION_NUM < 18600
#error "imgui_impl_damage needs Dear ImGui 1.86 or later"
#endif
#define HAS_LIST_VECTOR (IMGUI_VERSION_NUM >= 18973)
#define HAS_TEXTURE_DATA (IMGUI_VERSION_NUM >= 19200)
#define HAS_SAMPLER_CALLBACKS (IMGUI_VERSION_NUM >= 19280)

namespace {

/* Further out, a rectangle is not turned into integers, which could overflow. */
constexpr float MAX_COORDINATE = 1 << 20;
/* Memory that this many frames did not need is given back. */
constexpr int TRIM_FRAMES = 512;
/* The most frames in a row that skip the dmg_draw_list. */
constexpr int MAX_SKIPS = 31;
/* Fewer cost little to compare. */
constexpr int MIN_VERTICES_TO_SKIP = 1000;

enum class Kind : uint32_t {
	/* Triangles, in the back end's own GL state. */
	MESH,
	/* The same, sampled with GL_NEAREST. */
	NEAREST_MESH,
	/* Triangles whose pixels are unknown, as after a user's callback. They are drawn whole. */
	UNKNOWN_MESH,
	USER_CALLBACK,
	/* Sets state of the back end's own, and draws nothing. */
	BACKEND_CALLBACK,
};

enum class Change {
	SOME,
	/* Three quarters of the vertices. */
	MOST,
	/* That, and the others' rectangles cover little of the screen. */
	NEARLY_ALL,
};

/* What decides an ImDrawCmd's pixels. It has no padding, so memcmp() can compare it. */
struct Command {
	/* Holds all that it draws. For a mesh this is the scissor. */
	pixman_box32_t box;
	uint64_t texture;
	uint32_t first_vertex, first_index, index_count;
	Kind kind;
};

/* How ImGui's coordinates map to the framebuffer. It has no padding either. */
struct View {
	ImVec2 position, size, scale;
	/* The back end's viewport. It starts at the bottom left, and may not fill the framebuffer. */
	int32_t width, height;
	pixman_box32_t framebuffer;
};

/* An ImDrawList as it was last seen. */
struct Snapshot {
	/* Its index in ImGui_ImplDamage::snapshots, its group's key, and the top half of its tags. */
	int slot = 0;
	/* Its index in ImDrawData::CmdLists, or -1 if the frame does not use it. */
	int position = -1;
	/* After its frame this may dangle, and is only compared. */
	const ImDrawList *source = nullptr;
	ImVector<Command> commands;
	/* The source's vertices and indices. While drawing, also the pieces' indices and commands. */
	ImDrawList copy{nullptr};
	int index_count = 0;
};

/* The part of one command that touches one box. */
struct Piece {
	int position, command;
	uint32_t first_index, index_count;
	pixman_box32_t scissor;
};

} // namespace

struct ImGui_ImplDamage {
	dmg_draw_list *list = nullptr;
	View view = {};
	bool clears = false;
	ImVec4 clear_color;
	ImVector<ImTextureID> damaged_textures;
	ImVector<Snapshot *> snapshots;
	/* The snapshot of each of ImDrawData::CmdLists. */
	ImVector<Snapshot *> frame;

	/* Of the last frame that did not skip the list, if most of it changed, and otherwise 0. */
	double damaged_share = 0;
	int skips_left = 0;
	/* Whether the last frame skipped the list. Catching up gives damage that is of no use. */
	bool list_is_behind = false;
	dmg_accumulator *discarded_damage = nullptr;

	/* The most vertices in a frame since memory was last given back, and in the last frames. */
	int peak_vertices = 0, recent_vertices = 0, recent_frames = 0;

	/* Scratch space. */
	ImVector<Snapshot *> by_source;
	ImVector<Command> commands;
	ImVector<Piece> pieces;
	ImVector<ImDrawList *> lists;
};

namespace {

bool is_empty(pixman_box32_t box) {
	return box.x1 >= box.x2 || box.y1 >= box.y2;
}

pixman_box32_t intersect(pixman_box32_t a, pixman_box32_t b) {
	return {std::max(a.x1, b.x1), std::max(a.y1, b.y1), std::min(a.x2, b.x2), std::min(a.y2, b.y2)};
}

bool same_bytes(const void *a, const void *b, size_t size) {
	return size == 0 || memcmp(a, b, size) == 0;
}

/* Unlike ImVector's assignment, this keeps the memory. Returns whether anything changed. */
template <typename T> bool update(ImVector<T> &copy, const ImVector<T> &source) {
	const size_t size = size_t(source.Size) * sizeof(T);
	if (copy.Size == source.Size && same_bytes(copy.Data, source.Data, size)) {
		return false;
	}
	copy.resize(0);
	copy.resize(source.Size);
	std::copy(source.begin(), source.end(), copy.begin());
	return true;
}

/* ---- Coordinates ---- */

View view_of(const ImDrawData &data, const dmg_tracker *tracker) {
	return {data.DisplayPos, data.DisplaySize, data.FramebufferScale,
		int32_t(data.DisplaySize.x * data.FramebufferScale.x),
		int32_t(data.DisplaySize.y * data.FramebufferScale.y), dmg_tracker_bounds(tracker)};
}

bool is_minimized(const View &view) {
	return view.width <= 0 || view.height <= 0;
}

/* The framebuffer's row in which the viewport begins. */
int32_t viewport_top(const View &view) {
	return view.framebuffer.y2 - view.height;
}

ImVec4 to_viewport(const View &view, const ImVec4 &rect) {
	return {(rect.x - view.position.x) * view.scale.x, (rect.y - view.position.y) * view.scale.y,
		(rect.z - view.position.x) * view.scale.x, (rect.w - view.position.y) * view.scale.y};
}

bool is_in_range(const ImVec4 &rect) {
	return fabsf(rect.x) < MAX_COORDINATE && fabsf(rect.y) < MAX_COORDINATE &&
		fabsf(rect.z) < MAX_COORDINATE && fabsf(rect.w) < MAX_COORDINATE;
}

/* The back end skips a command with such a rectangle. */
bool is_skipped(const ImVec4 &rect) {
	return rect.z <= rect.x || rect.w <= rect.y;
}

/* The back end truncates the bottom left corner and the size, each on its own. */
pixman_box32_t scissor_of(const View &view, const ImVec4 &rect) {
	const int32_t left = int32_t(rect.x);
	const int32_t bottom = view.framebuffer.y2 - int32_t(float(view.height) - rect.w);
	return {left, bottom - int32_t(rect.w - rect.y), left + int32_t(rect.z - rect.x), bottom};
}

/* The inverse. The corner is a quarter of a pixel past its integer, and so is the size. */
ImVec4 scissor_to_clip_rect(const View &view, pixman_box32_t box) {
	const int32_t top = viewport_top(view);
	return {(float(box.x1) + 0.25f) / view.scale.x + view.position.x,
		(float(box.y1 - top) - 0.5f) / view.scale.y + view.position.y,
		(float(box.x2) + 0.5f) / view.scale.x + view.position.x,
		(float(box.y2 - top) - 0.25f) / view.scale.y + view.position.y};
}

/* Holds the rectangle however it is rounded. */
pixman_box32_t outer_box(const View &view, const ImVec4 &rect) {
	const int32_t top = viewport_top(view);
	return {int32_t(floorf(rect.x)) - 1, int32_t(floorf(rect.y)) - 1 + top,
		int32_t(ceilf(rect.z)) + 1, int32_t(ceilf(rect.w)) + 1 + top};
}

/* ---- Finding damage ---- */

uint64_t texture_key(ImTextureID texture) {
	return (uint64_t)(intptr_t)texture; // The type is a pointer or an integer.
}

uint64_t texture_key(const ImDrawCmd &cmd) {
#if HAS_TEXTURE_DATA
	// Such a texture has no id until it is first drawn.
	if (cmd.TexRef._TexData) {
		return uintptr_t(cmd.TexRef._TexData);
	}
#endif
	return texture_key(cmd.GetTexID());
}

#if HAS_TEXTURE_DATA
/* The bounds of a triangle's positions, or of its texture coordinates. */
ImVec4 triangle_bounds(
	const ImDrawVert *vertices, const ImDrawIdx *indices, ImVec2 ImDrawVert::*member) {
	const ImVec2 a = vertices[indices[0]].*member, b = vertices[indices[1]].*member,
				 c = vertices[indices[2]].*member;
	return {std::min({a.x, b.x, c.x}), std::min({a.y, b.y, c.y}), std::max({a.x, b.x, c.x}),
		std::max({a.y, b.y, c.y})};
}

/* Whether filtering from `low` to `high`, clamped to the edge, reads texels of the update. */
bool reads_texels(float low, float high, int size, int first, int count) {
	return (first == 0 || high * float(size) > float(first) - 0.75f) &&
		(first + count == size || low * float(size) < float(first + count) + 0.75f);
}

/* Each new glyph updates the font texture, which nearly everything reads. */
void damage_update(
	const ImGui_ImplDamage &adapter, const ImTextureData &texture, dmg_accumulator *damage) {
	const ImTextureRect &rect = texture.UpdateRect;
	for (const Snapshot *snapshot : adapter.frame) {
		for (const Command &command : snapshot->commands) {
			const ImDrawVert *vertices = snapshot->copy.VtxBuffer.Data + command.first_vertex;
			const ImDrawIdx *indices = snapshot->copy.IdxBuffer.Data + command.first_index;
			for (uint32_t i = 0;
				 command.texture == uintptr_t(&texture) && i + 3 <= command.index_count; i += 3) {
				const ImVec4 uv = triangle_bounds(vertices, indices + i, &ImDrawVert::uv);
				if (reads_texels(uv.x, uv.z, texture.Width, rect.x, rect.w) &&
					reads_texels(uv.y, uv.w, texture.Height, rect.y, rect.h)) {
					const ImVec4 place = to_viewport(
						adapter.view, triangle_bounds(vertices, indices + i, &ImDrawVert::pos));
					dmg_accumulator_add_box(damage,
						is_in_range(place) ? intersect(outer_box(adapter.view, place), command.box)
										   : command.box);
				}
			}
		}
	}
}
#endif

void damage_textures(ImGui_ImplDamage &adapter, const ImDrawData &data, dmg_accumulator *damage) {
	for (const ImTextureID texture : adapter.damaged_textures) {
		dmg_draw_list_damage_texture(adapter.list, texture_key(texture));
	}
#if HAS_TEXTURE_DATA
	for (int i = 0; data.Textures && i < data.Textures->Size; i++) {
		const ImTextureData *texture = (*data.Textures)[i];
		if (texture->Status == ImTextureStatus_WantCreate ||
			adapter.damaged_textures.contains(texture->TexID)) {
			dmg_draw_list_damage_texture(adapter.list, uintptr_t(texture));
		} else if (texture->Status == ImTextureStatus_WantUpdates) {
			damage_update(adapter, *texture, damage);
		}
	}
#else
	IM_UNUSED(data);
	IM_UNUSED(damage);
#endif
}

/* Returns a callback's kind, and sets `state` to the kind of the meshes that follow it. */
Kind follow_callback(ImDrawCallback callback, Kind &state) {
	bool resets = false;
#ifdef ImDrawCallback_ResetRenderState
	resets = callback == ImDrawCallback_ResetRenderState; // NOLINT(performance-no-int-to-ptr)
#endif
#if HAS_SAMPLER_CALLBACKS
	const ImGuiPlatformIO &io = ImGui::GetPlatformIO();
	resets = resets || callback == io.DrawCallback_ResetRenderState;
	const bool is_nearest = callback == io.DrawCallback_SetSamplerNearest;
	if (is_nearest || callback == io.DrawCallback_SetSamplerLinear) {
		if (state != Kind::UNKNOWN_MESH) {
			state = is_nearest ? Kind::NEAREST_MESH : Kind::MESH;
		}
		return Kind::BACKEND_CALLBACK;
	}
#endif
	state = resets ? Kind::MESH : Kind::UNKNOWN_MESH;
	return resets ? Kind::BACKEND_CALLBACK : Kind::USER_CALLBACK;
}

Command describe(const View &view, const ImDrawCmd &cmd, Kind &state) {
	Command command = {{}, texture_key(cmd), cmd.VtxOffset, cmd.IdxOffset, cmd.ElemCount,
		cmd.UserCallback ? follow_callback(cmd.UserCallback, state) : state};
	const ImVec4 rect = to_viewport(view, cmd.ClipRect);
	if (command.kind == Kind::BACKEND_CALLBACK || is_skipped(rect)) {
		return command;
	}
	if (!is_in_range(rect)) {
		command.box = view.framebuffer;
		command.kind = cmd.UserCallback ? Kind::USER_CALLBACK : Kind::UNKNOWN_MESH;
	} else if (cmd.UserCallback) {
		command.box = intersect(outer_box(view, rect), view.framebuffer);
	} else if (cmd.ElemCount > 0) {
		command.box = intersect(scissor_of(view, rect), view.framebuffer);
	}
	return command;
}

bool is_known_mesh(const Command &command) {
	return command.kind == Kind::MESH || command.kind == Kind::NEAREST_MESH;
}

void add_command(ImGui_ImplDamage &adapter, const Snapshot &snapshot, int index) {
	const View &view = adapter.view;
	const Command &command = snapshot.commands[index];
	const uint64_t tag = uint64_t(snapshot.slot) << 32 | uint32_t(index);
	if (is_empty(command.box)) {
		return;
	}
	if (!is_known_mesh(command)) {
		dmg_item item = {};
		item.box = command.box;
		item.tag = tag;
		item.always_changes = true;
		dmg_draw_list_add(adapter.list, &item);
		return;
	}
	dmg_mesh mesh = {};
	mesh.size = sizeof(mesh);
	mesh.vertices = snapshot.copy.VtxBuffer.Data + command.first_vertex;
	mesh.vertex_count = size_t(snapshot.copy.VtxBuffer.Size) - command.first_vertex;
	mesh.vertex_size = sizeof(ImDrawVert);
	mesh.position_offset = offsetof(ImDrawVert, pos);
	mesh.indices = snapshot.copy.IdxBuffer.Data + command.first_index;
	mesh.index_count = command.index_count;
	mesh.index_size = sizeof(ImDrawIdx);
	mesh.scissor = command.box;
	// The viewport's size was truncated, so this is not quite FramebufferScale.
	mesh.scale_x = float(view.width) / view.size.x;
	mesh.scale_y = float(view.height) / view.size.y;
	mesh.origin_x = view.position.x;
	mesh.origin_y = view.position.y - float(viewport_top(view)) / mesh.scale_y;
	if (command.kind != Kind::MESH) {
		mesh.bytes = &command.kind;
		mesh.byte_count = sizeof(command.kind);
	}
	mesh.texture = command.texture;
	mesh.tag = tag;
	mesh.has_flat_fills = true;
	dmg_draw_list_add_mesh(adapter.list, &mesh);
}

void add_group(ImGui_ImplDamage &adapter, const Snapshot &snapshot) {
	dmg_draw_list_begin_group(adapter.list, uint64_t(snapshot.slot));
	for (int i = 0; i < snapshot.commands.Size; i++) {
		add_command(adapter, snapshot, i);
	}
	dmg_draw_list_end_group(adapter.list);
}

/* Returns whether it changed. `state` carries on from one list to the next, as GL's does. */
bool update_snapshot(ImGui_ImplDamage &adapter, Snapshot &snapshot, Kind &state) {
	const ImDrawList &source = *snapshot.source;
	adapter.commands.resize(0);
	for (const ImDrawCmd &cmd : source.CmdBuffer) {
		adapter.commands.push_back(describe(adapter.view, cmd, state));
	}
	bool changed = update(snapshot.commands, adapter.commands);
	changed |= update(snapshot.copy.VtxBuffer, source.VtxBuffer);
	changed |= update(snapshot.copy.IdxBuffer, source.IdxBuffer);
	snapshot.index_count = source.IdxBuffer.Size;
	return changed;
}

/* A quick guess at what changed, from the vertices that are as the last frame had them by index. */
Change guess_change(const ImGui_ImplDamage &adapter, const ImDrawData &data) {
	if (data.CmdListsCount != adapter.frame.Size || data.TotalVtxCount < MIN_VERTICES_TO_SKIP) {
		return Change::SOME;
	}
	int same_vertices = 0;
	float same_area = 0;
	for (int i = 0; i < adapter.frame.Size; i++) {
		const ImVector<ImDrawVert> &now = data.CmdLists[i]->VtxBuffer;
		const ImVector<ImDrawVert> &last = adapter.frame[i]->copy.VtxBuffer;
		// These steps meet three of a rectangle's four vertices together just once.
		for (int j = 0; j + 3 <= std::min(now.Size, last.Size); j += 2) {
			if (!same_bytes(now.Data + j, last.Data + j, 3 * sizeof(ImDrawVert))) {
				continue;
			}
			const ImVec2 a = now.Data[j].pos, b = now.Data[j + 1].pos, c = now.Data[j + 2].pos;
			const bool is_corner = a.y == b.y ? b.x == c.x : a.x == b.x && b.y == c.y;
			same_area += is_corner ? fabsf((c.x - a.x) * (c.y - a.y)) : 0;
			same_vertices += 2;
			if (same_vertices >= data.TotalVtxCount / 4) {
				return Change::SOME;
			}
		}
	}
	const bool is_all = same_area < data.DisplaySize.x * data.DisplaySize.y / 16;
	return is_all ? Change::NEARLY_ALL : Change::MOST;
}

/* From 0 to 1. */
double damaged_share(dmg_accumulator *damage, pixman_box32_t framebuffer) {
	const dmg_boxes boxes = dmg_accumulator_boxes(damage);
	double area = 0;
	for (size_t i = 0; i < boxes.count; i++) {
		const pixman_box32_t box = boxes.items[i];
		area += double(box.x2 - box.x1) * (box.y2 - box.y1);
	}
	return area / std::max(1.0, double(framebuffer.x2) * framebuffer.y2);
}

/* Whether a whole frame costs no more, given the last damage that was really found. */
bool skipping_pays(Change change, double share) {
	return change != Change::SOME && share >= (change == Change::NEARLY_ALL ? 0.5 : 0.8);
}

/* Gives the list the last frame, which the snapshots still hold. */
void catch_up(ImGui_ImplDamage &adapter) {
	for (const Snapshot *snapshot : adapter.frame) {
		add_group(adapter, *snapshot);
	}
	dmg_draw_list_end_frame(adapter.list, adapter.discarded_damage);
}

bool source_is_before(const Snapshot *snapshot, const ImDrawList *source) {
	return std::less<const ImDrawList *>()(snapshot->source, source);
}

/* Gives each list the snapshot that it had, or else one that is spare or new. */
void assign_snapshots(ImGui_ImplDamage &adapter, const ImDrawData &data) {
	const int count = data.CmdListsCount;
	ImVector<Snapshot *> &sorted = adapter.by_source;
	update(sorted, adapter.snapshots);
	std::sort(sorted.begin(), sorted.end(),
		[](const Snapshot *a, const Snapshot *b) { return source_is_before(a, b->source); });
	for (Snapshot *snapshot : sorted) {
		snapshot->position = -1;
	}
	adapter.frame.resize(0);
	for (int i = 0; i < count; i++) {
		Snapshot **found =
			std::lower_bound(sorted.begin(), sorted.end(), data.CmdLists[i], source_is_before);
		const bool matches =
			found != sorted.end() && (*found)->source == data.CmdLists[i] && (*found)->position < 0;
		adapter.frame.push_back(matches ? *found : nullptr);
		if (matches) {
			(*found)->position = i;
		}
	}
	int spare = 0;
	for (int i = 0; i < count; i++) {
		while (!adapter.frame[i]) {
			if (spare == adapter.snapshots.Size) {
				adapter.snapshots.push_back(IM_NEW(Snapshot)());
			}
			Snapshot *snapshot = adapter.snapshots[spare];
			if (snapshot->position < 0) {
				snapshot->slot = spare;
				snapshot->position = i;
				snapshot->source = data.CmdLists[i];
				adapter.frame[i] = snapshot;
			}
			spare++;
		}
	}
}

void free_copies(ImGui_ImplDamage &adapter) {
	for (Snapshot *snapshot : adapter.snapshots) {
		IM_DELETE(snapshot);
	}
	adapter.snapshots.clear();
	adapter.frame.clear();
	adapter.by_source.clear();
	adapter.commands.clear();
	adapter.pieces.clear();
	adapter.lists.clear();
}

/* Returns whether it freed the copies, after frames that were all far smaller than an earlier one.
 */
bool trim(ImGui_ImplDamage &adapter, int vertices) {
	adapter.peak_vertices = std::max(adapter.peak_vertices, vertices);
	adapter.recent_vertices = std::max(adapter.recent_vertices, vertices);
	if (++adapter.recent_frames < TRIM_FRAMES) {
		return false;
	}
	const bool frees = adapter.recent_vertices < adapter.peak_vertices / 4;
	if (frees) {
		free_copies(adapter);
		adapter.peak_vertices = vertices;
	}
	adapter.recent_vertices = adapter.recent_frames = 0;
	return frees;
}

/* ---- Drawing ---- */

/* llvmpipe 22 rounds the colour of a whole clear, but may truncate that of a scissored one. */
float round_to_8_bits(float channel) {
	return (nearbyintf(channel * 255) + 0.01f) / 255;
}

/* Leaves the scissor as it was. */
void clear_boxes(const ImGui_ImplDamage &adapter, dmg_boxes boxes) {
	const ImVec4 &color = adapter.clear_color;
	const bool had_scissor = glIsEnabled(GL_SCISSOR_TEST);
	GLint scissor[4];
	glGetIntegerv(GL_SCISSOR_BOX, scissor);
	glEnable(GL_SCISSOR_TEST);
	glClearColor(round_to_8_bits(color.x), round_to_8_bits(color.y), round_to_8_bits(color.z),
		round_to_8_bits(color.w));
	for (size_t i = 0; i < boxes.count; i++) {
		const pixman_box32_t box = boxes.items[i];
		glScissor(box.x1, adapter.view.framebuffer.y2 - box.y2, box.x2 - box.x1, box.y2 - box.y1);
		glClear(GL_COLOR_BUFFER_BIT);
	}
	glScissor(scissor[0], scissor[1], scissor[2], scissor[3]);
	if (!had_scissor) {
		glDisable(GL_SCISSOR_TEST);
	}
}

/* For a box that the list cannot answer for: every mesh, with all its indices. */
void add_whole_pieces(ImGui_ImplDamage &adapter, pixman_box32_t box) {
	for (const Snapshot *snapshot : adapter.frame) {
		for (int i = 0; i < snapshot->commands.Size; i++) {
			const Command &command = snapshot->commands[i];
			const pixman_box32_t scissor = intersect(command.box, box);
			if (is_known_mesh(command) && !is_empty(scissor)) {
				adapter.pieces.push_back(
					{snapshot->position, i, command.first_index, command.index_count, scissor});
			}
		}
	}
}

void add_pieces(ImGui_ImplDamage &adapter, pixman_box32_t box) {
	dmg_index_ranges ranges;
	if (adapter.list_is_behind ||
		dmg_draw_list_query_indices(adapter.list, box, &ranges) != DMG_OK) {
		add_whole_pieces(adapter, box);
		return;
	}
	for (size_t i = 0; i < ranges.count; i++) {
		const dmg_index_range &range = ranges.items[i];
		if (range.count == 0) {
			continue;
		}
		Snapshot &snapshot = *adapter.snapshots[int(range.tag >> 32)];
		const int index = int(range.tag & UINT32_MAX);
		const Command &command = snapshot.commands[index];
		ImVector<ImDrawIdx> &indices = snapshot.copy.IdxBuffer;
		const int end = indices.Size;
		if (i == 0 || range.tag != ranges.items[i - 1].tag) {
			adapter.pieces.push_back(
				{snapshot.position, index, uint32_t(end), 0, intersect(command.box, box)});
		}
		adapter.pieces.back().index_count += range.count;
		indices.resize(end + int(range.count));
		memcpy(indices.Data + end, indices.Data + command.first_index + range.first,
			range.count * sizeof(ImDrawIdx));
	}
}

/* Stands in for a user's callback, which expects its own list and command. */
void forward_callback(const ImDrawList *, const ImDrawCmd *stand_in) {
	const ImDrawList *source = static_cast<const Snapshot *>(stand_in->UserCallbackData)->source;
	const ImDrawCmd &cmd = source->CmdBuffer[int(stand_in->IdxOffset)];
	cmd.UserCallback(source, &cmd);
}

/* `last_drawn` is the command that the stock back end would have drawn last since any callback. */
void emit_callback(Snapshot &snapshot, int index, const ImDrawCmd *last_drawn) {
	ImVector<ImDrawCmd> &out = snapshot.copy.CmdBuffer;
	if (last_drawn) {
		// A callback inherits this command's scissor and texture, so set them and draw nothing.
		out.push_back(*last_drawn);
		out.back().VtxOffset = out.back().IdxOffset = out.back().ElemCount = 0;
	}
	out.push_back(snapshot.source->CmdBuffer[index]);
	if (snapshot.commands[index].kind == Kind::USER_CALLBACK) {
		out.back().UserCallback = forward_callback;
		out.back().UserCallbackData = &snapshot;
		out.back().IdxOffset = unsigned(index);
	}
}

/* Fills the copies' commands from the sorted pieces. All but the known meshes go through whole. */
void emit_commands(ImGui_ImplDamage &adapter) {
	const Piece *piece = adapter.pieces.begin();
	const ImDrawCmd *last_drawn = nullptr;
	adapter.lists.resize(0);
	for (Snapshot *snapshot : adapter.frame) {
		ImVector<ImDrawCmd> &out = snapshot->copy.CmdBuffer;
		out.resize(0);
		for (int i = 0; i < snapshot->commands.Size; i++) {
			const ImDrawCmd &cmd = snapshot->source->CmdBuffer[i];
			if (cmd.UserCallback) {
				emit_callback(*snapshot, i, last_drawn);
				last_drawn = nullptr;
				continue;
			}
			if (!is_skipped(to_viewport(adapter.view, cmd.ClipRect))) {
				last_drawn = &cmd;
			}
			if (!is_known_mesh(snapshot->commands[i])) {
				out.push_back(cmd);
			}
			for (; piece != adapter.pieces.end() && piece->position == snapshot->position &&
				 piece->command == i;
				 piece++) {
				out.push_back(cmd);
				out.back().ClipRect = scissor_to_clip_rect(adapter.view, piece->scissor);
				out.back().IdxOffset = piece->first_index;
				out.back().ElemCount = piece->index_count;
			}
		}
		if (!out.empty()) {
			adapter.lists.push_back(&snapshot->copy);
		}
	}
}

void draw_lists(ImVector<ImDrawList *> &lists, const ImDrawData &original) {
	ImDrawData data;
	data.Valid = true;
	data.DisplayPos = original.DisplayPos;
	data.DisplaySize = original.DisplaySize;
	data.FramebufferScale = original.FramebufferScale;
	data.CmdListsCount = lists.Size;
	for (const ImDrawList *list : lists) {
		data.TotalVtxCount += list->VtxBuffer.Size;
		data.TotalIdxCount += list->IdxBuffer.Size;
	}
#if HAS_TEXTURE_DATA
	data.Textures = original.Textures;
#endif
#if HAS_LIST_VECTOR
	data.OwnerViewport = original.OwnerViewport;
	data.CmdLists.swap(lists);
	ImGui_ImplOpenGL3_RenderDrawData(&data);
	data.CmdLists.swap(lists);
#else
	data.CmdLists = lists.Data;
	ImGui_ImplOpenGL3_RenderDrawData(&data);
#endif
}

} // namespace

ImGui_ImplDamage *ImGui_ImplDamage_Create() {
	ImGui_ImplDamage *adapter = IM_NEW(ImGui_ImplDamage)();
	if (dmg_draw_list_create(&adapter->list) != DMG_OK ||
		dmg_accumulator_create(0, 0, nullptr, &adapter->discarded_damage) != DMG_OK) {
		ImGui_ImplDamage_Destroy(adapter);
		return nullptr;
	}
	return adapter;
}

void ImGui_ImplDamage_Destroy(ImGui_ImplDamage *adapter) {
	if (adapter) {
		free_copies(*adapter);
		dmg_accumulator_destroy(adapter->discarded_damage);
		dmg_draw_list_destroy(adapter->list);
		IM_DELETE(adapter);
	}
}

void ImGui_ImplDamage_AddDamage(ImGui_ImplDamage *adapter, const ImDrawData *draw_data,
	const ImVec4 *clear_color, dmg_tracker *tracker) {
	dmg_accumulator *damage = dmg_tracker_damage(tracker);
	const View view = view_of(*draw_data, tracker);
	const bool same_view = same_bytes(&view, &adapter->view, sizeof(view));
	adapter->view = view;
	if (is_minimized(view)) {
		return;
	}
	const bool same_clear = clear_color
		? adapter->clears && same_bytes(clear_color, &adapter->clear_color, sizeof(ImVec4))
		: !adapter->clears;
	adapter->clears = clear_color != nullptr;
	adapter->clear_color = clear_color ? *clear_color : ImVec4();
	if (!same_view || !same_clear) {
		dmg_accumulator_add_all(damage);
	}

	const Change change = guess_change(*adapter, *draw_data);
	const bool skips = adapter->skips_left > 0 && skipping_pays(change, adapter->damaged_share);
	if (adapter->list_is_behind && !skips && same_view) {
		catch_up(*adapter);
	}
	adapter->list_is_behind = skips;
	const bool can_keep = !trim(*adapter, draw_data->TotalVtxCount) && same_view;
	assign_snapshots(*adapter, *draw_data);
	Kind state = Kind::MESH;
	for (Snapshot *snapshot : adapter->frame) {
		const bool keeps = !update_snapshot(*adapter, *snapshot, state) && can_keep;
		if (!skips &&
			!(keeps && dmg_draw_list_keep_group(adapter->list, uint64_t(snapshot->slot)))) {
			add_group(*adapter, *snapshot);
		}
	}
	if (skips) {
		adapter->skips_left--;
		dmg_accumulator_add_all(damage);
	} else {
		damage_textures(*adapter, *draw_data, damage);
		dmg_draw_list_end_frame(adapter->list, damage);
		adapter->damaged_share =
			change == Change::SOME ? 0 : damaged_share(damage, view.framebuffer);
		adapter->skips_left = MAX_SKIPS;
	}
	adapter->damaged_textures.resize(0);
}

void ImGui_ImplDamage_RenderDrawData(
	ImGui_ImplDamage *adapter, ImDrawData *draw_data, dmg_boxes repaint) {
	if (repaint.count == 0) {
		return;
	}
	if (adapter->clears) {
		clear_boxes(*adapter, repaint);
	}
	const pixman_box32_t &framebuffer = adapter->view.framebuffer;
	if (is_minimized(adapter->view) ||
		same_bytes(repaint.items, &framebuffer, sizeof(framebuffer))) {
		ImGui_ImplOpenGL3_RenderDrawData(draw_data);
		return;
	}
	adapter->pieces.resize(0);
	for (size_t i = 0; i < repaint.count; i++) {
		add_pieces(*adapter, repaint.items[i]);
	}
	// The boxes are disjoint, so only the order of the commands matters.
	std::sort(adapter->pieces.begin(), adapter->pieces.end(), [](const Piece &a, const Piece &b) {
		return a.position != b.position ? a.position < b.position : a.command < b.command;
	});
	emit_commands(*adapter);
	draw_lists(adapter->lists, *draw_data);
	for (Snapshot *snapshot : adapter->frame) {
		snapshot->copy.IdxBuffer.shrink(snapshot->index_count);
	}
}

void ImGui_ImplDamage_DamageTexture(ImGui_ImplDamage *adapter, ImTextureID texture) {
	if (!adapter->damaged_textures.contains(texture)) {
		adapter->damaged_textures.push_back(texture);
	}
}
