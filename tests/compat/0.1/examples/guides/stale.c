/* Moves a square but damages only its new place, and lets the verifier find what that leaves. */
#include <damage/damage.h>
#include <stdio.h>

#define SIDE 200

static bool paint_all(pixman_image_t *image, pixman_box32_t square) {
	const pixman_box32_t all = {0, 0, SIDE, SIDE};
	const pixman_color_t black = {.alpha = 0xffff};
	const pixman_color_t red = {.red = 0xffff, .alpha = 0xffff};
	return dmg_image_fill(image, (struct dmg_boxes){&all, 1}, black) == DMG_OK &&
		dmg_image_fill(image, (struct dmg_boxes){&square, 1}, red) == DMG_OK;
}

static bool check(
	const char *label, pixman_image_t *previous, pixman_image_t *full, struct dmg_boxes claimed) {
	struct dmg_verdict verdict = {.size = sizeof(verdict)};
	if (dmg_verify(previous, full, claimed, &verdict) != DMG_OK) {
		return false;
	}
	printf("%s: %d stale pixels", label, (int)verdict.missed_pixels);
	if (verdict.missed_pixels > 0) {
		printf(", first at %d,%d", verdict.first_x, verdict.first_y);
	}
	printf("\n");
	return true;
}

int main(void) {
	const pixman_box32_t places[] = {{50, 50, 70, 70}, {55, 50, 75, 70}};
	pixman_image_t *previous = pixman_image_create_bits(PIXMAN_x8r8g8b8, SIDE, SIDE, NULL, 0);
	if (previous == NULL) {
		return 1;
	}
	pixman_image_t *full = pixman_image_create_bits(PIXMAN_x8r8g8b8, SIDE, SIDE, NULL, 0);
	const bool ok = full != NULL && paint_all(previous, places[0]) && paint_all(full, places[1]) &&
		check("the new place", previous, full, (struct dmg_boxes){&places[1], 1}) &&
		check("both places", previous, full, (struct dmg_boxes){places, 2});
	pixman_image_unref(previous);
	if (full != NULL) {
		pixman_image_unref(full);
	}
	return !ok;
}
