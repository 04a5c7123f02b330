/* Shares a scrolling page with a fast viewer and a slow one, with no network. */
#include <damage/damage.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define WIDTH 320
#define HEIGHT 240

struct viewer {
	const char *name;
	/* Stands for the picture at the other end of a connection. */
	pixman_image_t *picture;
	/* The frame that it shows, or 0. */
	uint64_t frame;
};

static void check(enum dmg_status status) {
	if (status != DMG_OK) {
		fprintf(stderr, "%s\n", dmg_status_text(status));
		exit(EXIT_FAILURE);
	}
}

static pixman_image_t *create_image(void) {
	pixman_image_t *image = pixman_image_create_bits(PIXMAN_x8r8g8b8, WIDTH, HEIGHT, NULL, 0);
	check(image ? DMG_OK : DMG_ERROR_NO_MEMORY);
	return image;
}

/* Stands for a program that repaints everything, and does not say that it scrolled. */
static void draw_page(pixman_image_t *screen, uint32_t top) {
	uint32_t *pixels = pixman_image_get_data(screen);
	for (uint32_t i = 0; i < WIDTH * HEIGHT; i++) {
		const uint32_t noise = (i + top * WIDTH) * 2654435761U;
		pixels[i] = (noise ^ noise >> 15) * 2246822519U >> 8;
	}
}

static void update(struct viewer *viewer, struct dmg_history *history, pixman_image_t *shadow) {
	const struct dmg_copy_plan plan = dmg_history_plan_since(history, viewer->frame);
	viewer->frame = dmg_history_last_frame(history);
	printf("frame %d to the %s viewer:", (int)viewer->frame, viewer->name);
	for (size_t i = 0; i < plan.copy_count; i++) {
		const struct dmg_copy copy = plan.copies[i];
		check(dmg_image_blit(viewer->picture, copy.boxes, viewer->picture, NULL, copy.dx, copy.dy));
		printf(" a copy by (%d, %d) and", copy.dx, copy.dy);
	}
	check(dmg_image_blit(viewer->picture, plan.draw, shadow, NULL, 0, 0));
	int pixels = 0;
	for (size_t i = 0; i < plan.draw.count; i++) {
		const pixman_box32_t box = plan.draw.items[i];
		pixels += (box.x2 - box.x1) * (box.y2 - box.y1);
	}
	printf(" %d pixels\n", pixels);
}

int main(void) {
	pixman_image_t *screen = create_image(), *shadow = create_image();
	struct viewer fast = {"fast", create_image(), 0}, slow = {"slow", create_image(), 0};
	struct dmg_move_detector *detector;
	struct dmg_history *history;
	check(dmg_move_detector_create(&detector));
	check(dmg_history_create(WIDTH, HEIGHT, NULL, &history));

	const struct dmg_boxes declared = {&(pixman_box32_t){0, 0, WIDTH, HEIGHT}, 1};
	for (uint32_t step = 0; step < 4; step++) {
		draw_page(screen, step * 10);
		struct dmg_copy_plan plan;
		check(dmg_move_detector_refine(detector, shadow, screen, declared, &plan));
		dmg_history_push_plan(history, plan, NULL);

		update(&fast, history, shadow);
		if (step % 3 == 0) {
			update(&slow, history, shadow);
		}
	}

	const uint32_t *truth = pixman_image_get_data(screen);
	const size_t bytes = sizeof(*truth) * WIDTH * HEIGHT;
	const bool are_equal = memcmp(pixman_image_get_data(fast.picture), truth, bytes) == 0 &&
		memcmp(pixman_image_get_data(slow.picture), truth, bytes) == 0;
	puts(are_equal ? "both pictures equal the screen" : "a picture is wrong");

	dmg_history_destroy(history);
	dmg_move_detector_destroy(detector);
	pixman_image_unref(slow.picture);
	pixman_image_unref(fast.picture);
	pixman_image_unref(shadow);
	pixman_image_unref(screen);
	return are_equal ? EXIT_SUCCESS : EXIT_FAILURE;
}
