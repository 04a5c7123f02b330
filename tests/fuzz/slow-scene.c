/*
 * Searches for scenes and changes whose frames cost more than they should. A twin of the scene
 * declares nothing opaque, so painting it is the plain painter's algorithm, and gives the pixels.
 */
#include "cost/scene_fixture.h"
#include "slow.h"

enum {
	MAX_OPERATIONS = 12,
	MAX_COUNT = 4000,
	MAX_RECTANGLES = 20000,
	/* A batch is cut short where it would take longer to paint than this many pixels to copy. */
	MAX_BATCH_PIXELS = 16000000,

	/* The bounds, as docs/robustness.md states them. */
	FRAME_PERCENT = 250,
	FULL_REPAINT_PERCENT = 200,
	STEPS_PER_FRAME = 30000,
	STEPS_PER_REQUEST = 3000,
	STEPS_PER_NODE_CHANGE = 800,
	STEPS_PER_RECTANGLE = 100,
	STEPS_PER_BLUR = 400,
	/* It takes five boxes where the twin paints one, and three of them in most rows. */
	STEPS_PER_OPAQUE_REGION = 600,
	STEPS_PER_OPAQUE_ROW = 16,
	STEPS_PER_QUERY = 50,
	BYTES_PER_SCENE = 8 << 20,
	BYTES_PER_PIXEL = 24,
	BYTES_PER_NODE = 6000,
	BYTES_PER_EFFECT = 6000,
	BYTES_PER_RECTANGLE = 300,
};

struct search {
	struct random random;
	struct scene_fixture ours, twin;
	/* For the changes since the last frame, and for those before it, which the older buffer lacks.
	 */
	int64_t change_allowance, older_allowance;
	int64_t heap, heap_allowance;
	int64_t blurs, opaque_allowance;
	bool uses_effects;
	struct batch_effects effects[MAX_BATCHES];
};

/* Spread evenly over the powers of two. */
static int32_t any_size(struct random *random, int32_t most) {
	const int32_t power = 1 << random_between(random, 0, 31 - __builtin_clz((uint32_t)most));
	const int32_t size = power + power * random_between(random, 0, 15) / 16;
	return size < most ? size : most;
}

static struct pattern any_pattern(struct random *random, pixman_box32_t area, int32_t max_count) {
	struct pattern pattern = {.count = any_size(random, max_count)};
	pattern.width = any_size(random, area.x2);
	pattern.height = any_size(random, area.y2);
	pattern.range_x = area.x2 + 1 - any_size(random, area.x2);
	pattern.range_y = area.y2 + 1 - any_size(random, area.y2);
	if (random_one_in(random, 2)) {
		pattern.x = area.x2 * random_between(random, 0, 7) / 8;
		pattern.y = area.y2 * random_between(random, 0, 7) / 8;
		pattern.range_x = any_size(random, area.x2);
		pattern.range_y = any_size(random, area.y2);
	}
	pattern.step_x = random_one_in(random, 3) ? SCATTER : any_size(random, area.x2) - 1;
	pattern.step_y = any_size(random, area.y2) - 1;
	return pattern;
}

static int64_t begin_counting(void) {
	heap_watch(HEAP_UNLIMITED);
	return meter_steps();
}

static int64_t end_counting(struct search *search, int64_t start) {
	const struct heap_stats use = heap_stop();
	slow_require(SLOW_HEAP_BYTES, search->heap + use.peak, search->heap_allowance);
	search->heap += use.growth;
	return meter_steps() - start;
}

static void end_requests(struct search *search, int64_t start, int64_t count) {
	slow_require(SLOW_REQUEST_STEPS, end_counting(search, start), count * STEPS_PER_REQUEST);
}

static int32_t maybe_size(struct random *random, int32_t most) {
	return random_one_in(random, 4) ? any_size(random, most) : 0;
}

static struct batch_effects any_effects(struct random *random) {
	struct batch_effects effects = {.corner_radius = maybe_size(random, 256)};
	effects.fade = (uint8_t)maybe_size(random, 255);
	effects.surface_fade = random_one_in(random, 8) ? 100 : 0;
	effects.backdrop_squares = maybe_size(random, MAX_BACKDROP_SQUARES);
	effects.is_placed_in_group = random_one_in(random, 4);
	effects.group_corner_radius = maybe_size(random, 512);
	effects.group_fade = (uint8_t)maybe_size(random, 255);
	effects.scale = maybe_size(random, 20) / 16.0;
	effects.offset = maybe_size(random, 16) / 16.0;
	effects.filter = (enum dmg_filter)random_between(random, 0, DMG_FILTER_AVERAGE);
	effects.presentation = (enum dmg_presentation)maybe_size(random, DMG_PRESENT_LEFT_OUT);
	return effects;
}

static int64_t backdrop_boxes(const struct batch_effects *effects) {
	return (effects->backdrop_squares * effects->backdrop_squares + 1) / 2;
}

static void change_effects(struct search *search, int32_t index) {
	const struct batch *batch = &search->ours.batches[index];
	const int64_t count = batch->spec.pattern.count;
	struct batch_effects *effects = &search->effects[index];
	*effects = any_effects(&search->random);
	search->heap_allowance += count * BYTES_PER_EFFECT;
	search->change_allowance += count * STEPS_PER_NODE_CHANGE;
	const int64_t start = begin_counting();
	scene_fixture_set_effects(&search->ours, batch, effects);
	end_requests(search, start, (count + 1) * (1 + backdrop_boxes(effects)));
	scene_fixture_set_effects(&search->twin, &search->twin.batches[index], effects);
}

/* The twin paints what is on a plane, so then its pixels differ. */
static bool uses_planes(const struct search *search) {
	for (int32_t i = 0; i < search->ours.batch_count; i++) {
		if (search->effects[i].presentation == DMG_PRESENT_ON_PLANE) {
			return true;
		}
	}
	return false;
}

static void add_batch(struct search *search) {
	struct random *random = &search->random;
	struct batch_spec spec = {.pattern = any_pattern(random, search->ours.bounds, MAX_COUNT)};
	spec.content = (enum batch_content)random_between(
		random, CONTENT_COLOR, search->uses_effects ? CONTENT_BUFFER_NODE : CONTENT_SCALED);
	spec.opacity = (enum batch_opacity)random_between(random, 0, BATCH_OPAQUE_INSIDE);
	spec.backdrop_radius = random_one_in(random, 4) ? any_size(random, 64) : 0;
	const int32_t margin = 2 * spec.backdrop_radius;
	const int64_t pixels = (int64_t)(spec.pattern.width + margin + 16) *
		(spec.pattern.height + margin) *
		(margin > 0														 ? 32
				: spec.content == CONTENT_SCALED || search->uses_effects ? 8
																		 : 1);
	if (spec.pattern.count > 1 + MAX_BATCH_PIXELS / pixels) {
		spec.pattern.count = (int32_t)(1 + MAX_BATCH_PIXELS / pixels);
	}
	if (spec.opacity == BATCH_OPAQUE_INSIDE) {
		search->opaque_allowance += (int64_t)spec.pattern.count *
			(STEPS_PER_OPAQUE_REGION + STEPS_PER_OPAQUE_ROW * spec.pattern.height);
	}
	search->blurs += margin > 0 ? spec.pattern.count : 0;
	search->heap_allowance += (int64_t)spec.pattern.count * BYTES_PER_NODE;
	search->change_allowance += (int64_t)spec.pattern.count * STEPS_PER_NODE_CHANGE;
	const int64_t start = begin_counting();
	scene_fixture_add(&search->ours, spec);
	end_requests(search, start, spec.pattern.count + 1);
	scene_fixture_add(&search->twin, spec);
	if (search->uses_effects) {
		change_effects(search, search->ours.batch_count - 1);
	}
}

static void damage_batch(struct search *search, const struct batch *batch, int32_t surfaces) {
	static pixman_box32_t boxes[MAX_RECTANGLES];
	const pixman_box32_t area = {0, 0, batch->spec.pattern.width, batch->spec.pattern.height};
	const struct pattern pattern = any_pattern(&search->random, area, MAX_RECTANGLES / surfaces);
	for (int32_t i = 0; i < pattern.count; i++) {
		boxes[i] = pattern_box(&pattern, i);
	}
	search->heap_allowance += (int64_t)surfaces * pattern.count * BYTES_PER_RECTANGLE;
	search->change_allowance += (int64_t)surfaces * pattern.count * STEPS_PER_RECTANGLE;
	const int64_t start = begin_counting();
	batch_damage(batch, surfaces, (struct dmg_boxes){boxes, (size_t)pattern.count});
	end_requests(search, start, (int64_t)surfaces * (pattern.count + 1));
}

enum change {
	MOVE,
	RAISE,
	HIDE,
	SHOW,
	DAMAGE,
};

static void apply_change(const struct batch *batch, enum change change, int32_t count, int32_t by) {
	if (change == MOVE) {
		batch_move(batch, count, by, by / 2);
		return;
	}
	for (int32_t i = 0; i < count; i++) {
		if (change == RAISE) {
			require_ok(dmg_node_place_above(batch->nodes[i], NULL));
		} else {
			dmg_node_set_visible(batch->nodes[i], change == SHOW);
		}
	}
}

static void change_batch(struct search *search) {
	struct random *random = &search->random;
	const int32_t index = random_between(random, 0, search->ours.batch_count - 1);
	const struct batch *batch = &search->ours.batches[index];
	const int32_t count = any_size(random, batch->spec.pattern.count);
	const int32_t choice = random_between(random, MOVE, DAMAGE + 2);
	if (search->uses_effects && random_one_in(random, 4)) {
		change_effects(search, index);
		return;
	}
	search->change_allowance += (int64_t)count * STEPS_PER_NODE_CHANGE;
	if (choice >= DAMAGE) {
		damage_batch(search, batch, count);
		return;
	}
	const int32_t by = any_size(random, 256);
	const int64_t start = begin_counting();
	apply_change(batch, (enum change)choice, count, by);
	end_requests(search, start, count);
	apply_change(&search->twin.batches[index], (enum change)choice, count, by);
}

static int64_t steps_to_paint_all(struct scene_fixture *fixture, pixman_image_t *target) {
	require(dmg_output_update(fixture->output) >= DMG_OK, "the update failed");
	const int64_t start = meter_steps();
	scene_fixture_paint_all(fixture, target);
	return meter_steps() - start;
}

static void check_queries(struct search *search) {
	const struct scene_fixture *ours = &search->ours;
	int64_t queries = 0, start = begin_counting();
	for (const struct batch *batch = ours->batches; batch < ours->batches + ours->batch_count;
		 batch++) {
		for (int32_t i = 0; i < batch->spec.pattern.count; i++, queries++) {
			dmg_output_shows_node(ours->output, batch->nodes[i]);
		}
	}
	struct dmg_visibility_changes changes;
	require_ok(dmg_output_visibility_changes(ours->output, &changes));
	const int64_t steps = end_counting(search, start);
	const struct dmg_plan *plan;
	start = begin_counting();
	require_ok(dmg_output_plan(ours->output, (struct dmg_boxes){&ours->bounds, 1}, &plan));
	const int64_t plan_steps = end_counting(search, start);
	slow_require(
		SLOW_QUERY_STEPS, steps, 2 * plan_steps + queries * STEPS_PER_QUERY + STEPS_PER_FRAME);
}

static void check_frame(struct search *search) {
	struct scene_fixture *ours = &search->ours, *twin = &search->twin;
	int64_t start = begin_counting();
	scene_fixture_run_frame(ours);
	const int64_t steps = end_counting(search, start);

	start = begin_counting();
	const int64_t full = steps_to_paint_all(ours, twin->buffers[0]);
	end_counting(search, start);
	require(scene_fixture_shows(ours, twin->buffers[0]), "the frame differs from a full repaint");
	const int64_t plain = steps_to_paint_all(twin, twin->buffers[0]);
	require(uses_planes(search) || scene_fixture_shows(ours, twin->buffers[0]),
		"the frame differs from the plain painter's");
	slow_require(SLOW_FULL_REPAINT_STEPS, full,
		plain * FULL_REPAINT_PERCENT / 100 + search->opaque_allowance + STEPS_PER_FRAME);
	slow_require(SLOW_FRAME_STEPS, steps,
		full * FRAME_PERCENT / 100 + search->change_allowance + search->older_allowance +
			search->blurs * STEPS_PER_BLUR + STEPS_PER_FRAME);
	search->older_allowance = search->change_allowance;
	search->change_allowance = 0;
	check_queries(search);
}

void fuzz_run(const uint8_t *data, size_t size) {
	(void)data;
	(void)size;
	static const int32_t scales[] = {120, 120, 120, 120, 120, 150, 240, 60};
	struct search search = {0};
	struct random *random = &search.random;
	search.uses_effects = !random_one_in(random, 4);
	const int32_t unit = 20 * random_between(random, 1, 4);
	const int32_t scale = scales[random_between(random, 0, 7)];
	search.heap_allowance = BYTES_PER_SCENE + BYTES_PER_PIXEL * 16 * unit * 9 * unit;
	struct scene_fixture *const both[] = {&search.ours, &search.twin};
	for (size_t i = 0; i < 2; i++) {
		scene_fixture_init(both[i], 16 * unit, 9 * unit);
		require_ok(dmg_output_set_scale(both[i]->output, scale));
	}
	search.twin.is_unculled = true;
	for (int32_t batches = random_between(random, 1, 4); batches > 0; batches--) {
		add_batch(&search);
	}
	check_frame(&search);
	// The second buffer is painted in full too. Only later frames can be partial.
	scene_fixture_run_frame(&search.ours);
	search.older_allowance = 0;
	for (int i = 0; i < MAX_OPERATIONS && fuzz_has_input(); i++) {
		if (search.ours.batch_count < MAX_BATCHES && random_one_in(random, 16)) {
			add_batch(&search);
		} else {
			change_batch(&search);
		}
		if (!random_one_in(random, 3)) {
			check_frame(&search);
		}
	}
	scene_fixture_finish(&search.ours);
	scene_fixture_finish(&search.twin);
}
