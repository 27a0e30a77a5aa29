// A run file that several threads read at once, a block of agents at a time, so that memory does not grow with the run.
#ifndef RENDER_RECORDING_H
#define RENDER_RECORDING_H

#include "store/run_reader.h"

#include <math.h>

enum { BLOCK_AGENTS = 1 << 16 };

typedef struct Recording Recording;

// Some agents of one frame.
typedef struct {
    size_t count;
    float position[BLOCK_AGENTS][2];
    float velocity[BLOCK_AGENTS][2];
} AgentBlock;

typedef enum { AGENTS_PREY, AGENTS_PREDATORS, AGENTS_ALL } Species;
typedef void BlockVisit(void *context, const AgentBlock *block);

// Refuses a file that holds no frame.
Recording *recording_open(const char *path, Error *error);
void recording_close(Recording *recording);
const RunInfo *recording_info(const Recording *recording);

// For use while no other thread reads.
RunReader *recording_reader(Recording *recording);

bool recording_step(Recording *recording, int64_t frame, int64_t *step, Error *error);

// The agents of a species all lie from `*first` to before `*end`; in some files others lie among them.
void recording_span(const Recording *recording, Species species, size_t *first, size_t *end);

// Fills the block with those of a species among the BLOCK_AGENTS from `first` on, stopping before `end`.
bool recording_read(Recording *recording, int64_t frame, Species species, size_t first, size_t end, AgentBlock *block,
                    Error *error);

// Shows every agent of a species to `visit`, by way of `block`.
bool recording_visit(Recording *recording, int64_t frame, Species species, AgentBlock *block, BlockVisit *visit,
                     void *context, Error *error);

// The simulation's speed over the steps just before `step`, or over its first ones. NaN if the file does not say.
bool recording_steps_per_second(Recording *recording, int64_t step, double *rate, Error *error);

static inline Point block_position(const AgentBlock *block, size_t index) {
    return (Point){block->position[index][0], block->position[index][1]};
}

typedef struct {
    float x, y; // the unit heading; +x for an agent at rest
    float speed;
} Course;

static inline Course block_course(const AgentBlock *block, size_t index) {
    double x = block->velocity[index][0];
    double y = block->velocity[index][1];
    double speed = sqrt(x * x + y * y);
    return speed > 0 && speed < INFINITY ? (Course){(float)(x / speed), (float)(y / speed), (float)speed}
                                         : (Course){1, 0, 0};
}

#endif
