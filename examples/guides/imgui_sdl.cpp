/* ImGui's SDL2 and OpenGL 3 back ends, drawing only what changed. The guide is docs/imgui.md. */
#include "imgui_impl_damage.h"
#include "imgui_impl_opengl3.h"
#if __has_include("imgui_impl_sdl2.h")
#include "imgui_impl_sdl2.h"
#else
#include "imgui_impl_sdl.h"
#endif

#include <SDL.h>
#include <damage/egl.h>
#include <stdio.h>
#include <stdlib.h>

static void fail(const char *why) {
	fprintf(stderr, "imgui_sdl: %s\n", why);
	exit(EXIT_FAILURE);
}

static void check(dmg_status status) {
	if (status < 0) {
		fail(dmg_status_text(status));
	}
}

/* Returns false when the user closes the window. */
static bool read_events(dmg_tracker *tracker) {
	for (SDL_Event event; SDL_PollEvent(&event);) {
		ImGui_ImplSDL2_ProcessEvent(&event);
		if (event.type == SDL_QUIT) {
			return false;
		}
		// X11 forgets the pixels of a window that was covered. On Wayland, a change of focus
		// redraws the title bar, and that takes effect only with a swap.
		if (event.type == SDL_WINDOWEVENT) {
			dmg_accumulator_add_all(dmg_tracker_damage(tracker));
		}
	}
	return true;
}

int main() {
	// The swapper needs EGL, and on X11 SDL would choose GLX.
	SDL_SetHint("SDL_VIDEO_X11_FORCE_EGL", "1");
	if (SDL_Init(SDL_INIT_VIDEO) != 0) {
		fail(SDL_GetError());
	}
	SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 0);
	SDL_Window *window = SDL_CreateWindow("ImGui with libdamage", 0, 0, 1280, 720,
		SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
	SDL_GLContext context = window ? SDL_GL_CreateContext(window) : nullptr;
	if (!context) {
		fail(SDL_GetError());
	}
	// SDL_GL_SetSwapInterval() would only pace SDL's own swaps on Wayland.
	eglSwapInterval(eglGetCurrentDisplay(), 1);
	ImGui::CreateContext();
	ImGui::GetIO().IniFilename = nullptr;
	ImGui_ImplSDL2_InitForOpenGL(window, context);
	ImGui_ImplOpenGL3_Init();

	dmg_tracker *tracker;
	check(dmg_tracker_create(0, 0, nullptr, &tracker));
	dmg_egl_swapper_options options = {};
	options.size = sizeof(options);
	options.repaint_budget = DMG_GL_MESH_BUDGET;
	dmg_egl_swapper *swapper;
	check(dmg_egl_swapper_create(
		eglGetCurrentDisplay(), eglGetCurrentSurface(EGL_DRAW), tracker, &options, &swapper));
	ImGui_ImplDamage *adapter = ImGui_ImplDamage_Create();
	check(adapter ? DMG_OK : DMG_ERROR_NO_MEMORY);

	const ImVec4 clear_color = ImColor(115, 140, 153);
	int frames = 0, drawn = 0;
	for (; read_events(tracker); frames++) {
		ImGui_ImplOpenGL3_NewFrame();
		ImGui_ImplSDL2_NewFrame();
		ImGui::NewFrame();
		ImGui::ShowDemoWindow();
		ImGui::Render();

		int width, height;
		SDL_GL_GetDrawableSize(window, &width, &height);
		check(dmg_tracker_resize(tracker, width, height));
		ImGui_ImplDamage_AddDamage(adapter, ImGui::GetDrawData(), &clear_color, tracker);
		dmg_frame *frame;
		dmg_boxes repaint;
		const dmg_status status = dmg_egl_swapper_begin(swapper, &frame, &repaint);
		check(status);
		if (status == DMG_OK) {
			ImGui_ImplDamage_RenderDrawData(adapter, ImGui::GetDrawData(), repaint);
			check(dmg_egl_swapper_commit(swapper, nullptr));
			drawn++;
		} else {
			// No swap paces this frame. ImGui's timers, such as the caret's, send no event.
			SDL_WaitEventTimeout(nullptr, 50);
		}
	}
	printf("drew %d of %d frames\n", drawn, frames);

	ImGui_ImplDamage_Destroy(adapter);
	dmg_egl_swapper_destroy(swapper);
	dmg_tracker_destroy(tracker);
	ImGui_ImplOpenGL3_Shutdown();
	ImGui_ImplSDL2_Shutdown();
	ImGui::DestroyContext();
	SDL_GL_DeleteContext(context);
	SDL_DestroyWindow(window);
	SDL_Quit();
}
