// Steps whose answers come from neither the kernels nor the reference: worked on paper, or by the original programs.
#include "checks.h"

#include "base/memory.h"
#include "support/scratch.h"

#include <criterion/criterion.h>
#include <stdlib.h>

// The watched agent starts at (100, 100). Rows are x, y, vx, vy; the others' positions are offsets from it.
typedef struct {
    const char *name, *model, *scene;
    Point velocity;
    double prey[2][4], predator[4]; // a row of zeros is absent
    bool hunts;                     // the watched agent is a predator
    Point new_velocity;
    Point move; // zero means the new velocity
} Worked;

#define WEIGHTS(separation, cohesion, alignment)                                                                       \
    "'separation': " #separation ", 'cohesion': " #cohesion ", 'alignment': " #alignment
#define NO_RULES WEIGHTS(0, 0, 0)
#define GOAL(x, y, strength) ", 'goals': [{'position': [" #x ", " #y "], 'strength': " #strength "}]"
#define CIRCLE(x, y, radius) ", 'obstacles': [{'shape': 'circle', 'position': [" #x ", " #y "], 'radius': " #radius "}]"
#define BOX(x, y, width, height)                                                                                       \
    ", 'obstacles': [{'shape': 'box', 'position': [" #x ", " #y "], 'size': [" #width ", " #height "]}]"

// clang-format off
static const Worked BOIDS[] = {
    {"separation", WEIGHTS(1.5, 0, 0), "", {1, 0}, {{0, 2}}, .new_velocity = {1, -3 / 4.01}},
    {"separation ends at 0.35 R", WEIGHTS(1, 0, 0), "", {1, 0}, {{0, 17.6}}, .new_velocity = {1, 0}},
    {"separation ends at R", WEIGHTS(1, 0, 0) ", 'separation_radius': 80", "", {1, 0}, {{0, 51}},
     .new_velocity = {1, 0}},
    {"cohesion", WEIGHTS(0, 2, 0), "", {1, 0}, {{30, 0}, {0, 40}}, .new_velocity = {1.45, 0.6}},
    {"sight ends just before R", WEIGHTS(0, 2, 0), "", {1, 0}, {{50, 0}, {-30, 40}}, .new_velocity = {1, 0}},
    {"alignment", WEIGHTS(0, 0, 1), "", {1, 0}, {{30, 0, 0, 2}, {0, 40, 0, 1}}, .new_velocity = {0.92, 0.12}},
    {"a lone prey slows", WEIGHTS(1, 1, 1), "", {1, 0}, .new_velocity = {0.92, 0}},
    {"fear", NO_RULES ", 'fear': 0.01", "", {1, 0}, .predator = {0, 40}, .new_velocity = {1, -1}},
    {"a predator is no flockmate", WEIGHTS(1, 1, 1) ", 'fear': 0", "", {1, 0}, .predator = {0, 4, 0, 3},
     .new_velocity = {0.92, 0}},
    {"a goal", NO_RULES, GOAL(250, 300, 2), {1, 0}, .new_velocity = {1.48, 0.64}},
    {"a goal across the seam", NO_RULES, GOAL(100, 550, 1), {1, 0}, .new_velocity = {1, -0.4}},
    {"a goal half a world away", NO_RULES, GOAL(500, 100, 1), {1, 0}, .new_velocity = {0.6, 0}},
    {"a goal that is reached", NO_RULES, GOAL(100, 101, 1), {1, 0}, .new_velocity = {1, 0}},
    {"pursuit", NO_RULES, "", {1, 0}, {{18, 24}}, .hunts = true, .new_velocity = {1.0875, 0.21}},
    {"a predator among its prey", NO_RULES, "", {1, 0}, {{0, 9}, {0, -7}}, .hunts = true, .new_velocity = {1, 0}},
    {"a predator coasts", NO_RULES, GOAL(250, 300, 2), {1, 0}, .predator = {0, 4}, .hunts = true,
     .new_velocity = {0.995, 0}},
    {"a circle", NO_RULES, CIRCLE(100, 127.5, 10), {1, 0}, .new_velocity = {1, -1.25}},
    {"a circle across the seam", NO_RULES, CIRCLE(100, 590, 92.5), {1, 0}, .new_velocity = {1, 1.25}},
    {"a circle's centre", NO_RULES ", 'avoidance': 0.05", CIRCLE(100, 100, 35), {0, 1}, .new_velocity = {1, 1}},
    {"a box's side", NO_RULES, BOX(100, 122.5, 20, 10), {1, 0}, .new_velocity = {1, -1.25}},
    {"a box's corner", NO_RULES, BOX(79.5, 76, 20, 20), {1, 0}, .new_velocity = {1, 1.25}},
    {"inside a box", NO_RULES ", 'avoidance': 0.05", BOX(110, 100, 90, 200), {0, 1}, .new_velocity = {-1, 1}},
    {"the top speed", NO_RULES, GOAL(100, 200, 10), {3, 0}, .new_velocity = {1.8, 2.4}},
    {"a predator's top speed", NO_RULES ", 'avoidance': 3.2", CIRCLE(100, 127.5, 10), {3, 0}, {{0, 0.5}},
     .hunts = true, .new_velocity = {2.34, -3.12}},
    {"the least speed", NO_RULES, "", {0.09375, 0.125}, .new_velocity = {0.144, 0.192}},
    {"rest", NO_RULES, "", {0, 0}, .new_velocity = {0, 0}},
    {"dt scales only the move", WEIGHTS(0, 0, 1), ", 'dt': 2", {1, 0}, .new_velocity = {0.92, 0}, .move = {1.84, 0}},
    {"a wall", NO_RULES, ", 'world': {'width': 101, 'boundary': 'walls'}", {2.5, 1}, .new_velocity = {-2.5, 1},
     .move = {-0.5, 1}},
};

// A steer from (1, 0) towards (0, 4) is (-1, 4) / sqrt(17).
static const Worked REYNOLDS[] = {
    {"alignment", WEIGHTS(0, 0, 1), "", {1, 0}, {{30, 0, 0, 2}}, .new_velocity = {0.757464, 0.970143}, .move = {1, 0}},
    {"cohesion", WEIGHTS(0, 1, 0), "", {1, 0}, {{0, 30}}, .new_velocity = {0.757464, 0.970143}, .move = {1, 0}},
    {"separation", WEIGHTS(1, 0, 0), "", {1, 0}, {{0, 30}}, .new_velocity = {0.757464, -0.970143}, .move = {1, 0}},
    {"alone", WEIGHTS(1, 1, 1), "", {1, 0}, .new_velocity = {1, 0}},
    {"a sum of zero brakes", WEIGHTS(0, 1, 0), "", {3, 0}, {{0, 30}, {0, -30}}, .new_velocity = {2, 0}, .move = {3, 0}},
    {"dt scales the force", WEIGHTS(0, 1, 0), ", 'dt': 0.5", {1, 0}, {{30, 0}}, .new_velocity = {1.5, 0},
     .move = {0.5, 0}},
    {"the top speed", WEIGHTS(0, 1.5, 0) ", 'max_force': 9", "", {-3, 0}, {{0, 30}},
     .new_velocity = {0.970143, 3.880570}, .move = {-3, 0}},
};

static const Worked VICSEK[] = {
    {"forward", "'speed': 2", "", {1, 0}, {{0.5, 0, 0, 1}}, .new_velocity = {M_SQRT1_2, M_SQRT1_2},
     .move = {M_SQRT2, M_SQRT2}},
    {"backward", "'speed': 2, 'update': 'backward'", "", {1, 0}, {{0.5, 0, 0, 1}},
     .new_velocity = {M_SQRT1_2, M_SQRT1_2}, .move = {2, 0}},
    {"opposite headings", "'speed': 1", "", {0, 1}, {{0.5, 0, 0, -1}}, .new_velocity = {0, 1}},
    {"opposite headings, vectorial", "'speed': 1, 'noise_type': 'vectorial'", "", {0, 1}, {{0.5, 0, 0, -1}},
     .new_velocity = {0, 1}},
    {"sight ends just before R", "'speed': 1", "", {1, 0}, {{1, 0, 0, 1}}, .new_velocity = {1, 0}},
};

#define NIMBLE "'speed': 1, 'noise': 0, 'turn_rate': 4"
static const Worked COUZIN[] = {
    {"repulsion overrides", NIMBLE, "", {1, 0}, {{0, 0.5}, {10, 0}}, .new_velocity = {0, -1}},
    {"repulsion sees behind", NIMBLE, "", {1, 0}, {{-0.5, 0.375}}, .new_velocity = {0.8, -0.6}},
    {"orientation starts at its radius", NIMBLE, "", {1, 0}, {{1, 0, 0, 1}}, .new_velocity = {0, 1}},
    {"attraction starts at its radius", NIMBLE, "", {1, 0}, {{0, -6, 0, 1}}, .new_velocity = {0, -1}},
    {"sight ends with attraction", NIMBLE, "", {1, 0}, {{0, 20}}, .new_velocity = {1, 0}},
    {"both zones add", NIMBLE, "", {1, 0}, {{3, 0, 1, 0}, {0, 10}}, .new_velocity = {M_SQRT1_2, M_SQRT1_2}},
    {"the blind angle", NIMBLE, "", {1, 0}, {{-8, 6}, {-3, 0, 0, 1}}, .new_velocity = {1, 0}},
    {"beside the blind angle", NIMBLE, "", {1, 0}, {{-6, 8}}, .new_velocity = {-0.6, 0.8}},
    {"a full view", NIMBLE ", 'field_of_view': 6.283185307179586", "", {1, 0}, {{-3, 0, 0, 1}}, .new_velocity = {0, 1}},
    {"a coincident agent is in view", NIMBLE ", 'repulsion_radius': 0", "", {1, 0}, {{0, 0, 0, 1}},
     .new_velocity = {0, 1}},
    {"the turn rate", "'speed': 2, 'noise': 0, 'turn_rate': 1", ", 'dt': 0.5", {1, 0}, {{0, 10}},
     .new_velocity = {0.877583, 0.479426}},
};
// clang-format on

static bool present(const double row[4]) {
    return row[0] != 0 || row[1] != 0 || row[2] != 0 || row[3] != 0;
}

static void expect_worked(Engine *engine, ModelKind kind, const Worked *worked) {
    const Point start = {100, 100};
    uint32_t others = present(worked->prey[0]) + present(worked->prey[1]);
    Specimen specimen = specimen_create(
        others + !worked->hunts, worked->hunts + present(worked->predator),
        scratch_format("{'model': {'name': '%s', %s} %s}", model_name(kind), worked->model, worked->scene));
    for (uint32_t i = 0; i < specimen_count(&specimen); i++) {
        const double *row = i < others ? worked->prey[i] : worked->predator;
        specimen_place(&specimen, i, plus(start, (Point){row[0], row[1]}), (Point){row[2], row[3]});
    }
    specimen_place(&specimen, others, start, worked->velocity);
    specimen_step(engine, &specimen, 1);

    Body got = specimen_body(&specimen, others);
    Point move = minus(got.position, start);
    cr_expect_lt(length(minus(got.velocity, worked->new_velocity)), 2e-5, "%s, %s: the velocity is (%.7g, %.7g)",
                 model_name(kind), worked->name, got.velocity.x, got.velocity.y);
    cr_expect_lt(length(minus(move, length(worked->move) > 0 ? worked->move : worked->new_velocity)), 1e-4,
                 "%s, %s: the move is (%.7g, %.7g)", model_name(kind), worked->name, move.x, move.y);
    specimen_free(&specimen);
}

void check_each_rule_matches_a_step_on_paper(Engine *engine, ModelKind kind) {
    const Worked *const tables[] = {BOIDS, REYNOLDS, VICSEK, COUZIN};
    const size_t counts[] = {COUNT_OF(BOIDS), COUNT_OF(REYNOLDS), COUNT_OF(VICSEK), COUNT_OF(COUZIN)};
    _Static_assert(COUNT_OF(tables) == MODEL_COUNT && COUNT_OF(counts) == MODEL_COUNT, "each model needs worked steps");
    for (size_t i = 0; i < counts[kind]; i++) expect_worked(engine, kind, &tables[kind][i]);
}

static Point read_pair(char **cursor) {
    double x = strtod(*cursor + 1, cursor);
    return (Point){x, strtod(*cursor + 1, cursor)};
}

void check_one_step_matches_the_original_program(Engine *engine, ModelKind kind) {
    if (kind != MODEL_BOIDS && kind != MODEL_REYNOLDS) return;
    const char *folder = scratch_format("tests/cases/one-step/%s", model_name(kind));
    Specimen specimen = specimen_from_file(scratch_format("%s/scenario.json", folder));
    specimen_step(engine, &specimen, 1);
    char *cursor = strchr(scratch_read(scratch_format("%s/expected.csv", folder), NULL), '\n');
    for (uint32_t i = 0; i < specimen_count(&specimen); i++) {
        Body got = specimen_body(&specimen, i);
        cr_expect_leq(length(specimen_offset(&specimen, got.position, read_pair(&cursor))), 0.002, "%s, row %u", folder,
                      i);
        cr_expect_leq(length(minus(got.velocity, read_pair(&cursor))), 0.002, "%s, row %u", folder, i);
    }
    cr_expect_str_eq(cursor, "\n", "%s has rows left over", folder);
    specimen_free(&specimen);
}
