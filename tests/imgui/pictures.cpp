/* The adapter's partial frames against the stock back end's full ones, pixel for pixel. */
#include <string.h>

#include "program.h"
#include "screen.h"

static const ScreenOptions screens[] = {
	{{640, 400}, 1, 1, false},
	{{483, 301}, 1.25f, 2, true},
	{{421, 283}, 1.5f, 3, false},
	{{400, 260}, 2, 2, true},
};

static ImTextureID to_id(GLuint texture) {
	return (ImTextureID)(intptr_t)texture; // NOLINT(performance-no-int-to-ptr)
}

static void begin_window(const char *title, ImVec2 position, ImVec2 size) {
	ImGui::SetNextWindowPos(position);
	ImGui::SetNextWindowSize(size);
	ImGui::Begin(title);
}

static void show_counter(int count) {
	begin_window("Counter", {150, 40}, {200, 100});
	ImGui::Text("%d", count);
	ImGui::End();
}

/* ImGui lays a new window out in its first frames. */
static void settle(Screen &screen, const std::function<void()> &show) {
	for (int i = 0; i < 3; i++) {
		screen.frame(show);
	}
	ck_assert_int_eq(screen.frame(show), 0);
}

static void show_table(int step) {
	ImGui::SetNextWindowPos({20, 150}, ImGuiCond_Once);
	ImGui::SetNextWindowSize({230, 100}, ImGuiCond_Once);
	ImGui::Begin("Table");
	if (ImGui::BeginTable("table", 3,
			ImGuiTableFlags_Borders | ImGuiTableFlags_Resizable | ImGuiTableFlags_RowBg |
				ImGuiTableFlags_ScrollY)) {
		ImGui::TableSetupScrollFreeze(1, 1);
		for (int i = 0; i < 60; i++) {
			ImGui::TableNextColumn();
			ImGui::Text("cell %d of many", i == 4 ? step / 7 : i);
		}
		ImGui::EndTable();
	}
	if (step % 30 == 12) {
		ImGui::OpenPopup("popup");
	}
	if (ImGui::BeginPopup("popup")) {
		ImGui::MenuItem("Cut");
		ImGui::MenuItem("Paste");
		if (step % 30 == 17) {
			ImGui::CloseCurrentPopup();
		}
		ImGui::EndPopup();
	}
	ImGui::End();
}

/* Each gesture takes eight frames. */
static void give_input(Program &program, struct random *random, int step) {
	static const char *const windows[] = {DEMO, STYLE, TOOLS, METRICS, "Table"};
	ImGuiIO &io = ImGui::GetIO();
	const char *window = windows[step / 8 % LENGTH(windows)];
	const int phase = step % 8;
	switch (step / 8 % 4) {
	case 0: // Raise and drag.
		io.MousePos = phase == 0 ? program_point(window, {60, 8})
								 : ImVec2(io.MousePos.x + random_float(random, -20, 20),
									   io.MousePos.y + random_float(random, 0, 12));
		io.MouseDown[0] = phase < 7;
		break;
	case 1: // Scroll.
		io.MousePos = program_point(window, {30, 60});
		io.MouseWheel = random_float(random, -1, 0.5f);
		break;
	case 2: // Type beside a moving plot.
		program.focuses_text = phase == 0;
		program.phase += 0.3f;
		io.AddInputCharacter(unsigned(random_between(random, 'a', 'z')));
		break;
	default: // Hover and click.
		if (phase % 2 == 0) {
			io.MousePos =
				program_point(window, {random_float(random, 5, 90), random_float(random, 22, 90)});
		}
		io.MouseDown[0] = phase % 4 == 2;
	}
}

START_TEST(scripted_input_equals_full_repaints) {
	Screen screen(screens[_i]);
	Program program;
	struct random random = {uint64_t(_i)};
	const int steps = test_rounds(72);
	int partial_frames = 0;
	for (int step = 0; step < steps; step++) {
		const int64_t damage = screen.frame([&] {
			program_show(program);
			show_table(step);
		});
		partial_frames += damage > 0 && damage < screen.area() / 2;
		if (step % 24 == 10) {
			screen.check_boxes(&random);
		}
		give_input(program, &random, step);
	}
	ck_assert_int_ge(partial_frames, steps / 2);
}
END_TEST

START_TEST(damage_is_only_what_changed) {
	Screen screen;
	int count = 1;
	const auto show = [&] {
		begin_window("Below", {10, 10}, {160, 200});
		ImGui::End();
		show_counter(count);
	};
	settle(screen, show);
	count++;
	const int64_t glyph = screen.frame(show);
	ck_assert(glyph > 0 && glyph <= 9 * 15);

	// The two titles change colour, and the windows overlap by 20 x 100.
	ImGui::SetWindowFocus("Below");
	const int64_t raised = screen.frame(show);
	ck_assert(raised >= 20 * 100 && raised <= 22 * 102 + (162 + 202) * 21);
}
END_TEST

START_TEST(a_moved_background_damages_only_its_edges) {
	Screen screen(screens[_i]);
	struct random random = {4};
	ImVec2 low = {40, 30}, high = {300, 220};
	ImU32 corner = IM_COL32(200, 0, 0, 128);
	const auto show = [&] {
		const ImU32 color = IM_COL32(200, 0, 0, 128);
		ImDrawList *list = ImGui::GetBackgroundDrawList();
		list->AddCircleFilled({170, 120}, 60, IM_COL32(0, 200, 0, 200));
		list->AddRectFilledMultiColor(low, high, color, color, corner, color);
	};
	const auto move = [&] {
		for (float *edge : {&low.x, &low.y, &high.x, &high.y}) {
			*edge += random_float(&random, -3, 3);
		}
		return float(screen.frame(show)) / (screens[_i].scale * screens[_i].scale);
	};
	screen.frame(show);
	for (int i = 0; i < 5; i++) {
		ck_assert(move() < 5000);
	}
	// A gradient's pixels depend on its corners.
	corner = IM_COL32_WHITE;
	for (int i = 0; i < 2; i++) {
		ck_assert(move() > 30000);
	}
}
END_TEST

START_TEST(follows_the_display) {
	Screen screen({{401, 301}, 1.25f, 2, false});
	ImGuiIO &io = ImGui::GetIO();
	struct random random = {1};
	int count = 0;
	const auto show = [&] { show_counter(count); };
	const auto expect_whole_then_partial = [&] {
		ck_assert_int_eq(screen.frame(show), screen.area());
		settle(screen, show);
		for (int i = 0; i < 3; i++) {
			count++;
			ck_assert_int_lt(screen.frame(show), 1000);
		}
		screen.check_boxes(&random);
	};
	expect_whole_then_partial();
	screen.clear_color = {0.1f, 0, 0.2f, 0.5f};
	expect_whole_then_partial();
	screen.display_position = {100.5f, -30};
	expect_whole_then_partial();
	io.DisplayFramebufferScale = {1.5f, 1.75f};
	io.DisplaySize = {300, 200};
	screen.resize(450, 350);
	expect_whole_then_partial();
	// As while a window is resized: the framebuffer is larger than ImGui thinks, then smaller.
	screen.resize(470, 391);
	expect_whole_then_partial();
	screen.resize(400, 333);
	expect_whole_then_partial();

	io.DisplaySize = {0, 0};
	ck_assert_int_eq(screen.frame(show), 0);
	io.DisplaySize = {300, 200};
	expect_whole_then_partial();

	ck_assert_int_gt(screen.frame([] {}), 0);
	ck_assert_int_eq(screen.frame([] {}), 0);
	screen.adapter_clears = false;
	ck_assert_int_eq(screen.frame(show), screen.area());
	count++;
	ck_assert_int_lt(screen.frame(show), 1000);
}
END_TEST

static void fill_texture(GLuint texture, uint32_t color) {
	const uint32_t texels[] = {color, ~color | IM_COL32_A_MASK, color, color};
	glBindTexture(GL_TEXTURE_2D, texture);
	glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
	glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 2, 2, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
}

START_TEST(follows_textures) {
	Screen screen;
	GLuint textures[2];
	glGenTextures(2, textures);
	fill_texture(textures[0], IM_COL32(255, 0, 0, 255));
	fill_texture(textures[1], IM_COL32(0, 255, 0, 128));
	int shown = 0;
	const auto show = [&] {
		begin_window("Images", {10, 10}, {200, 200});
		ImGui::Image(to_id(textures[shown]), {40, 30});
		ImGui::End();
	};
	const auto expect_image_damaged = [&] {
		const int64_t damage = screen.frame(show);
		ck_assert(damage >= 40 * 30 && damage <= 42 * 32);
	};
	settle(screen, show);
	shown = 1;
	expect_image_damaged();
	fill_texture(textures[1], IM_COL32(0, 0, 255, 255));
	ImGui_ImplDamage_DamageTexture(screen.adapter, to_id(textures[1]));
	expect_image_damaged();
	ImGui_ImplDamage_DamageTexture(screen.adapter, to_id(textures[0]));
	ck_assert_int_eq(screen.frame(show), 0);

#if IMGUI_VERSION_NUM >= 19200
	const ImTextureID font = ImGui::GetIO().Fonts->TexRef.GetTexID();
#else
	const ImTextureID font = ImGui::GetIO().Fonts->TexID;
#endif
	fill_texture(GLuint((intptr_t)font), IM_COL32(255, 255, 0, 255));
	ImGui_ImplDamage_DamageTexture(screen.adapter, font);
	ck_assert_int_ge(screen.frame(show), 200 * 200);
	glDeleteTextures(2, textures);
}
END_TEST

#if IMGUI_VERSION_NUM >= 19280
START_TEST(follows_dynamic_fonts_and_samplers) {
	Screen screen;
	float size = 13;
	bool is_nearest = false;
	const auto show = [&] {
		const ImGuiPlatformIO &io = ImGui::GetPlatformIO();
		begin_window("Fonts", {10, 10}, {300, 250});
		ImDrawList *list = ImGui::GetWindowDrawList();
		list->AddCallback(
			is_nearest ? io.DrawCallback_SetSamplerNearest : io.DrawCallback_SetSamplerLinear);
		ImGui::Image(ImGui::GetIO().Fonts->TexRef, {90, 40});
		list->AddCallback(io.DrawCallback_ResetRenderState);
		ImGui::PushFont(nullptr, size);
		ImGui::TextUnformatted("The atlas grows");
		ImGui::PopFont();
		ImGui::End();
	};
	settle(screen, show);
	is_nearest = true;
	ck_assert_int_lt(screen.frame(show), 92 * 42);
	for (int i = 0; i < 30; i++) {
		size += 5;
		ck_assert_int_gt(screen.frame(show), 0);
	}
	settle(screen, show);
}
END_TEST
#endif

struct Callbacks {
	const ImDrawList *list;
	int calls;
	float red;
	GLenum factor;
};

/* Fills whatever scissor the command before it left. */
static void fill_scissor(const ImDrawList *list, const ImDrawCmd *cmd) {
	Callbacks *state = static_cast<Callbacks *>(cmd->UserCallbackData);
	ck_assert_ptr_eq(list, state->list);
	ck_assert(cmd >= list->CmdBuffer.begin() && cmd < list->CmdBuffer.end());
	state->calls++;
	glClearColor(state->red, 0, 1, 1);
	glClear(GL_COLOR_BUFFER_BIT);
}

static void set_blending(const ImDrawList *, const ImDrawCmd *cmd) {
	glBlendFunc(GL_SRC_ALPHA, static_cast<Callbacks *>(cmd->UserCallbackData)->factor);
}

static void add_reset(ImDrawList *list) {
	list->AddCallback(
		ImDrawCallback_ResetRenderState, nullptr); // NOLINT(performance-no-int-to-ptr)
}

START_TEST(callbacks_count_as_changed) {
	Screen screen(screens[_i]);
	Callbacks state = {nullptr, 0, 0, GL_ONE};
	int count = 0;
	const auto show = [&] {
		ImDrawList *list = ImGui::GetBackgroundDrawList();
		state.list = list;
		list->PushClipRect({130.3f, 30.7f}, {190.6f, 70.2f});
		// It lies outside the scissor, so no box draws it.
		list->AddRectFilled({0, 0}, {5, 5}, IM_COL32_WHITE);
		list->AddCallback(fill_scissor, &state);
		list->PopClipRect();
		list->PushClipRect({0, 0}, {0, 0});
		list->AddCallback(set_blending, &state);
		list->PopClipRect();
		list->PushClipRect({10, 200}, {50, 240});
		list->AddCircleFilled({30, 220}, 30, IM_COL32(90, 0, 0, 200));
		add_reset(list);
		list->PopClipRect();
		show_counter(count);
	};
	for (int i = 1; i <= 10; i++) {
		state.red += 0.1f;
		state.factor = i % 2 ? GL_ZERO : GL_ONE;
		count += i % 3 == 0;
		const int64_t damage = screen.frame(show);
		ck_assert(i < 3 || damage < screen.area() / 20);
		// Once in the partial frame, and once in the full one.
		ck_assert_int_eq(state.calls, 2 * i);
	}
}
END_TEST

START_TEST(state_reaches_later_lists_until_it_is_reset) {
	Screen screen;
	Callbacks state = {nullptr, 0, 0, GL_ONE};
	bool sets = false, resets = true;
	const auto show = [&] {
		ImDrawList *list = ImGui::GetBackgroundDrawList();
		list->PushClipRect({0, 0}, {1, 1});
		if (sets) {
			list->AddCallback(set_blending, &state);
		}
		if (resets) {
			add_reset(list);
		}
		list->PopClipRect();
		show_counter(0);
	};
	settle(screen, show);
	sets = true;
	ck_assert_int_le(screen.frame(show), 4);
	resets = false;
	ck_assert_int_ge(screen.frame(show), 200 * 100);
	state.factor = GL_ZERO;
	ck_assert_int_ge(screen.frame(show), 200 * 100);
	sets = false;
	settle(screen, show);
}
END_TEST

START_TEST(draws_more_vertices_than_16_bits_count) {
	Screen screen;
	struct random random = {2};
	int lit = 0;
	const auto show = [&] {
		ImDrawList *list = ImGui::GetBackgroundDrawList();
		list->Flags |= ImDrawListFlags_AllowVtxOffset;
		for (int i = 0; i < 20000; i++) {
			const int column = i % 200, row = i / 200;
			const ImVec2 corner = {float(column * 2), float(row * 3)};
			list->AddRectFilled(corner, {corner.x + 2, corner.y + 2},
				i == lit ? IM_COL32_WHITE : IM_COL32(column, row, 0, 200));
		}
		ck_assert_uint_gt(list->CmdBuffer.back().VtxOffset, 0);
	};
	screen.frame(show);
	for (const int next : {19000, 16384, 7}) {
		lit = next;
		ck_assert_int_le(screen.frame(show), 2 * 4 * 4);
	}
	screen.check_boxes(&random);
}
END_TEST

START_TEST(busy_frames_skip_the_comparison) {
	Screen screen;
	struct random random = {5};
	int shade = 0, count = 0;
	float width = 300;
	const auto show = [&] {
		ImDrawList *list = ImGui::GetBackgroundDrawList();
		for (int y = 0; y < 300; y++) {
			list->AddRectFilled({0, float(y)}, {width, float(y + 1)}, IM_COL32(shade, y, 0, 255));
		}
		list->AddText({310, 10}, IM_COL32_WHITE, count % 2 ? "odd" : "even");
	};
	const auto fade = [&] {
		shade++;
		return screen.frame(show);
	};
	settle(screen, show);
	for (int rests = 0; rests < 2; rests++) {
		ck_assert_int_eq(fade(), 300 * 300);
		ck_assert_int_eq(fade(), screen.area());
		screen.check_boxes(&random);
		// The next quiet frame is exact at once.
		count += !rests;
		ck_assert_int_le(screen.frame(show), rests ? 0 : 30 * 15);
	}
	// Frames that only seem busy are soon found out.
	fade();
	width = 20;
	int whole_frames = 0;
	for (int i = 0; i < 35; i++) {
		whole_frames += fade() == screen.area();
	}
	ck_assert_int_eq(whole_frames, 31);
}
END_TEST

START_TEST(a_dropped_frame_draws_everything) {
	Screen screen;
	struct random random = {3};
	int count = 0;
	const auto show = [&] { show_counter(count); };
	settle(screen, show);
	count++;
	ck_assert_int_eq(screen.frame([&] {
		show();
		// A triangle with no area, whose indices are out of range.
		ImDrawList *list = ImGui::GetForegroundDrawList();
		list->AddRectFilled({1, 1}, {9, 9}, IM_COL32_WHITE);
		memset(list->IdxBuffer.Data, 1, 3 * sizeof(uint16_t));
	}),
		screen.area());
	screen.check_boxes(&random);
	settle(screen, show);
	count++;
	ck_assert_int_lt(screen.frame(show), 1000);
}
END_TEST

START_TEST(contexts_are_independent) {
	Screen first(screens[1]), second(screens[2]);
	int counts[2] = {0, 50};
	const auto show_first = [&] { show_counter(counts[0]); };
	const auto show_second = [&] { show_counter(counts[1]); };
	settle(first, show_first);
	settle(second, show_second);
	for (int i = 0; i < 6; i++) {
		counts[i % 2]++;
		ck_assert_int_eq(first.frame(show_first) > 0, i % 2 == 0);
		ck_assert_int_eq(second.frame(show_second) > 0, i % 2 == 1);
	}
}
END_TEST

void add_tests(TCase *tests) {
	const bool is_wide = sizeof(ImDrawIdx) == 4;
	tcase_add_loop_test(
		tests, scripted_input_equals_full_repaints, 0, is_wide ? 1 : LENGTH(screens));
	tcase_add_test(tests, draws_more_vertices_than_16_bits_count);
	if (is_wide) {
		return;
	}
	tcase_add_test(tests, damage_is_only_what_changed);
	tcase_add_loop_test(tests, a_moved_background_damages_only_its_edges, 1, 3);
	tcase_add_test(tests, follows_the_display);
	tcase_add_test(tests, follows_textures);
#if IMGUI_VERSION_NUM >= 19280
	tcase_add_test(tests, follows_dynamic_fonts_and_samplers);
#endif
	tcase_add_loop_test(tests, callbacks_count_as_changed, 0, 3);
	tcase_add_test(tests, state_reaches_later_lists_until_it_is_reset);
	tcase_add_test(tests, busy_frames_skip_the_comparison);
	tcase_add_test(tests, a_dropped_frame_draws_everything);
	tcase_add_test(tests, contexts_are_independent);
}
