/*
 * Makes Dear ImGui's OpenGL 3 back end draw only what changed. Copy this file and
 * imgui_impl_damage.cpp beside that back end, and link with libdamage. Where a frame cleared, drew
 * and swapped, it now does this:
 *
 *     ImGui_ImplDamage_AddDamage(adapter, draw_data, &clear_color, tracker);
 *     if (dmg_egl_swapper_begin(swapper, &frame, &repaint) == DMG_OK) {
 *         ImGui_ImplDamage_RenderDrawData(adapter, draw_data, repaint);
 *         dmg_egl_swapper_commit(swapper, nullptr);
 *     }
 *
 * A box costs the adapter little, so give the swapper DMG_GL_MESH_BUDGET as its repaint_budget.
 *
 * A draw callback counts as changed in every frame, and so do the commands after it, up to the next
 * ImDrawCallback_ResetRenderState. It runs once a frame, and must stay inside its ClipRect.
 *
 * SPDX-License-Identifier: MIT
 */
#ifndef IMGUI_IMPL_DAMAGE_H
#define IMGUI_IMPL_DAMAGE_H

#include "imgui.h"

#include <damage/tracker.h>

/* The last frame of one viewport of one ImGui context. */
struct ImGui_ImplDamage;

/* Returns nullptr if memory ran out. */
ImGui_ImplDamage *ImGui_ImplDamage_Create();

/* Takes nullptr. */
void ImGui_ImplDamage_Destroy(ImGui_ImplDamage *adapter);

/*
 * Call after ImGui::Render(). Adds what differs from the last frame to the tracker, which has the
 * framebuffer's size in pixels, and makes no GL call. `clear_color` is rounded to 8 bits a channel.
 * Give nullptr if you paint what lies below ImGui yourself.
 */
void ImGui_ImplDamage_AddDamage(ImGui_ImplDamage *adapter, const ImDrawData *draw_data,
	const ImVec4 *clear_color, dmg_tracker *tracker);

/*
 * Replaces glClear() and ImGui_ImplOpenGL3_RenderDrawData(), for the draw data that was last given
 * to ImGui_ImplDamage_AddDamage(). Draws `repaint`, which is the frame's repaint or a cover of it,
 * and no other pixel.
 */
void ImGui_ImplDamage_RenderDrawData(
	ImGui_ImplDamage *adapter, ImDrawData *draw_data, dmg_boxes repaint);

/* Says that you changed a texture's pixels. Call before ImGui_ImplDamage_AddDamage(). */
void ImGui_ImplDamage_DamageTexture(ImGui_ImplDamage *adapter, ImTextureID texture);

#endif
