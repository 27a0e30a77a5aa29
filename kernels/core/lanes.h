// Lets one text compile as C and as OpenCL C, either for one agent or with an agent in each of LANES vector lanes.
//
// Arithmetic and comparisons mean the same in all four, provided that a comparison is used only as a condition (true
// is 1 in a scalar and -1 in a vector). C's vectors have no `?:`, `&&`, `||` or `!`, and take no scalar in their place,
// so text that the host compiles with lanes uses CHOOSE, `&`, `|`, NOT and SPLAT. Only operations that IEEE 754 defines
// exactly are offered, so every device gets the same bits.
#ifndef KERNELS_LANES_H
#define KERNELS_LANES_H

#ifndef LANES
#define LANES 1
#endif

#ifndef INLINE
#define INLINE static inline __attribute__((always_inline))
#endif
// For a large function that gains little from being inlined. A CPU's driver optimises an inlined body again in each of
// its callers, and compiles a kernel's own body three times over.
#if defined(__OPENCL_VERSION__) && !defined(GROUP_SIZE)
#define COMPILED_ONCE static __attribute__((noinline))
#else
#define COMPILED_ONCE INLINE
#endif
#define RARELY(condition) __builtin_expect(condition, 0)
#define JOIN_NOW(a, b) a##b
#define JOIN(a, b) JOIN_NOW(a, b)

#ifndef __has_builtin
#define __has_builtin(name) 0
#endif

// Each of these gives the lane types real, whole, bits, wide and wide_bits, and these operations on them:
//   CONVERT(type, value)      by value, as a cast of a scalar does
//   SPLAT(type, value)        a scalar in every lane
//   CHOOSE(condition, a, b)   where a or b has a lane type of 32 bits
//   EVEN_LANES, ODD_LANES     of two vectors end to end
//   ZIP_LOW, ZIP_HIGH         the lanes of two vectors by turns, from their lower or upper halves
//   ONE_IF, ADD_IF, LESSER, GREATER, FUSED, ROOT, ABSOLUTE, NEAREST, FLOOR, any_lane and to_whole
#ifdef __OPENCL_VERSION__
#include "kernels/core/lanes_opencl.h"
#else
#include "kernels/core/lanes_c.h"
#endif

#define NOT(condition) ((condition) == 0)

#ifdef GROUP_SIZE
#define COUNT_IF(condition, count) ADD_IF(condition, count, 1)
#else
#define COUNT_IF(condition, count) ((count) += ONE_IF(condition))
#endif

// Asks for the cache lines that hold a constant number of items. It reads nothing, so they may lie past a buffer's end.
#if defined(__x86_64__) || defined(__aarch64__)
#define PREFETCH(items, count)                                                                                         \
    UNROLL for (int item = 0; item < (count); item += 64 / (int)sizeof *(items)) __builtin_prefetch((items) + item)
#else
#define PREFETCH(items, count) (void)0
#endif

// For choosing candidates, never for a result: whichever form is quickest.
#ifdef GROUP_SIZE
#define LOWER(a, b) fmin(a, b)
#define HIGHER(a, b) fmax(a, b)
#else
#define LOWER(a, b) LESSER(a, b)
#define HIGHER(a, b) GREATER(a, b)
#endif

// A vector's lanes, one by one.
typedef union {
    whole all;
    int lane[LANES];
} Lanes;

// 0 in the first lane, 1 in the next, and so on.
INLINE whole lane_numbers(void) {
    Lanes numbers;
    UNROLL for (int lane = 0; lane < LANES; lane++) numbers.lane[lane] = lane;
    return numbers.all;
}

INLINE float first_lane(real value) {
    union {
        real all;
        float lane[LANES];
    } each = {value};
    return each.lane[0];
}

#if LANES > 1 && !defined(__clang__) && !defined(__OPENCL_VERSION__)
// Clang halves the vector to find these. GCC must be told to, or it takes the lanes out one by one.
INLINE int lanes_least(whole values) {
    UNROLL for (int apart = 1; apart < LANES; apart += apart) values =
        LESSER(values, __builtin_shuffle(values, lane_numbers() ^ apart));
    return values[0];
}

INLINE int lanes_most(whole values) {
    UNROLL for (int apart = 1; apart < LANES; apart += apart) values =
        GREATER(values, __builtin_shuffle(values, lane_numbers() ^ apart));
    return values[0];
}
#else
INLINE int lanes_least(whole values) {
    Lanes each = {values};
    int least = each.lane[0];
    UNROLL for (int lane = 1; lane < LANES; lane++) least = LESSER(least, each.lane[lane]);
    return least;
}

// Not ~lanes_least(~values), which Intel's CPU runtime 2026.2 miscompiles at 16 lanes.
INLINE int lanes_most(whole values) {
    Lanes each = {values};
    int most = each.lane[0];
    UNROLL for (int lane = 1; lane < LANES; lane++) most = GREATER(most, each.lane[lane]);
    return most;
}
#endif

INLINE real to_real(whole value) {
    return CONVERT(real, value);
}

INLINE wide to_wide(real value) {
    return CONVERT(wide, NEAREST(value));
}

// Modulo 2^32, for sums that are dropped if they turn out to have overflowed.
INLINE whole wrapping_sum(whole a, whole b) {
    return CONVERT(whole, CONVERT(bits, a) + CONVERT(bits, b));
}

// The bits of a float, and back.
INLINE whole word_of(real value) {
    return REINTERPRET_AS(whole, real, value);
}

INLINE real float_of(whole word) {
    return REINTERPRET_AS(real, whole, word);
}

// A condition on wide lanes, as one on 32-bit lanes.
#define NARROWED(condition) CONVERT(whole, condition)

#endif
