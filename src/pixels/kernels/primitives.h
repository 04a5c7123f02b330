/*
 * The stages and loops in this folder are written once, on top of these primitives.
 * The file of an instruction set defines the primitives and then includes the loops.
 *
 *   vector, VECTOR_PIXELS          a type that supports |, &, ^ and ~, and holds 1, 4 or 8 pixels
 *   vector_load, _store            a whole vector, at any alignment
 *   vector_load_first, _store_first    up to VECTOR_PIXELS pixels, touching no byte after them
 *   vector_load_ends, _store_ends  the first and last `piece` pixels of a row in one vector, for a
 *                                  power of two below VECTOR_PIXELS; a piece of 1 is the whole row
 *   vector_splat                   one pixel in every lane
 *   vector_keep_first              zeroes all but the first pixels
 *   vector_zero_lanes              a bit for each pixel that is zero
 *
 * Other formats:
 *   words, floats                  the lanes of a vector as integers and floats, with C's operators
 *   vector_load_wide               VECTOR_PIXELS 16-bit pixels, each into both halves of its lane
 *   vector_store_narrow            stores lanes that fit 16 bits as 16-bit pixels
 *   vector_widen, _narrow          the same in registers; two vectors are narrowed into one
 *   vector_mul_low, _mul_high      either half of the unsigned product of each 16 bits
 *   vector_shuffle                 reorders the bytes of each pixel; VECTOR_SHUFFLES if it exists
 *   vector_stream, vector_fence    an aligned non-temporal store; VECTOR_STREAMS is 1 if it exists
 *   floats_from, _truncate, _min   convert lanes of up to 31 bits, and take the lesser
 *
 * Blending:
 *   vector_factor                  the byte at bit 0 or 24 of each pixel, as vector_scale takes it
 *   vector_scale                   each channel times a factor, over 255, rounded to nearest
 *   vector_add                     the saturating sum of each channel
 *
 * Sampling, where coordinates are 32-bit fixed point:
 *   vector_ramp                    0, step, 2 * step, and so on
 *   vector_step                    adds to each coordinate, and wraps
 *   vector_clamp                   clamps signed coordinates between 0 and a limit
 *   vector_address                 computes the `addresses` of the texels at clamped coordinates
 *   vector_fetch                   gathers those texels
 *   vector_fetch_pairs             gathers them with their right neighbours, at an offset in bytes
 *   vector_weight                  the fraction of a coordinate, in both halves of each lane
 *   vector_even, _odd, _pack       unpack every other channel to 16 bits, and pack them again
 *   vector_mix                     a + (b - a) * weight / 32768 when unpacked, halves rounding up
 *   vector_tint                    a * b / 255 when unpacked, rounded to nearest
 */
#ifndef DMG_PIXELS_KERNELS_PRIMITIVES_H
#define DMG_PIXELS_KERNELS_PRIMITIVES_H

#include "base/simd.h"
#include "kernels.h"

enum {
	PIXEL_BYTES = 4
};

#endif
