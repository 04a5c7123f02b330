#include "fixture.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

const struct format formats[FORMAT_COUNT] = {
	{DRM_FORMAT_ARGB8888, 4, 0xffffffff},
	{DRM_FORMAT_XRGB8888, 4, 0x00ffffff},
	{DRM_FORMAT_ABGR8888, 4, 0xffffffff},
	{DRM_FORMAT_XBGR8888, 4, 0x00ffffff},
	{DRM_FORMAT_RGBA8888, 4, 0xffffffff},
	{DRM_FORMAT_RGBX8888, 4, 0xffffff00},
	{DRM_FORMAT_BGRA8888, 4, 0xffffffff},
	{DRM_FORMAT_BGRX8888, 4, 0xffffff00},
	{DRM_FORMAT_RGB565, 2, 0xffff},
	{DRM_FORMAT_BGR565, 2, 0xffff},
	{DRM_FORMAT_ARGB2101010, 4, 0xffffffff},
	{DRM_FORMAT_XRGB2101010, 4, 0x3fffffff},
	{DRM_FORMAT_ABGR2101010, 4, 0xffffffff},
	{DRM_FORMAT_XBGR2101010, 4, 0x3fffffff},
};

static size_t page_size(void) {
	return (size_t)sysconf(_SC_PAGESIZE);
}

static struct test_buffer *from_base(struct wlr_buffer *base) {
	struct test_buffer *buffer = wl_container_of(base, buffer, base);
	return buffer;
}

/* Check's own assertions allocate, which would spoil the tests that count allocations. */
static void require(bool holds) {
	if (!holds) {
		ck_abort_msg("a test buffer could not be mapped");
	}
}

static uint8_t *reserve(size_t size) {
	uint8_t *memory = mmap(NULL, size + page_size(), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	require(memory != MAP_FAILED);
	return memory;
}

static void protect(struct test_buffer *buffer, int protection) {
	require(mprotect(buffer->mapping, buffer->mapping_size, protection) == 0);
}

static void move(struct test_buffer *buffer) {
	const size_t size = buffer->mapping_size;
	uint8_t *to = reserve(size);
	require(mremap(buffer->mapping, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, to) == to);
	munmap(buffer->mapping + size, page_size());
	buffer->pixels = to + (buffer->pixels - buffer->mapping);
	buffer->mapping = to;
}

static bool begin_access(
	struct wlr_buffer *base, uint32_t flags, void **data, uint32_t *format, size_t *stride) {
	struct test_buffer *buffer = from_base(base);
	if (buffer->refuses_access) {
		return false;
	}
	if (buffer->is_strict) {
		move(buffer);
		protect(
			buffer, PROT_READ | ((flags & WLR_BUFFER_DATA_PTR_ACCESS_WRITE) != 0 ? PROT_WRITE : 0));
	}
	buffer->accesses++;
	*data = buffer->pixels;
	*format = buffer->format->drm;
	*stride = buffer->stride;
	return true;
}

static void end_access(struct wlr_buffer *base) {
	if (from_base(base)->is_strict) {
		protect(from_base(base), PROT_NONE);
	}
}

static void destroy(struct wlr_buffer *base) {
	struct test_buffer *buffer = from_base(base);
	if (buffer->is_destroyed != NULL) {
		*buffer->is_destroyed = true;
	}
	munmap(buffer->mapping, buffer->mapping_size + page_size());
	free(buffer);
}

struct test_buffer *create_buffer(
	const struct format *format, int32_t width, int32_t height, size_t padding, uint64_t seed) {
	static const struct wlr_buffer_impl impl = {
		.destroy = destroy,
		.begin_data_ptr_access = begin_access,
		.end_data_ptr_access = end_access,
	};
	struct test_buffer *buffer = calloc(1, sizeof(*buffer));
	ck_assert_ptr_nonnull(buffer);
	wlr_buffer_init(&buffer->base, &impl, width, height);
	buffer->format = format;
	buffer->stride = (size_t)(width * format->bytes + 3) / 4 * 4 + padding;
	const size_t size = buffer->stride * (size_t)height;
	buffer->mapping_size = (size + page_size() - 1) / page_size() * page_size();
	buffer->mapping = reserve(buffer->mapping_size);
	buffer->pixels = buffer->mapping + buffer->mapping_size - size;
	protect(buffer, PROT_READ | PROT_WRITE);
	struct random random = {seed};
	for (size_t i = 0; i + sizeof(uint32_t) <= size; i += sizeof(uint32_t)) {
		memcpy(buffer->pixels + i, &(uint32_t){random_next(&random)}, sizeof(uint32_t));
	}
	return buffer;
}

void make_strict(struct test_buffer *buffer) {
	buffer->is_strict = true;
	protect(buffer, PROT_NONE);
}

uint8_t *buffer_row(struct test_buffer *buffer, int32_t y) {
	if (buffer->is_strict) {
		buffer->is_strict = false;
		protect(buffer, PROT_READ | PROT_WRITE);
	}
	return buffer->pixels + (size_t)y * buffer->stride;
}

void assert_same_row(const struct format *format, const uint8_t *actual, const uint8_t *expected,
	int32_t width, size_t bytes, int32_t y) {
	const size_t pixel_bytes = (size_t)format->bytes;
	for (size_t i = 0; i < bytes; i++) {
		const bool is_pixel = i < (size_t)width * pixel_bytes;
		const uint32_t defined = is_pixel ? format->defined >> (i % pixel_bytes * 8) : 0xff;
		if (((uint32_t)(actual[i] ^ expected[i]) & defined) != 0) {
			ck_abort_msg("%.4s: byte %zu of pixel %zu, %d is %02x, not %02x",
				(const char *)&format->drm, i % pixel_bytes, i / pixel_bytes, y, actual[i],
				expected[i]);
		}
	}
}

void assert_same_pixels(struct test_buffer *actual, struct test_buffer *expected) {
	for (int32_t y = 0; y < actual->base.height; y++) {
		assert_same_row(actual->format, buffer_row(actual, y), buffer_row(expected, y),
			actual->base.width, actual->stride, y);
	}
}

void draw_texture(struct test_buffer *target, const struct wlr_render_texture_options *options) {
	struct wlr_render_pass *pass =
		wlr_renderer_begin_buffer_pass(options->texture->renderer, &target->base, NULL);
	ck_assert_ptr_nonnull(pass);
	wlr_render_pass_add_texture(pass, options);
	ck_assert(wlr_render_pass_submit(pass));
}
