/* Macros that write small logs in libwayland's format. */
#ifndef TESTS_TRACE_READER_LOGS_H
#define TESTS_TRACE_READER_LOGS_H

#include "reader-transcript.h"

#define SENT(message) "[1.000]  -> " message "\n"
#define EVENT(message) "[1.000] " message "\n"
#define GET_REGISTRY SENT("wl_display@1.get_registry(new id wl_registry@2)")
#define SURFACE(id) SENT("wl_compositor@4.create_surface(new id wl_surface@" #id ")")
#define BUFFER(id, width, height) \
	SENT("wl_shm_pool@5.create_buffer(new id wl_buffer@" #id ", 0, " #width ", " #height ", 9, 0)")
#define COMMIT(id) SENT("wl_surface@" #id ".commit()")
#define SHOW(id, buffer) SENT("wl_surface@" #id ".attach(wl_buffer@" #buffer ", 0, 0)") COMMIT(id)
#define ON(id, request) SENT("wl_surface@" #id "." request)
#define PARAMS(request) "zwp_linux_buffer_params_v1@7." request
#define VIEWPORT SENT("wp_viewporter@6.get_viewport(new id wp_viewport@7, wl_surface@3)")
#define SUBSURFACE(id, surface, parent) \
	SENT("wl_subcompositor@6.get_subsurface(new id wl_subsurface@" #id ", wl_surface@" #surface \
		 ", wl_surface@" #parent ")")
#define TITLE(text) SENT("xdg_toplevel@11.set_title(\"" text "\")")
#define WINDOW \
	SENT("xdg_wm_base@6.get_xdg_surface(new id xdg_surface@10, wl_surface@3)") \
	SENT("xdg_surface@10.get_toplevel(new id xdg_toplevel@11)")

/* Five lines that show a 100x60 buffer, and their transcript. */
#define START GET_REGISTRY SURFACE(3) BUFFER(9, 100, 60) SHOW(3, 9)
#define FIRST "3.1 0: 100x60 0,0,100,60\n"
#define END "end 3.1  <>\n"

struct example {
	const char *log, *expected;
};

#endif
