/* Small endless animations that share no objects. They never call Check, so suit threads. */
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

/* A checksum of the last frame's pixels. */
uint64_t animation_checksum(const struct animation *animation);

#endif
