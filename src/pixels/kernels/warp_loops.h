/* The loops of dmg_warp_draw(). Include it after defining the primitives. */
#ifndef DMG_PIXELS_KERNELS_WARP_LOOPS_H
#define DMG_PIXELS_KERNELS_WARP_LOOPS_H

#include "loops.h"

struct channels {
	vector even, odd;
};

DMG_SIMD_INLINE struct channels split(vector pixels) {
	return (struct channels){vector_even(pixels), vector_odd(pixels)};
}

DMG_SIMD_INLINE struct channels mix(struct channels a, struct channels b, vector weight) {
	return (struct channels){vector_mix(a.even, b.even, weight), vector_mix(a.odd, b.odd, weight)};
}

DMG_SIMD_INLINE struct channels sample_row(
	const struct dmg_warp *warp, const addresses *at, ptrdiff_t offset, vector weight) {
	vector left;
	vector right;
	vector_fetch_pairs(warp, at, offset, &left, &right);
	return mix(split(left), split(right), weight);
}

DMG_SIMD_INLINE vector sample(bool is_bilinear, bool is_tinted, const struct dmg_warp *warp,
	const addresses *at, vector across, vector down) {
	if (!is_bilinear && !is_tinted) {
		return vector_fetch(warp, at);
	}
	struct channels texels;
	if (is_bilinear) {
		texels = mix(
			sample_row(warp, at, 0, across), sample_row(warp, at, warp->v.to_next, across), down);
	} else {
		texels = split(vector_fetch(warp, at));
	}
	if (is_tinted) {
		const struct channels color = split(vector_splat(warp->color));
		texels = (struct channels){
			vector_tint(texels.even, color.even), vector_tint(texels.odd, color.odd)};
	}
	return vector_pack(texels.even, texels.odd);
}

enum {
	QUEUE_PIXELS = 256
};

/* Up to a vector of pixels in one row, and where their samples are in the queue. */
struct segment {
	uint8_t *target;
	int32_t first, count;
};

/*
 * Spans are short, so sampling each by itself would leave most vectors half empty. Their texture
 * coordinates are queued end to end instead, sampled together, and then blended into their rows.
 */
struct queue {
	_Alignas(vector) uint32_t u[QUEUE_PIXELS + 3 * VECTOR_PIXELS];
	_Alignas(vector) uint32_t v[QUEUE_PIXELS + 3 * VECTOR_PIXELS];
	addresses at[QUEUE_PIXELS / VECTOR_PIXELS + 3];
	struct segment segments[QUEUE_PIXELS + 2];
};

/*
 * Computes addresses and weights, and then the samples, which replace queue->u. In a single loop
 * the dependency chain would be too long for the processor to overlap iterations.
 */
DMG_SIMD_INLINE void sample_queue(
	bool is_bilinear, bool is_tinted, struct dmg_warp warp, struct queue *queue, int32_t count) {
	addresses *at = queue->at;
	for (int32_t i = 0; i < count; i += VECTOR_PIXELS, at++) {
		const vector u = vector_clamp(vector_load((uint8_t *)&queue->u[i]), warp.u.last);
		const vector v = vector_clamp(vector_load((uint8_t *)&queue->v[i]), warp.v.last);
		vector_address(at, &warp, u, v);
		if (is_bilinear) {
			vector_store((uint8_t *)&queue->u[i], vector_weight(u, warp.fraction_bits));
			vector_store((uint8_t *)&queue->v[i], vector_weight(v, warp.fraction_bits));
		}
	}
	at = queue->at;
	for (int32_t i = 0; i < count; i += VECTOR_PIXELS, at++) {
		uint8_t *const u = (uint8_t *)&queue->u[i];
		vector_store(u,
			sample(is_bilinear, is_tinted, &warp, at, vector_load(u),
				vector_load((uint8_t *)&queue->v[i])));
	}
}

DMG_SIMD_INLINE vector samples_of(const struct queue *queue, const struct segment *segment) {
	return vector_keep_first(
		vector_load((const uint8_t *)&queue->u[segment->first]), segment->count);
}

DMG_SIMD_INLINE void blend_queue(struct blender blender, const struct queue *queue,
	const struct segment *end, bool may_overrun) {
	const struct pass pass = blender.pass;
	// Whole vectors may overrun a span, since transparent samples leave those pixels unchanged.
	for (const struct segment *segment = queue->segments; may_overrun && segment < end; segment++) {
		const vector target = load_pixels(target_is_widened(pass), segment->target);
		store_at(pass, segment->target, 0, blend(blender, samples_of(queue, segment), target));
	}
	for (const struct segment *segment = queue->segments; !may_overrun && segment < end;
		 segment++) {
		if (target_is_widened(pass)) {
			// There are no masked loads or stores of 16-bit pixels.
			const struct dmg_rows row = {
				segment->target, (const uint8_t *)&queue->u[segment->first], 0, 0};
			paint_rectangle(blender, row, (struct lookahead){0}, segment->count, 1);
		} else {
			const vector target = vector_load_first(segment->target, segment->count);
			vector_store_first(segment->target, segment->count,
				blend(blender, samples_of(queue, segment), target));
		}
	}
}

DMG_SIMD_INLINE struct blender sample_blender(
	enum dmg_depth target, const struct dmg_blend_params *params) {
	return blender_for((struct pass){DMG_OP_BLEND, DMG_DEPTH_8888, target, true}, params);
}

DMG_SIMD_TARGET __attribute__((noinline)) static void blend_queue_converting(
	const struct dmg_blend_params *params, const struct queue *queue, const struct segment *end,
	bool may_overrun) {
	if (params->target_depth == DMG_DEPTH_8888) {
		blend_queue(sample_blender(DMG_DEPTH_8888, params), queue, end, may_overrun);
	} else if (params->target_depth == DMG_DEPTH_565) {
		blend_queue(sample_blender(DMG_DEPTH_565, params), queue, end, may_overrun);
	} else {
		blend_queue(sample_blender(DMG_DEPTH_2101010, params), queue, end, may_overrun);
	}
}

DMG_SIMD_TARGET static void draw_queue(const struct dmg_warp *warp, const struct dmg_spans *spans,
	struct queue *queue, int32_t count, const struct segment *end) {
	vector_store((uint8_t *)&queue->u[count], vector_splat(0));
	vector_store((uint8_t *)&queue->v[count], vector_splat(0));
	const bool is_tinted = warp->color != UINT32_MAX;
	if (warp->is_bilinear && is_tinted) {
		sample_queue(true, true, *warp, queue, count);
	} else if (warp->is_bilinear) {
		sample_queue(true, false, *warp, queue, count);
	} else if (is_tinted) {
		sample_queue(false, true, *warp, queue, count);
	} else {
		sample_queue(false, false, *warp, queue, count);
	}
	const bool may_overrun = spans->spare_columns >= VECTOR_PIXELS;
	if (dmg_blend_is_plain(spans->params)) {
		blend_queue(plain_blender(DMG_OP_BLEND, 0), queue, end, may_overrun);
	} else {
		blend_queue_converting(spans->params, queue, end, may_overrun);
	}
}

/* Queues two vectors whether they are needed or not, since a branch on the length mispredicts. */
DMG_SIMD_INLINE struct segment *enqueue(struct queue *queue, struct segment *segment, int32_t first,
	uint8_t *target, ptrdiff_t bytes, int32_t length, vector u, vector v, vector next_u,
	vector next_v) {
	vector_store((uint8_t *)&queue->u[first], u);
	vector_store((uint8_t *)&queue->v[first], v);
	vector_store((uint8_t *)(&queue->u[first] + VECTOR_PIXELS), next_u);
	vector_store((uint8_t *)(&queue->v[first] + VECTOR_PIXELS), next_v);
	segment[0].target = target;
	segment[0].first = first;
	segment[0].count = dmg_min(length, VECTOR_PIXELS);
	segment[1] = (struct segment){
		target + VECTOR_PIXELS * bytes, first + VECTOR_PIXELS, length - VECTOR_PIXELS};
	return segment + (uint32_t)(length + VECTOR_PIXELS - 1) / VECTOR_PIXELS;
}

DMG_SIMD_TARGET static void draw_warp(const struct dmg_warp *warp, const struct dmg_spans *spans) {
	const int32_t pair = 2 * VECTOR_PIXELS;
	const ptrdiff_t bytes = spans->pixel_bytes;
	const uint32_t u_right = warp->u.right;
	const uint32_t v_right = warp->v.right;
	vector u_row = vector_step(vector_ramp(u_right), warp->u.start);
	vector v_row = vector_step(vector_ramp(v_right), warp->v.start);
	struct queue queue;
	struct segment *segment = queue.segments;
	int32_t count = 0;
	uint8_t *pixels = spans->target;
	for (int32_t row = 0; row < spans->rows; row++, pixels += spans->stride) {
		int32_t column = spans->starts[row];
		do {
			if (__builtin_expect(count >= QUEUE_PIXELS, false)) {
				draw_queue(warp, spans, &queue, count, segment);
				segment = queue.segments;
				count = 0;
			}
			const int32_t length = dmg_min(dmg_max(spans->ends[row] - column, 0), pair);
			const vector u = vector_step(u_row, (uint32_t)column * u_right);
			const vector v = vector_step(v_row, (uint32_t)column * v_right);
			segment = enqueue(&queue, segment, count, pixels + column * bytes, bytes, length, u, v,
				vector_step(u, VECTOR_PIXELS * u_right), vector_step(v, VECTOR_PIXELS * v_right));
			count += length;
			column += pair;
		} while (__builtin_expect(column < spans->ends[row], false));
		u_row = vector_step(u_row, warp->u.down);
		v_row = vector_step(v_row, warp->v.down);
	}
	draw_queue(warp, spans, &queue, count, segment);
}

#endif
