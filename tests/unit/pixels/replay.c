/* Rasters, and the replay of a plan on them. */
#include "replay.h"

#include <stdlib.h>
#include <string.h>

static size_t pixel_count(struct raster raster) {
	return (size_t)raster.width * (size_t)raster.height;
}

struct raster raster_create(int32_t width, int32_t height) {
	struct raster raster = {width, height, NULL};
	raster.pixels = calloc(pixel_count(raster) + 1, sizeof(uint32_t));
	require(raster.pixels != NULL, "no memory for a raster");
	return raster;
}

void raster_destroy(struct raster raster) {
	free(raster.pixels);
}

void raster_copy(struct raster to, struct raster from) {
	memcpy(to.pixels, from.pixels, pixel_count(from) * sizeof(uint32_t));
}

pixman_box32_t raster_clip(struct raster raster, pixman_box32_t box) {
	box = BOX(box.x1 > 0 ? box.x1 : 0, box.y1 > 0 ? box.y1 : 0,
		box.x2 < raster.width ? box.x2 : raster.width,
		box.y2 < raster.height ? box.y2 : raster.height);
	return box.x1 < box.x2 && box.y1 < box.y2 ? box : BOX(0, 0, 0, 0);
}

struct bitmap raster_mask(struct raster raster, struct dmg_boxes boxes) {
	static bool pixels[MAX_REPLAY_PIXELS];
	require(pixel_count(raster) <= MAX_REPLAY_PIXELS, "the raster is too large");
	const struct bitmap mask = {raster.width, raster.height, pixels};
	memset(pixels, 0, pixel_count(raster));
	bitmap_add_boxes(mask, boxes);
	return mask;
}

/* Returns the box's area. */
static int64_t check_inside(struct raster raster, pixman_box32_t box, int64_t dx, int64_t dy) {
	require(box.x1 < box.x2 && box.y1 < box.y2 && box.x1 >= dx && box.y1 >= dy &&
			box.x2 - dx <= raster.width && box.y2 - dy <= raster.height,
		"%d,%d to %d,%d, less %lld,%lld, is empty or outside", box.x1, box.y1, box.x2, box.y2,
		(long long)dx, (long long)dy);
	return (int64_t)(box.x2 - box.x1) * (box.y2 - box.y1);
}

static bool overlaps(pixman_box32_t a, pixman_box32_t b, int32_t dx, int32_t dy) {
	return a.x1 < b.x2 - dx && b.x1 - dx < a.x2 && a.y1 < b.y2 - dy && b.y1 - dy < a.y2;
}

static int64_t check_copies(struct dmg_copy_plan plan, struct raster raster) {
	require(plan.copy_count <= MAX_COPIES, "%zu copies", plan.copy_count);
	int64_t area = 0;
	for (size_t i = 0; i < plan.copy_count; i++) {
		const struct dmg_copy copy = plan.copies[i];
		require(copy.boxes.count == 1, "a copy has %zu boxes", copy.boxes.count);
		require(copy.dx != 0 || copy.dy != 0, "a copy moves nothing");
		const pixman_box32_t box = copy.boxes.items[0];
		area += check_inside(raster, box, 0, 0);
		check_inside(raster, box, copy.dx, copy.dy);
		for (size_t j = 0; j < i; j++) {
			const pixman_box32_t written = plan.copies[j].boxes.items[0];
			require(!overlaps(written, box, 0, 0), "copies %zu and %zu write one pixel", j, i);
			require(
				!overlaps(written, box, copy.dx, copy.dy), "copy %zu writes what %zu reads", j, i);
		}
	}
	return area;
}

/* Goes against the move, so the two rasters may be the same. */
static void do_copy(struct raster to, struct raster from, struct dmg_copy copy) {
	const pixman_box32_t box = copy.boxes.items[0];
	for (int32_t row = 0; row < box.y2 - box.y1; row++) {
		const int32_t y = copy.dy > 0 ? box.y2 - 1 - row : box.y1 + row;
		for (int32_t column = 0; column < box.x2 - box.x1; column++) {
			const int32_t x = copy.dx > 0 ? box.x2 - 1 - column : box.x1 + column;
			*raster_at(to, x, y) = *raster_at(from, x - copy.dx, y - copy.dy);
		}
	}
}

struct replay replay_plan(struct dmg_copy_plan plan, struct raster before, struct raster after) {
	struct replay replay = {(int64_t)plan.copy_count, check_copies(plan, before), 0};
	for (size_t i = 0; i < plan.draw.count; i++) {
		replay.drawn_pixels += check_inside(before, plan.draw.items[i], 0, 0);
	}
	const struct bitmap drawn = raster_mask(before, plan.draw);
	require((int64_t)bitmap_area(drawn) == replay.drawn_pixels, "the boxes to draw overlap");

	static uint32_t pixels[MAX_REPLAY_PIXELS];
	const struct raster viewer = {before.width, before.height, pixels};
	const struct raster sources[] = {viewer, before};
	for (int source = 0; source < LENGTH(sources); source++) {
		raster_copy(viewer, before);
		for (size_t i = 0; i < plan.copy_count; i++) {
			do_copy(viewer, sources[source], plan.copies[i]);
		}
		for (int32_t y = 0, i = 0; y < viewer.height; y++) {
			for (int32_t x = 0; x < viewer.width; x++, i++) {
				require(pixels[i] == after.pixels[i] || drawn.pixels[i],
					"%d,%d is wrong after %zu copies %s", x, y, plan.copy_count,
					source == 0 ? "in place" : "from a saved picture");
			}
		}
	}
	return replay;
}
