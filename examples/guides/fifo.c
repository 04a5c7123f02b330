/* Builds fifo and explicit sync on held content updates, for one surface and with no server. */
#include <damage/damage.h>
#include <stdio.h>
#include <stdlib.h>

/* What the compositor keeps for one commit. */
struct update {
	struct update *next;
	/* Stands for a wl_buffer. */
	char buffer;
	/* wp_fifo_v1.set_barrier and wait_barrier, and an acquire point that is not yet signalled. */
	bool sets_barrier, waits_for_barrier, waits_for_fence;
};

struct window {
	struct dmg_surface *surface;
	/* The updates that the library has queued, oldest first. */
	struct update *updates;
	bool has_barrier;
};

static void applied(void *data, const struct dmg_commit *commit) {
	struct window *window = data;
	struct update *update = commit->update;
	printf("  show %c\n", update->buffer);
	window->has_barrier |= update->sets_barrier;
	window->updates = update->next;
	free(update);
}

/* The earlier buffer will never be shown. Frame callbacks would move to `into` as well. */
static void merged(void *data, void *earlier, void *later) {
	(void)data;
	struct update *into = earlier, *from = later;
	printf("  %c replaces %c\n", from->buffer, into->buffer);
	into->buffer = from->buffer;
	into->sets_barrier |= from->sets_barrier;
	into->next = from->next;
	free(from);
}

static bool commit(struct window *window, struct update pending) {
	printf("commit %c\n", pending.buffer);
	bool is_behind_barrier = window->has_barrier;
	struct update **end = &window->updates;
	for (; *end != NULL; end = &(*end)->next) {
		is_behind_barrier |= (*end)->sets_barrier;
	}
	// A synchronized subsurface's updates are applied together, so one cannot wait for another.
	pending.waits_for_barrier &=
		is_behind_barrier && !dmg_subsurface_is_synchronized(window->surface);
	const uint32_t holds = (uint32_t)pending.waits_for_barrier + pending.waits_for_fence;
	struct update *update = *end = malloc(sizeof(*update));
	if (update == NULL) {
		return false;
	}
	*update = pending;
	return dmg_surface_attach(window->surface, 640, 480, true) == DMG_OK &&
		dmg_surface_commit_update(window->surface, update, holds) == DMG_OK;
}

/* Commit timing works in the same way, with a timer for the fence. */
static bool signal_fence(struct window *window) {
	printf("a fence signals\n");
	for (struct update *update = window->updates; update != NULL; update = update->next) {
		if (update->waits_for_fence) {
			update->waits_for_fence = false;
			return dmg_surface_release_update(window->surface, update) == DMG_OK;
		}
	}
	return false;
}

/* Clears the barrier, and releases the updates that no queued one will set it for again. */
static bool refresh(struct window *window) {
	printf("the display refreshes\n");
	window->has_barrier = false;
	for (struct update *update = window->updates; update != NULL && !window->has_barrier;) {
		if (update->waits_for_barrier) {
			update->waits_for_barrier = false;
			if (dmg_surface_release_update(window->surface, update) != DMG_OK) {
				return false;
			}
			// A release can apply or merge any update, so start again.
			update = window->updates;
		} else {
			update = update->sets_barrier ? NULL : update->next;
		}
	}
	return true;
}

int main(void) {
	struct window window = {0};
	const struct dmg_surface_options options = {
		.size = sizeof(options), .applied = applied, .merged = merged, .data = &window};
	bool ok = dmg_surface_create(&options, &window.surface) == DMG_OK;
	for (const char *buffer = "ABC"; ok && *buffer != '\0'; buffer++) {
		ok = commit(&window,
			(struct update){.buffer = *buffer,
				.sets_barrier = true,
				.waits_for_barrier = true,
				.waits_for_fence = *buffer == 'B'});
	}
	ok = ok && commit(&window, (struct update){.buffer = 'D'}) && refresh(&window) &&
		signal_fence(&window) && refresh(&window);

	dmg_surface_destroy(window.surface);
	for (struct update *next; window.updates != NULL; window.updates = next) {
		next = window.updates->next;
		free(window.updates);
	}
	return !ok;
}
