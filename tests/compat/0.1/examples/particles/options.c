#include "options.h"

/* No flag gives this count. */
#define COUNT_NOT_GIVEN UINT32_MAX

enum {
	DEFAULT_WIDTH = 1280,
	DEFAULT_HEIGHT = 720,
	DEFAULT_COUNT = 6000,
	DEFAULT_SPRITE_SIZE = 5,
	MAX_SPRITE_SIZE = 8192,
	/* For the runs that nobody can watch or close. */
	DEFAULT_FRAMES = 300,
	MAX_IMAGES = 100000,
	MAX_IMAGE_MEBIBYTES = 1024,
	MIN_ATLAS_SIZE = 16,
	MAX_ATLAS_SIZE = 8192,
	/* What is on screen fits this atlas, and the world is three times too large for it. */
	WORLD_COUNT = 500,
	WORLD_SPRITE_SIZE = 40,
	WORLD_IMAGES = 2000,
	WORLD_ATLAS_SIZE = 1024,
};

enum flag {
	FLAG_FULLSCREEN = FLAG_FIRST_OWN,
	FLAG_BUFFERS,
	FLAG_COUNT,
	FLAG_SPRITE_SIZE,
	FLAG_OPAQUE,
	FLAG_MOVING,
	FLAG_SEED,
	FLAG_ROTATE,
	FLAG_ZOOM,
	FLAG_IMAGES,
	FLAG_SCROLL,
	FLAG_RENDERER,
	FLAG_ATLAS_SIZE,
	FLAG_MODE,
	FLAG_COMPARE,
	FLAG_HIGHLIGHT,
	FLAG_NO_HUD,
	FLAG_HOLD,
};

static const struct option flags[] = {
	COMMON_FLAGS,
	{"size", required_argument, NULL, FLAG_SIZE},
	{"fullscreen", no_argument, NULL, FLAG_FULLSCREEN},
	{"buffers", required_argument, NULL, FLAG_BUFFERS},
	{"count", required_argument, NULL, FLAG_COUNT},
	{"sprite-size", required_argument, NULL, FLAG_SPRITE_SIZE},
	{"opaque", no_argument, NULL, FLAG_OPAQUE},
	{"moving", required_argument, NULL, FLAG_MOVING},
	{"seed", required_argument, NULL, FLAG_SEED},
	{"rotate", no_argument, NULL, FLAG_ROTATE},
	{"zoom", no_argument, NULL, FLAG_ZOOM},
	{"images", required_argument, NULL, FLAG_IMAGES},
	{"scroll", no_argument, NULL, FLAG_SCROLL},
	{"renderer", required_argument, NULL, FLAG_RENDERER},
	{"atlas-size", required_argument, NULL, FLAG_ATLAS_SIZE},
	{"mode", required_argument, NULL, FLAG_MODE},
	{"compare", no_argument, NULL, FLAG_COMPARE},
	{"highlight", no_argument, NULL, FLAG_HIGHLIGHT},
	{"no-hud", no_argument, NULL, FLAG_NO_HUD},
	{"hold", no_argument, NULL, FLAG_HOLD},
	{"help", no_argument, NULL, FLAG_HELP},
	{"version", no_argument, NULL, FLAG_VERSION},
	{0},
};

static void print_help(void) {
	printf("usage: damage-particles [FLAG...]\n"
		   "Moves particles over a picture, and repaints and sends only what changed.\n"
		   "\n"
		   "Window\n"
		   "  --backend NAME    auto (the default), wayland, x11 or headless\n"
		   "  --size WxH        the window's size (%dx%d)\n"
		   "  --fullscreen      fill the screen\n"
		   "  --buffers N       1 to %d; Wayland raises 1 to 2\n"
		   "Particles\n"
		   "  --count N         how many (%d)\n"
		   "  --sprite-size S   the side of each, in buffer pixels (%d)\n"
		   "  --opaque          solid squares instead of soft translucent dots\n"
		   "  --moving PERCENT  the share that moves (100)\n"
		   "  --seed N          chooses their places, paths and colours (1)\n"
		   "  --rotate, --zoom  they turn, or grow and shrink\n"
		   "  --images N        N different shapes instead of dots\n"
		   "  --scroll          travel through a world whose images overflow the atlas\n"
		   "Painting\n"
		   "  --renderer NAME   cpu (the default), gl, or gl-unbatched with a draw call a sprite\n"
		   "  --atlas-size N    limit GL's atlas to one page of NxN\n"
		   "  --mode MODE       full    copy the whole background\n"
		   "                    fill    fill with one colour\n"
		   "                    erase   erase each particle's old place\n"
		   "                    damage  repaint tracked damage\n"
		   "                    auto    let the library choose the cheapest (the default)\n"
		   "  --compare         run all five and both GL renderers, and print a table\n"
		   "  --highlight       tint each frame's damage\n"
		   "  --no-hud          leave out the display of figures\n"
		   "Running\n"
		   "  --frames N        paint N frames, one fixed step each (%d if headless or comparing)\n"
		   "  --hold            then keep the last frame up until the window is closed\n"
		   "  --png FILE        write the last frame\n"
		   "  --record FILE     write each frame's damage, for damage-trace\n"
		   "  --json            print the figures as one JSON object a line\n"
		   "  --help, --version\n"
		   "\n"
		   "Keys: M or 1 to 5 mode, + and - count, Space pause, H highlight, Q or Esc quit,\n"
		   "R renderer, V move, T turn, Z zoom, A show the atlas.\n"
		   "DMG_KERNELS=c, sse2, avx2 or neon in the environment forces a set of pixel loops.\n",
		DEFAULT_WIDTH, DEFAULT_HEIGHT, WINDOW_MAX_BUFFERS, DEFAULT_COUNT, DEFAULT_SPRITE_SIZE,
		DEFAULT_FRAMES);
}

/* A value that is refused leaves a zero, which is never used. */
static bool take_flag(struct options *options, int flag, const char *value) {
	int64_t number = 0;
	int choice = 0;
	bool valid = true;
	switch (flag) {
	case FLAG_FULLSCREEN:
		options->common.window.fullscreen = true;
		break;
	case FLAG_BUFFERS:
		valid = cli_parse_integer("--buffers", value, 1, WINDOW_MAX_BUFFERS, &number);
		options->common.window.buffers = (uint32_t)number;
		break;
	case FLAG_COUNT:
		valid = cli_parse_integer("--count", value, 0, STAGE_MAX_COUNT, &number);
		options->settings.count = (uint32_t)number;
		break;
	case FLAG_SPRITE_SIZE:
		valid = cli_parse_integer("--sprite-size", value, 1, MAX_SPRITE_SIZE, &number);
		options->stage.swarm.sprite_size = (int32_t)number;
		break;
	case FLAG_OPAQUE:
		options->stage.swarm.opaque = true;
		break;
	case FLAG_MOVING:
		valid = cli_parse_number("--moving", value, 0, 100, &options->stage.swarm.moving_percent);
		break;
	case FLAG_SEED:
		valid = cli_parse_integer("--seed", value, 0, INT64_MAX, &number);
		options->stage.swarm.seed = (uint64_t)number;
		break;
	case FLAG_ROTATE:
		options->settings.motion.turns = true;
		break;
	case FLAG_ZOOM:
		options->settings.motion.zooms = true;
		break;
	case FLAG_IMAGES:
		valid = cli_parse_integer("--images", value, 1, MAX_IMAGES, &number);
		options->stage.swarm.images = (uint32_t)number;
		break;
	case FLAG_SCROLL:
		options->stage.swarm.scrolls = true;
		break;
	case FLAG_RENDERER:
		valid = cli_parse_choice("--renderer", value, renderer_names, &choice);
		options->settings.renderer = (enum renderer)choice;
		break;
	case FLAG_ATLAS_SIZE:
		valid = cli_parse_integer("--atlas-size", value, MIN_ATLAS_SIZE, MAX_ATLAS_SIZE, &number);
		options->atlas_size = (int32_t)number;
		break;
	case FLAG_MODE:
		valid = cli_parse_choice("--mode", value, mode_names, &choice);
		options->settings.mode = (enum mode)choice;
		break;
	case FLAG_COMPARE:
		options->compare = true;
		break;
	case FLAG_HIGHLIGHT:
		options->settings.highlight = true;
		break;
	case FLAG_NO_HUD:
		options->stage.hud = false;
		break;
	case FLAG_HOLD:
		options->hold = true;
		break;
	default:
		valid = false;
	}
	return valid;
}

/* Fills in what no flag gave, which depends on --scroll, and checks that the images are affordable.
 */
static bool complete_scene(struct options *options) {
	struct swarm_options *swarm = &options->stage.swarm;
	if (options->settings.count == COUNT_NOT_GIVEN) {
		options->settings.count = swarm->scrolls ? WORLD_COUNT : DEFAULT_COUNT;
	}
	if (swarm->sprite_size == 0) {
		swarm->sprite_size = swarm->scrolls ? WORLD_SPRITE_SIZE : DEFAULT_SPRITE_SIZE;
	}
	if (swarm->scrolls) {
		swarm->images = swarm->images ? swarm->images : WORLD_IMAGES;
		options->atlas_size = options->atlas_size ? options->atlas_size : WORLD_ATLAS_SIZE;
	}
	const int64_t bytes = (int64_t)swarm->images * swarm->sprite_size * swarm->sprite_size * 4;
	if (bytes > (int64_t)MAX_IMAGE_MEBIBYTES << 20) {
		cli_error("the images would take more than %d MiB: lower --images or --sprite-size",
			MAX_IMAGE_MEBIBYTES);
		return false;
	}
	return true;
}

static const struct command_line command_line = {
	.program = "damage-particles",
	.flags = flags,
	.max_frames = INT64_MAX,
	.take_own_flag = take_flag,
	.print_help = print_help,
};

enum options_outcome options_parse(int argc, char *argv[], struct options *options) {
	*options = (struct options){
		.common.window = {.width = DEFAULT_WIDTH,
			.height = DEFAULT_HEIGHT,
			.title = "libdamage particles",
			.app_id = "damage-particles"},
		.stage.swarm = {.seed = 1, .moving_percent = 100},
		.stage.hud = true,
		.settings = {.mode = MODE_AUTO, .count = COUNT_NOT_GIVEN, .motion.moves = true},
	};
	const enum options_outcome outcome =
		flags_parse(&command_line, argc, argv, &options->common, options);
	if (outcome != OPTIONS_RUN) {
		return outcome;
	}
	if (options->compare && options->settings.highlight) {
		cli_error(
			"--compare cannot be used with --highlight, which always repaints tracked damage");
		return OPTIONS_REFUSED;
	}
	if (options->compare && options->common.record) {
		cli_error("--compare cannot be used with --record, which takes one run and slows it");
		return OPTIONS_REFUSED;
	}
	if (!complete_scene(options)) {
		return OPTIONS_REFUSED;
	}

	const bool headless = options->common.window.backend == WINDOW_BACKEND_HEADLESS;
	if (options->common.frames == 0 && (headless || options->compare)) {
		options->common.frames = DEFAULT_FRAMES;
	}
	// Nobody could close a headless window.
	options->hold = options->hold && !headless;
	return OPTIONS_RUN;
}
