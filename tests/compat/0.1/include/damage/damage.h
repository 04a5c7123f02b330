/**
 * @file
 * The whole core of libdamage. Each back end has a header of its own.
 *
 * These conventions hold in every header, unless a comment says otherwise.
 *
 * - Arguments. The object comes first and results come last, but arithmetic on regions and boxes
 *   puts its result first, as pixman does.
 * - Boxes. A box holds x1 and y1 but not x2 and y2, and y grows downward. A rect is a corner and a
 *   size. Colours are premultiplied.
 * - Ownership. What a `create` gives is the caller's to `destroy`, which takes NULL. Options,
 *   regions and boxes that are passed in are not kept after the call. Pointers and boxes that the
 *   library returns are lent: never free them.
 * - NULL. A pointer may be NULL only where its comment allows it. Many calls that return a status
 *   refuse any other NULL with DMG_ERROR_INVALID, but that is a courtesy and not a promise.
 * - Errors. A call that does not return DMG_OK changes no object and gives no result. Recording
 *   damage cannot fail: in doubt, damage grows. The library never prints or aborts.
 * - Threads. One thread at a time uses an object, together with those that it borrows or lends.
 * - Growth. A struct that begins with `size` may gain members: zero all of it, set `size` to its
 *   sizeof, and each member left at zero gets its default. A struct that "may grow" is only lent by
 *   pointer, and may gain members at its end. All other structs are fixed. Enums and sets of bits
 *   may gain values, so give each switch on one a default.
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
