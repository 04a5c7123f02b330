/* Applies readings to a copy of the layer, and checks that copy. */
#include "reader_model.h"

struct dmg_layer_reader *layer_reader;

static struct {
	struct dmg_quad quads[MODEL_MAX_SPRITES];
	uint32_t order[MODEL_MAX_SPRITES];
	size_t order_count;
	pixman_image_t *images[FIXTURE_MAX_IMAGES], *background;
	dmg_image_id ids[FIXTURE_MAX_IMAGES];
} copy;

static void drop(pixman_image_t **image) {
	if (*image != NULL) {
		pixman_image_unref(*image);
	}
	*image = NULL;
}

void reader_model_open(void) {
	memset(&copy, 0, sizeof(copy));
	require_ok(dmg_layer_reader_create(fixture.layer, &layer_reader));
}

void reader_model_close(void) {
	for (int i = 0; i < FIXTURE_MAX_IMAGES; i++) {
		drop(&copy.images[i]);
	}
	drop(&copy.background);
	dmg_layer_reader_destroy(layer_reader);
}

static pixman_box32_t bounds_of(pixman_image_t *image) {
	return BOX(0, 0, pixman_image_get_width(image), pixman_image_get_height(image));
}

static void copy_box(pixman_image_t **to, pixman_image_t *from, pixman_box32_t box) {
	if (*to == NULL) {
		*to = pixman_image_create_bits(
			PIXMAN_a8r8g8b8, bounds_of(from).x2, bounds_of(from).y2, NULL, 0);
	}
	pixman_image_composite32(PIXMAN_OP_SRC, from, NULL, *to, box.x1, box.y1, 0, 0, box.x1, box.y1,
		box.x2 - box.x1, box.y2 - box.y1);
}

void reader_model_apply(const struct dmg_layer_reading *reading) {
	for (size_t i = 0; i < reading->changed.count; i++) {
		const uint32_t slot = reading->changed.items[i];
		require(slot < reading->quad_count && (i == 0 || slot > reading->changed.items[i - 1]),
			"slot %u is out of order", slot);
		copy.quads[slot] = reading->quads[slot];
	}
	if (reading->order_changed) {
		for (copy.order_count = 0; copy.order_count < reading->order.count; copy.order_count++) {
			copy.order[copy.order_count] = reading->order.items[copy.order_count];
		}
	}
	for (size_t i = 0; i < reading->image_change_count; i++) {
		const struct dmg_image_change *change = &reading->image_changes[i];
		if (change->id != copy.ids[change->slot]) {
			drop(&copy.images[change->slot]);
		}
		copy.ids[change->slot] = change->id;
		if (change->pixels != NULL) {
			copy_box(&copy.images[change->slot], change->pixels, change->box);
		}
	}
	if (reading->background == NULL ||
		boxes_contain(BOXES(reading->background_change), BOXES(bounds_of(reading->background)))) {
		drop(&copy.background);
	}
	if (reading->background != NULL) {
		copy_box(&copy.background, reading->background, reading->background_change);
	}
}

const struct dmg_layer_reading *reader_model_read(void) {
	const struct dmg_layer_reading *reading = NULL;
	require_ok(dmg_layer_reader_read(layer_reader, &reading));
	reader_model_apply(reading);
	return reading;
}

static bool shows(const struct dmg_quad *quad) {
	return (quad->across_x | quad->across_y | quad->down_x | quad->down_y) != 0;
}

static void check_image(pixman_image_t *copied, pixman_image_t *original) {
	require((copied == NULL) == (original == NULL), "an image is missing or left over");
	if (copied != NULL && original != NULL) {
		const pixman_box32_t all = bounds_of(original);
		pixman_image_t *fresh = NULL;
		copy_box(&fresh, original, all);
		require(boxes_equal(BOXES(bounds_of(copied)), BOXES(all)) &&
				memcmp(pixel_of(copied, 0, 0), pixel_of(fresh, 0, 0),
					(size_t)all.x2 * (size_t)all.y2 * 4) == 0,
			"an image is out of date");
		drop(&fresh);
	}
}

void reader_model_check(void) {
	struct dmg_accumulator *damage = NULL;
	struct dmg_layer *layer = model_rebuild(&damage);
	struct dmg_layer_reader *new_reader = NULL;
	const struct dmg_layer_reading *first = NULL;
	require_ok(dmg_layer_reader_create(layer, &new_reader));
	require_ok(dmg_layer_reader_read(new_reader, &first));
	static struct dmg_quad shown[MODEL_MAX_SPRITES];
	size_t count = 0, matched = 0;
	for (size_t i = 0; i < copy.order_count; i++) {
		shown[count] = copy.quads[copy.order[i]];
		count += shows(&shown[count]);
	}
	for (size_t i = 0; i < first->order.count; i++) {
		const struct dmg_quad *quad = &first->quads[first->order.items[i]];
		if (shows(quad)) {
			require(matched < count && memcmp(quad, &shown[matched], sizeof(*quad)) == 0,
				"quad %zu from the bottom is out of date", matched);
			matched++;
		}
	}
	require(matched == count, "the copy shows too many quads");
	for (int i = 0; i < FIXTURE_MAX_IMAGES; i++) {
		check_image(copy.images[i], fixture.images[i]);
	}
	check_image(copy.background, fixture.background);
	dmg_layer_reader_destroy(new_reader);
	dmg_layer_destroy(layer);
	dmg_accumulator_destroy(damage);
}

/* Whether the quad's bounding box, widened by `margin` pixels, overlaps one of the boxes. */
static bool is_near(const struct dmg_quad *quad, struct dmg_boxes boxes, double margin) {
	const double x = (quad->x + (quad->across_x + quad->down_x) / 2.0) / 256;
	const double y = (quad->y + (quad->across_y + quad->down_y) / 2.0) / 256;
	const double reach_x = (fabs(quad->across_x / 512.0) + fabs(quad->down_x / 512.0)) + margin;
	const double reach_y = (fabs(quad->across_y / 512.0) + fabs(quad->down_y / 512.0)) + margin;
	bool overlaps = false;
	for (const pixman_box32_t *box = boxes.items; box < boxes.items + boxes.count; box++) {
		// Only centres count, so a quad thinner than a pixel may fall between them.
		overlaps |= ceil(fmax(x - reach_x, box->x1) - 0.5) < fmin(x + reach_x, box->x2) - 0.5 &&
			ceil(fmax(y - reach_y, box->y1) - 0.5) < fmin(y + reach_y, box->y2) - 0.5;
	}
	return overlaps && shows(quad);
}

void reader_model_check_search(struct dmg_boxes boxes) {
	struct dmg_slots found = {0};
	require_ok(dmg_layer_reader_search(layer_reader, boxes, &found));
	size_t next = 0;
	for (size_t i = 0; i < copy.order_count; i++) {
		const bool is_listed = next < found.count && found.items[next] == copy.order[i];
		require(is_near(&copy.quads[copy.order[i]], boxes, is_listed ? 1 : 0) == is_listed,
			"slot %u is %s", copy.order[i], is_listed ? "far away" : "missing");
		next += is_listed;
	}
	require(next == found.count, "slots are repeated or out of order");
}
