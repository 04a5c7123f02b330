/* Allocation failures in pixel operations, sprite layers, atlases, surfaces and scenes. */
#include <string.h>

#include "screen.h"

static const pixman_color_t translucent = {0x4000, 0x2000, 0x1000, 0x8000};

/* Rows this long do not fit the buffers that pixman keeps on the stack. */
static void convert_long_rows(void) {
	enum {
		WIDTH = 2400
	};
	const pixman_format_code_t formats[] = {PIXMAN_a8r8g8b8_sRGB, PIXMAN_r8g8b8, PIXMAN_r5g6b5};
	const struct dmg_boxes clip = BOXES(RECT(0, 2, WIDTH, 1), RECT(3, 0, WIDTH - 9, 1));
	pixman_image_t *source = fault_create_image(PIXMAN_a2b10g10r10, WIDTH, 3);
	for (size_t i = 0; i < 5 * (size_t)LENGTH(formats); i++) {
		pixman_image_t *target = fault_create_image(formats[i / 5], WIDTH, 3);
		const enum dmg_status status = i % 5 == 0 ? dmg_image_blit(target, clip, source, NULL, 1, 0)
			: i % 5 == 1 ? dmg_image_blend(target, clip, source, NULL, 0, 0, 100)
			: i % 5 == 2 ? dmg_image_blend(target, clip, target, NULL, 2, 0, 200)
			: i % 5 == 3 ? dmg_image_fill(target, clip, translucent)
						 : dmg_image_blend_color(target, clip, translucent);
		if (ok_unless_oom(status)) {
			fault_match_image(i, target);
		}
		pixman_image_unref(target);
	}
	pixman_image_unref(source);
}

enum {
	SPRITES = 70
};

static void change_sprites(
	struct dmg_layer *layer, dmg_sprite_id *sprites, const dmg_image_id *images, size_t step) {
	struct random random = {step};
	for (size_t i = step % 3; i < SPRITES; i += step % 2 == 0 ? 1 : 17) {
		const float x = random_float(&random, -5, SCREEN_WIDTH);
		const float y = random_float(&random, -5, SCREEN_HEIGHT);
		if (sprites[i] == 0 || random_one_in(&random, 9)) {
			verify(sprites[i] == 0 || dmg_sprite_remove(layer, sprites[i]) == DMG_OK);
			retry_on_oom(dmg_sprite_add(layer, images[i % 8 == 0], x, y, &sprites[i]));
		}
		const float angle = i % 4 == 0 ? x : 0;
		const struct dmg_sprite_arrays arrays = {.size = sizeof(arrays),
			.x = &y,
			.y = &y,
			.z = step > 2 ? &(int32_t){random_between(&random, 0, 3)} : NULL,
			.angle = step > 5 ? &angle : NULL};
		retry_on_oom(dmg_layer_update(layer, &sprites[i], 1, &arrays));
		retry_on_oom(dmg_sprite_move(layer, sprites[i], x, y));
		if (step > 7 && i % 5 == 0) {
			retry_on_oom(dmg_sprite_set_filter(layer, sprites[i], DMG_FILTER_BILINEAR));
		}
	}
}

/* Keeps a copy of the quads from the reported changes alone, as a GL painter does. */
static void read_layer(struct dmg_layer_reader *reader, struct dmg_quad *copy, size_t step) {
	const struct dmg_layer_reading *reading;
	if (!ok_unless_oom(dmg_layer_reader_read(reader, &reading))) {
		return;
	}
	verify(reading->quad_count <= SPRITES);
	for (size_t i = 0; i < reading->changed.count; i++) {
		copy[reading->changed.items[i]] = reading->quads[reading->changed.items[i]];
	}
	struct dmg_slots found;
	if (ok_unless_oom(dmg_layer_reader_search(reader, BOXES(RECT(5, 5, 50, 30)), &found))) {
		uint64_t sum = 0;
		for (size_t i = 0; i < found.count; i++) {
			sum = 31 * sum + (uint32_t)copy[found.items[i]].x + (uint32_t)copy[found.items[i]].y;
		}
		fault_match(SCREEN_FRAMES + step, sum);
	}
}

static void animate_a_layer_of(pixman_format_code_t format) {
	struct screen screen = screen_create();
	struct dmg_layer *layer = NULL;
	struct dmg_layer_reader *reader = NULL;
	retry_on_oom(dmg_layer_create(dmg_tracker_damage(screen.tracker), &layer));
	retry_on_oom(dmg_layer_reader_create(layer, &reader));
	pixman_image_t *pixels[] = {
		fault_create_image(PIXMAN_a8r8g8b8, 4, 3), fault_create_image(format, 6, 7)};
	dmg_image_id images[2];
	retry_on_oom(dmg_layer_add_image(layer, pixels[0], &images[0]));
	retry_on_oom(dmg_layer_add_image(layer, pixels[1], &images[1]));
	retry_on_oom(dmg_layer_set_background(layer, translucent, pixels[1]));
	dmg_sprite_id sprites[SPRITES] = {0};
	struct dmg_quad quads[SPRITES] = {0};
	for (size_t step = 0; step < SCREEN_FRAMES; step++) {
		change_sprites(layer, sprites, images, step);
		if (step % 5 == 4) {
			pixman_image_get_data(pixels[0])[0]++;
			retry_on_oom(dmg_layer_damage_image(layer, images[0], &RECT(0, 0, 1, 1)));
		}
		const struct dmg_canvas canvas = screen_begin(&screen, step);
		const enum dmg_paint_mode mode = fault_is_reference() ? DMG_PAINT_FULL
			: step % 6 < 3									  ? DMG_PAINT_DAMAGE
			: step % 6 == 3									  ? DMG_PAINT_AUTO
															  : DMG_PAINT_ERASE;
		const bool is_painted =
			ok_unless_oom(dmg_layer_paint_frame(layer, canvas.image, canvas.frame, mode));
		// Only converting pixels needs memory.
		verify(is_painted || format != PIXMAN_a8r8g8b8);
		if (is_painted) {
			fault_match_image(step, canvas.image);
		}
		read_layer(reader, quads, step);
		screen_end(&screen, canvas, step, is_painted);
	}
	dmg_layer_reader_destroy(reader);
	dmg_layer_destroy(layer);
	pixman_image_unref(pixels[0]);
	pixman_image_unref(pixels[1]);
	screen_destroy(screen);
}

static void animate_a_layer(void) {
	animate_a_layer_of(PIXMAN_a8r8g8b8);
}

static void animate_a_converted_layer(void) {
	animate_a_layer_of(PIXMAN_r5g6b5);
}

static pixman_image_t *image_for_key(void *images, uint64_t key) {
	return ((pixman_image_t **)images)[key % 3];
}

static void verify_slot(
	struct dmg_atlas *atlas, struct dmg_atlas_slot slot, pixman_image_t *image) {
	pixman_image_t *page = dmg_atlas_page_at(atlas, slot.page)->image;
	const int32_t width = pixman_image_get_width(image), stride = pixman_image_get_stride(page) / 4;
	for (int32_t y = 0; y < pixman_image_get_height(image); y++) {
		verify(memcmp(&pixman_image_get_data(page)[(slot.box.y1 + y) * stride + slot.box.x1],
				   &pixman_image_get_data(image)[y * width], 4 * (size_t)width) == 0);
	}
}

static void churn_an_atlas(void) {
	pixman_image_t *images[] = {fault_create_image(PIXMAN_a8r8g8b8, 3, 4),
		fault_create_image(PIXMAN_x8r8g8b8, 9, 7), fault_create_image(PIXMAN_a8r8g8b8, 14, 2)};
	const struct dmg_atlas_options options = {.size = sizeof(options),
		.source = image_for_key,
		.data = images,
		.page_size = 48,
		.max_pages = 3};
	struct dmg_atlas *atlas = NULL;
	retry_on_oom(dmg_atlas_create(&options, &atlas));
	retry_on_oom(dmg_atlas_load(atlas, (const uint64_t[]){1, 2, 3, 4, 5, 6}, 6));
	struct random random = {5};
	for (int step = 0; step < 300; step++) {
		dmg_atlas_release(atlas);
		const uint64_t key = random_next(&random) % 200;
		struct dmg_atlas_slot slot;
		if (step % 20 == 0) {
			retry_on_oom(dmg_atlas_remove(atlas, key));
		}
		retry_on_oom(dmg_atlas_get(atlas, key, &slot));
		retry_on_oom(dmg_atlas_refresh(atlas, key, &RECT(1, 1, 2, 2)));
		verify_slot(atlas, slot, images[key % 3]);
	}
	verify(dmg_atlas_stats(atlas)->evictions > 0);
	dmg_atlas_destroy(atlas);
	for (int i = 0; i < LENGTH(images); i++) {
		pixman_image_unref(images[i]);
	}
}

enum {
	SURFACES = 5,
	SIDE = 24
};

/* The scene shows a copy of the buffer that is updated from upload damage alone. */
struct client {
	struct dmg_surface *surface;
	pixman_image_t *buffer, *copy;
};

static void upload(void *data, const struct dmg_commit *commit) {
	const struct client *client = data;
	verify(
		dmg_image_blit(client->copy, commit->upload_damage, client->buffer, NULL, 0, 0) == DMG_OK);
}

static void start_client(struct client *client, int32_t index, struct dmg_surface *parent) {
	const struct dmg_surface_options options = {
		.size = sizeof(options), .applied = upload, .data = client, .exact_boxes = 10};
	retry_on_oom(dmg_surface_create(&options, &client->surface));
	const pixman_format_code_t format = index == 3 ? PIXMAN_a8b8g8r8 : PIXMAN_a8r8g8b8;
	client->buffer = fault_create_image(format, SIDE, SIDE);
	client->copy = fault_create_image(format, SIDE, SIDE);
	dmg_surface_set_image(client->surface, client->copy);
	retry_on_oom(dmg_surface_attach(client->surface, SIDE, SIDE, index == 1));
	retry_on_oom(dmg_surface_set_buffer_transform(client->surface, index));
	if (index > 2) {
		retry_on_oom(dmg_surface_set_destination(client->surface, 17, 30));
	}
	if (parent != NULL) {
		retry_on_oom(dmg_subsurface_link(client->surface, parent));
	}
}

static void redraw_client(struct client *client, struct random *random) {
	for (int32_t i = random_one_in(random, 3) ? 30 : 2; i > 0; i--) {
		const int32_t x = random_between(random, 0, SIDE - 1);
		const int32_t y = random_between(random, 0, SIDE - 1);
		pixman_image_get_data(client->buffer)[y * SIDE + x] = random_next(random) | 0xff000000;
		dmg_surface_damage_buffer(client->surface, x, y, 1, 1);
		dmg_surface_damage(client->surface, y, x, 1, 1);
	}
	if (random_one_in(random, 4)) {
		dmg_surface_set_opaque_region(
			client->surface, &(pixman_region32_t){random_box(random, SIDE, SIDE, SIDE), NULL});
		dmg_subsurface_set_position(
			client->surface, random_between(random, -5, 30), random_between(random, -5, 15));
	}
	retry_on_oom(dmg_surface_commit(client->surface));
}

static void compose_a_scene(void) {
	struct screen screen = screen_create();
	struct dmg_scene *scene = NULL;
	struct dmg_output *output = NULL;
	struct dmg_node *group = NULL, *window = NULL, *blur_node = NULL;
	struct client clients[SURFACES];
	retry_on_oom(dmg_scene_create(&scene));
	retry_on_oom(dmg_output_create(scene, screen.tracker, &output));
	retry_on_oom(dmg_node_create_group(dmg_scene_root(scene), &group));
	start_client(&clients[0], 0, NULL);
	retry_on_oom(dmg_node_create_surface(group, clients[0].surface, &window));
	struct random random = {6};
	int32_t count = 1;
	for (size_t step = 0; step < SCREEN_FRAMES; step++) {
		if (step % 2 == 0 && count < SURFACES) {
			start_client(&clients[count], count, clients[count / 2].surface);
			count++;
		}
		for (int32_t i = count; i-- > 0;) {
			redraw_client(&clients[i], &random);
		}
		if (step % 4 == 3) {
			retry_on_oom(dmg_node_create_color(group, 14, 12, translucent, &blur_node));
			retry_on_oom(dmg_node_set_backdrop_radius(blur_node, 2));
			retry_on_oom(dmg_node_set_outset(blur_node, 1));
			dmg_node_move(blur_node, 2 * (int32_t)step, (int32_t)step);
		} else if (step == 8) {
			dmg_node_destroy(blur_node);
			retry_on_oom(dmg_node_create_surface(group, clients[1].surface, &window));
			dmg_node_move(window, 40, 5);
			retry_on_oom(dmg_output_set_scale(output, 150));
		}
		heap_exempt(step >= FIRST_FAULT_FREE_FRAME);
		const bool is_complete = ok_unless_oom(dmg_output_update(output));
		verify(dmg_output_shows_node(output, group));
		const struct dmg_canvas canvas = screen_begin(&screen, step);
		const bool is_painted = ok_unless_oom(step % 2 == 0
				? dmg_output_paint(output, canvas.image, dmg_frame_repaint(canvas.frame))
				: dmg_output_paint_frame(output, canvas.image, canvas.frame));
		if (is_painted && is_complete) {
			fault_match_image(step, canvas.image);
		}
		screen_end(&screen, canvas, step, is_painted);
	}
	dmg_scene_destroy(scene);
	for (int i = 0; i < SURFACES; i++) {
		dmg_surface_destroy(clients[i].surface);
		pixman_image_unref(clients[i].buffer);
		pixman_image_unref(clients[i].copy);
	}
	screen_destroy(screen);
}

void (*const fault_scripts[])(void) = {
	convert_long_rows, animate_a_layer, animate_a_converted_layer, churn_an_atlas, compose_a_scene};
const int fault_script_count = LENGTH(fault_scripts);
