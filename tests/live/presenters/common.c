/* Behaviours that both presenters share. */
#include <unistd.h>

#include "client.h"

/* Scrolls part of the picture. Pixels wrap around, standing in for newly exposed content. */
static void scroll_randomly(struct client *client) {
	const pixman_box32_t all = dmg_tracker_bounds(client->tracker);
	const pixman_box32_t area = {all.x2 / 8, all.y2 / 8, all.x2 - 9, all.y2 - 7};
	const int32_t dx = random_between(&client->random, -4, 4);
	const int32_t dy = random_between(&client->random, -9, 9);
	const int32_t width = area.x2 - area.x1, height = area.y2 - area.y1;
	pixman_image_t *content = pixman_image_create_bits(PIXMAN_x8r8g8b8, width, height, NULL, 0);
	pixman_image_composite32(
		PIXMAN_OP_SRC, client->picture, NULL, content, area.x1, area.y1, 0, 0, 0, 0, width, height);
	pixman_image_set_repeat(content, PIXMAN_REPEAT_NORMAL);
	pixman_image_composite32(PIXMAN_OP_SRC, content, NULL, client->picture, -dx, -dy, 0, 0, area.x1,
		area.y1, width, height);
	pixman_image_unref(content);
	dmg_tracker_scroll(client->tracker, area, dx, dy, (struct dmg_boxes){0});
}

static void follow_copy_plan(struct client *client, struct dmg_canvas canvas) {
	const struct dmg_copy_plan plan = dmg_frame_copy_plan(canvas.frame);
	for (size_t i = 0; i < plan.copy_count; i++) {
		const struct dmg_copy *copy = &plan.copies[i];
		assert_ok(
			dmg_image_blit(canvas.image, copy->boxes, canvas.previous, NULL, copy->dx, copy->dy));
	}
	client->copying_frames += plan.copy_count > 0;
	client_draw(client, canvas, plan.draw);
}

static void corrupt_and_abort(struct client *client) {
	const struct dmg_canvas canvas = client_begin(client);
	const pixman_box32_t all = dmg_tracker_bounds(client->tracker);
	const pixman_color_t magenta = {0xffff, 0, 0xffff, 0xffff};
	pixman_image_fill_boxes(PIXMAN_OP_SRC, canvas.image, &magenta, 1, &all);
	assert_ok(window_abort(client));
}

static void present_random_frames(struct client *client, int count) {
	for (int frame = 0; frame < count; frame++) {
		client_change_random_boxes(client);
		// Only in early frames, since a scroll's large damage would hide missing small boxes.
		while (frame < count / 4 && random_one_in(&client->random, 2)) {
			scroll_randomly(client);
			client_change_random_boxes(client);
		}
		if (random_one_in(&client->random, 25)) {
			corrupt_and_abort(client);
			client_change_random_boxes(client);
		}
		const struct dmg_canvas canvas = client_begin(client);
		if (random_one_in(&client->random, 2)) {
			follow_copy_plan(client, canvas);
		} else {
			client_draw(client, canvas, dmg_frame_repaint(canvas.frame));
		}
		// The server may read any part of the buffer, not only what is reported.
		if (frame % 10 == 0 || frame == count / 4) {
			ck_assert_uint_eq(live_count_differences(canvas.image, client->picture, 0, 0), 0);
		}
		assert_ok(window_commit(client, NULL));
		if (random_one_in(&client->random, 3)) {
			ck_assert(window_sync(client));
		}
	}
}

void check_partial_frames_equal_a_full_repaint(struct setup setup) {
	struct client *client = client_start(setup);
	const pixman_box32_t screen = dmg_tracker_bounds(client->tracker);
	// Frequent screenshots catch a stale pixel before it is painted over.
	for (int round = 0; round < 6; round++) {
		if (round == 3) {
			client_resize(client, screen.x2 / 4 * 2, screen.y2 / 6 * 2);
			present_random_frames(client, 20);
			client_resize(client, screen.x2, screen.y2);
			client_present(client);
			live_expect_screen(client->server, client->picture);
		}
		present_random_frames(client, 50);
		live_expect_screen(client->server, client->picture);
	}
	// With one buffer there is nothing to copy forward.
	const bool x11_keeps_one =
		setup.buffers == 1 || setup.no_shm || setup.server.no_shm || setup.use_proxy;
	if (setup.server.kind != LIVE_XVFB || !x11_keeps_one) {
		ck_assert_int_gt(client->copying_frames, 0);
	}
	client_stop(client);
}

void check_aligned_frames_equal_a_full_repaint(struct setup setup) {
	const struct dmg_history_options options = {
		.size = sizeof(options), .align_x = 6, .align_y = 7};
	setup.tracker = &options;
	struct client *client = client_start(setup);
	present_random_frames(client, 50);
	client_change(client, (pixman_box32_t){7, 8, 13, 9});
	assert_sent_only(client_present(client), (pixman_box32_t){6, 7, 18, 14});
	live_expect_screen(client->server, client->picture);
	client_stop(client);
}

void check_unreported_damage_stays_stale(struct setup setup) {
	struct client *client = client_start(setup);
	const pixman_box32_t reported = {10, 10, 30, 30}, withheld = {200, 150, 230, 170};
	client_change(client, reported);
	const pixman_box32_t all = dmg_tracker_bounds(client->tracker);
	pixman_image_t *stale = pixman_image_create_bits(PIXMAN_x8r8g8b8, all.x2, all.y2, NULL, 0);
	client_draw(client, (struct dmg_canvas){.image = stale}, (struct dmg_boxes){&all, 1});

	// The buffer is correct, but the reported damage omits a box.
	client_change_without_damage(client, withheld);
	const struct dmg_canvas canvas = client_begin(client);
	client_draw(client, canvas, (struct dmg_boxes){&withheld, 1});
	assert_sent_only(client_finish(client, canvas), reported);

	// Proves that the frame has arrived, so the difference is not latency.
	live_expect_screen(client->server, stale);
	pixman_image_t *screen = live_screenshot(client->server);
	ck_assert_uint_eq(live_count_differences(screen, client->picture, 0, 0), 30 * 20);
	pixman_image_unref(screen);
	pixman_image_unref(stale);
	client_stop(client);
}

void check_a_stopped_server_loses_nothing(struct setup setup) {
	setup.server.width = 1000;
	setup.server.height = 800;
	setup.budget = (struct dmg_budget){.max_boxes = 100000, .box_cost = 1};
	const size_t box_limit = setup.server.kind == LIVE_XVFB ? 256 : 128;
	struct client *client = client_start(setup);
	live_server_pause(client->server);
	int presented = 0;
	for (int32_t frame = 0; frame < 8; frame++) {
		for (int32_t i = 0; i < 10000; i++) {
			const int32_t x = i % 100 * 10 + frame, y = i / 100 * 8;
			client_change(client, (pixman_box32_t){x, y, x + 1, y + 1});
		}
		struct dmg_canvas canvas;
		const enum dmg_status status = window_begin(client, &canvas);
		if (status == DMG_OK) {
			ck_assert_uint_le(client_finish(client, canvas).boxes.count, box_limit);
			presented++;
		} else {
			ck_assert_int_eq(status, DMG_NO_BUFFER);
		}
	}
	ck_assert_int_ge(presented, 1);
	ck_assert_int_le(presented, (int)setup.buffers);
	ck_assert_int_eq(count_buffers(getpid()), (int)setup.buffers);

	live_server_resume(client->server);
	client_present(client);
	live_expect_screen(client->server, client->picture);
	client_stop(client);
}

void check_resizes_leak_no_buffers(struct setup setup) {
	struct client *client = client_start(setup);
	const pixman_box32_t screen = dmg_tracker_bounds(client->tracker);
	const int max_buffers = setup.server.kind == LIVE_XVFB ? 2 : 3;
	// A leaked descriptor would move the lowest free one.
	const int lowest_free_fd = dup(STDERR_FILENO);
	close(lowest_free_fd);
	for (int frame = 0; frame < 10000; frame++) {
		if (frame % 10 == 0) {
			const int32_t width = random_between(&client->random, 1, 64);
			client_resize(client, width, random_between(&client->random, 1, 64));
		}
		client_change_random_boxes(client);
		client_present(client);
		if (frame % 97 == 0) {
			ck_assert_int_le(count_buffers(getpid()), max_buffers);
		}
	}
	client_resize(client, screen.x2, screen.y2);
	client_present(client);
	live_expect_screen(client->server, client->picture);
	ck_assert(window_sync(client));
	ck_assert(window_sync(client));
	// Every buffer of another size has been released by now.
	ck_assert_int_eq(count_buffers(getpid()), 1);
	ck_assert_int_le(count_buffers(client->server->process->pid), max_buffers);
	const int fd = dup(STDERR_FILENO);
	ck_assert_int_eq(fd, lowest_free_fd);
	close(fd);
	client_stop(client);
	ck_assert_int_eq(count_buffers(getpid()), 0);
}

void check_a_dead_server_is_reported(struct setup setup) {
	struct client *client = client_start(setup);
	client_change_random_boxes(client);
	struct dmg_canvas canvas = client_begin(client);
	live_server_kill(client->server);
	ck_assert_int_eq(window_commit(client, NULL), DMG_ERROR_CONNECTION);
	ck_assert(!dmg_accumulator_is_empty(dmg_tracker_damage(client->tracker)));
	ck_assert_int_eq(window_abort(client), DMG_ERROR_NO_FRAME);
	ck_assert(!window_sync(client));
	ck_assert_int_eq(window_begin(client, &canvas), DMG_ERROR_CONNECTION);
	client_stop(client);
}

void check_frame_lifecycle(struct setup setup) {
	struct client *client = client_start(setup);
	const pixman_box32_t screen = dmg_tracker_bounds(client->tracker), box = {4, 6, 9, 8};
	struct dmg_canvas canvas;
	ck_assert_int_eq(window_begin(client, &canvas), DMG_IDLE);
	ck_assert_int_eq(window_commit(client, NULL), DMG_ERROR_NO_FRAME);
	ck_assert_int_eq(window_abort(client), DMG_ERROR_NO_FRAME);
	ck_assert_int_eq(window_begin(client, NULL), DMG_ERROR_INVALID);

	client_change(client, box);
	client_begin(client);
	ck_assert_int_eq(window_begin(client, &canvas), DMG_ERROR_FRAME_OPEN);
	assert_ok(window_abort(client));
	assert_sent_only(client_present(client), box);

	assert_ok(dmg_tracker_resize(client->tracker, 0, 10));
	ck_assert_int_eq(window_begin(client, &canvas), DMG_IDLE);
	assert_ok(dmg_tracker_resize(client->tracker, DMG_MAX_SIDE, DMG_MAX_SIDE));
	ck_assert(window_sync(client));
	ck_assert_int_eq(window_begin(client, &canvas), DMG_ERROR_TOO_LARGE);
	client_resize(client, screen.x2, screen.y2);
	assert_sent_only(client_present(client), screen);
	live_expect_screen(client->server, client->picture);

	// A free buffer that is larger on one side only is not reused.
	for (int32_t side = 0; side < 2; side++) {
		client_change(client, box);
		client_present(client);
		ck_assert(window_sync(client));
		client_resize(client, screen.x2 - side, screen.y2 - 1 + side);
		canvas = client_begin(client);
		ck_assert_int_eq(pixman_image_get_width(canvas.image), screen.x2 - side);
		ck_assert_int_eq(pixman_image_get_height(canvas.image), screen.y2 - 1 + side);
		assert_ok(window_abort(client));
		client_resize(client, screen.x2, screen.y2);
		client_present(client);
	}

	// Destroying the presenter ends its frame, and the tracker is free again.
	client_change(client, box);
	client_begin(client);
	window_close(client);
	window_open(client);
	assert_sent_only(client_present(client), screen);
	live_expect_screen(client->server, client->picture);
	client_stop(client);
}
