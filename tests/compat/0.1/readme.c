#include <damage/damage.h>
#include <stdio.h>

int main(void) {
	struct dmg_tracker *tracker;
	struct dmg_frame *frame;
	if (dmg_tracker_create(1920, 1080, NULL, &tracker) != DMG_OK) {
		return 1;
	}
	for (int i = 0; i < 4; i++) {
		dmg_accumulator_add_rect(dmg_tracker_damage(tracker), 50 * i, 0, 10, 10); // something changed
		dmg_tracker_begin_age(tracker, 2, &frame);               // two buffers take turns
		const struct dmg_boxes stale = dmg_frame_repaint(frame); // what this buffer needs
		const struct dmg_boxes fresh = dmg_frame_damage(frame);  // what the display needs
		printf("paint %d pixels, report %d\n", (int)dmg_boxes_area(stale), (int)dmg_boxes_area(fresh));
		dmg_frame_commit(frame);
	}
	dmg_tracker_destroy(tracker);
}
