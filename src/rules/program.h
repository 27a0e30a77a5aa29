// A compiled rules file: a graph of scalar nodes, with common parts shared and dead parts dropped, and the roots that
// say what to do with them. It is read only, so threads may share it. docs/rules.md describes the language.
#ifndef RULES_PROGRAM_H
#define RULES_PROGRAM_H

#include "base/error.h"
#include "rules/node.h"

#include <stddef.h>

enum {
    RULES_MOST_BYTES = 64 * 1024,
    RULES_MOST_NESTING = 64,
    RULES_MOST_OPERATIONS = 20000,
    RULES_MOST_PARAMETERS = 64,
    RULES_MOST_STATE = 16,    // numbers
    RULES_MOST_GATHERED = 32, // numbers, as the file's author would count them
    RULES_MOST_OBSERVED = 32, // numbers
    RULES_MOST_NEAREST = 64,
    RULES_MOST_GROUPS = 64,
    RULES_MOST_NAME_BYTES = 64,
    RULES_MOST_GATHERS = 4 * RULES_MOST_GATHERED, // a mean may add a count, and both stages may need a gather
    RULES_TERM_BITS = 40,                         // a term is at most 2^40 resolutions
    RULES_TOTAL_BITS = 62,                        // and a total at most 2^62
    RULES_CONDITION_DEPTH = 8,                    // of the "and"s in which a condition's parts are looked for
    RULES_ANY_GROUP = -1,
};

// A number or a vector that the file assigns.
typedef struct {
    int numbers;     // 1 or 2; 0 if the file gives none, and there is no default
    NodeId nodes[2]; // then NO_NODE
    int line;        // 0 for a default, and for what the scenario adds
} RulesRoot;

typedef struct {
    char *name, *help;       // help is "" without a comment
    double value, low, high; // the default, and inclusive bounds that may be infinite
    int line;
} RulesParameter;

typedef struct {
    char *name;
    int first, numbers; // its place among the numbers of state
    RulesRoot start, next;
} RulesVariable;

// The mean over agents whose numbers are all finite. They are NaN where a faulty gather reaches them.
typedef struct {
    char *name;
    RulesRoot value;
} RulesObservable;

// A gather is faulty if a term that it selects is not finite, and its result is then NaN. Failing that, a sum is faulty
// if a term is past 2^RULES_TERM_BITS resolutions or the total past 2^RULES_TOTAL_BITS, and its result is +infinity.
// An engine does no more about it: the program's `fault` node knows whether the result mattered.
typedef enum {
    GATHER_COUNT,   // has no term; the exact count, rounded once
    GATHER_SUM,     // of terms rounded to the resolution, added as integers, and rounded once
    GATHER_LEAST,   // of term + 0, so that no -0 is left; +infinity over nobody
    GATHER_MOST,    // likewise; -infinity over nobody
    GATHER_CLOSEST, // the term of the nearest, which alone is selected; 0 over nobody
} GatherHow;

typedef struct {
    GatherHow how;
    int pass;
    NodeId condition; // a truth value, or NO_NODE for all
    NodeId term;      // a number
    NodeId result;    // its OP_RESULT, which comes after its condition and term
    int line;
} RulesGather;

typedef enum { SOURCE_WITHIN, SOURCE_NEAREST, SOURCE_EVERYONE, SOURCE_OBSTACLES, SOURCE_GOALS } GatherSource;

// Gathers over the same agents or items, of which none needs another's result. Agents are ranked by their exact squared
// distance and then their id, and obstacles and goals by their distance and then their place in the scenario.
typedef struct {
    GatherSource source;
    NodeId radius, k; // constants of the agent's group, or NO_NODE
    int group;        // the only group that is seen, or RULES_ANY_GROUP
    int level;        // it needs results of lower levels only, so an engine may merge the passes of one level
    int first_gather, gather_count;
    int line;
} RulesPass;

// Ranges of the passes and gathers. Stepping and observing share nodes, but no pass and no gather.
typedef struct {
    int first_pass, pass_count; // in order of level
    int first_gather, gather_count;
} RulesStage;

typedef enum { FAULT_TERM, FAULT_TERM_SIZE, FAULT_VELOCITY, FAULT_MOVE, FAULT_STATE } FaultKind;

typedef struct {
    FaultKind kind;
    int variable; // for FAULT_STATE
    int line;
} RulesFault;

typedef struct RulesProgram {
    char *name; // of the file, for messages

    RulesParameter parameters[RULES_MOST_PARAMETERS];
    RulesVariable variables[RULES_MOST_STATE];
    RulesObservable observables[RULES_MOST_OBSERVED];
    int parameter_count, variable_count, observable_count;
    int state_numbers, observed_numbers;

    RulesNode *nodes; // each after its operands
    int node_count;
    RulesGather gathers[RULES_MOST_GATHERS];
    RulesPass passes[RULES_MOST_GATHERS];
    int gather_count, pass_count;
    RulesStage stepping, observing;

    // An engine stores a velocity or a state as value + 0, so that no -0 is left. None of these is given in a program
    // of observables alone.
    RulesRoot start_speed, start_position; // optional
    RulesRoot velocity, move;
    RulesRoot alive; // a truth value; given only if the rules can remove anyone

    // A number for each agent and step: 0, or else 1 + the index of its first fault, which stops the run. Where it is 0
    // and the agent lives, the velocity, move and state are finite. Elsewhere they may be anything.
    NodeId fault;
    RulesFault faults[2 * RULES_MOST_GATHERS + RULES_MOST_STATE + 2];
    int fault_count;

    // Where `id` or `step` is first used as a number, which is exact only up to 2^24; -1 if it is not.
    int id_line, step_line;
} RulesProgram;

void rules_free(RulesProgram *program);

// Whether a step gathers from this source. False for NULL.
bool rules_steps_over(const RulesProgram *program, GatherSource source);

// The K that a value stands for. Only the ends of a ramp are checked, and a formula may be anything between them.
static inline int rules_nearest_count(float k) {
    return k > RULES_MOST_NEAREST ? RULES_MOST_NEAREST : k > 0 ? (int)k : 0;
}

// Sets needed[n], of node_count flags, for the root and every node that it is made from. Marking goes on from a result
// to its gather's condition, term, radius and k only with `through_gathers`. The root may be NO_NODE.
void rules_mark(const RulesProgram *program, NodeId root, bool through_gathers, bool *needed);

// The same for the conditions and terms of one pass, not through gathers.
void rules_mark_pass(const RulesProgram *program, const RulesPass *pass, bool *needed);

// The same for all that a step gives (velocity, move, state, alive and fault), and for all observables.
void rules_mark_step(const RulesProgram *program, bool through_gathers, bool *needed);
void rules_mark_observables(const RulesProgram *program, bool through_gathers, bool *needed);

// "NAME:LINE", or the name alone for line 0.
typedef struct {
    char text[512];
} RulesPlace;

RulesPlace rules_place(const RulesProgram *program, int line);

// Fills the error for a value of the `fault` node that is not 0, and returns false.
bool rules_fault_error(const RulesProgram *program, int fault, uint64_t step, uint64_t agent, Error *error);

#endif
