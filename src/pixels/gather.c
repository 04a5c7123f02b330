/*
 * A buffer that is scaled down has far more texels than its taps read. Those that they read are
 * packed side by side, still in the buffer's format, and only that small image is converted. The
 * two texels of a bilinear tap stay neighbours in it, so it is sampled like any other.
 *
 * Columns are moved in groups, the fewest texels that have whole bytes to themselves: one in most
 * formats, two in YUY2 and with four bits, and eight with one bit.
 */
#include "gather.h"

#include "scratch.h"

/* The base 2 logarithm of the texels in a group. */
static int32_t group_shift(const struct dmg_plane *buffer) {
	return buffer->bits == 1 ? 3 : buffer->bits == 4 || buffer->format == PIXMAN_yuy2;
}

static size_t group_bytes(const struct dmg_plane *buffer) {
	return (size_t)(buffer->bits << group_shift(buffer)) / 8;
}

static void set_axis(struct dmg_gather_axis *out, struct dmg_taps *taps,
	const struct dmg_sampled_axis *axis, bool is_bilinear, int32_t shift) {
	const int32_t reach = is_bilinear && axis->texel_count > 1, mask = (1 << shift) - 1;
	const int32_t step = axis->is_reversed ? -1 : 1;
	int32_t *tap = &taps->texels[axis->is_reversed ? taps->count - 1 : 0];
	int32_t count = 0, newest = -1, place = 0;
	const int32_t start = (*tap + axis->first_texel) & mask;
	for (int32_t i = 0; i < taps->count; i++) {
		const int32_t texel = tap[i * step] + axis->first_texel;
		for (newest = dmg_max(newest, (texel >> shift) - 1); newest < (texel + reach) >> shift;) {
			out->groups[count++] = (int16_t)++newest;
		}
		place = texel - ((newest + 1 - count) << shift);
		tap[i * step] = place - start;
	}
	dmg_taps_pad(taps);
	*out = (struct dmg_gather_axis){out->groups, count, start, place + reach + 1};
}

void dmg_gather_set_columns(struct dmg_gather *gather, struct dmg_taps *taps,
	const struct dmg_sampled_axis *axis, bool is_bilinear) {
	set_axis(&gather->columns, taps, axis, is_bilinear, group_shift(gather->buffer));
}

void dmg_gather_set_rows(struct dmg_gather *gather, struct dmg_taps *taps,
	const struct dmg_sampled_axis *axis, bool is_bilinear) {
	set_axis(&gather->rows, taps, axis, is_bilinear, 0);
}

static int32_t packed_row_words(const struct dmg_gather *gather) {
	return (gather->columns.group_count * (int32_t)group_bytes(gather->buffer) + 3) / 4;
}

int32_t dmg_gather_max_columns(const struct dmg_gather *gather) {
	const struct dmg_plane *buffer = gather->buffer;
	// A tap reads up to two groups in two rows.
	return gather->capacity / (4 * dmg_max(1 << group_shift(buffer), buffer->bits / 32));
}

int32_t dmg_gather_max_rows(
	const struct dmg_gather *gather, const struct dmg_sampled_axis *axis, bool is_bilinear) {
	const int32_t words =
		dmg_max(packed_row_words(gather), gather->columns.end - gather->columns.start);
	const int32_t rows = gather->capacity / words;
	// Taps that are close share rows: n of them read at most (n - 1) * step + 3.
	const int64_t if_shared = rows < 3 ? 0 : (rows - 3) * 256 * axis->pixels / axis->subpixels + 1;
	return dmg_max(rows / (1 + is_bilinear), dmg_saturate(if_shared));
}

static bool has_gaps(const struct dmg_gather_axis *axis) {
	return axis->groups[axis->group_count - 1] - axis->groups[0] >= axis->group_count;
}

static inline void pack_groups(
	uint8_t *restrict to, const uint8_t *row, struct dmg_gather_axis columns, size_t bytes) {
	for (size_t i = 0; i < (size_t)columns.group_count; i++) {
		memcpy(to + i * bytes, row + (size_t)columns.groups[i] * bytes, bytes);
	}
}

static void pack_row(
	uint8_t *to, const uint8_t *row, const struct dmg_gather_axis *columns, size_t bytes) {
	// A constant size turns each memcpy() into a move.
	if (!has_gaps(columns)) {
		memcpy(to, row + (size_t)columns->groups[0] * bytes, (size_t)columns->group_count * bytes);
	} else if (bytes == 4) {
		pack_groups(to, row, *columns, 4);
	} else if (bytes == 2) {
		pack_groups(to, row, *columns, 2);
	} else {
		pack_groups(to, row, *columns, bytes);
	}
}

static enum dmg_status convert(const struct dmg_gather *gather, const struct dmg_plane *source,
	pixman_box32_t box, struct dmg_plane *out) {
	const int32_t width = box.x2 - box.x1;
	*out = (struct dmg_plane){(uint8_t *)gather->converted, (ptrdiff_t)width * 4, width,
		box.y2 - box.y1, PIXMAN_a8r8g8b8, 32};
	return dmg_plane_get_argb(out, source, box);
}

enum dmg_status dmg_gather_read_box(
	const struct dmg_gather *gather, pixman_box32_t box, struct dmg_plane *out) {
	return convert(gather, gather->buffer, box, out);
}

enum dmg_status dmg_gather_read(const struct dmg_gather *gather, struct dmg_plane *out) {
	const struct dmg_plane *buffer = gather->buffer;
	const struct dmg_gather_axis *columns = &gather->columns, *rows = &gather->rows;
	const pixman_box32_t box = {columns->start, 0, columns->end, rows->end};
	if (!has_gaps(columns) && !has_gaps(rows)) {
		const int32_t x = columns->groups[0] << group_shift(buffer);
		return convert(gather, buffer, dmg_box_translate(box, x, rows->groups[0]), out);
	}
	const struct dmg_plane packed = {(uint8_t *)gather->packed,
		(ptrdiff_t)packed_row_words(gather) * 4, box.x2, box.y2, buffer->format, buffer->bits};
	for (int32_t y = 0; y < packed.height; y++) {
		pack_row(dmg_plane_at(&packed, 0, y), dmg_plane_at(buffer, 0, rows->groups[y]), columns,
			group_bytes(buffer));
	}
	return convert(gather, &packed, box, out);
}
