/* A program of somebody else's, in the language that C and C++ share. */
#include <damage/damage.h>
#include <stdio.h>

int main(void) {
	struct dmg_tracker *tracker;
	if (dmg_tracker_create(100, 100, NULL, &tracker) != DMG_OK) {
		return 1;
	}
	for (int i = 0; i < 2; i++) {
		dmg_accumulator_add_rect(dmg_tracker_damage(tracker), 10, 10, 20, 30);
		struct dmg_frame *frame;
		if (dmg_tracker_begin_age(tracker, i, &frame) != DMG_OK) {
			break;
		}
		printf("%d ", (int)dmg_boxes_area(dmg_frame_repaint(frame)));
		dmg_frame_commit(frame);
	}
	dmg_tracker_destroy(tracker);
	printf("%s\n", dmg_version());
	return 0;
}
