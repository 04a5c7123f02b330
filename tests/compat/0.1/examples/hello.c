/* Moves a square across two buffers, and repaints only what is stale in each. */
#include <damage/damage.h>
#include <stdio.h>
#include <string.h>

#define SIDE 200
#define SQUARE 20
#define FRAMES 8

/* Draws the scene, a square with its corner at (at, at), inside the clip only. */
static void paint(uint32_t *pixels, struct dmg_boxes clip, int at) {
	for (size_t i = 0; i < clip.count; i++) {
		for (int y = clip.items[i].y1; y < clip.items[i].y2; y++) {
			for (int x = clip.items[i].x1; x < clip.items[i].x2; x++) {
				const bool inside = x >= at && x < at + SQUARE && y >= at && y < at + SQUARE;
				pixels[y * SIDE + x] = inside ? 0xffff8000 : 0xff303030;
			}
		}
	}
}

int main(void) {
	static uint32_t buffers[2][SIDE * SIDE];
	static uint32_t expected[SIDE * SIDE];
	struct dmg_tracker *tracker;
	if (dmg_tracker_create(SIDE, SIDE, NULL, &tracker) != DMG_OK) {
		return 1;
	}
	int painted = 0;
	for (int at = 1; at <= FRAMES; at++) {
		// Damage where the square was and where it is now.
		dmg_accumulator_add_rect(dmg_tracker_damage(tracker), at - 1, at - 1, SQUARE, SQUARE);
		dmg_accumulator_add_rect(dmg_tracker_damage(tracker), at, at, SQUARE, SQUARE);
		struct dmg_frame *frame;
		if (dmg_tracker_begin_buffer(tracker, buffers[at % 2], &frame) != DMG_OK) {
			break;
		}
		// The repaint includes what this buffer missed while the other one was shown.
		paint(buffers[at % 2], dmg_frame_repaint(frame), at);
		painted = (int)dmg_boxes_area(dmg_frame_repaint(frame));
		// A display server is told only what differs from the previous frame, in few boxes.
		const struct dmg_cover report = dmg_frame_damage_cover(frame, (struct dmg_budget){4, 100});
		printf("frame %d: repainted %d pixels, reported %d\n", at, painted, (int)report.area);
		dmg_frame_commit(frame);
	}
	dmg_tracker_destroy(tracker);

	// The last frame equals a full repaint, for a part of the work.
	paint(expected, (struct dmg_boxes){&(pixman_box32_t){0, 0, SIDE, SIDE}, 1}, FRAMES);
	return memcmp(buffers[FRAMES % 2], expected, sizeof(expected)) != 0 || painted >= SIDE * SIDE;
}
