// The prefix sums of the agents, in two launches: each work-group totals its `share` of them, then scans that from the
// total of those before.
#include "kernels/grid/group_scan.h"

INLINE uint4 group_scan4(uint4 value, ScanBoard board, uint4 *total) {
    uint x, y, z, w;
    uint4 before;
    before.x = group_scan(value.x, board, &x);
    before.y = group_scan(value.y, board, &y);
    before.z = group_scan(value.z, board, &z);
    before.w = group_scan(value.w, board, &w);
    *total = (uint4)(x, y, z, w);
    return before;
}

__kernel void total_agents(__global const uint4 *restrict agents, __global uint4 *restrict totals, int count,
                           int share) {
    __local uint board[2][SCAN_GROUP];
    uint first = get_group_id(0) * share, end = min(first + share, (uint)count);
    uint4 sum = 0, total;
    for (uint i = first + get_local_id(0); i < end; i += SCAN_GROUP) sum += agents[i];
    group_scan4(sum, board, &total);
    if (get_local_id(0) == 0) totals[get_group_id(0)] = total;
}

__kernel void scan_agents(__global const uint4 *restrict agents, __global const uint4 *restrict totals,
                          __global uint4 *restrict prefix_sums, int count, int share) {
    __local uint board[2][SCAN_GROUP];
    uint item = get_local_id(0), group = get_group_id(0), end = min((group + 1) * share, (uint)count);
    uint4 earlier = 0, base;
    for (uint i = item; i < group; i += SCAN_GROUP) earlier += totals[i];
    group_scan4(earlier, board, &base);
    if (group == 0 && item == 0) prefix_sums[0] = 0;

    for (uint first = group * share; first < end; first += SCAN_GROUP * SCAN_AGENTS) {
        uint own = first + item * SCAN_AGENTS;
        uint4 sums[SCAN_AGENTS], sum = 0, total;
        UNROLL for (int k = 0; k < SCAN_AGENTS; k++) {
            sum += own + k < end ? agents[own + k] : (uint4)0;
            sums[k] = sum;
        }
        uint4 before = base + group_scan4(sum, board, &total);
        UNROLL for (int k = 0; k < SCAN_AGENTS; k++) {
            if (own + k < end) prefix_sums[own + k + 1] = before + sums[k];
        }
        base += total;
    }
}
