/* Writes a PNG's pixels as red, green and blue bytes. The file's own bytes vary with zlib. */
#include <cairo/cairo.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

int main(int argc, char *argv[]) {
	cairo_surface_t *png = cairo_image_surface_create_from_png(argc == 2 ? argv[1] : "");
	const unsigned char *row = cairo_image_surface_get_data(png);
	const int status = row == NULL;
	for (int y = 0; row != NULL && y < cairo_image_surface_get_height(png); y++) {
		for (size_t x = 0; x < (size_t)cairo_image_surface_get_width(png); x++) {
			uint32_t pixel;
			memcpy(&pixel, row + x * sizeof(pixel), sizeof(pixel));
			for (int shift = 16; shift >= 0; shift -= 8) {
				putchar((int)(pixel >> shift & 0xff));
			}
		}
		row += cairo_image_surface_get_stride(png);
	}
	cairo_surface_destroy(png);
	return status;
}
