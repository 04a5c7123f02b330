/* Keeps the images that are drawn in the atlas, and its pages in textures. */
#include "backend/egl/painter/painter.h"

enum {
	DEFAULT_PAGE_SIZE = 2048
};

/* An image's key is its slot in the layer. */
static pixman_image_t *fetch(void *data, uint64_t key) {
	const struct dmg_egl_painter *painter = data;
	return painter->images.items[key].pixels;
}

static int32_t page_size_of(const struct dmg_egl_painter *painter) {
	const int32_t wanted = painter->options.page_size;
	return dmg_min(wanted != 0 ? wanted : DEFAULT_PAGE_SIZE, painter->gl.max_side);
}

enum dmg_status dmg_gl_fit_atlas(struct dmg_egl_painter *painter) {
	if (painter->atlas_max_side == painter->gl.max_side) {
		return DMG_OK;
	}
	const struct dmg_atlas_options options = {
		.size = sizeof(options),
		.source = fetch,
		.data = painter,
		.page_size = page_size_of(painter),
		.max_side = painter->gl.max_side,
		.budget = painter->options.atlas_budget,
		.max_pages = DMG_GL_PAGES,
	};
	struct dmg_atlas *atlas;
	const enum dmg_status status = dmg_atlas_create(&options, &atlas);
	if (status != DMG_OK) {
		return status;
	}
	dmg_atlas_destroy(painter->atlas);
	painter->atlas = atlas;
	painter->atlas_max_side = painter->gl.max_side;
	memset(painter->cleared_generations, 0, sizeof(painter->cleared_generations));
	for (size_t i = 0; i < painter->images.count; i++) {
		painter->images.items[i].place.id = 0;
	}
	return DMG_OK;
}

enum dmg_status dmg_gl_follow_images(struct dmg_egl_painter *painter) {
	for (size_t i = 0; i < painter->reading->image_change_count; i++) {
		const struct dmg_image_change *change = &painter->reading->image_changes[i];
		if (!DMG_RESERVE(&painter->images, (size_t)change->slot + 1)) {
			return DMG_ERROR_NO_MEMORY;
		}
		while (painter->images.count <= change->slot) {
			painter->images.items[painter->images.count++] = (struct dmg_gl_image){0};
		}
		struct dmg_gl_image *image = &painter->images.items[change->slot];
		if (image->id != change->id || change->id == 0 ||
			dmg_atlas_refresh(painter->atlas, change->slot, &change->box) != DMG_OK) {
			// Nothing is held between paints, so this cannot be refused.
			(void)dmg_atlas_remove(painter->atlas, change->slot);
			*image = (struct dmg_gl_image){.id = change->id, .pixels = change->pixels};
		}
	}
	return DMG_OK;
}

static enum dmg_status hold(struct dmg_egl_painter *painter, uint64_t key) {
	struct dmg_gl_image *image = &painter->images.items[key];
	if (image->pass == painter->passes) {
		return DMG_OK;
	}
	struct dmg_atlas_slot place;
	const enum dmg_status status = dmg_atlas_get(painter->atlas, key, &place);
	if (status != DMG_OK) {
		return status;
	}
	painter->moves += place.id != image->place.id;
	painter->page_count = place.page < painter->page_count ? painter->page_count : place.page + 1;
	image->place = place;
	image->pass = painter->passes;
	return DMG_OK;
}

static void start_pass(struct dmg_egl_painter *painter) {
	dmg_atlas_release(painter->atlas);
	painter->passes++;
	painter->page_count = 0;
}

static enum dmg_status hold_all(struct dmg_egl_painter *painter, struct dmg_gl_list *list) {
	// Those that are there already are held first, so that the others cannot evict them.
	uint64_t *keys = list->images.items;
	size_t missing = 0;
	for (size_t i = 0; i < list->images.count; i++) {
		const uint64_t key = keys[i];
		struct dmg_atlas_slot place;
		if (dmg_atlas_hold(painter->atlas, painter->images.items[key].place.id, &place) != DMG_OK) {
			keys[i] = keys[missing];
			keys[missing++] = key;
		}
	}
	enum dmg_status status = missing > 0 ? dmg_atlas_load(painter->atlas, keys, missing) : DMG_OK;
	for (size_t i = 0; i < list->images.count && status == DMG_OK; i++) {
		status = hold(painter, keys[i]);
	}
	return status;
}

/* Tells the pieces from `first` on where an image is, until one shows another. Returns that one. */
static size_t place_run(
	const struct dmg_egl_painter *painter, struct dmg_gl_list *list, size_t first, uint32_t key) {
	const struct dmg_atlas_slot place = painter->images.items[key].place;
	const uint32_t *const looks = painter->looks.items;
	struct dmg_gl_piece *const pieces = list->pieces.items;
	const size_t count = list->pieces.count;
	size_t i = first;
	for (; i < count && looks[pieces[i].slot] >> DMG_GL_NEED_BITS == key; i++) {
		pieces[i].page = (uint8_t)place.page;
		pieces[i].image_x = (uint16_t)place.box.x1;
		pieces[i].image_y = (uint16_t)place.box.y1;
	}
	return i;
}

enum dmg_status dmg_gl_plan_pass(struct dmg_egl_painter *painter, struct dmg_gl_pass *pass) {
	struct dmg_gl_list *list = &painter->lists[pass->kind];
	start_pass(painter);
	enum dmg_status status = pass->first == 0 ? hold_all(painter, list) : DMG_ATLAS_FULL;
	if (status == DMG_ATLAS_FULL) {
		start_pass(painter);
		list->is_sent = false;
	} else if (status != DMG_OK) {
		return status;
	}
	pass->is_new = !list->is_sent || list->moves != painter->moves;
	pass->end = pass->is_new ? pass->first : list->pieces.count;
	list->is_sent = false;
	while (pass->end < list->pieces.count) {
		const uint32_t slot = list->pieces.items[pass->end].slot;
		const uint32_t key = painter->looks.items[slot] >> DMG_GL_NEED_BITS;
		status = hold(painter, key);
		if (status != DMG_OK) {
			return status == DMG_ATLAS_FULL && pass->end > pass->first ? DMG_OK : status;
		}
		pass->end = place_run(painter, list, pass->end, key);
	}
	return DMG_OK;
}

enum dmg_status dmg_gl_send_texels(
	struct dmg_egl_painter *painter, pixman_image_t *image, struct dmg_boxes boxes) {
	if (boxes.count == 0) {
		return DMG_OK;
	}
	painter->stats.uploaded_texels += dmg_boxes_area(boxes);
	// An upload clears GL's error flags, which may hold an earlier failure of this paint.
	const enum dmg_status status = dmg_gl_check(&painter->gl);
	return status == DMG_OK ? dmg_egl_upload(image, boxes) : status;
}

/* Dividing by a power of two is exact. An image with a page of its own has only one place. */
static int32_t texture_side(const struct dmg_egl_painter *painter, int32_t side) {
	int32_t power = 1;
	while (power < side) {
		power *= 2;
	}
	return side == page_size_of(painter) && power <= painter->gl.max_side ? power : side;
}

static enum dmg_status send_page(
	struct dmg_egl_painter *painter, uint32_t number, const struct dmg_atlas_page *page) {
	struct dmg_gl_page *copy = &painter->gl.pages[number];
	const pixman_box32_t all = {
		0, 0, pixman_image_get_width(page->image), pixman_image_get_height(page->image)};
	if (copy->generation != page->generation) {
		const int32_t width = texture_side(painter, all.x2);
		const int32_t height = texture_side(painter, all.y2);
		glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
		// No sample reaches the edge, so the cheaper mode will do where GLES 2 allows it.
		const bool can_repeat = ((width & (width - 1)) | (height & (height - 1))) == 0;
		glTexParameteri(
			GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, can_repeat ? GL_REPEAT : GL_CLAMP_TO_EDGE);
		glTexParameteri(
			GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, can_repeat ? GL_REPEAT : GL_CLAMP_TO_EDGE);
		painter->gl.page_scales[number][0] = 1 / (float)width;
		painter->gl.page_scales[number][1] = 1 / (float)height;
		copy->generation = page->generation;
		if (painter->cleared_generations[number] == page->generation) {
			// What was uploaded before went with the old context.
			dmg_accumulator_add_all(page->damage);
		}
	}
	const enum dmg_status status =
		dmg_gl_send_texels(painter, page->image, dmg_accumulator_boxes(page->damage));
	if (status == DMG_OK) {
		dmg_accumulator_clear(page->damage);
		painter->cleared_generations[number] = page->generation;
	}
	return status;
}

enum dmg_status dmg_gl_send_pages(struct dmg_egl_painter *painter, uint32_t needs) {
	const GLint filter = (needs & DMG_GL_NEEDS_BILINEAR) != 0 ? GL_LINEAR : GL_NEAREST;
	enum dmg_status status = DMG_OK;
	for (uint32_t number = 0; number < DMG_GL_PAGES && status == DMG_OK; number++) {
		struct dmg_gl_page *copy = &painter->gl.pages[number];
		const struct dmg_atlas_page *page = dmg_atlas_page_at(painter->atlas, number);
		if (page == NULL || page->image == NULL) {
			glDeleteTextures(1, &copy->texture);
			*copy = (struct dmg_gl_page){0};
			continue;
		}
		dmg_gl_bind_texture(&painter->gl, number, &copy->texture);
		glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, filter);
		glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, filter);
		status = send_page(painter, number, page);
	}
	return status;
}
