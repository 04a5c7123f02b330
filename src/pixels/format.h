/* Properties of pixman formats. */
#ifndef DMG_PIXELS_FORMAT_H
#define DMG_PIXELS_FORMAT_H

#include <pixman.h>
#include <stdbool.h>
#include <stdint.h>

/* Whether a pixel is four bytes: red, green, blue, and alpha or padding, in some order. */
bool dmg_format_is_8888(pixman_format_code_t format);

/* Whether pixman can convert from the format, and to it. */
bool dmg_format_is_readable(pixman_format_code_t format);
bool dmg_format_is_writable(pixman_format_code_t format);

/* The lowest bit of the alpha or padding of an 8888 format. */
uint8_t dmg_format_alpha_shift(pixman_format_code_t format);

/* The colour as a pixel of an 8888 format. */
uint32_t dmg_format_pack(pixman_format_code_t format, pixman_color_t color);

#endif
