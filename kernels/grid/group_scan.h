// Prefix sums over the SCAN_GROUP work-items of a work-group.
#ifndef KERNELS_GROUP_SCAN_H
#define KERNELS_GROUP_SCAN_H

#include "kernels/core/world.h"

typedef __local uint (*ScanBoard)[SCAN_GROUP];

// Returns the sum of the values of the work-items before this one, and sets the sum of all.
INLINE uint group_scan(uint value, ScanBoard board, uint *total) {
    int item = get_local_id(0), side = 0;
    uint sum = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    board[side][item] = sum;
    UNROLL for (int gap = 1; gap < SCAN_GROUP; gap *= 4) {
        barrier(CLK_LOCAL_MEM_FENCE);
        UNROLL for (int k = 1; k < 4; k++) sum += item >= k * gap ? board[side][item - k * gap] : 0;
        side ^= 1;
        board[side][item] = sum;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    *total = board[side][SCAN_GROUP - 1];
    return sum - value;
}

#endif
