/* A downstream program. It compiles as both C and C++. */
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
	printf("%s %d.%d.%d\n", dmg_version(), DMG_VERSION_MAJOR, DMG_VERSION_MINOR, DMG_VERSION_PATCH);
	return 0;
}
