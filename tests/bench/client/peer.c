/*
 * What the author of damage-particles would write without libdamage: the same particles in the same
 * window, painted into its own wl_shm buffers, with the bounding box of what changed as damage.
 *
 * usage: client-peer full|erase|loops drift|fireworks MOVING_PERCENT FRAMES
 *
 * "full" and "erase" paint with pixman, and "loops" erases and draws in plain C. It prints its
 * frame rate after the last frame, which then stays up.
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "../plain.h"
#include "drift.h"
#include "images.h"
#include "ticks.h"
#include "wayland/client.h"

enum {
	/* The defaults of damage-particles. */
	COUNT = 6000,
	SIDE = 5,
	SEED = 1,
	BUFFERS = 3,

	WARM_UP_FRAMES = 4,
	WIDTH = BENCH_WIDTH,
	HEIGHT = BENCH_HEIGHT,
	STRIDE = WIDTH * sizeof(uint32_t),
};

struct sprite {
	int16_t x, y;
	uint16_t image;
	bool is_visible;
};

struct buffer {
	struct wl_buffer *proxy;
	pixman_image_t *image;
	bool is_busy;
	/* What it shows, however old it is. */
	struct sprite sprites[COUNT];
};

struct peer {
	bool erases, uses_loops, shows_fireworks;
	uint32_t moving, frame;
	struct drift drift;
	struct path paths[COUNT];
	pixman_image_t *background, *images[SPARK_VARIANTS];
	const uint32_t *image_pixels[SPARK_VARIANTS];
	struct sprite sprites[COUNT];
	struct buffer buffers[BUFFERS];
};

static void require(bool condition, const char *what) {
	if (!condition) {
		fprintf(stderr, "client-peer: expected %s\n", what);
		exit(EXIT_FAILURE);
	}
}

static void place_drifting(struct peer *peer, uint32_t ticks, uint32_t count) {
	float x[COUNT], y[COUNT];
	drift_compute(&peer->drift, ticks, peer->paths, count, x, y);
	for (uint32_t i = 0; i < count; i++) {
		peer->sprites[i].x = (int16_t)x[i];
		peer->sprites[i].y = (int16_t)y[i];
	}
}

static void place_sparks(struct peer *peer, uint32_t ticks, uint32_t count) {
	struct spark sparks[COUNT];
	fireworks_compute(&(struct fireworks){SEED, COUNT, WIDTH, HEIGHT}, ticks, 0, count, sparks);
	for (uint32_t i = 0; i < count; i++) {
		const uint32_t level = (uint32_t)sparks[i].brightness * SPARK_LEVELS / (UINT8_MAX + 1);
		peer->sprites[i] = (struct sprite){(int16_t)ceilf(sparks[i].x - (SIDE + 1) / 2.0F),
			(int16_t)ceilf(sparks[i].y - (SIDE + 1) / 2.0F),
			(uint16_t)(sparks[i].hue * SPARK_LEVELS + level), level > 0};
	}
}

static void place(struct peer *peer, uint32_t count) {
	(peer->shows_fireworks ? place_sparks : place_drifting)(
		peer, peer->frame * TICKS_PER_STEP, count);
}

static void create_particles(struct peer *peer) {
	peer->background = images_create_background(WIDTH, HEIGHT);
	require(peer->background != NULL, "memory for the background");
	for (uint32_t i = 0; i < (peer->shows_fireworks ? SPARK_VARIANTS : DOT_VARIANTS); i++) {
		peer->images[i] =
			(peer->shows_fireworks ? images_create_spark : images_create_dot)(i, SIDE, false);
		require(peer->images[i] != NULL, "memory for an image");
		peer->image_pixels[i] = pixman_image_get_data(peer->images[i]);
	}
	drift_init(&peer->drift, SEED);
	peer->drift.range_x = WIDTH - SIDE;
	peer->drift.range_y = HEIGHT - SIDE;
	for (uint32_t i = 0; i < COUNT; i++) {
		peer->paths[i] = drift_path(&peer->drift, i);
		peer->sprites[i] = (struct sprite){
			.image = (uint16_t)(drift_variant(&peer->drift, i) % DOT_VARIANTS), .is_visible = true};
	}
	place(peer, COUNT);
}

static void extend_by_moving(pixman_box32_t *box, const struct peer *peer) {
	pixman_box32_t all = *box;
	for (const struct sprite *at = peer->sprites; at < peer->sprites + peer->moving; at++) {
		if (at->is_visible) {
			all.x1 = at->x < all.x1 ? at->x : all.x1;
			all.y1 = at->y < all.y1 ? at->y : all.y1;
			all.x2 = at->x + SIDE > all.x2 ? at->x + SIDE : all.x2;
			all.y2 = at->y + SIDE > all.y2 ? at->y + SIDE : all.y2;
		}
	}
	*box = all;
}

/* Moves the particles, and returns the damage. */
static pixman_box32_t step(struct peer *peer) {
	peer->frame++;
	// Thousands of drifting particles reach every edge, so their bounding box would save nothing.
	if (peer->frame == 1 || (!peer->shows_fireworks && peer->moving == COUNT)) {
		place(peer, peer->moving);
		return (pixman_box32_t){0, 0, WIDTH, HEIGHT};
	}
	pixman_box32_t damage = {WIDTH, HEIGHT, 0, 0};
	extend_by_moving(&damage, peer);
	place(peer, peer->moving);
	extend_by_moving(&damage, peer);
	return damage;
}

static bool is_inside(struct sprite at) {
	return at.x >= 0 && at.y >= 0 && at.x <= WIDTH - SIDE && at.y <= HEIGHT - SIDE;
}

static void restore(const struct peer *peer, const struct buffer *buffer, int32_t x, int32_t y,
	int32_t width, int32_t height) {
	pixman_image_composite32(
		PIXMAN_OP_SRC, peer->background, NULL, buffer->image, x, y, 0, 0, x, y, width, height);
}

static void erase(const struct peer *peer, const struct buffer *buffer) {
	uint32_t *from = pixman_image_get_data(peer->background);
	uint32_t *to = pixman_image_get_data(buffer->image);
	for (size_t i = 0; i < COUNT; i++) {
		const struct sprite at = buffer->sprites[i];
		if (!at.is_visible) {
			continue;
		}
		if (peer->uses_loops && is_inside(at)) {
			for (int32_t y = at.y; y < at.y + SIDE; y++) {
				memcpy(&to[y * WIDTH + at.x], &from[y * WIDTH + at.x], SIDE * sizeof(*to));
			}
		} else if (!is_inside(at) ||
			!pixman_blt(from, to, WIDTH, WIDTH, 32, 32, at.x, at.y, at.x, at.y, SIDE, SIDE)) {
			// pixman_blt() is quicker, but does not clip, and needs SIMD code.
			restore(peer, buffer, at.x, at.y, SIDE, SIDE);
		}
	}
}

static void blend(uint32_t *restrict to, const uint32_t *restrict from) {
	for (int32_t y = 0; y < SIDE; y++, to += WIDTH, from += SIDE) {
		for (int32_t x = 0; x < SIDE; x++) {
			to[x] = plain_over(from[x], to[x]);
		}
	}
}

static void draw(const struct peer *peer, struct buffer *buffer) {
	uint32_t *to = pixman_image_get_data(buffer->image);
	for (size_t i = 0; i < COUNT; i++) {
		const struct sprite at = buffer->sprites[i] = peer->sprites[i];
		if (at.is_visible && peer->uses_loops && is_inside(at)) {
			blend(&to[at.y * WIDTH + at.x], peer->image_pixels[at.image]);
		} else if (at.is_visible) {
			pixman_image_composite32(PIXMAN_OP_OVER, peer->images[at.image], NULL, buffer->image, 0,
				0, 0, 0, at.x, at.y, SIDE, SIDE);
		}
	}
}

static void handle_release(void *data, struct wl_buffer *proxy) {
	(void)proxy;
	((struct buffer *)data)->is_busy = false;
}

static void create_buffer(struct buffer *buffer, struct wl_shm *shm) {
	static const struct wl_buffer_listener listener = {handle_release};
	const int32_t size = STRIDE * HEIGHT;
	const int fd = memfd_create("pixels", MFD_CLOEXEC);
	require(fd >= 0 && ftruncate(fd, size) == 0, "a file for a buffer");
	void *pixels = mmap(NULL, (size_t)size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	require(pixels != MAP_FAILED, "memory for a buffer");
	buffer->image = pixman_image_create_bits(PIXMAN_x8r8g8b8, WIDTH, HEIGHT, pixels, STRIDE);
	struct wl_shm_pool *pool = wl_shm_create_pool(shm, fd, size);
	buffer->proxy =
		wl_shm_pool_create_buffer(pool, 0, WIDTH, HEIGHT, STRIDE, WL_SHM_FORMAT_XRGB8888);
	wl_buffer_add_listener(buffer->proxy, &listener, buffer);
	wl_shm_pool_destroy(pool);
	close(fd);
}

static void show_frame(struct peer *peer, struct window *window) {
	const struct wayland_client *client = window->state;
	struct buffer *buffer = peer->buffers;
	while (buffer->is_busy) {
		require(++buffer < peer->buffers + BUFFERS, "a free buffer");
	}
	const bool is_new = buffer->proxy == NULL;
	if (is_new) {
		create_buffer(buffer, client->shm);
	}
	const pixman_box32_t box = step(peer);
	if (peer->erases && !is_new) {
		erase(peer, buffer);
	} else {
		restore(peer, buffer, 0, 0, WIDTH, HEIGHT);
	}
	draw(peer, buffer);
	window_before_commit(window);
	wl_surface_attach(client->surface, buffer->proxy, 0, 0);
	wl_surface_damage_buffer(client->surface, box.x1, box.y1, box.x2 - box.x1, box.y2 - box.y1);
	wl_surface_commit(client->surface);
	buffer->is_busy = true;
}

static void show_frames(struct peer *peer, struct window *window, uint32_t count) {
	for (const uint32_t last = peer->frame + count; peer->frame < last;) {
		const enum window_event_type event = window_wait(window, true, -1).type;
		require(event != WINDOW_EVENT_FAILED && event != WINDOW_EVENT_CLOSE, "a frame");
		if (event == WINDOW_EVENT_FRAME) {
			show_frame(peer, window);
		}
	}
}

int main(int argc, char *argv[]) {
	require(argc == 5, "the arguments METHOD MOTION MOVING_PERCENT FRAMES");
	static struct peer peer;
	peer.erases = strcmp(argv[1], "full") != 0;
	peer.uses_loops = strcmp(argv[1], "loops") == 0;
	peer.shows_fireworks = strcmp(argv[2], "fireworks") == 0;
	peer.moving = (uint32_t)strtoul(argv[3], NULL, 10) * COUNT / 100;
	const uint32_t frames = (uint32_t)strtoul(argv[4], NULL, 10);
	require(peer.moving <= COUNT && frames > WARM_UP_FRAMES, "a percentage, and several frames");
	create_particles(&peer);

	const struct window_options options = {.backend = WINDOW_BACKEND_WAYLAND,
		.width = WIDTH,
		.height = HEIGHT,
		.fullscreen = true,
		.title = "client-peer",
		.app_id = "client-peer"};
	struct window *window = window_create(&options, &(struct window_error){0});
	require(window != NULL, "a window");
	// The first frames create buffers. A rate that they lowered would count against this client.
	show_frames(&peer, window, WARM_UP_FRAMES);
	const int64_t start = window_now();
	show_frames(&peer, window, frames - WARM_UP_FRAMES);
	const double seconds = (double)(window_now() - start) / WINDOW_SECOND;
	require(window_sync(window), "the compositor to answer");
	printf("{\"fps\":%.2f}\n", (frames - WARM_UP_FRAMES) / seconds);
	fflush(stdout);
	pause();
	return EXIT_SUCCESS;
}
