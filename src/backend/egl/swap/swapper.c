/* The EGL swapper: buffer age, swap-with-damage and partial update. */
#include <damage/egl.h>

#include <EGL/eglext.h>
#include <stdlib.h>

#include "backend/egl/extensions.h"
#include "base/box.h"
#include "base/budget.h"
#include "base/options.h"

enum {
	REPAINT_BOX_LIMIT = 16384,
	/* Each box becomes a request, and too many queued requests kill a Wayland connection. */
	SWAP_BOX_LIMIT = 256,
};

/* EGL's rectangle, with its origin at the bottom left. */
struct egl_rect {
	EGLint x, y, width, height;
};

struct dmg_egl_swapper {
	EGLDisplay display;
	EGLSurface surface;
	struct dmg_tracker *tracker;
	struct dmg_budget repaint_budget, swap_budget;

	bool has_age;
	/* NULL unless advertised. */
	PFNEGLSWAPBUFFERSWITHDAMAGEKHRPROC swap_with_damage;
	PFNEGLSETDAMAGEREGIONKHRPROC set_damage_region;

	/* The open frame or NULL. */
	struct dmg_frame *frame;
	/* Whether the surface had the tracker's size when this frame began, and at the last swap. */
	bool size_matches, last_size_matched;
	/* An aborted frame's region still applies, so this frame's repaint may be incomplete. */
	bool has_stale_region;

	/* Whether a frame has begun since the last swap, which fixes the partial update region. */
	bool is_region_fixed;
	/* Whether that region is less than the surface. If so, these are its boxes. */
	bool is_region_partial;
	pixman_box32_t *region;
	size_t region_count;
	/* The height that they were flipped with. */
	int32_t region_height;

	pixman_box32_t bounds;
	/* A copy of the last cover, which must outlive its frame. */
	pixman_box32_t *sent;
	/* Scratch space for either list in EGL's form. */
	struct egl_rect *rects;
};

/* eglGetProcAddress() also returns functions that do not work, so trust only the string. */
static void find_features(struct dmg_egl_swapper *swapper, EGLint swap_behaviour) {
	const char *list = eglQueryString(swapper->display, EGL_EXTENSIONS);
	if (dmg_has_extension(list, "EGL_KHR_swap_buffers_with_damage")) {
		swapper->swap_with_damage =
			(PFNEGLSWAPBUFFERSWITHDAMAGEKHRPROC)eglGetProcAddress("eglSwapBuffersWithDamageKHR");
	} else if (dmg_has_extension(list, "EGL_EXT_swap_buffers_with_damage")) {
		swapper->swap_with_damage =
			(PFNEGLSWAPBUFFERSWITHDAMAGEEXTPROC)eglGetProcAddress("eglSwapBuffersWithDamageEXT");
	}
	if (dmg_has_extension(list, "EGL_KHR_partial_update") &&
		swap_behaviour != EGL_BUFFER_PRESERVED) {
		swapper->set_damage_region =
			(PFNEGLSETDAMAGEREGIONKHRPROC)eglGetProcAddress("eglSetDamageRegionKHR");
	}
	// EGL_KHR_partial_update provides the buffer age query too.
	swapper->has_age =
		dmg_has_extension(list, "EGL_EXT_buffer_age") || swapper->set_damage_region != NULL;
}

static void invalidate_buffers(struct dmg_egl_swapper *swapper) {
	dmg_history_forget_buffer(dmg_tracker_history(swapper->tracker), NULL);
}

enum dmg_status dmg_egl_swapper_create(EGLDisplay display, EGLSurface surface,
	struct dmg_tracker *tracker, const struct dmg_egl_swapper_options *options,
	struct dmg_egl_swapper **out) {
	struct dmg_egl_swapper_options settings;
	const enum dmg_status status = dmg_options_read(&settings, sizeof(settings), options);
	if (status != DMG_OK) {
		return status;
	}
	EGLint swap_behaviour = 0;
	if (tracker == NULL || out == NULL ||
		!eglQuerySurface(display, surface, EGL_SWAP_BEHAVIOR, &swap_behaviour)) {
		return DMG_ERROR_INVALID;
	}
	struct dmg_egl_swapper *swapper = malloc(sizeof(*swapper));
	if (swapper == NULL) {
		return DMG_ERROR_NO_MEMORY;
	}
	*swapper = (struct dmg_egl_swapper){
		.display = display,
		.surface = surface,
		.tracker = tracker,
		.repaint_budget =
			dmg_budget_resolve(settings.repaint_budget, DMG_GL_REPAINT_BUDGET, REPAINT_BOX_LIMIT),
		.swap_budget =
			dmg_budget_resolve(settings.swap_budget, DMG_COMPOSITOR_BUDGET, SWAP_BOX_LIMIT),
		.last_size_matched = true,
	};
	find_features(swapper, swap_behaviour);
	const size_t sent_capacity = swapper->swap_budget.max_boxes;
	const size_t region_capacity =
		swapper->set_damage_region != NULL ? swapper->repaint_budget.max_boxes : 1;
	swapper->sent = calloc(sent_capacity, sizeof(*swapper->sent));
	swapper->region = calloc(region_capacity, sizeof(*swapper->region));
	swapper->rects = calloc(sent_capacity + region_capacity, sizeof(*swapper->rects));
	if (swapper->sent == NULL || swapper->region == NULL || swapper->rects == NULL) {
		dmg_egl_swapper_destroy(swapper);
		return DMG_ERROR_NO_MEMORY;
	}
	// What the tracker presented before says nothing about this surface.
	invalidate_buffers(swapper);
	dmg_accumulator_add_all(dmg_tracker_damage(tracker));
	*out = swapper;
	return DMG_OK;
}

void dmg_egl_swapper_destroy(struct dmg_egl_swapper *swapper) {
	if (swapper == NULL) {
		return;
	}
	dmg_egl_swapper_abort(swapper);
	free(swapper->rects);
	free(swapper->region);
	free(swapper->sent);
	free(swapper);
}

_Static_assert(
	DMG_EGL_BUFFER_AGE == 1 && DMG_EGL_SWAP_WITH_DAMAGE == 2 && DMG_EGL_PARTIAL_UPDATE == 4,
	"these are released, and abidiff misses them since no function names their enum");

uint32_t dmg_egl_swapper_features(const struct dmg_egl_swapper *swapper) {
	return (swapper->has_age ? (uint32_t)DMG_EGL_BUFFER_AGE : 0) |
		(swapper->swap_with_damage != NULL ? (uint32_t)DMG_EGL_SWAP_WITH_DAMAGE : 0) |
		(swapper->set_damage_region != NULL ? (uint32_t)DMG_EGL_PARTIAL_UPDATE : 0);
}

/* Zero if the query fails. */
static EGLint query(const struct dmg_egl_swapper *swapper, EGLint attribute) {
	EGLint value = 0;
	return eglQuerySurface(swapper->display, swapper->surface, attribute, &value) ? value : 0;
}

static bool surface_size_matches(const struct dmg_egl_swapper *swapper) {
	return query(swapper, EGL_WIDTH) == swapper->bounds.x2 &&
		query(swapper, EGL_HEIGHT) == swapper->bounds.y2;
}

static bool is_current(const struct dmg_egl_swapper *swapper) {
	return eglGetCurrentSurface(EGL_DRAW) == swapper->surface;
}

static EGLint *to_rects(struct dmg_egl_swapper *swapper, struct dmg_boxes boxes) {
	for (size_t i = 0; i < boxes.count; i++) {
		const pixman_box32_t box = boxes.items[i];
		swapper->rects[i] = (struct egl_rect){
			box.x1, swapper->bounds.y2 - box.y2, box.x2 - box.x1, box.y2 - box.y1};
	}
	return (EGLint *)swapper->rects;
}

/* Sets `wanted` as the partial update region, and returns what the caller must draw. */
static struct dmg_boxes set_partial_region(
	struct dmg_egl_swapper *swapper, struct dmg_boxes wanted) {
	// No rectangles means everything, whatever the surface's size.
	const bool is_whole = dmg_boxes_area(wanted) == dmg_box_area(swapper->bounds);
	const size_t count = is_whole ? 0 : wanted.count;
	const bool is_set = swapper->set_damage_region(
		swapper->display, swapper->surface, to_rects(swapper, wanted), (EGLint)count);
	swapper->is_region_fixed = true;
	swapper->is_region_partial = is_set && !is_whole;
	if (!swapper->is_region_partial) {
		return (struct dmg_boxes){&swapper->bounds, 1};
	}
	memcpy(swapper->region, wanted.items, count * sizeof(*wanted.items));
	swapper->region_count = count;
	swapper->region_height = swapper->bounds.y2;
	return wanted;
}

/*
 * Returns what the caller may draw after an abort. Setting a region again, or drawing outside the
 * one that is set, would leave the whole buffer undefined.
 */
static struct dmg_boxes reuse_partial_region(struct dmg_egl_swapper *swapper) {
	if (!swapper->is_region_partial) {
		return (struct dmg_boxes){&swapper->bounds, 1};
	}
	// The tracker may have been resized, and EGL counts from the bottom.
	const int32_t dy = swapper->bounds.y2 - swapper->region_height;
	size_t count = 0;
	for (size_t i = 0; i < swapper->region_count; i++) {
		swapper->region[count] =
			dmg_box_intersect(dmg_box_translate(swapper->region[i], 0, dy), swapper->bounds);
		count += !dmg_box_is_empty(swapper->region[count]);
	}
	swapper->region_count = count;
	swapper->region_height = swapper->bounds.y2;
	swapper->has_stale_region = true;
	return (struct dmg_boxes){swapper->region, count};
}

enum dmg_status dmg_egl_swapper_begin(
	struct dmg_egl_swapper *swapper, struct dmg_frame **frame, struct dmg_boxes *repaint) {
	if (frame == NULL || repaint == NULL) {
		return DMG_ERROR_INVALID;
	}
	if (swapper->frame != NULL) {
		return DMG_ERROR_FRAME_OPEN;
	}
	if (dmg_accumulator_is_empty(dmg_tracker_damage(swapper->tracker))) {
		return DMG_IDLE;
	}
	if (!is_current(swapper)) {
		return DMG_ERROR_CONTEXT_LOST;
	}
	// Query the age first: that selects the back buffer, and with it the size.
	const EGLint age = swapper->has_age ? query(swapper, EGL_BUFFER_AGE_EXT) : 0;
	swapper->bounds = dmg_tracker_bounds(swapper->tracker);
	swapper->size_matches = surface_size_matches(swapper);
	swapper->has_stale_region = false;
	const enum dmg_status status =
		dmg_tracker_begin_age(swapper->tracker, swapper->size_matches ? age : 0, &swapper->frame);
	if (status != DMG_OK) {
		return status;
	}
	if (swapper->is_region_fixed) {
		*repaint = reuse_partial_region(swapper);
	} else {
		const struct dmg_boxes cover =
			dmg_frame_repaint_cover(swapper->frame, swapper->repaint_budget).boxes;
		*repaint = swapper->set_damage_region != NULL ? set_partial_region(swapper, cover) : cover;
	}
	*frame = swapper->frame;
	return DMG_OK;
}

static struct dmg_cover cover_to_send(struct dmg_egl_swapper *swapper, bool is_partial) {
	if (is_partial) {
		struct dmg_cover cover = dmg_frame_damage_cover(swapper->frame, swapper->swap_budget);
		memcpy(swapper->sent, cover.boxes.items, cover.boxes.count * sizeof(*swapper->sent));
		cover.boxes.items = swapper->sent;
		return cover;
	}
	swapper->sent[0] = swapper->bounds;
	const uint64_t area = dmg_box_area(swapper->bounds);
	return (struct dmg_cover){
		{swapper->sent, 1}, area, area - dmg_boxes_area(dmg_frame_damage(swapper->frame))};
}

static enum dmg_status swap(
	struct dmg_egl_swapper *swapper, bool is_partial, struct dmg_boxes boxes) {
	if (!is_current(swapper)) {
		return DMG_ERROR_CONTEXT_LOST;
	}
	const EGLBoolean swapped = is_partial
		? swapper->swap_with_damage(
			  swapper->display, swapper->surface, to_rects(swapper, boxes), (EGLint)boxes.count)
		: eglSwapBuffers(swapper->display, swapper->surface);
	if (swapped) {
		return DMG_OK;
	}
	return eglGetError() == EGL_CONTEXT_LOST ? DMG_ERROR_CONTEXT_LOST : DMG_ERROR_GL;
}

enum dmg_status dmg_egl_swapper_commit(struct dmg_egl_swapper *swapper, struct dmg_cover *sent) {
	if (swapper->frame == NULL) {
		return DMG_ERROR_NO_FRAME;
	}
	// Drivers apply a window's new size at different moments, some in the middle of drawing.
	const bool size_matches = swapper->size_matches && surface_size_matches(swapper);
	const bool is_partial =
		swapper->swap_with_damage != NULL && size_matches && swapper->last_size_matched;
	const struct dmg_cover cover = cover_to_send(swapper, is_partial);
	const enum dmg_status status = swap(swapper, is_partial, cover.boxes);
	if (status != DMG_OK) {
		dmg_egl_swapper_abort(swapper);
		return status;
	}
	dmg_frame_commit(swapper->frame);
	swapper->frame = NULL;
	swapper->is_region_fixed = false;
	if (!size_matches || swapper->has_stale_region) {
		invalidate_buffers(swapper);
	}
	// Request a full frame to repair this one, but only once for a lasting size mismatch.
	if (swapper->has_stale_region || (!size_matches && swapper->last_size_matched)) {
		dmg_accumulator_add_all(dmg_tracker_damage(swapper->tracker));
	}
	swapper->last_size_matched = size_matches;
	if (sent != NULL) {
		*sent = cover;
	}
	return DMG_OK;
}

enum dmg_status dmg_egl_swapper_abort(struct dmg_egl_swapper *swapper) {
	struct dmg_frame *frame = swapper->frame;
	swapper->frame = NULL;
	return dmg_frame_abort(frame);
}
