#include "screen.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES2/gl2ext.h>
#include <algorithm>
#include <imgui_impl_opengl3.h>
#include <string>

#include "program.h"

static void start_gl() {
	if (eglGetCurrentContext()) {
		return;
	}
	setenv("LIBGL_ALWAYS_SOFTWARE", "1", 1);
	EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr);
	ck_assert(eglInitialize(display, nullptr, nullptr));
	const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE};
	EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, nullptr, version);
	ck_assert(context && eglMakeCurrent(display, nullptr, nullptr, context));
}

Screen::Screen(const ScreenOptions &wanted)
	: adapter(ImGui_ImplDamage_Create()), options(wanted),
	  context(program_create_context(wanted.size, wanted.scale)) {
	ck_assert_ptr_nonnull(adapter);
	start_gl();
	ck_assert(ImGui_ImplOpenGL3_Init("#version 300 es"));
	assert_ok(dmg_tracker_create(1, 1, nullptr, &tracker));
	resize(int32_t(options.size.x * options.scale), int32_t(options.size.y * options.scale));
}

Screen::~Screen() {
	ImGui::SetCurrentContext(context);
	delete_buffers();
	dmg_tracker_destroy(tracker);
	ImGui_ImplDamage_Destroy(adapter);
	ImGui_ImplOpenGL3_Shutdown();
	ImGui::DestroyContext(context);
}

void Screen::delete_buffers() {
	for (const Framebuffer &buffer : buffers) {
		glDeleteFramebuffers(1, &buffer.name);
		glDeleteTextures(1, &buffer.texture);
	}
}

void Screen::resize(int32_t width, int32_t height) {
	delete_buffers();
	buffers.resize(options.buffers + 1);
	const GLenum format = options.is_bgra ? GL_BGRA_EXT : GL_RGBA;
	for (Framebuffer &buffer : buffers) {
		glGenTextures(1, &buffer.texture);
		glBindTexture(GL_TEXTURE_2D, buffer.texture);
		glTexImage2D(
			GL_TEXTURE_2D, 0, GLint(format), width, height, 0, format, GL_UNSIGNED_BYTE, nullptr);
		glGenFramebuffers(1, &buffer.name);
		glBindFramebuffer(GL_FRAMEBUFFER, buffer.name);
		glFramebufferTexture2D(
			GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, buffer.texture, 0);
		ck_assert_uint_eq(glCheckFramebufferStatus(GL_FRAMEBUFFER), GL_FRAMEBUFFER_COMPLETE);
	}
	assert_ok(dmg_tracker_resize(tracker, width, height));
}

int64_t Screen::area() const {
	const pixman_box32_t bounds = dmg_tracker_bounds(tracker);
	return int64_t(bounds.x2) * bounds.y2;
}

/* The bottom row comes first. */
Screen::Pixels Screen::read(const Framebuffer &buffer) const {
	const pixman_box32_t bounds = dmg_tracker_bounds(tracker);
	Pixels pixels(static_cast<size_t>(area()));
	glBindFramebuffer(GL_FRAMEBUFFER, buffer.name);
	glReadPixels(0, 0, bounds.x2, bounds.y2, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data());
	return pixels;
}

void Screen::clear(dmg_boxes boxes, ImVec4 color) const {
	glClearColor(color.x, color.y, color.z, color.w);
	glEnable(GL_SCISSOR_TEST);
	for (size_t i = 0; i < boxes.count; i++) {
		const pixman_box32_t box = boxes.items[i];
		glScissor(
			box.x1, dmg_tracker_bounds(tracker).y2 - box.y2, box.x2 - box.x1, box.y2 - box.y1);
		glClear(GL_COLOR_BUFFER_BIT);
	}
	glDisable(GL_SCISSOR_TEST);
}

void Screen::expect_pixels(const Pixels &actual, const Pixels &expected) const {
	if (actual == expected) {
		return;
	}
	const pixman_box32_t bounds = dmg_tracker_bounds(tracker);
	const auto wrong = std::mismatch(actual.begin(), actual.end(), expected.begin());
	const int index = int(wrong.first - actual.begin());
	ck_abort_msg("frame %d has %08x at %d, %d, and a full repaint has %08x", frames, *wrong.first,
		index % bounds.x2, bounds.y2 - 1 - index / bounds.x2, *wrong.second);
}

template <typename T> static void append(std::string &bytes, const T *items, int count) {
	bytes.append(reinterpret_cast<const char *>(items), size_t(count) * sizeof(T));
}

static std::string all_bytes(const ImDrawData &data) {
	std::string bytes;
	append(bytes, &data, 1);
	for (int i = 0; i < data.CmdListsCount; i++) {
		const ImDrawList *list = data.CmdLists[i];
		append(bytes, list, 1);
		append(bytes, list->CmdBuffer.Data, list->CmdBuffer.Size);
		append(bytes, list->IdxBuffer.Data, list->IdxBuffer.Size);
		append(bytes, list->VtxBuffer.Data, list->VtxBuffer.Size);
	}
	return bytes;
}

/* The installed ImGui writes 16-bit indices and offsets, even if this program was compiled for 32.
 */
static void widen_indices(const ImDrawData &data) {
	for (int i = 0; sizeof(ImDrawIdx) == 4 && i < data.CmdListsCount; i++) {
		ImVector<ImDrawIdx> &indices = data.CmdLists[i]->IdxBuffer;
		const uint16_t *narrow = reinterpret_cast<const uint16_t *>(indices.Data);
		ImVector<ImDrawIdx> wide;
		wide.resize(indices.Size);
		std::copy(narrow, narrow + indices.Size, wide.begin());
		for (ImDrawCmd &cmd : data.CmdLists[i]->CmdBuffer) {
			for (unsigned j = 0; j < cmd.ElemCount; j++) {
				wide.Data[cmd.IdxOffset + j] += ImDrawIdx(cmd.VtxOffset);
			}
			cmd.VtxOffset = 0;
		}
		indices.swap(wide);
	}
}

void Screen::draw_repaint() {
	front = (front + 1) % options.buffers;
	dmg_frame *open = nullptr;
	assert_ok(dmg_tracker_begin_buffer(tracker, &buffers[front], &open));
	const dmg_boxes repaint = dmg_frame_repaint_cover(open, DMG_GL_MESH_BUDGET).boxes;
	glBindFramebuffer(GL_FRAMEBUFFER, buffers[front].name);
	if (!adapter_clears) {
		clear(repaint, clear_color);
	}
	ImGui_ImplDamage_RenderDrawData(adapter, data, repaint);
	ck_assert(!glIsEnabled(GL_SCISSOR_TEST));
	assert_ok(dmg_frame_commit(open));
}

int64_t Screen::frame(const std::function<void()> &show) {
	frames++;
	ImGui::SetCurrentContext(context);
	ImGui_ImplOpenGL3_NewFrame();
	ImGui::NewFrame();
	show();
	ImGui::Render();
	data = ImGui::GetDrawData();
	data->DisplayPos = display_position;
	widen_indices(*data);

	const std::string before = all_bytes(*data);
	ImGui_ImplDamage_AddDamage(adapter, data, adapter_clears ? &clear_color : nullptr, tracker);
	const dmg_boxes boxes = dmg_accumulator_boxes(dmg_tracker_damage(tracker));
	int64_t damage = 0;
	for (const pixman_box32_t *box = boxes.items; box != boxes.items + boxes.count; box++) {
		damage += int64_t(box->x2 - box->x1) * (box->y2 - box->y1);
	}
	if (damage > 0) {
		draw_repaint();
	}
	ck_assert(all_bytes(*data) == before);

	if (data->DisplaySize.x > 0) {
		const pixman_box32_t bounds = dmg_tracker_bounds(tracker);
		glBindFramebuffer(GL_FRAMEBUFFER, buffers.back().name);
		clear({&bounds, 1}, clear_color);
		ImGui_ImplOpenGL3_RenderDrawData(data);
		expect_pixels(read(buffers[front]), read(buffers.back()));
	}
	return damage;
}

void Screen::check_boxes(struct random *random) {
	const pixman_box32_t bounds = dmg_tracker_bounds(tracker);
	const Pixels full = read(buffers.back());
	Pixels expected(full.size(), 0);
	std::vector<pixman_box32_t> boxes;
	for (int32_t y = 0; y < bounds.y2;) {
		const int32_t y2 = std::min(y + random_between(random, 1, 60), bounds.y2);
		for (int32_t x = 0; x < bounds.x2;) {
			const int32_t x2 = std::min(x + random_between(random, 1, 150), bounds.x2);
			if (random_one_in(random, 2)) {
				boxes.push_back({x, y, x2, y2});
			}
			x = x2;
		}
		y = y2;
	}
	for (const pixman_box32_t &box : boxes) {
		for (int32_t y = box.y1; y < box.y2; y++) {
			const int32_t start = (bounds.y2 - 1 - y) * bounds.x2 + box.x1;
			std::copy_n(full.begin() + start, box.x2 - box.x1, expected.begin() + start);
		}
	}
	clear({&bounds, 1}, {0, 0, 0, 0});
	ImGui_ImplDamage_RenderDrawData(adapter, data, {boxes.data(), boxes.size()});
	expect_pixels(read(buffers.back()), expected);
}
