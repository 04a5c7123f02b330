/* Tests of the log parser on each format that wayland-rs has printed. */
#include "reader-logs.h"

#define RS(message) "[12:00:01.000002][rs] -> " message "\n"
#define OLD(message) "[1.000002] -> " message "\n"
#define RS_SHOW RS("wl_surface@3.attach(wl_buffer@9, 0, 0)") RS("wl_surface@3.commit()")
#define RS_START \
	RS("wl_compositor@4.create_surface(wl_surface@3)") \
	RS("wl_shm_pool@5.create_buffer(wl_buffer@9, 0, 100, 60, 400, 0)") RS_SHOW
#define RS_TITLE(argument) \
	RS("xdg_wm_base@6.get_xdg_surface(xdg_surface@10, wl_surface@3)") \
	RS("xdg_surface@10.get_toplevel(xdg_toplevel@11)") \
	RS("xdg_toplevel@11.set_title(" argument ")")
#define RS_CROP(source) \
	RS("wp_viewporter@6.get_viewport(wp_viewport@7, wl_surface@3)") \
	RS("wp_viewport@7.set_source(" source ")") RS("wl_surface@3.commit()")
#define CROPPED "3.1 0: 20x10 0,0,20,10 | 100x60 0,0,100,60\n"

// clang-format off
static const struct example examples[] = {
	// A null object detaches, so the next buffer damages everything.
	{RS_START RS("wl_surface@3.attach(<anonymous>@0, 0, 0)") RS("wl_surface@3.commit()") RS_SHOW,
		FIRST FIRST END},
	{RS_START "[1.000][rs][discarded] -> wl_surface@3.commit()\n[1.000][discarded] -> wl_surface@3.commit()\n"
		OLD("wl_surface@3[ZOMBIE].commit()") "[1.000][rs] <- wl_surface@3.commit, ()\n",
		FIRST END},
	// Events give the id of a buffer.
	{RS_START RS(PARAMS("create(4, 5, 875713112, 0)"))
		"[1.000][rs] <- " PARAMS("created, (wl_buffer@4278190080)\n")
		RS("wl_surface@3.attach(wl_buffer@4278190080, 0, 0)") RS("wl_surface@3.commit()"),
		FIRST "3.1 0: 4x5 0,0,4,5\n" END},
	// Fixed-point numbers, new and raw. From libwayland, a whole number is in pixels.
	{RS_START RS_CROP("1.5000, 0.0000, 20.0000, 10.0000"), FIRST CROPPED END},
	{RS_START RS_CROP("384, 0, 5120, 2560") RS("wp_viewport@7.set_source(-256, -256, -256, -256)")
		RS("wl_surface@3.commit()"), FIRST CROPPED FIRST END},
	{START VIEWPORT SENT("wp_viewport@7.set_source(1, 0, 20, 10)") COMMIT(3), FIRST CROPPED END},
	// Strings are escaped, unlike libwayland's.
	{RS_START RS_TITLE("Some(\"a\\\") \\\\n\\n\\t\\'\\xc3\\xA9 é\\u{41}\\u{301}\\u{200b}\\u{1f600}\")"),
		FIRST "end 3.1 toplevel <a\") \\n\n\t'é éA\xcc\x81\xe2\x80\x8b\xf0\x9f\x98\x80>\n"},
	{RS_START RS_TITLE("\"caf\\xc3\\xa9\""), FIRST "end 3.1 toplevel <café>\n"},
	{START WINDOW TITLE("C:\\new"), FIRST "end 3.1 toplevel <C:\\new>\n"},
	{RS_START RS_TITLE("Some(\"\\u{110000}\")") RS("wl_surface@3.commit()"),
		FIRST "warning: line 7: xdg_toplevel.set_title is left out: its line is cut, or other output "
		"has broken into it\n3.1 0: 100x60\nend 3.1 toplevel <>\n"},
	// Version 0.29 has bare ids, and early 0.30 a space before the arguments.
	{OLD("wl_compositor@4.create_surface(3)") OLD("wl_shm_pool@5.create_buffer(9, 0, 100, 60, 400, 0)")
		"[1.000002] <- wl_display@1.delete_id(12)\n"
		OLD("wl_surface@3.attach(9, 0, 0)") OLD("wl_surface@3.commit()") OLD("wl_surface@3.attach(0, 0, 0)")
		OLD("wl_surface@3.commit()"), FIRST END},
	{RS_START OLD("wl_surface@3.damage (1, 2, 3, 4)") OLD("wl_surface@3.commit ()")
		"[1.000] slow: wl_surface@3.commit (\"2 ms\n", FIRST "3.1 1: 100x60 1,2,3,4\n" END},
	// A compositor's log of one client.
	{"[1.000][rs] <- wl_compositor@4.create_surface, (wl_surface@3[0])\n"
		"[1.000][rs] <- wl_shm_pool@5.create_buffer, (wl_buffer@9[0], 0, 100, 60, 400, 0)\n"
		"[1.000][rs] <- wl_surface@3.attach, (wl_buffer@9[0], 0, 0)\n"
		"[1.000][rs] <- wl_surface@3.commit, ()\n" RS("wl_buffer@9.release()"), FIRST END},
};
// clang-format on

START_TEST(each_format_is_read) {
	assert_same_text(transcribe(examples[_i].log), examples[_i].expected);
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_loop_test(tests, each_format_is_read, 0, LENGTH(examples));
}
