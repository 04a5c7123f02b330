/* The test client's reference image and frame loop, shared by both back ends. */
#include "client.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void client_change_without_damage(struct client *client, pixman_box32_t box) {
	const int32_t width = pixman_image_get_width(client->picture);
	const int32_t height = pixman_image_get_height(client->picture);
	uint32_t *pixels = pixman_image_get_data(client->picture);
	// The top bit of red flips, so that the change shows at any depth.
	const uint32_t flips = (random_next(&client->random) & 0xffffff) | 0x800000;
	for (int32_t y = box.y1 > 0 ? box.y1 : 0; y < box.y2 && y < height; y++) {
		for (int32_t x = box.x1 > 0 ? box.x1 : 0; x < box.x2 && x < width; x++) {
			pixels[y * width + x] ^= flips;
		}
	}
}

void client_change(struct client *client, pixman_box32_t box) {
	client_change_without_damage(client, box);
	dmg_accumulator_add_box(dmg_tracker_damage(client->tracker), box);
}

void client_change_random_boxes(struct client *client) {
	struct random *random = &client->random;
	const pixman_box32_t bounds = dmg_tracker_bounds(client->tracker);
	// Some boxes reach past an edge, but none is wholly outside.
	for (int32_t left = random_between(random, 1, 5); left > 0; left--) {
		const int32_t x = random_between(random, 0, bounds.x2 - 1);
		const int32_t y = random_between(random, 0, bounds.y2 - 1);
		const int32_t margin = random_between(random, 0, 6);
		client_change(client,
			(pixman_box32_t){x - margin, y - margin, x + random_between(random, 1, 12),
				y + random_between(random, 1, 12)});
	}
}

/* Noise, so that any misplaced pixel is detected. */
static void create_picture(struct client *client, int32_t width, int32_t height) {
	client->picture = pixman_image_create_bits(PIXMAN_x8r8g8b8, width, height, NULL, 0);
	ck_assert_ptr_nonnull(client->picture);
	uint32_t *pixels = pixman_image_get_data(client->picture);
	for (int32_t i = 0; i < width * height; i++) {
		// Weston's screenshots take the unused byte for alpha.
		pixels[i] = random_next(&client->random) | 0xff000000;
	}
}

void client_resize(struct client *client, int32_t width, int32_t height) {
	pixman_image_unref(client->picture);
	create_picture(client, width, height);
	assert_ok(dmg_tracker_resize(client->tracker, width, height));
	dmg_accumulator_add_all(dmg_tracker_damage(client->tracker));
}

struct client *client_start(struct setup setup) {
	if (setup.server.width == 0) {
		setup.server.width = 320;
		setup.server.height = 240;
	}
	struct client *client = malloc(sizeof(*client));
	ck_assert_ptr_nonnull(client);
	*client = (struct client){.setup = setup, .server = live_server_start(setup.server)};
	create_picture(client, setup.server.width, setup.server.height);
	assert_ok(dmg_tracker_create(
		setup.server.width, setup.server.height, setup.tracker, &client->tracker));
	window_open(client);
	client_present(client);
	ck_assert(window_sync(client));
	live_expect_screen(client->server, client->picture);
	return client;
}

void client_stop(struct client *client) {
	window_close(client);
	dmg_tracker_destroy(client->tracker);
	pixman_image_unref(client->picture);
	live_server_stop(client->server);
	free(client);
}

struct dmg_canvas client_begin(struct client *client) {
	struct live_wait wait = {0};
	struct dmg_canvas canvas;
	enum dmg_status status = window_begin(client, &canvas);
	for (bool first = true; status == DMG_NO_BUFFER || status == DMG_SOCKET_FULL; first = false) {
		ck_assert_msg(first || live_keep_waiting(&wait), "no buffer came free");
		ck_assert(window_sync(client));
		status = window_begin(client, &canvas);
	}
	assert_ok(status);
	return canvas;
}

void client_draw(struct client *client, struct dmg_canvas canvas, struct dmg_boxes boxes) {
	for (size_t i = 0; i < boxes.count; i++) {
		const pixman_box32_t box = boxes.items[i];
		pixman_image_composite32(PIXMAN_OP_SRC, client->picture, NULL, canvas.image, box.x1, box.y1,
			0, 0, box.x1, box.y1, box.x2 - box.x1, box.y2 - box.y1);
	}
}

struct dmg_cover client_finish(struct client *client, struct dmg_canvas canvas) {
	client_draw(client, canvas, dmg_frame_repaint(canvas.frame));
	struct dmg_cover sent;
	assert_ok(window_commit(client, &sent));
	return sent;
}

struct dmg_cover client_present(struct client *client) {
	return client_finish(client, client_begin(client));
}

void assert_sent_only(struct dmg_cover sent, pixman_box32_t box) {
	ck_assert_uint_eq(sent.boxes.count, 1);
	ck_assert_mem_eq(sent.boxes.items, &box, sizeof(box));
	ck_assert_uint_eq(sent.area, (uint64_t)(box.x2 - box.x1) * (uint64_t)(box.y2 - box.y1));
}

int count_buffers(pid_t pid) {
	char line[1024];
	snprintf(line, sizeof(line), "/proc/%d/maps", pid);
	FILE *maps = fopen(line, "re");
	ck_assert_ptr_nonnull(maps);
	int count = 0;
	while (fgets(line, sizeof(line), maps) != NULL) {
		count += strstr(line, "/memfd:libdamage") != NULL;
	}
	fclose(maps);
	return count;
}
