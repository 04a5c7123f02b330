/* Gives frames to a move detector in any format, and replays each plan that it makes. */
#ifndef TESTS_UNIT_PIXELS_MOVE_FIXTURE_H
#define TESTS_UNIT_PIXELS_MOVE_FIXTURE_H

#include "compare_oracle.h"
#include "panes.h"

struct move_fixture {
	struct dmg_move_detector *detector;
	struct random random;
	struct layout layout;
	struct canvas shadow, image;
	/* The next frame, for the caller to paint. */
	struct raster frame;
	/* What the shadow held before the last frame, and after it. */
	struct raster before, after;
	struct dmg_copy_plan plan;
};

/* Gives the fixture new images, with strides of their own. The detector stays. */
void move_fixture_open(struct move_fixture *f, struct layout layout, int32_t width, int32_t height);
void move_fixture_close(struct move_fixture *f);

/* Puts the frame in the shadow, without the detector. */
void move_fixture_set_shadow(struct move_fixture *f);

/* Refines the frame, and checks the plan and the shadow. Only the library allocates. */
struct replay move_fixture_refine(struct move_fixture *f, struct dmg_boxes declared);

/* Paints a frame of the panes, and refines it with their damage since the one before. */
struct replay move_fixture_show(struct move_fixture *f, const struct panes *panes, int32_t frame);

/* Opens small images of a random size and format. */
void move_fixture_open_random(struct move_fixture *f);

/* Shows a few frames of random panes, declared well or badly. Returns the number of copies. */
int64_t move_fixture_show_random(struct move_fixture *f);

#endif
