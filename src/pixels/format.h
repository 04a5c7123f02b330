/* Properties of pixman formats. */
#ifndef DMG_PIXELS_FORMAT_H
#define DMG_PIXELS_FORMAT_H

#include <pixman.h>
#include <stdbool.h>
#include <stdint.h>

/* The widths of the channels, in any order, of the formats that the kernels convert and blend. */
enum dmg_depth {
	DMG_DEPTH_8888,
	DMG_DEPTH_565,
	DMG_DEPTH_2101010,
	DMG_DEPTH_OTHER,
};

enum dmg_depth dmg_format_depth(pixman_format_code_t format);

/* Whether a pixel is four bytes: red, green, blue, and alpha or padding, in some order. */
bool dmg_format_is_8888(pixman_format_code_t format);

/* Whether pixman can convert from the format, and to it. */
bool dmg_format_is_readable(pixman_format_code_t format);
bool dmg_format_is_writable(pixman_format_code_t format);

/*
 * The rest take a format of a known depth. Its channel order is that of an 8888 format: a8r8g8b8
 * for r5g6b5 and a2r10g10b10, and a8b8g8r8 for their reverses.
 */

/* The lowest bit of the alpha or padding, in that 8888 format. */
uint8_t dmg_format_alpha_shift(pixman_format_code_t format);

/* Whether red is in higher bits than blue. */
bool dmg_format_is_rgb(pixman_format_code_t format);

/* For each byte of a pixel in the order of `to`, the index of that byte in the order of `from`. */
uint32_t dmg_format_shuffle(pixman_format_code_t to, pixman_format_code_t from);

/* The colour as an 8888 pixel in the format's order. */
uint32_t dmg_format_pack(pixman_format_code_t format, pixman_color_t color);

/* Multiplies a premultiplied colour by an opacity, at eight bits a channel unless that is 255. */
pixman_color_t dmg_color_fade(pixman_color_t color, uint8_t opacity);

#endif
