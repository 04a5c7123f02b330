/*
 * The whole core of libdamage. Each back end has a header of its own.
 *
 * Throughout: one thread uses an object at a time; object arguments must not be NULL unless their
 * comment allows it; and in a struct that begins with its size, zero means the default.
 */
#ifndef DAMAGE_DAMAGE_H
#define DAMAGE_DAMAGE_H

#include <damage/accumulator.h>
#include <damage/atlas.h>
#include <damage/base.h>
#include <damage/debug.h>
#include <damage/history.h>
#include <damage/layer.h>
#include <damage/mapping.h>
#include <damage/output.h>
#include <damage/pixels.h>
#include <damage/reader.h>
#include <damage/region.h>
#include <damage/scene.h>
#include <damage/surface.h>
#include <damage/tracker.h>

#endif
