// Many steps in one launch, for a batch that is too large for one work-group and too small to be worth two launches a
// step. Each step has two phases, in which every task is first stepped and then sorted.
//
// A work-group takes a ticket, which names a phase and a task, and waits until the earlier phases are done. All their
// tickets are held by work-groups that have started, so it does not matter how many the device runs at once.
#define SCAN_GROUP GROUP_SIZE

#include "kernels/core/atomics.h"
#include "kernels/core/device.cl"
#include "kernels/grid/sort_fused.h"
#include "kernels/search/step_gpu.h"

// One word counts the tickets that are taken, above those that are done.
enum { TICKET_TAKEN = 1 << TICKET_BITS, TICKET_DONE = 1 };

typedef struct {
    __global uint *word;
    __local int2 *shared;
    int task_count, phases;
} Tickets;

typedef struct {
    int phase, task; // the phase is -1 after the last
} Ticket;

// Hands in the work-group's ticket, if it has one, and returns the next when its turn has come.
INLINE Ticket next_ticket(Tickets tickets, uint handed_in) {
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (get_local_id(0) == 0) {
        uint state = add_and_release(tickets.word, TICKET_TAKEN + handed_in) + handed_in, number = state / TICKET_TAKEN;
        int phase = number / tickets.task_count, due = phase * tickets.task_count;
        bool is_over = phase >= tickets.phases;
        *tickets.shared = (int2)(is_over ? -1 : phase, number - due);
        while (!is_over && (int)(state % TICKET_TAKEN) < due) state = SHARED_READ((__global int *)tickets.word);
        read_and_acquire(tickets.word);
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    Ticket ticket = {tickets.shared->x, tickets.shared->y};
    return ticket;
}

INLINE void sort_in_world(FusedSort sort, WordLayout layout, IN_WORLD const World *world, Task task,
                          __local uint *run_starts, ScanBoard board) {
#ifdef WORLD_BY_VALUE
    Layer layer = *world_layer(world, 0);
    UNROLL for (int group = 1; group < WORLD_GROUPS; group++) {
        if (group == task.group) layer = *world_layer(world, group);
    }
    sort_task(sort, layout, &layer, task, run_starts, board);
#else
    sort_task(sort, layout, world_layer(world, task.group), task, run_starts, board);
#endif
}

// The ids and the counts change places with their spares at each step. Launches use the two `ticket_words` by turns.
__kernel SIZE_DECLARED void step_persistent(WORLDS_PARAMETER, __global const Task *restrict tasks,
                                            __global Agent *agents, __global int *columns, __global int *ids,
                                            __global int *starts, __global const Landmark *restrict landmarks,
                                            __global const int *restrict index, const WordLayout layout,
                                            __global int *status, ulong steps_taken, __global Agent *moved,
                                            __global int *moved_columns, __global int *spare_ids, __global int *counts,
                                            __global int *spare_counts, int taken_at, __global uint *ticket_words,
                                            int turn, int task_count, int steps) {
    // The sort takes the search's scratch for the starts of its runs.
    __local long scratch[GREATER(SCRATCH_ROWS * GROUP_SIZE, FUSED_CELLS_MOST / SCAN_CELLS / 2)];
    __local uint board[2][SCAN_GROUP];
    __local int2 shared_ticket;
    __global long *everyone = 0;
    if (get_global_id(0) == 0) ticket_words[1 - turn] = 0;
    Tickets tickets = {ticket_words + turn, &shared_ticket, task_count, 2 * steps};
    // Loops and not branches, because PoCL miscompiles a branch that has barriers on both sides.
    NO_UNROLL for (Ticket ticket = next_ticket(tickets, 0); ticket.phase >= 0;) {
        NO_UNROLL for (; ticket.phase % 2 == 0; ticket = next_ticket(tickets, TICKET_DONE)) {
            Task task = tasks[ticket.task];
            bool is_swapped = ticket.phase / 2 % 2 != 0;
            Flock flock = {agents, columns, is_swapped ? spare_ids : ids, starts, 0, landmarks, index, layout};
            Focal focal = FOCAL_FROM_PARAMETERS(task, flock);
            focal.steps_taken += ticket.phase / 2;
            focal.scratch = scratch;
            step_task(focal, task, moved, moved_columns, is_swapped ? spare_counts : counts);
        }
        NO_UNROLL for (; ticket.phase % 2 == 1; ticket = next_ticket(tickets, TICKET_DONE)) {
            Task task = tasks[ticket.task];
            bool is_swapped = ticket.phase / 2 % 2 != 0;
            FusedSort sort = {moved,
                              moved_columns,
                              is_swapped ? spare_ids : ids,
                              agents,
                              columns,
                              is_swapped ? ids : spare_ids,
                              (__global uint8 *)starts,
                              (__global uint *)(is_swapped ? spare_counts : counts),
                              (__global uint *)(is_swapped ? counts : spare_counts),
                              taken_at};
            sort_in_world(sort, layout, WORLD_OF(task), task, (__local uint *)scratch, board);
        }
    }
}
