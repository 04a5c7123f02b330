/**
 * @file
 * The whole core of libdamage. Each back end has a header of its own.
 *
 * These conventions hold in every header, unless a comment says otherwise.
 *
 * - Arguments. The object comes first and results come last. Region and box arithmetic puts its
 *   result first, as pixman does.
 * - Boxes. A box includes x1 and y1 and excludes x2 and y2, and y grows downward. A rect is a
 *   corner and a size. Colours are premultiplied.
 * - Ownership. The caller owns what a `create` returns, and frees it with `destroy`, which accepts
 *   NULL. Options, regions and boxes that are passed in are not kept after the call. Pointers and
 *   boxes that the library returns are borrowed: never free them.
 * - NULL. A pointer may be NULL only where its comment allows it. Many calls that return a status
 *   reject any other NULL with DMG_ERROR_INVALID, but do not rely on that.
 * - Errors. A call that does not return DMG_OK changes no object and gives no result. Recording
 *   damage cannot fail: in doubt, damage grows. The library never prints or aborts.
 * - Threads. There is no locking. An object, and the objects that it refers to or hands out, must
 *   be used by one thread at a time.
 * - Growth. A struct that begins with `size` may gain members: zero all of it, set `size` to its
 *   sizeof, and each member left at zero gets its default. A struct that "may grow" is allocated
 *   only by the library, and may gain members at its end. All other structs are fixed. Enums and
 *   bit masks may gain values, so give each switch on one a default.
 * - Versions. Whatever was added after 0.1 is marked with the release that added it.
 */
#ifndef DAMAGE_DAMAGE_H
#define DAMAGE_DAMAGE_H

#include <damage/accumulator.h>
#include <damage/atlas.h>
#include <damage/base.h>
#include <damage/debug.h>
#include <damage/history.h>
#include <damage/layer.h>
#include <damage/list.h>
#include <damage/mapping.h>
#include <damage/moves.h>
#include <damage/output.h>
#include <damage/pixels.h>
#include <damage/reader.h>
#include <damage/region.h>
#include <damage/scene.h>
#include <damage/surface.h>
#include <damage/tracker.h>

#endif
