/* Loads images into the atlas, and uploads its pages. */
#include "backend/egl/painter/pages.h"

#include "base/box.h"

enum {
	DEFAULT_PAGE_SIZE = 2048,
	/* Upload calls for a batch. The damaged pages share them. */
	MAX_UPLOADS = DMG_GL_MAX_PAGES,
	/* A call costs about as much as this many texels. */
	UPLOAD_COST = 1024,
};

void dmg_gl_pages_reset(struct dmg_gl_pages *pages, bool is_current) {
	for (size_t i = 0; i < DMG_GL_MAX_PAGES; i++) {
		if (is_current) {
			glDeleteTextures(1, &pages->textures[i].name);
		}
		pages->textures[i] = (struct dmg_gl_page_texture){0};
	}
}

void dmg_gl_pages_finish(struct dmg_gl_pages *pages) {
	dmg_atlas_destroy(pages->atlas);
	free(pages->images.items);
	free(pages->keys.items);
}

void dmg_gl_pages_trim(struct dmg_gl_pages *pages) {
	while (pages->images.count > 0 && pages->images.items[pages->images.count - 1].id == 0) {
		pages->images.count--;
	}
	DMG_TRIM(&pages->images);
	DMG_TRIM_SCRATCH(&pages->keys);
}

static pixman_image_t *fetch_image(void *data, uint64_t key) {
	const struct dmg_gl_pages *pages = data;
	return pages->images.items[key].pixels;
}

enum dmg_status dmg_gl_pages_ensure_atlas(struct dmg_gl_pages *pages,
	const struct dmg_gl_context *gl, const struct dmg_egl_painter_options *options) {
	if (pages->max_side == gl->max_texture_size) {
		return DMG_OK;
	}
	const int32_t page_size = options->page_size != 0 ? options->page_size : DEFAULT_PAGE_SIZE;
	const struct dmg_atlas_options atlas_options = {
		.size = sizeof(atlas_options),
		.source = fetch_image,
		.data = pages,
		.page_size = dmg_min(page_size, gl->max_texture_size),
		.max_side = gl->max_texture_size,
		.budget = options->atlas_budget,
		.max_pages = DMG_GL_MAX_PAGES,
	};
	struct dmg_atlas *atlas;
	const enum dmg_status status = dmg_atlas_create(&atlas_options, &atlas);
	if (status != DMG_OK) {
		return status;
	}
	dmg_atlas_destroy(pages->atlas);
	pages->atlas = atlas;
	pages->page_size = atlas_options.page_size;
	pages->max_side = atlas_options.max_side;
	memset(pages->uploaded_generations, 0, sizeof(pages->uploaded_generations));
	return DMG_OK;
}

bool dmg_gl_pages_update(struct dmg_gl_pages *pages, const struct dmg_layer_reading *reading) {
	for (size_t i = 0; i < reading->image_change_count; i++) {
		const struct dmg_image_change *change = &reading->image_changes[i];
		const size_t needed = (size_t)change->slot + 1;
		if (!DMG_RESERVE(&pages->images, needed)) {
			return false;
		}
		while (pages->images.count < needed) {
			pages->images.items[pages->images.count++] = (struct dmg_gl_image){0};
		}
		struct dmg_gl_image *image = &pages->images.items[change->slot];
		if (image->id != change->id || change->id == 0 ||
			dmg_atlas_refresh(pages->atlas, change->slot, &change->box) != DMG_OK) {
			// Nothing is held between paints, so this cannot fail.
			(void)dmg_atlas_remove(pages->atlas, change->slot);
			*image = (struct dmg_gl_image){.id = change->id, .pixels = change->pixels};
		}
	}
	return true;
}

void dmg_gl_pages_release(struct dmg_gl_pages *pages) {
	dmg_atlas_release(pages->atlas);
}

/* Loading a list's images together packs them better, and keeps them from evicting each other. */
static enum dmg_status load_all(
	struct dmg_gl_pages *pages, const struct dmg_quad *quads, const struct dmg_gl_list *list) {
	if (!DMG_RESERVE(&pages->keys, pages->images.count)) {
		return DMG_ERROR_NO_MEMORY;
	}
	pages->serial++;
	pages->keys.count = 0;
	for (size_t i = 0; i < list->array.count; i++) {
		const uint32_t key = quads[list->array.items[i].slot].image;
		if (pages->images.items[key].serial != pages->serial) {
			pages->images.items[key].serial = pages->serial;
			pages->keys.items[pages->keys.count++] = key;
		}
	}
	return dmg_atlas_load(pages->atlas, pages->keys.items, pages->keys.count);
}

static enum dmg_status hold_image(
	struct dmg_gl_pages *pages, uint64_t key, struct dmg_gl_batch *batch) {
	struct dmg_gl_image *image = &pages->images.items[key];
	const enum dmg_status status = dmg_atlas_get(pages->atlas, key, &image->slot);
	if (status == DMG_OK && image->slot.page >= batch->page_count) {
		batch->page_count = image->slot.page + 1;
	}
	image->serial = pages->serial;
	return status;
}

enum dmg_status dmg_gl_pages_hold_batch(
	struct dmg_gl_pages *pages, const struct dmg_quad *quads, struct dmg_gl_batch *batch) {
	const struct dmg_gl_list *list = batch->list;
	batch->page_count = 0;
	enum dmg_status status = batch->first == 0 ? load_all(pages, quads, list) : DMG_ATLAS_FULL;
	if (status != DMG_ATLAS_FULL) {
		for (size_t i = 0; i < pages->keys.count && status == DMG_OK; i++) {
			status = hold_image(pages, pages->keys.items[i], batch);
		}
		batch->end = list->array.count;
		return status;
	}
	// The list needs several batches, each of which may evict the images of the last.
	dmg_atlas_release(pages->atlas);
	pages->serial++;
	for (batch->end = batch->first; batch->end < list->array.count; batch->end++) {
		const uint32_t key = quads[list->array.items[batch->end].slot].image;
		const bool is_held = pages->images.items[key].serial == pages->serial;
		status = is_held ? DMG_OK : hold_image(pages, key, batch);
		if (status != DMG_OK) {
			return status == DMG_ATLAS_FULL && batch->end > batch->first ? DMG_OK : status;
		}
	}
	return DMG_OK;
}

/*
 * Shared pages get power-of-two textures, so that normalising a coordinate is exact wherever an
 * image lies. On a dedicated page the image has only one possible position.
 */
static int32_t texture_size(const struct dmg_gl_pages *pages, int32_t size) {
	int32_t power = 1;
	while (power < size) {
		power *= 2;
	}
	return size == pages->page_size && power <= pages->max_side ? power : size;
}

static enum dmg_status upload_page(struct dmg_gl_pages *pages, const struct dmg_gl_frame *frame,
	uint32_t number, const struct dmg_atlas_page *page, uint32_t max_calls) {
	struct dmg_gl_page_texture *texture = &pages->textures[number];
	if (texture->generation != page->generation) {
		const int32_t width = texture_size(pages, pixman_image_get_width(page->image));
		const int32_t height = texture_size(pages, pixman_image_get_height(page->image));
		const enum dmg_status status = dmg_gl_allocate_texels(frame, page->image, width, height);
		if (status != DMG_OK) {
			return status;
		}
		pages->scales[number][0] = 1 / (float)width;
		pages->scales[number][1] = 1 / (float)height;
		texture->generation = page->generation;
		if (pages->uploaded_generations[number] == page->generation) {
			// Earlier uploads were lost with the old context.
			dmg_accumulator_add_all(page->damage);
		}
	}
	const struct dmg_cover cover =
		dmg_accumulator_cover(page->damage, (struct dmg_budget){max_calls, UPLOAD_COST});
	const enum dmg_status status = dmg_gl_upload_texels(frame, page->image, cover.boxes);
	if (status == DMG_OK) {
		dmg_accumulator_clear(page->damage);
		pages->uploaded_generations[number] = page->generation;
	}
	return status;
}

static uint32_t uploads_per_page(const struct dmg_gl_pages *pages) {
	uint32_t damaged = 0;
	for (uint32_t number = 0; number < DMG_GL_MAX_PAGES; number++) {
		const struct dmg_atlas_page *page = dmg_atlas_page_at(pages->atlas, number);
		damaged += page != NULL && page->image != NULL && !dmg_accumulator_is_empty(page->damage);
	}
	return damaged > 0 ? MAX_UPLOADS / damaged : 1;
}

enum dmg_status dmg_gl_pages_bind(
	struct dmg_gl_pages *pages, const struct dmg_gl_frame *frame, bool is_bilinear) {
	const GLint filter = is_bilinear ? GL_LINEAR : GL_NEAREST;
	const uint32_t max_calls = uploads_per_page(pages);
	enum dmg_status status = DMG_OK;
	for (uint32_t number = 0; number < DMG_GL_MAX_PAGES && status == DMG_OK; number++) {
		struct dmg_gl_page_texture *texture = &pages->textures[number];
		const struct dmg_atlas_page *page = dmg_atlas_page_at(pages->atlas, number);
		if (page == NULL || page->image == NULL) {
			glDeleteTextures(1, &texture->name);
			*texture = (struct dmg_gl_page_texture){0};
			continue;
		}
		dmg_gl_bind_texture(frame->gl, number, &texture->name);
		glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, filter);
		glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, filter);
		status = upload_page(pages, frame, number, page, max_calls);
	}
	return status;
}
