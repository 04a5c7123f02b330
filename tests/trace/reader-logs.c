/* Tests of the log parser on small logs with known frames. */
#include <string.h>

#include "reader-logs.h"

// clang-format off
static const struct example replays[] = {
	// Clipping, overlap, an empty commit, an offset, and no frame without content.
	{START ON(3, "damage(90, -5, 2147483647, 10)") ON(3, "damage_buffer(85, 0, 10, 5)")
		ON(3, "damage(5, 5, -1, 4)") COMMIT(3) ON(3, "offset(4, 4)") SHOW(3, 9)
		ON(3, "attach(nil, 0, 0)") ON(3, "damage(0, 0, 1, 1)") COMMIT(3) SHOW(3, 9),
		FIRST "3.1 3: 100x60 85,0,15,5\n3.1 0: 100x60\n" FIRST END},
	{START ON(3, "set_buffer_scale(2)") COMMIT(3) ON(3, "damage(1, 2, 3, 4)")
		ON(3, "damage_buffer(21, 21, 2, 2)") COMMIT(3),
		FIRST "3.1 0: 50x30 0,0,50,30 | 100x60 0,0,100,60\n"
		"3.1 2: 50x30 1,2,3,4 10,10,2,2 | 100x60 2,4,6,8 21,21,2,2\n" END},
	{START ON(3, "set_buffer_transform(2)") COMMIT(3) ON(3, "damage(1, 2, 3, 4)") COMMIT(3),
		FIRST FIRST "3.1 1: 100x60 1,2,3,4 | 100x60 96,54,3,4\n" END},
	// Neither space is rounded through the other, and the crop's edge gets no margin.
	{START VIEWPORT SENT("wp_viewport@7.set_source(10,500000, 20.0, 20,000000, 10.00000000)")
		SENT("wp_viewport@7.set_destination(40, 20)") COMMIT(3) ON(3, "damage(0, 1, 2, 2)")
		COMMIT(3) SENT("wp_viewport@7.destroy()") COMMIT(3),
		FIRST "3.1 0: 40x20 0,0,40,20 | 100x60 0,0,100,60\n"
		"3.1 1: 40x20 0,1,2,2 | 100x60 10,20,2,2\n" FIRST END},
	// Cached commits arrive as one, and pending damage waits for its own commit.
	{START SURFACE(8)
		SENT("wl_subcompositor@6.get_subsurface(new id wl_subsurface@7, wl_surface@8, wl_surface@3)")
		SHOW(8, 9) COMMIT(3) ON(8, "damage(0, 0, 1, 1)") COMMIT(8) ON(8, "damage(5, 5, 1, 1)")
		COMMIT(8) ON(8, "damage(7, 7, 1, 1)") SENT("wl_subsurface@7.set_desync()") COMMIT(8)
		ON(8, "destroy()") SENT("wl_subsurface@7.destroy()"),
		FIRST "3.1 0: 100x60\n8.1 0: 100x60 0,0,100,60\n8.1 2: 100x60 0,0,1,1 5,5,1,1\n"
		"8.1 1: 100x60 7,7,1,1\nend 8.1 subsurface <>\n" END},
	// What a grandchild commits after its parent is a later frame.
	{START SURFACE(8) SURFACE(12)
		SENT("wl_subcompositor@6.get_subsurface(new id wl_subsurface@7, wl_surface@8, wl_surface@3)")
		SENT("wl_subcompositor@6.get_subsurface(new id wl_subsurface@13, wl_surface@12, wl_surface@8)")
		SHOW(12, 9) COMMIT(8) ON(12, "damage(5, 5, 1, 1)") COMMIT(12) COMMIT(3) COMMIT(8) COMMIT(3)
		ON(12, "destroy()"),
		FIRST "3.1 0: 100x60\n12.1 0: 100x60 0,0,100,60\n3.1 0: 100x60\n12.1 1: 100x60 5,5,1,1\n"
		"end 12.1 subsurface <>\n" END},
	// A subsurface has its window's last title, even at depth and after the window has gone.
	{START SURFACE(8) SURFACE(12) SUBSURFACE(13, 12, 8) SUBSURFACE(7, 8, 3) SHOW(12, 9) COMMIT(8)
		COMMIT(3) WINDOW TITLE("old") TITLE("new") ON(3, "destroy()") ON(8, "destroy()"),
		FIRST "3.1 0: 100x60\n12.1 0: 100x60 0,0,100,60\nend 3.1 toplevel <new>\n"
		"end 12.1 subsurface <new>\n"},
	{START WINDOW TITLE("t") SURFACE(8) SHOW(8, 9) SUBSURFACE(7, 8, 3)
		SENT("wl_subsurface@7.destroy()") ON(3, "destroy()") SURFACE(3) ON(8, "destroy()"),
		FIRST "8.1 0: 100x60 0,0,100,60\nend 3.1 toplevel <t>\nend 8.1 subsurface <t>\n"},
	// Ids are reused, and the old surface's objects do not affect the new one.
	{START WINDOW TITLE("old") ON(3, "destroy()") SENT("wl_buffer@9.destroy()") SURFACE(3)
		BUFFER(9, 8, 4) TITLE("stale") SHOW(3, 9) SENT("wl_pointer@12.set_cursor(1, wl_surface@3, 0, 0)"),
		FIRST "end 3.1 toplevel <old>\n3.2 0: 8x4 0,0,8,4\nend 3.2 cursor <>\n"},
	{GET_REGISTRY SURFACE(3)
		SENT(PARAMS("create_immed(new id wl_buffer@9, 2, 3, 875713112, 0)")) SHOW(3, 9)
		SENT(PARAMS("create(4, 5, 875713112, 0)"))
		EVENT(PARAMS("created(new id wl_buffer@4278190080)")) SHOW(3, 4278190080)
		SENT(PARAMS("create(5, 6, 875713112, 0)"))
		EVENT(PARAMS("created(new id wl_buffer@1739203744)")) SHOW(3, 4278190081)
		SENT("wl_drm@6.create_prime_buffer(new id wl_buffer@10, fd 8, 6, 7, 1, 0, 24, 0, 0, 0, 0)")
		SHOW(3, 10)
		SENT("wp_single_pixel_buffer_manager_v1@8.create_u32_rgba_buffer(new id wl_buffer@11, 0, 0, 0, 4294967295)")
		SHOW(3, 11),
		"3.1 0: 2x3 0,0,2,3\n3.1 0: 4x5 0,0,4,5\n3.1 0: 5x6 0,0,5,6\n3.1 0: 6x7 0,0,6,7\n"
		"3.1 0: 1x1 0,0,1,1\n" END},
	{START WINDOW SENT("xdg_toplevel@11.set_app_id(\"org.app\")") TITLE(""),
		FIRST "end 3.1 toplevel <org.app>\n"},
	{START WINDOW TITLE("a, \"b\") \033[1m日本語 [1.0]  -> wl_surface@3.commit()"),
		FIRST "end 3.1 toplevel <a, \"b\") \033[1m日本語 [1.0]  -> wl_surface@3.commit()>\n"},
	{START WINDOW TITLE("a\n" COMMIT(3) "b") COMMIT(3),
		FIRST "3.1 0: 100x60\nend 3.1 toplevel <a\n" COMMIT(3) "b>\n"},
	{START WINDOW TITLE("a\033[1m\n\033[0mb"), FIRST "end 3.1 toplevel <a\nb>\n"},
	{START WINDOW "May 1 box app[7]: " TITLE("a\nMay 1 box app[7]: b"),
		FIRST "end 3.1 toplevel <a\nb>\n"},
	{START SENT("zwp_text_input_v3@8.set_surrounding_text(\"x\n" COMMIT(3) "\", 0, 0)") COMMIT(3),
		FIRST "3.1 0: 100x60\n" END},
	// The program's own output, even where it looks like either format.
	{"size 3 4\nframe rate: 60\n" START "did -> wl_surface@3.commit()\n[2.5] wl_surface@3.commit()\n"
		"[1.0] discarded  -> wl_surface@3.commit()\n[1.0] discarded [unknown]@8.[event 0](0 fd, 8 byte)\n",
		FIRST END},
	// Prose does not decide the direction.
	{"It dies after [12.3] wl_surface@3.commit() here:\nor [1.0] -> wl_surface@3.commit() there\n" START,
		FIRST END},
	{"It dies after [12.3] wl_buffer@9.destroy()\n" START, FIRST END},
	// What web pages and editors make of arrows, spaces and timestamps.
	{START "[1.0] \u2192 wl_surface@3.commit()\n[1.0] -&gt; wl_surface@3.commit()\n"
		"[1.0]\u00a0 ->\u00a0wl_surface@3.damage(1,\u00a02, 3, 4)\n {Queue} -> wl_surface#3.commit()\n",
		FIRST "3.1 0: 100x60\n3.1 0: 100x60\n3.1 1: 100x60 1,2,3,4\n" END},
	// Lines that were wrapped at spaces, and one that a pager cut.
	{START "[1.0] {Queue} ->\nwl_shm_pool@5.create_buffer(new\nid wl_buffer@8, 0,\n8, 4, 32, 0)\n" SHOW(3, 8)
		SENT("wl_shm_pool@5.create_buffer(new id wl_buffer@7, 0, 6, 5, 2>") SHOW(3, 7),
		FIRST "3.1 0: 8x4 0,0,8,4\n3.1 0: 6x5 0,0,6,5\n" END},
	// A second connection that only gets the registry is harmless.
	{GET_REGISTRY START GET_REGISTRY COMMIT(3), FIRST "3.1 0: 100x60\n" END},
	// A compositor's log of one client.
	{EVENT("wl_display@1.get_registry(new id wl_registry@2)")
		EVENT("wl_compositor@4.create_surface(new id wl_surface@3)")
		EVENT("wl_shm_pool@5.create_buffer(new id wl_buffer@9, 0, 100, 60, 400, 0)")
		EVENT("wl_surface@3.attach(wl_buffer@9, 0, 0)") EVENT("wl_surface@3.commit()"),
		FIRST END},
};

static const struct example diagnostics[] = {
	{"", "error: the input is empty"},
	{"hello\n", "error: this is neither"},
	{"\x1f\x8b\x08", "error: this is compressed with gzip"},
	{"\xff\xfe[", "error: this is UTF-16"},
	{START START, FIRST "warning: line 7: object 3 is made twice, so a second connection's objects replace the "
		"first's: if both ran at once, give each a file of its own\n" END "3.2 0: 100x60 0,0,100,60\n"},
	{START GET_REGISTRY SURFACE(8) BUFFER(9, 1, 1), "warning: line 8: object 9 is made twice, so"},
	{START EVENT("wl_display@1.get_registry(new id wl_registry@2)"), "error: line 6: a compositor's"},
	{SHOW(3, 9), "error: the log starts after its surfaces"},
	{ON(3, "damage(0, 0, 1, 1)") COMMIT(3), "3.1 1: 1x1 0,0,1,1\n"},
	{GET_REGISTRY SURFACE(3) ON(3, "attach(wl_b") COMMIT(3), "error: no frame is left, as lines are cut"},
	{BUFFER(9, 1, 1) SHOW(3, 9), "warning: line 2: the log starts after surface 3"},
	{START SENT(PARAMS("create(4, 5, 1, 0)")) EVENT(PARAMS("created(new id wl_buffer@1739203744)"))
		SENT(PARAMS("create(5, 5, 1, 0)")) EVENT(PARAMS("created(new id wl_buffer@1739203999)"))
		SHOW(3, 4278190080), "the size of buffer 4278190080 is not known"},
};
// clang-format on

START_TEST(replay) {
	assert_same_text(transcribe(replays[_i].log), replays[_i].expected);
}
END_TEST

START_TEST(diagnostic) {
	assert_contains(transcribe(diagnostics[_i].log), diagnostics[_i].expected);
}
END_TEST

START_TEST(log_may_be_truncated_anywhere) {
	static const char log[] = START WINDOW TITLE("t") ON(3, "damage(1, 2, 30, 40)") COMMIT(3);
	for (size_t length = sizeof(START); length < sizeof(log); length++) {
		const char *got = transcribe_bytes(log, length);
		const bool has_commit = length >= sizeof(log) - 2;
		assert_contains(got, has_commit ? FIRST "3.1 1: 100x60 1,2,30,40\nend" : FIRST "end");
		require(!strstr(got, "error") && !strstr(got, "warning"), "cut at %zu: %s", length, got);
	}
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_loop_test(tests, replay, 0, LENGTH(replays));
	tcase_add_loop_test(tests, diagnostic, 0, LENGTH(diagnostics));
	tcase_add_test(tests, log_may_be_truncated_anywhere);
}
