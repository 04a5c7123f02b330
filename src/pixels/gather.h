/* Converts only those texels of a buffer that a tile samples. */
#ifndef DMG_PIXELS_GATHER_H
#define DMG_PIXELS_GATHER_H

#include "taps.h"

/* The texels that a run of taps reads along one axis. */
struct dmg_gather_axis {
	/* In ascending order. The capacity is two for each tap. */
	int16_t *groups;
	int32_t group_count;
	/* Where the texels that are read begin and end, once the groups are laid end to end. */
	int32_t start, end;
};

struct dmg_gather {
	const struct dmg_plane *buffer;
	/* Each has `capacity` words, and is aligned for any format. */
	uint32_t *packed, *converted;
	int32_t capacity;
	struct dmg_gather_axis columns, rows;
};

/* These note which texels the taps read, and renumber the taps for dmg_gather_read()'s plane. */
void dmg_gather_set_columns(struct dmg_gather *gather, struct dmg_taps *taps,
	const struct dmg_sampled_axis *axis, bool is_bilinear);
void dmg_gather_set_rows(struct dmg_gather *gather, struct dmg_taps *taps,
	const struct dmg_sampled_axis *axis, bool is_bilinear);

/* How many column taps always fit, and how many row taps do once the columns are set. */
int32_t dmg_gather_max_columns(const struct dmg_gather *gather);
int32_t dmg_gather_max_rows(
	const struct dmg_gather *gather, const struct dmg_sampled_axis *axis, bool is_bilinear);

/* Gives the texels of the columns and rows in a8r8g8b8. */
enum dmg_status dmg_gather_read(const struct dmg_gather *gather, struct dmg_plane *out);

/* The same for a whole box of the buffer, of at most `capacity` texels. */
enum dmg_status dmg_gather_read_box(
	const struct dmg_gather *gather, pixman_box32_t box, struct dmg_plane *out);

#endif
