/* Buffers from a real wl_shm client, which is connected by a socket pair in this process. */
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>
#include <wayland-client.h>

#include "fixture.h"

enum {
	SIDE = 200,
	STRIDE = 4 * SIDE,
	SIZE = STRIDE * SIDE
};

static struct wlr_renderer *renderer;
static struct wl_display *server, *client;
static struct wl_client *connection;
static struct wl_shm *shm;
static struct wl_shm_pool *pool;
static struct wl_buffer *proxy;
static int pool_fd;
/* `original` has the pixels that the client shares. */
static struct test_buffer *target, *original;

static void dispatch_requests(void) {
	ck_assert_int_ge(wl_display_flush(client), 0);
	ck_assert_int_eq(wl_event_loop_dispatch(wl_display_get_event_loop(server), 0), 0);
	wl_display_flush_clients(server);
}

static void bind_shm(void *data, struct wl_registry *registry, uint32_t name, const char *interface,
	uint32_t version) {
	(void)data, (void)version;
	ck_assert_str_eq(interface, wl_shm_interface.name);
	shm = wl_registry_bind(registry, name, &wl_shm_interface, 1);
}

static void set_up(void) {
	renderer = dmg_wlr_renderer_create();
	server = wl_display_create();
	ck_assert(wlr_renderer_init_wl_display(renderer, server));
	int ends[2];
	ck_assert_int_eq(socketpair(AF_UNIX, SOCK_STREAM, 0, ends), 0);
	connection = wl_client_create(server, ends[0]);
	client = wl_display_connect_to_fd(ends[1]);
	static const struct wl_registry_listener listener = {.global = bind_shm};
	struct wl_registry *registry = wl_display_get_registry(client);
	wl_registry_add_listener(registry, &listener, NULL);
	dispatch_requests();
	ck_assert_int_gt(wl_display_dispatch(client), 0);
	wl_registry_destroy(registry);
	target = create_buffer(XRGB, SIDE, SIDE, 0, 1);
	original = create_buffer(XRGB, SIDE, SIDE, 0, 2);
}

static void tear_down(void) {
	wl_buffer_destroy(proxy);
	wl_shm_pool_destroy(pool);
	wl_shm_destroy(shm);
	wl_display_disconnect(client);
	wl_display_destroy_clients(server);
	wlr_renderer_destroy(renderer);
	wl_display_destroy(server);
	close(pool_fd);
	wlr_buffer_drop(&target->base);
	wlr_buffer_drop(&original->base);
}

/* Shares the original's pixels at an offset in a new pool. */
static struct wlr_texture *share(int32_t offset, uint32_t shm_format) {
	pool_fd = memfd_create("pool", 0);
	ck_assert_int_eq(pwrite(pool_fd, original->pixels, SIZE, offset), SIZE);
	pool = wl_shm_create_pool(shm, pool_fd, offset + SIZE);
	proxy = wl_shm_pool_create_buffer(pool, offset, SIDE, SIDE, STRIDE, shm_format);
	dispatch_requests();
	struct wlr_buffer *buffer = wlr_buffer_try_from_resource(
		wl_client_get_object(connection, wl_proxy_get_id((struct wl_proxy *)proxy)));
	struct wlr_texture *texture = wlr_texture_from_buffer(renderer, buffer);
	wlr_buffer_unlock(buffer);
	ck_assert_ptr_nonnull(texture);
	return texture;
}

/* wlroots replaces such a pool with zeroes. */
START_TEST(a_truncated_pool_reads_as_black) {
	struct wlr_texture *texture = share(0, WL_SHM_FORMAT_XRGB8888);
	struct wlr_render_texture_options options = {.texture = texture};
	draw_texture(target, &options);
	assert_same_pixels(target, original);

	ck_assert_int_eq(ftruncate(pool_fd, 0), 0);
	if (_i == 0) {
		ck_assert(wlr_texture_read_pixels(texture,
			&(struct wlr_texture_read_pixels_options){
				target->pixels, XRGB->drm, .stride = STRIDE}));
	} else {
		options.transform = _i == 2 ? WL_OUTPUT_TRANSFORM_90 : WL_OUTPUT_TRANSFORM_NORMAL;
		options.dst_box.width = options.dst_box.height = _i == 3 ? SIDE * 3 / 2 : SIDE;
		draw_texture(target, &options);
	}
	memset(original->pixels, 0, SIZE);
	assert_same_pixels(target, original);
}
END_TEST

START_TEST(a_resized_pool_is_read_where_it_now_lies) {
	struct wlr_texture *texture = share(0, WL_SHM_FORMAT_XRGB8888);
	ck_assert_int_eq(ftruncate(pool_fd, 100 * SIZE), 0);
	wl_shm_pool_resize(pool, 100 * SIZE);
	dispatch_requests();
	draw_texture(target, &(struct wlr_render_texture_options){.texture = texture});
	assert_same_pixels(target, original);
}
END_TEST

START_TEST(an_odd_offset_gives_the_same_pixels) {
	const struct format *format = (const struct format *[]){ARGB, RGB565, ARGB2101010}[_i];
	struct wlr_texture *odd = share(1, format == ARGB ? WL_SHM_FORMAT_ARGB8888 : format->drm);
	struct wlr_texture *even =
		wlr_texture_from_pixels(renderer, format->drm, STRIDE, SIDE, SIDE, original->pixels);
	struct test_buffer *expected = create_buffer(XRGB, SIDE, SIDE, 0, 1);
	for (unsigned i = 0; i < 32; i++) {
		const int32_t side = (i & 8) != 0 ? 150 : SIDE;
		struct wlr_render_texture_options options = {
			.texture = odd,
			.dst_box = {0, 0, side, side},
			.transform = i % 8,
			.filter_mode = i / 16,
			.blend_mode = i / 16,
		};
		draw_texture(target, &options);
		options.texture = even;
		draw_texture(expected, &options);
		assert_same_pixels(target, expected);
	}
	wlr_buffer_drop(&expected->base);
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_checked_fixture(tests, set_up, tear_down);
	tcase_add_loop_test(tests, a_truncated_pool_reads_as_black, 0, 4);
	tcase_add_test(tests, a_resized_pool_is_read_where_it_now_lies);
	tcase_add_loop_test(tests, an_odd_offset_gives_the_same_pixels, 0, 3);
}
