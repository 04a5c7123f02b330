/* Allocation failures in draw lists. The fixture compares every frame with a full repaint. */
#include "fault_injection.h"
#include "unit/list/random_ops.h"

enum {
	FRAMES = 12
};

static struct list_fixture *create_fixture(void) {
	heap_exempt(true);
	struct list_fixture *f = fixture_create(1);
	heap_exempt(false);
	dmg_draw_list_destroy(f->list);
	retry_on_oom(dmg_draw_list_create(&f->list));
	f->memory_can_fail = !fault_is_reference();
	return f;
}

/* Once memory is back, one frame may still damage everything, and the next is exact. */
static void recover_and_destroy(struct list_fixture *f) {
	heap_exempt(true);
	for (int i = 0; i < 2; i++) {
		fixture_add(f, (struct dmg_item){.box = RECT(i, 0, 9, 9)});
		fixture_end_frame(f);
		f->memory_can_fail = false;
	}
	fixture_destroy(f);
	heap_exempt(false);
}

static void run_random_frames(bool has_meshes) {
	struct random_ops ops = {create_fixture(), {5}, .has_groups = true, .has_meshes = has_meshes};
	for (int i = 0; i < FRAMES; i++) {
		random_ops_frame(&ops);
	}
	recover_and_destroy(ops.fixture);
}

static void change_items(void) {
	run_random_frames(false);
}

static void change_meshes(void) {
	run_random_frames(true);
}

/* Each frame is larger than the last, so every array grows while it holds something. */
static void grow_and_reorder_groups(void) {
	struct list_fixture *f = create_fixture();
	for (int32_t count = 2, frame = 0; count < 200; count *= 3, frame++) {
		for (int32_t i = 0; i < count; i++) {
			const int32_t place = frame % 2 == 0 ? i : count - 1 - i;
			const uint64_t id = (uint64_t)place;
			if (place % 2 == 1 || !fixture_keep_group(f, id)) {
				fixture_begin_group(f, id);
				fixture_add(f,
					(struct dmg_item){RECT(place % 20 * 3, place / 20 * 4, 5, 5), &id, sizeof(id),
						.texture = id, .tag = id});
				fixture_end_group(f);
			}
			if (frame > 0 && place % 5 == 1) {
				fixture_damage_texture(f, id);
			}
		}
		fixture_end_frame(f);
	}
	recover_and_destroy(f);
}

void (*const fault_scripts[])(void) = {change_items, change_meshes, grow_and_reorder_groups};
const int fault_script_count = LENGTH(fault_scripts);
