#include "rules/program.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

void rules_free(RulesProgram *program) {
    if (!program) return;
    for (int i = 0; i < program->parameter_count; i++) {
        free(program->parameters[i].name);
        free(program->parameters[i].help);
    }
    for (int i = 0; i < program->variable_count; i++) free(program->variables[i].name);
    for (int i = 0; i < program->observable_count; i++) free(program->observables[i].name);
    free(program->nodes);
    free(program->name);
    free(program);
}

static void need(bool *needed, NodeId id) {
    if (id != NO_NODE) needed[id] = true;
}

static void need_root(bool *needed, const RulesRoot *root) {
    for (int i = 0; i < root->numbers; i++) need(needed, root->nodes[i]);
}

static void spread(const RulesProgram *program, bool through_gathers, bool *needed) {
    for (NodeId id = program->node_count; id-- > 0;) {
        const RulesNode *node = &program->nodes[id];
        if (!needed[id]) continue;
        for (int i = 0; i < 3; i++) need(needed, node->operands[i]);
        if (node->op != OP_RESULT || !through_gathers) continue;
        const RulesGather *gather = &program->gathers[node->index];
        need(needed, gather->condition);
        need(needed, gather->term);
        need(needed, program->passes[gather->pass].radius);
        need(needed, program->passes[gather->pass].k);
    }
}

bool rules_steps_over(const RulesProgram *program, GatherSource source) {
    for (int i = 0; program && i < program->stepping.pass_count; i++) {
        if (program->passes[program->stepping.first_pass + i].source == source) return true;
    }
    return false;
}

void rules_mark(const RulesProgram *program, NodeId root, bool through_gathers, bool *needed) {
    need(needed, root);
    spread(program, through_gathers, needed);
}

void rules_mark_pass(const RulesProgram *program, const RulesPass *pass, bool *needed) {
    for (int i = 0; i < pass->gather_count; i++) {
        need(needed, program->gathers[pass->first_gather + i].condition);
        need(needed, program->gathers[pass->first_gather + i].term);
    }
    spread(program, false, needed);
}

void rules_mark_step(const RulesProgram *program, bool through_gathers, bool *needed) {
    need_root(needed, &program->velocity);
    need_root(needed, &program->move);
    need_root(needed, &program->alive);
    for (int i = 0; i < program->variable_count; i++) need_root(needed, &program->variables[i].next);
    rules_mark(program, program->fault, through_gathers, needed);
}

void rules_mark_observables(const RulesProgram *program, bool through_gathers, bool *needed) {
    for (int i = 0; i < program->observable_count; i++) need_root(needed, &program->observables[i].value);
    spread(program, through_gathers, needed);
}

RulesPlace rules_place(const RulesProgram *program, int line) {
    RulesPlace place;
    snprintf(place.text, sizeof place.text, line > 0 ? "%s:%d" : "%s", program->name, line);
    return place;
}

bool rules_fault_error(const RulesProgram *program, int fault, uint64_t step, uint64_t agent, Error *error) {
    static const char NOT_FINITE[] = "is NaN or infinite; look for the root or logarithm of a negative number, min or "
                                     "max over nobody, or values that grow without bound, which a smaller dt may cure";
    const RulesFault *which = &program->faults[fault - 1];
    switch (which->kind) {
    case FAULT_TERM: error_format(error, ERROR_FAILURE, "a gathered term %s", NOT_FINITE); break;
    case FAULT_TERM_SIZE:
        error_format(error, ERROR_FAILURE,
                     "a sum has a term past 2^%d times model.resolution, or a total past 2^%d times it; raise "
                     "model.resolution, or bound the term with min or limit",
                     RULES_TERM_BITS, RULES_TOTAL_BITS);
        break;
    case FAULT_VELOCITY: error_format(error, ERROR_FAILURE, "next.velocity %s", NOT_FINITE); break;
    case FAULT_MOVE: error_format(error, ERROR_FAILURE, "next.move %s", NOT_FINITE); break;
    case FAULT_STATE:
        error_format(error, ERROR_FAILURE, "next.%s %s", program->variables[which->variable].name, NOT_FINITE);
        break;
    }
    return error_prefix(error, "%s: at step %" PRIu64 ", agent %" PRIu64, rules_place(program, which->line).text, step,
                        agent);
}
