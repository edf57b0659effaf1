#pragma once

// Compiles a function for size, in a file that is compiled for speed.
#ifdef __clang__
#define OPLANE_COLD [[gnu::cold, gnu::noinline, clang::minsize]]
#else
#define OPLANE_COLD [[gnu::cold, gnu::noinline]]
#endif
