/* The C headers that damage-imgui uses, for C++. */
#ifndef EXAMPLES_IMGUI_COMMON_H
#define EXAMPLES_IMGUI_COMMON_H

/* In C a function may have the name of a struct, as window_size() does. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow"
extern "C" {
#include "app.h"
#include "gl.h"
#include "options.h"
#include "recording.h"
}
#pragma GCC diagnostic pop

#endif
