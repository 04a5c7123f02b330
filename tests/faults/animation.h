/* Small endless animations, each on objects of its own. They never call Check. */
#ifndef TESTS_FAULTS_ANIMATION_H
#define TESTS_FAULTS_ANIMATION_H

#include <damage/damage.h>

enum animation_kind {
	ANIMATION_TRACKER,
	ANIMATION_LAYER,
	ANIMATION_SCENE,
	ANIMATION_KINDS,
};

struct animation;

struct animation *animation_create(enum animation_kind kind);
void animation_destroy(struct animation *animation);

/* False if any call has failed so far. */
bool animation_run(struct animation *animation, uint32_t frames);

/* Of the last frame's pixels. */
uint64_t animation_checksum(const struct animation *animation);

#endif
