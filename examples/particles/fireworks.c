/*
 * The sparks are divided among a few shells, which are launched one after another, over and over.
 * A shell rises with a tail, and bursts into stars. A star is a trail of sparks, each of which is
 * where the star was a little earlier.
 */
#include "fireworks.h"

#include <math.h>
#include <stdbool.h>

#include "noise.h"
#include "ticks.h"

/* 2^32 over the golden ratio. Its multiples fall far from their predecessors, and never bunch. */
#define GOLDEN_STEP 0x9e3779b9U

enum {
	SHELLS = 7,
	/* A power of two, so that no shell is in the air when its time wraps around. */
	CYCLE_TICKS = 256 * TICKS_PER_STEP,
	/* With few sparks the trails get shorter, to leave a burst this many stars. */
	MIN_STARS = 24,
	MAX_TAIL_SPARKS = 70,
};

/* In seconds. Together they fit a cycle. */
static const float max_delay = 0.3F, rise_time = 1.0F, burn_time = 2.9F;

enum pattern {
	/* A sphere. */
	PEONY,
	/* A sphere around a smaller one of another colour. */
	PISTIL,
	/* A tilted circle around a small sphere. */
	RING,
	/* Long golden trails that droop. */
	WILLOW,
};

/* One launch of a shell. Lengths are in buffer pixels. */
struct shell {
	/* The stream of random numbers for its sparks. */
	uint64_t stream;
	enum pattern pattern;
	enum spark_hue hue, inner_hue;
	float launch_x, launch_y, x, y, radius;
	/* In radians. */
	float tilt;
	/* Seconds since the burst: negative while it rises. */
	float age;
	uint32_t sparks, trail_sparks;
};

static struct shell shell_at(
	const struct fireworks *fireworks, uint32_t index, uint32_t sparks, uint32_t ticks) {
	static const enum pattern patterns[] = {
		PISTIL, PEONY, WILLOW, PISTIL, PEONY, RING, PISTIL, WILLOW, PISTIL};
	// The shells are out of step, so that the sky is already full at time 0.
	const uint32_t time = ticks + (SHELLS - index) * (CYCLE_TICKS / SHELLS) + CYCLE_TICKS / 2;
	const uint32_t launch = time / CYCLE_TICKS * SHELLS + index + noise_bits(fireworks->seed, 0);
	const uint64_t stream = (uint64_t)noise_bits(fireworks->seed, 1) << 32 | launch;
	const enum pattern pattern = patterns[launch % (sizeof(patterns) / sizeof(*patterns))];
	const float width = (float)fireworks->width, height = (float)fireworks->height;
	// From -1 to 1. The bursts form an arch, to the right of the HUD.
	const float across = 2 * unit_from_bits(launch * GOLDEN_STEP) - 1, arch = across * across;
	const float seconds = (float)(time % CYCLE_TICKS) / (STEPS_PER_SECOND * TICKS_PER_STEP);
	const uint32_t longest_trail = pattern == WILLOW ? 12 : 7, trail = sparks / MIN_STARS;
	return (struct shell){
		.stream = stream,
		.pattern = pattern,
		.hue = pattern == WILLOW ? SPARK_GOLD : (enum spark_hue)(1 + launch % (SPARK_SILVER - 1)),
		.inner_hue = noise_bits(stream, 0) % 2 ? SPARK_GOLD : SPARK_SILVER,
		.launch_x = width * (0.57F + 0.25F * across),
		.launch_y = height * 0.9F,
		.x = width * (0.57F + 0.33F * across),
		.y = height * (0.2F + 0.12F * arch + 0.22F * noise_unit(stream, 1)),
		.radius =
			fminf(height, 0.7F * width) * (0.18F - 0.05F * arch + 0.05F * noise_unit(stream, 2)),
		.tilt = 1.6F * noise_unit(stream, 3) - 0.8F,
		.age = seconds - max_delay * noise_unit(stream, 4) - rise_time,
		.sparks = sparks,
		.trail_sparks = trail > longest_trail ? longest_trail : trail + (trail == 0),
	};
}

/* From 0 to 1. Each index has four, after those of the shell itself. */
static float random_unit(const struct shell *shell, uint32_t index, uint32_t which) {
	return noise_unit(shell->stream, 8 + (uint64_t)index * 4 + which);
}

static uint8_t to_byte(float brightness) {
	return (uint8_t)(UINT8_MAX * (brightness < 0 ? 0 : brightness > 1 ? 1 : brightness));
}

/* The shell slows towards its top, and the sparks that it leaves behind scatter. */
static struct spark tail_spark(const struct shell *shell, uint32_t index) {
	const uint32_t sparks = shell->sparks < MAX_TAIL_SPARKS ? shell->sparks : MAX_TAIL_SPARKS;
	const float behind = (float)index / (float)sparks;
	const float progress = 1 + shell->age / rise_time - 0.3F * behind * (0.3F + 0.7F * behind);
	if (index >= sparks || progress < 0) {
		return (struct spark){0};
	}
	const float scatter = shell->radius * 0.06F * behind * behind;
	return (struct spark){
		.x = shell->launch_x + (shell->x - shell->launch_x) * progress * (1.5F - progress / 2) +
			scatter * (2 * random_unit(shell, index, 0) - 1),
		.y = shell->launch_y + (shell->y - shell->launch_y) * progress * (2 - progress),
		.hue = behind < 0.1F ? SPARK_SILVER : SPARK_GOLD,
		.brightness = to_byte((1 - behind) * (1 - behind) * fminf(6 * progress, 1)),
	};
}

struct star {
	/* Where it would come to rest without gravity, from the shell's centre. */
	float x, y;
	enum spark_hue hue;
	float brightness;
};

static struct star star_at(const struct shell *shell, uint32_t index) {
	const uint32_t stars = (shell->sparks + shell->trail_sparks - 1) / shell->trail_sparks;
	const uint32_t inner_stars = shell->pattern == PISTIL || shell->pattern == RING ? stars / 4 : 0;
	const bool inner = index < inner_stars;
	// A Fibonacci lattice spreads the stars evenly over the near half of a sphere.
	const float depth = inner
		? ((float)index + 0.5F) / (float)inner_stars
		: ((float)(index - inner_stars) + 0.5F) / (float)(stars - inner_stars);
	const bool on_ring = shell->pattern == RING && !inner;
	const float angle = 2 * (float)M_PI *
		(on_ring ? depth
				 : unit_from_bits(index * GOLDEN_STEP) + 0.01F * random_unit(shell, index, 0));
	const float reach = shell->radius * (inner ? 0.45F : 1) *
		(on_ring ? 1.1F : sqrtf(1 - depth * depth) * (0.9F + 0.14F * random_unit(shell, index, 1)));
	const float x = reach * cosf(angle), y = reach * sinf(angle) * (on_ring ? 0.45F : 1);
	const float life = shell->age / (burn_time * (0.72F + 0.28F * random_unit(shell, index, 2)));
	// Stars ignite one by one, or the burst would start as a solid disc. They twinkle as they fade.
	const bool burns = shell->age > 0.2F * random_unit(shell, index, 3) && life < 1;
	const float twinkle = sinf(24 * shell->age + 60 * random_unit(shell, index, 3));
	return (struct star){
		.x = x * cosf(shell->tilt) - y * sinf(shell->tilt),
		.y = x * sinf(shell->tilt) + y * cosf(shell->tilt),
		.hue = inner ? shell->inner_hue : shell->hue,
		.brightness = burns ? (1 - life * life * life) * (1 + 0.8F * life * life * twinkle) : 0,
	};
}

/* Drag slows a star's flight, and limits the speed of its fall. */
static struct spark trail_spark(
	const struct shell *shell, const struct star *star, uint32_t index) {
	const bool droops = shell->pattern == WILLOW;
	const float drag = 2.0F, fall_speed = shell->radius * (droops ? 0.24F : 0.13F);
	// The head comes last, to be drawn on top.
	const float behind = (float)(shell->trail_sparks - 1 - index) / (float)shell->trail_sparks;
	const float age = shell->age * (1 - (droops ? 0.6F : 0.45F) * behind);
	const float spread = 1 - expf(-drag * age);
	return (struct spark){
		.x = shell->x + star->x * spread,
		.y = shell->y + star->y * spread + fall_speed * (age - spread / drag),
		.hue = age < 0.06F ? SPARK_SILVER : star->hue,
		.brightness = to_byte(star->brightness * (1 - 0.85F * behind)),
	};
}

static void compute_shell(
	const struct shell *shell, uint32_t first, uint32_t count, struct spark *sparks) {
	struct star star = {0};
	for (uint32_t i = 0; i < count; i++) {
		if (shell->age < 0) {
			sparks[i] = tail_spark(shell, first + i);
			continue;
		}
		const uint32_t along_trail = (first + i) % shell->trail_sparks;
		if (i == 0 || along_trail == 0) {
			star = star_at(shell, (first + i) / shell->trail_sparks);
		}
		sparks[i] = trail_spark(shell, &star, along_trail);
	}
}

void fireworks_compute(const struct fireworks *fireworks, uint32_t ticks, uint32_t first,
	uint32_t count, struct spark *sparks) {
	const uint32_t per_shell = (fireworks->count + SHELLS - 1) / SHELLS;
	for (uint32_t done = 0; done < count;) {
		const uint32_t index = (first + done) / per_shell, within = (first + done) % per_shell;
		const uint32_t left = fireworks->count - index * per_shell;
		const struct shell shell =
			shell_at(fireworks, index, left < per_shell ? left : per_shell, ticks);
		const uint32_t run =
			count - done < shell.sparks - within ? count - done : shell.sparks - within;
		compute_shell(&shell, within, run, sparks + done);
		done += run;
	}
}
