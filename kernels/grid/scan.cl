// Turns the cells' counts into their ends, and clears the counts for the next step. Each work-group posts the total of
// its block of cells, waits for those of the earlier blocks, and scans from their sum.
#include "kernels/core/atomics.h"
#include "kernels/grid/group_scan.h"

// A total is posted as 1 more, so that 0 can mean "not yet". Where a waiting work-group might keep an earlier one from
// starting, all post in a launch of their own.
__kernel void scan_cells(__global int *counts, __global uint4 *restrict ends, const CellBlocks blocks, int only_posts) {
    __local uint board[2][SCAN_GROUP];
    __global uint4 *quads = (__global uint4 *)counts;
    int item = get_local_id(0), block = get_group_id(0);
    int first = block * blocks.size, end = min(first + blocks.size, blocks.quads);
    uint4 sums = 0;
    for (int at = first + item; at < end; at += SCAN_GROUP) sums += quads[at];
    uint total, earlier = 0, base;
    group_scan(sums.x + sums.y + sums.z + sums.w, board, &total);
    if (item == 0) {
        atomic_xchg(&counts[blocks.posts_at + block], total + 1);
        counts[blocks.spare_at + block] = 0;
    }
    for (int i = item; i < block && !only_posts;) {
        int posted = SHARED_READ(&counts[blocks.posts_at + i]);
        earlier += max(posted - 1, 0);
        i += posted != 0 ? SCAN_GROUP : 0;
    }
    group_scan(earlier, board, &base);

    for (; first < end && !only_posts; first += SCAN_GROUP) {
        int at = first + item;
        sums = at < end ? quads[at] : (uint4)0;
        sums.odd += sums.even;
        sums.hi += sums.y;
        uint before = group_scan(sums.w, board, &total);
        if (at < end) {
            ends[at] = sums + (base + before);
            quads[at] = (uint4)0;
        }
        base += total;
    }
}
