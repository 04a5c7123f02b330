/* A renderer that paints with pixman until it is told to stop, and then takes passes for nothing.
 */
#ifndef TESTS_BENCH_WLROOTS_OPTIONAL_RENDERER_H
#define TESTS_BENCH_WLROOTS_OPTIONAL_RENDERER_H

struct wlr_renderer *optional_renderer_create(void);

void optional_renderer_stop_painting(struct wlr_renderer *base);

#endif
