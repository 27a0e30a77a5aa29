// The lane types and operations of lanes.h, in C: scalars anywhere, 8 lanes with AVX2, or 16 with AVX-512.
#ifndef KERNELS_LANES_C_H
#define KERNELS_LANES_C_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

#define GLOBAL
#define UNROLL _Pragma("GCC unroll 16")
#define NO_UNROLL
#define SCALAR_FLOOR(value) floorf(value)

#define REINTERPRET_AS(type, from, value)                                                                              \
    (((union {                                                                                                         \
         from given;                                                                                                   \
         type taken;                                                                                                   \
     }){value})                                                                                                        \
         .taken)

#if LANES == 1
typedef float real;
typedef int whole;
typedef uint32_t bits;
typedef int64_t wide;
typedef uint64_t wide_bits;
typedef whole mask;

#define CONVERT(type, value) ((type)(value))
#define SPLAT(type, value) ((type)(value))
#define ONE_IF(condition) ((whole)(condition))
#define LOAD_LANES(words) (*(words))
#define STORE_LANES(words, value) (*(words) = (value))
#define CHOOSE(condition, a, b) ((condition) ? (a) : (b))
#define LESSER(a, b) ((a) < (b) ? (a) : (b))
#define GREATER(a, b) ((a) > (b) ? (a) : (b))
#define KEEP_IF(condition, value) (-(condition) & (value)) // `?:` would be a branch, which mispredicts
#define FUSED(a, b, c) fmaf(a, b, c)
#define ROOT(value) sqrtf(value)
#define ABSOLUTE(value) fabsf(value)
#define NEAREST(value) rintf(value)
#define FLOOR(value) floorf(value)

INLINE bool any_lane(mask condition) {
    return condition != 0;
}

// The nearest integer, ties to even. The value must fit: devices differ out of range.
INLINE whole to_whole(real value) {
    return (whole)rintf(value);
}
#else
#include <immintrin.h>

typedef float real __attribute__((vector_size(4 * LANES)));
typedef int whole __attribute__((vector_size(4 * LANES)));
typedef uint32_t bits __attribute__((vector_size(4 * LANES)));
typedef int64_t wide __attribute__((vector_size(8 * LANES)));
typedef uint64_t wide_bits __attribute__((vector_size(8 * LANES)));
typedef whole mask;
typedef int UnalignedLanes __attribute__((vector_size(4 * LANES), aligned(4), may_alias));

#if LANES == 8
#define INTRINSIC(name) _mm256_##name
#define ROUND_LANES _mm256_round_ps
typedef __m256i IntrinsicLanes;
#else
#define INTRINSIC(name) _mm512_##name
#define ROUND_LANES _mm512_roundscale_ps
typedef __m512i IntrinsicLanes;
#endif

#ifdef __clang__
#define SHUFFLE(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define SHUFFLE(a, b, ...) __builtin_shuffle(a, b, (whole){__VA_ARGS__})
#endif
#if LANES == 8
#define EVEN_LANES(a, b) SHUFFLE(a, b, 0, 2, 4, 6, 8, 10, 12, 14)
#define ODD_LANES(a, b) SHUFFLE(a, b, 1, 3, 5, 7, 9, 11, 13, 15)
#define ZIP_LOW(a, b) SHUFFLE(a, b, 0, 8, 1, 9, 2, 10, 3, 11)
#define ZIP_HIGH(a, b) SHUFFLE(a, b, 4, 12, 5, 13, 6, 14, 7, 15)
#else
#define EVEN_LANES(a, b) SHUFFLE(a, b, 0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30)
#define ODD_LANES(a, b) SHUFFLE(a, b, 1, 3, 5, 7, 9, 11, 13, 15, 17, 19, 21, 23, 25, 27, 29, 31)
#define ZIP_LOW(a, b) SHUFFLE(a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23)
#define ZIP_HIGH(a, b) SHUFFLE(a, b, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31)
#endif

#define CONVERT(type, value) __builtin_convertvector(value, type)
#define SPLAT(type, value) ((value) - (type){0}) // adding zero would lose the sign of -0
#define ONE_IF(condition) (-(condition))
#define LOAD_LANES(words) (*(const UnalignedLanes *)(words))
#define STORE_LANES(words, value) (*(UnalignedLanes *)(words) = (value))
#define KEEP_IF(condition, value) ((condition) & (value))
#define FUSED(a, b, c) INTRINSIC(fmadd_ps)(SPLAT(real, a), SPLAT(real, b), SPLAT(real, c))
#define ROOT(value) INTRINSIC(sqrt_ps)(value)
#define ABSOLUTE(value) ((real)((whole)(value)&INT32_MAX))
#define NEAREST(value) ROUND_LANES(value, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC)
#define FLOOR(value) ROUND_LANES(value, _MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC)

INLINE whole choose_whole(mask condition, whole a, whole b) {
    return (condition & a) | (~condition & b);
}

INLINE real choose_real(mask condition, real a, real b) {
    return (real)choose_whole(condition, (whole)a, (whole)b);
}

// LESSER and GREATER serve scalars too, so each type has its own function.
#define LANEWISE(type, name, expression)                                                                               \
    INLINE type name##_##type(type a, type b) {                                                                        \
        return expression;                                                                                             \
    }
#define INTEGER_LANES(type, name, a, b) (type) INTRINSIC(name)((IntrinsicLanes)(a), (IntrinsicLanes)(b))
LANEWISE(real, lesser, INTRINSIC(min_ps)(a, b))
LANEWISE(real, greater, INTRINSIC(max_ps)(a, b))
LANEWISE(whole, lesser, INTEGER_LANES(whole, min_epi32, a, b))
LANEWISE(whole, greater, INTEGER_LANES(whole, max_epi32, a, b))
LANEWISE(bits, lesser, INTEGER_LANES(bits, min_epu32, a, b))
LANEWISE(bits, greater, INTEGER_LANES(bits, max_epu32, a, b))
#define SCALAR_ORDER(type)                                                                                             \
    LANEWISE(type, lesser, a < b ? a : b)                                                                              \
    LANEWISE(type, greater, a > b ? a : b)
SCALAR_ORDER(int)
SCALAR_ORDER(float)
SCALAR_ORDER(int64_t)

#define ALIKE(a, b) SPLAT(__typeof__((a) + (b)), a), SPLAT(__typeof__((a) + (b)), b)
#define BY_TYPE(name, value)                                                                                           \
    _Generic(value, real                                                                                               \
             : name##_real, whole                                                                                      \
             : name##_whole, bits                                                                                      \
             : name##_bits, int                                                                                        \
             : name##_int, float                                                                                       \
             : name##_float, int64_t                                                                                   \
             : name##_int64_t)
#define CHOOSE(condition, a, b) _Generic((a) + (b), real : choose_real, whole : choose_whole)(condition, ALIKE(a, b))
#define LESSER(a, b) BY_TYPE(lesser, (a) + (b))(ALIKE(a, b))
#define GREATER(a, b) BY_TYPE(greater, (a) + (b))(ALIKE(a, b))

INLINE bool any_lane(mask condition) {
#if LANES == 8
    return _mm256_movemask_ps((real)condition) != 0;
#else
    return _mm512_test_epi32_mask((__m512i)condition, (__m512i)condition) != 0;
#endif
}

INLINE whole to_whole(real value) {
    return (whole)INTRINSIC(cvtps_epi32)(value);
}
#endif

#if LANES == 16
// GCC makes three instructions of a CHOOSE here.
INLINE whole add_in(__mmask16 lanes, whole sum, whole value) {
    return (whole)_mm512_mask_add_epi32((__m512i)sum, lanes, (__m512i)sum, (__m512i)value);
}

#define ADD_IF(condition, sum, value)                                                                                  \
    ((sum) = add_in(_mm512_movepi32_mask((__m512i)(condition)), sum, SPLAT(whole, value)))
// The same where a < b, since GCC would take that comparison out of its mask register and back.
#define ADD_IF_LESS(a, b, sum, value)                                                                                  \
    ((sum) = add_in(_mm512_cmplt_ps_mask(a, SPLAT(real, b)), sum, SPLAT(whole, value)))
#else
#define ADD_IF(condition, sum, value) ((sum) = wrapping_sum(sum, KEEP_IF(condition, value)))
#endif

#endif
