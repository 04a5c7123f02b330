/* An ImGui program with scripted input, and three ways to draw it. It needs a current GL context.
 */
#ifndef TESTS_BENCH_IMGUI_CLIENT_H
#define TESTS_BENCH_IMGUI_CLIENT_H

#include <damage/tracker.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
	/* Each script repeats after so many frames. */
	IMGUI_SCRIPT_FRAMES = 16
};

enum imgui_script {
	IMGUI_RESTS,
	IMGUI_TYPES,
	IMGUI_HOVERS,
	IMGUI_PLOTS,
	/* The demo window is full of widgets, and the metrics window is half empty. */
	IMGUI_DRAGS_DEMO,
	IMGUI_DRAGS_METRICS,
	IMGUI_SCROLLS,
	/* Every colour of the style changes. */
	IMGUI_FADES_WINDOWS,
	/* So does the clear colour. */
	IMGUI_FADES_ALL,
	/* Small text fills the screen behind the windows, and all of it changes. */
	IMGUI_FILLS_WITH_TEXT,
};

enum imgui_method {
	IMGUI_ADAPTER,
	IMGUI_FULL_REPAINT,
	IMGUI_HASHED_CELLS,
	IMGUI_METHOD_COUNT,
};

struct imgui_client;

/* Returns NULL if the back end does not start. The client lasts as long as the process. */
struct imgui_client *imgui_client_create(struct dmg_tracker *tracker, enum imgui_script script);

/* Gives the next input, runs ImGui's frame, and adds damage to the tracker. */
void imgui_client_update(struct imgui_client *client, enum imgui_method method);

/* Draws the last update into the bound framebuffer. */
void imgui_client_draw(
	struct imgui_client *client, enum imgui_method method, struct dmg_boxes repaint);

#ifdef __cplusplus
}
#endif

#endif
