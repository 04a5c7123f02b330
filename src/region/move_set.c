/* Overlays, combines and orders moves. Whatever does not fit goes to the fallback. */
#include "region/move_set.h"

static void give_up(struct dmg_move_fallback fallback, pixman_box32_t box) {
	if (fallback.draw != NULL) {
		fallback.draw(fallback.data, box);
	}
}

static struct dmg_move take(struct dmg_move_set *set, size_t index) {
	const struct dmg_move move = set->items[index];
	set->items[index] = set->items[--set->count];
	return move;
}

static bool can_merge(struct dmg_move a, struct dmg_move b) {
	return a.dx == b.dx && a.dy == b.dy &&
		dmg_box_area(dmg_box_union(a.target, b.target)) ==
		dmg_box_area(a.target) + dmg_box_area(b.target);
}

/* The move must overlap none of the set. */
static void add(struct dmg_move_set *set, struct dmg_move move, struct dmg_move_fallback fallback) {
	if (dmg_box_is_empty(move.target) || (move.dx == 0 && move.dy == 0)) {
		return;
	}
	for (size_t i = set->count; i-- > 0;) {
		if (can_merge(set->items[i], move)) {
			move.target = dmg_box_union(move.target, take(set, i).target);
			i = set->count;
		}
	}
	if (set->count < DMG_MAX_MOVES) {
		set->items[set->count++] = move;
		return;
	}
	for (size_t i = 0; i < set->count; i++) {
		const struct dmg_move other = set->items[i];
		if (dmg_box_area(other.target) < dmg_box_area(move.target)) {
			set->items[i] = move;
			move = other;
		}
	}
	give_up(fallback, move.target);
}

static void add_all(
	struct dmg_move_set *set, const struct dmg_move_set *more, struct dmg_move_fallback fallback) {
	for (size_t i = 0; i < more->count; i++) {
		add(set, more->items[i], fallback);
	}
}

static pixman_box32_t transpose_if(bool transposes, pixman_box32_t box) {
	return transposes ? (pixman_box32_t){box.y1, box.x1, box.y2, box.x2} : box;
}

/* Cuts into rows or into columns, whichever leaves the larger part whole. */
static void add_around(struct dmg_move_set *set, struct dmg_move move, pixman_box32_t hole,
	struct dmg_move_fallback fallback) {
	const pixman_box32_t box = move.target;
	const bool in_columns = dmg_box_overlaps(box, hole) &&
		(int64_t)dmg_max(hole.x1 - box.x1, box.x2 - hole.x2) * (box.y2 - box.y1) >
			(int64_t)dmg_max(hole.y1 - box.y1, box.y2 - hole.y2) * (box.x2 - box.x1);
	pixman_box32_t parts[4];
	const size_t count =
		dmg_box_subtract(parts, transpose_if(in_columns, box), transpose_if(in_columns, hole));
	for (size_t i = 0; i < count; i++) {
		add(set, (struct dmg_move){transpose_if(in_columns, parts[i]), move.dx, move.dy}, fallback);
	}
}

static void cut(struct dmg_move_set *set, pixman_box32_t hole, struct dmg_move_fallback fallback) {
	struct dmg_move touched[DMG_MAX_MOVES];
	size_t count = 0;
	for (size_t i = set->count; i-- > 0;) {
		if (dmg_box_overlaps(set->items[i].target, hole)) {
			touched[count++] = take(set, i);
		}
	}
	for (size_t i = 0; i < count; i++) {
		add_around(set, touched[i], hole, fallback);
	}
}

void dmg_move_set_put(
	struct dmg_move_set *set, struct dmg_move move, struct dmg_move_fallback fallback) {
	cut(set, move.target, fallback);
	add(set, move, fallback);
}

void dmg_move_set_combine(struct dmg_move_set *later, const struct dmg_move_set *earlier,
	struct dmg_move_fallback fallback) {
	struct dmg_move_set both = {0}, once;
	for (size_t i = 0; i < later->count; i++) {
		const struct dmg_move second = once.items[0] = later->items[i];
		once.count = 1;
		for (size_t j = 0; j < earlier->count; j++) {
			const struct dmg_move first = earlier->items[j];
			const pixman_box32_t twice = dmg_move_apply(second, first.target);
			add(&both, (struct dmg_move){twice, first.dx + second.dx, first.dy + second.dy},
				fallback);
			cut(&once, twice, fallback);
		}
		add_all(&both, &once, fallback);
	}
	for (size_t j = 0; j < earlier->count; j++) {
		once.items[0] = earlier->items[j];
		once.count = 1;
		for (size_t i = 0; i < later->count; i++) {
			cut(&once, later->items[i].target, fallback);
		}
		add_all(&both, &once, fallback);
	}
	*later = both;
}

/* How many pixels the other moves would lose if this one went first. */
static uint64_t overwritten_area(const struct dmg_move_set *set, size_t first) {
	uint64_t area = 0;
	for (size_t i = 0; i < set->count; i++) {
		const pixman_box32_t lost = dmg_move_apply(set->items[i], set->items[first].target);
		area += i == first || dmg_box_is_empty(lost) ? 0 : dmg_box_area(lost);
	}
	return area;
}

/* Harm counts against the move's own size, or slivers would go first and cut up large moves. */
static struct dmg_move take_least_harmful(struct dmg_move_set *set) {
	size_t best = 0;
	uint64_t best_harm = 1, best_area = 0;
	for (size_t i = 0; i < set->count && best_harm > 0; i++) {
		const uint64_t harm = overwritten_area(set, i), area = dmg_box_area(set->items[i].target);
		if (harm * best_area < best_harm * area) {
			best = i;
			best_harm = harm;
			best_area = area;
		}
	}
	return take(set, best);
}

void dmg_move_set_order(struct dmg_move_set *set, struct dmg_move_fallback fallback) {
	struct dmg_move_set waiting = *set;
	set->count = 0;
	while (waiting.count > 0 && set->count < DMG_MAX_MOVES) {
		const struct dmg_move next = set->items[set->count++] = take_least_harmful(&waiting);
		const struct dmg_move_set others = waiting;
		waiting.count = 0;
		for (size_t i = 0; i < others.count; i++) {
			const pixman_box32_t lost = dmg_move_apply(others.items[i], next.target);
			if (!dmg_box_is_empty(lost)) {
				give_up(fallback, lost);
			}
			add_around(&waiting, others.items[i], lost, fallback);
		}
	}
	for (size_t i = 0; i < waiting.count; i++) {
		give_up(fallback, waiting.items[i].target);
	}
}

struct dmg_copy_plan dmg_move_set_plan(const struct dmg_move_set *set,
	struct dmg_copy copies[static DMG_MAX_MOVES], struct dmg_boxes draw) {
	for (size_t i = 0; i < set->count; i++) {
		const struct dmg_move *move = &set->items[i];
		copies[i] = (struct dmg_copy){{&move->target, 1}, move->dx, move->dy};
	}
	return (struct dmg_copy_plan){copies, set->count, draw};
}
