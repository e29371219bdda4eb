// Target regions: the only way in which code is compiled for an instruction-set extension.
//
// No file gets -mavx2 or -march. The linker keeps one copy of each inline function or template,
// and if that were the AVX2 copy, portable callers would die on older CPUs. So a kernel file
// includes the standard headers first, then opens a region, and keeps its templates in an unnamed
// namespace. It exports plain functions over pointers and has no dynamic initialisers.

#ifndef LEAFKEEP_CORE_SIMD_TARGET_H_
#define LEAFKEEP_CORE_SIMD_TARGET_H_

#define LK_PRAGMA(text) _Pragma(#text)

#ifdef __clang__
#define LK_BEGIN_TARGET(features) \
  LK_PRAGMA(clang attribute push(__attribute__((target(features))), apply_to = function))
#define LK_END_TARGET LK_PRAGMA(clang attribute pop)
#else
#define LK_BEGIN_TARGET(features) LK_PRAGMA(GCC push_options) LK_PRAGMA(GCC target(features))
#define LK_END_TARGET LK_PRAGMA(GCC pop_options)
#endif

// Rounds must be inlined and unrolled for their state to stay in registers.
#define LK_INLINE [[gnu::always_inline]] inline
#define LK_UNROLL LK_PRAGMA(GCC unroll 128)

#endif  // LEAFKEEP_CORE_SIMD_TARGET_H_
