// What is written for one vendor, each beside its portable form. No other kernel file knows a GPU's maker.
#ifndef KERNELS_VENDOR_H
#define KERNELS_VENDOR_H

#include "kernels/core/lanes.h"

// The bounded functions are correctly rounded: the root of a finite value from 2^-100 up, and the reciprocal and the
// quotient where all lie in [2^-100, 2^100]. NVIDIA's own go this way too, but behind a branch for the other values,
// which costs a quarter of a step that has one for each pair. rough_root is for choosing candidates, never for a
// result.
#if defined(__NV_CL_C_VERSION) && LANES == 1
INLINE float bounded_root(float square) {
    float inverse;
    asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(inverse) : "f"(square));
    float root = square * inverse;
    return fma(fma(-root, root, square), 0.5f * inverse, root);
}

INLINE float bounded_reciprocal(float value) {
    float inverse;
    asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(inverse) : "f"(value));
    return fma(inverse, fma(-value, inverse, 1.0f), inverse);
}

INLINE float bounded_quotient(float dividend, float divisor) {
    float inverse = bounded_reciprocal(divisor), quotient = dividend * inverse;
    return fma(inverse, fma(-divisor, quotient, dividend), quotient);
}

// NVIDIA's compiler would select and then add, where one predicated instruction does.
INLINE int predicated_sum(int condition, int sum, int value) {
    asm("{ .reg .pred p; setp.ne.s32 p, %1, 0; @p add.s32 %0, %0, %2; }" : "+r"(sum) : "r"(condition), "r"(value));
    return sum;
}

INLINE float rough_root(float square) {
    float root;
    asm("sqrt.approx.ftz.f32 %0, %1;" : "=f"(root) : "f"(square));
    return root;
}
#else
INLINE real bounded_root(real square) {
    return ROOT(square);
}

INLINE real bounded_reciprocal(real value) {
    return 1.0f / value;
}

INLINE real bounded_quotient(real dividend, real divisor) {
    return dividend / divisor;
}

INLINE real rough_root(real square) {
#ifdef GROUP_SIZE
    return native_sqrt(square);
#else
    return ROOT(square);
#endif
}
#endif

typedef struct {
    bits high, low;
} Product;

// Compilers make a slower multiplication, of 64 bits by 64, from the portable form.
INLINE Product full_product(bits value, uint32_t factor) {
#if defined(__NV_CL_C_VERSION) && LANES == 1
    ulong whole_product;
    asm("mul.wide.u32 %0, %1, %2;" : "=l"(whole_product) : "r"(value), "r"(factor));
    Product product = {(uint)(whole_product >> 32), (uint)whole_product};
#elif defined(INTRINSIC)
    typedef uint64_t Halves __attribute__((vector_size(4 * LANES)));
    IntrinsicLanes factors = (IntrinsicLanes)SPLAT(bits, factor);
    Halves even = (Halves)INTRINSIC(mul_epu32)((IntrinsicLanes)value, factors);
    Halves odd = (Halves)INTRINSIC(mul_epu32)((IntrinsicLanes)((Halves)value >> 32), factors);
    Product product = {(bits)(even >> 32 | (odd & 0xFFFFFFFF00000000U)), value * factor};
#else
    wide_bits whole_product = CONVERT(wide_bits, value) * (uint64_t)factor;
    Product product = {CONVERT(bits, whole_product >> 32), CONVERT(bits, whole_product)};
#endif
    return product;
}

#ifdef GROUP_SIZE
// The conditional operations of the quick search's inner loop. Left to itself, NVIDIA's compiler selects and then adds
// where one predicated instruction does, and gives local memory 64-bit addresses; that costs a fifth of a step.

// It passes if place < count and distance2 < reach2.
typedef struct {
    int place, count;
    float distance2, reach2;
} Test;

// A list of int2 for each work-item. They are interleaved, so that lanes use different banks.
#define LIST_STRIDE (GROUP_SIZE * 8)

#ifdef __NV_CL_C_VERSION
typedef uint ListPlace;

#define PTX_IF "{ .reg .pred e, p; setp.lt.s32 e, %1, %2; setp.lt.and.f32 p, %3, %4, e; "
#define PTX_TEST(test) "r"(test.place), "r"(test.count), "f"(test.distance2), "f"(test.reach2)

INLINE void add_if(Test test, int *sum, int value) {
    asm(PTX_IF "@p add.s32 %0, %0, %5; }" : "+r"(*sum) : PTX_TEST(test), "r"(value));
}

INLINE ListPlace list_place(__local void *lists) {
    return (uint)(size_t)lists;
}

INLINE void list_if(Test test, ListPlace *next, int x, int y) {
    asm volatile(PTX_IF "@p st.shared.v2.s32 [%0], {%5, %6}; @p add.s32 %0, %0, %7; }"
                 : "+r"(*next)
                 : PTX_TEST(test), "r"(x), "r"(y), "n"(LIST_STRIDE));
}

INLINE void list_put(ListPlace place, int x, int y) {
    asm volatile("st.shared.v2.s32 [%0], {%1, %2};" : : "r"(place), "r"(x), "r"(y));
}

INLINE int2 list_entry(ListPlace place) {
    int x, y;
    asm volatile("ld.shared.v2.s32 {%0, %1}, [%2];" : "=r"(x), "=r"(y) : "r"(place));
    return (int2)(x, y);
}

// True where the condition holds, and in the work-items that would otherwise wait for such a one.
INLINE bool alongside(bool condition) {
    int any;
    asm volatile("{ .reg .pred p; .reg .b32 lanes; setp.ne.s32 p, %1, 0; activemask.b32 lanes; "
                 "vote.sync.any.pred p, p, lanes; selp.s32 %0, 1, 0, p; }"
                 : "=r"(any)
                 : "r"((int)condition));
    return any != 0;
}

// A team lies within one warp, whose work-items pass values to each other without local memory or a barrier.
INLINE long team_total(long value, int team, __local long *scratch) {
    UNROLL for (int gap = 1; gap < team; gap *= 2) {
        int2 own = as_int2(value);
        int low, high;
        asm volatile("shfl.sync.bfly.b32 %0, %1, %2, 31, -1;" : "=r"(low) : "r"(own.x), "r"(gap));
        asm volatile("shfl.sync.bfly.b32 %0, %1, %2, 31, -1;" : "=r"(high) : "r"(own.y), "r"(gap));
        value += as_long((int2)(low, high));
    }
    return value;
}

// For data that nobody will read again, so that the cache gives it up first.
INLINE int word_read_last(__global const int *place) {
    int word;
    asm("ld.global.cs.s32 %0, [%1];" : "=r"(word) : "l"(place));
    return word;
}

INLINE int4 quad_read_last(__global const int4 *place) {
    int x, y, z, w;
    asm("ld.global.cs.v4.s32 {%0, %1, %2, %3}, [%4];" : "=r"(x), "=r"(y), "=r"(z), "=r"(w) : "l"(place));
    return (int4)(x, y, z, w);
}

// What one work-group wrote before it adds to a word, another sees after it has read the sum.
INLINE uint add_and_release(__global uint *word, uint value) {
    uint before;
    asm volatile("atom.release.gpu.global.add.u32 %0, [%1], %2;" : "=r"(before) : "l"(word), "r"(value) : "memory");
    return before;
}

INLINE uint read_and_acquire(__global uint *word) {
    uint value;
    asm volatile("ld.acquire.gpu.global.u32 %0, [%1];" : "=r"(value) : "l"(word) : "memory");
    return value;
}
#else
typedef __local char *ListPlace;

INLINE bool passes(Test test) {
    return test.place < test.count && test.distance2 < test.reach2;
}

INLINE void add_if(Test test, int *sum, int value) {
    *sum = (int)((uint)*sum + (passes(test) ? (uint)value : 0));
}

INLINE ListPlace list_place(__local void *lists) {
    return (ListPlace)lists;
}

INLINE void list_put(ListPlace place, int x, int y) {
    *(__local int2 *)place = (int2)(x, y);
}

INLINE void list_if(Test test, ListPlace *next, int x, int y) {
    if (!passes(test)) return;
    list_put(*next, x, y);
    *next += LIST_STRIDE;
}

INLINE int2 list_entry(ListPlace place) {
    return *(__local int2 *)place;
}

INLINE bool alongside(bool condition) {
    return condition;
}

// Every work-item of the group must call this, and `scratch` has a place for each. Each reads its own value back too,
// because PoCL 7.1 can lose one that is kept across the barriers.
INLINE long team_total(long value, int team, __local long *scratch) {
    int item = get_local_id(0);
    barrier(CLK_LOCAL_MEM_FENCE);
    scratch[item] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    long total = 0;
    for (int member = 0; member < team; member++) total += scratch[item ^ member];
    return total;
}

INLINE int word_read_last(__global const int *place) {
    return *place;
}

INLINE int4 quad_read_last(__global const int4 *place) {
    return *place;
}

// OpenCL 1.2 promises no order between work-groups, so these are right only where caches are coherent, as on a CPU.
INLINE uint add_and_release(__global uint *word, uint value) {
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    return atomic_add(word, value);
}

INLINE uint read_and_acquire(__global uint *word) {
    uint value = atomic_or(word, 0);
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    return value;
}
#endif
#endif

#endif
