/* What the adapter asks of GL, the back end and the heap. GL and the back end only count calls. */
#include <GLES2/gl2.h>
#include <imgui_impl_damage.h>
#include <imgui_impl_opengl3.h>

#include "program.h"

extern "C" {
#include "support/heap.h"
#include "support/suite.h"
}

static struct { int gl, backend, indices; } calls;

void glClear(GLbitfield) {
	calls.gl++;
}

void glClearColor(GLfloat, GLfloat, GLfloat, GLfloat) {
	calls.gl++;
}

void glDisable(GLenum) {
	calls.gl++;
}

void glEnable(GLenum) {
	calls.gl++;
}

void glGetIntegerv(GLenum, GLint *data) {
	calls.gl++;
	memset(data, 0, 4 * sizeof(*data));
}

GLboolean glIsEnabled(GLenum) {
	calls.gl++;
	return GL_FALSE;
}

void glScissor(GLint, GLint, GLsizei, GLsizei) {
	calls.gl++;
}

void ImGui_ImplOpenGL3_RenderDrawData(ImDrawData *draw_data) {
	calls.backend++;
#if IMGUI_VERSION_NUM >= 19200
	ImGui::GetIO().Fonts->TexData->SetStatus(ImTextureStatus_OK);
#endif
	for (int i = 0; i < draw_data->CmdListsCount; i++) {
		for (const ImDrawCmd &cmd : draw_data->CmdLists[i]->CmdBuffer) {
			calls.indices += int(cmd.ElemCount);
		}
	}
}

static ImGui_ImplDamage *adapter;
static dmg_tracker *tracker;
static Program program;

static void set_up() {
	program_create_context({1920, 1080}, 1);
	unsigned char *pixels;
	int width, height;
	ImGui::GetIO().Fonts->GetTexDataAsAlpha8(&pixels, &width, &height);
	adapter = ImGui_ImplDamage_Create();
	assert_ok(dmg_tracker_create(1920, 1080, nullptr, &tracker));
	program = {};
}

static void tear_down() {
	dmg_tracker_destroy(tracker);
	ImGui_ImplDamage_Destroy(adapter);
	ImGui::DestroyContext();
}

/* Returns what the adapter and the library did on the heap. */
static heap_stats finish_frame() {
	const ImVec4 black = {0, 0, 0, 1};
	ImGui::Render();
	calls = {};
	heap_watch(HEAP_UNLIMITED);
	ImGui_ImplDamage_AddDamage(adapter, ImGui::GetDrawData(), &black, tracker);
	dmg_frame *frame;
	if (!dmg_accumulator_is_empty(dmg_tracker_damage(tracker)) &&
		dmg_tracker_begin_age(tracker, 2, &frame) == DMG_OK) {
		ImGui_ImplDamage_RenderDrawData(adapter, ImGui::GetDrawData(),
			dmg_frame_repaint_cover(frame, DMG_GL_MESH_BUDGET).boxes);
		dmg_frame_commit(frame);
	}
	return heap_stop();
}

/* Returns the allocations. */
static int64_t run_frames(int count, void (*step)(int frame)) {
	int64_t requests = 0;
	for (int i = 0; i < count; i++) {
		step(i);
		ImGui::NewFrame();
		program_show(program);
		requests += finish_frame().requests;
	}
	return requests;
}

static void rest(int) {
}

static void hover(int frame) {
	ImGui::GetIO().MousePos = program.buttons[frame % 4];
}

static void drag_beside_plot(int frame) {
	program.phase = float(frame % 10);
	ImGui::SetWindowPos(DEMO, {float(500 + frame % 10 * 7), 40});
}

START_TEST(an_unchanged_frame_makes_no_call) {
	run_frames(1, rest);
	ck_assert(calls.gl > 0 && calls.backend == 1);
	// The metrics window shows a mean over up to 120 frames, and recent allocations.
	run_frames(130, rest);
	ck_assert(calls.gl == 0 && calls.backend == 0);
}
END_TEST

START_TEST(a_small_change_draws_few_triangles_in_one_call) {
	run_frames(20, hover);
	ck_assert_int_eq(calls.backend, 1);
	ck_assert(calls.indices > 0 && calls.indices < ImGui::GetDrawData()->TotalIdxCount / 20);
}
END_TEST

START_TEST(a_steady_frame_allocates_nothing) {
	ck_assert_int_gt(run_frames(150, drag_beside_plot), 0);
	ck_assert_int_eq(run_frames(50, drag_beside_plot), 0);
	ck_assert_int_eq(calls.backend, 1);
}
END_TEST

START_TEST(memory_of_a_burst_is_given_back) {
	int64_t held = 0, peak = 0;
	for (int frame = 0; frame < 1600; frame++) {
		ImGui::NewFrame();
		for (int i = 0; i < (frame == 1 ? 16000 : 10); i++) {
			const float x = float((i + frame) % 1000);
			ImGui::GetBackgroundDrawList()->AddRectFilled({x, 0}, {x + 1, 1}, IM_COL32_WHITE);
		}
		held += finish_frame().growth;
		peak = held > peak ? held : peak;
		ck_assert_int_eq(calls.backend, 1);
	}
	ck_assert_int_lt(held, peak / 10);
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_checked_fixture(tests, set_up, tear_down);
	tcase_add_test(tests, an_unchanged_frame_makes_no_call);
	tcase_add_test(tests, a_small_change_draws_few_triangles_in_one_call);
	tcase_add_test(tests, a_steady_frame_allocates_nothing);
	tcase_add_test(tests, memory_of_a_burst_is_given_back);
}
