/* The escaped strings of wayland-rs, which prints them in Rust's debug format. */
#ifndef TOOLS_TRACE_READ_RUST_STRING_H
#define TOOLS_TRACE_READ_RUST_STRING_H

#include "text.h"

/*
 * Unescapes `text`, which starts after the opening quote, into `bytes`. Returns false if the string
 * has no closing quote, has a bad escape or does not fit.
 */
bool rust_string_parse(struct text text, char *bytes, size_t capacity, size_t *length);

#endif
