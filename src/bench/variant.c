#include "bench/variant.h"

#include "base/memory.h"
#include "base/pool.h"
#include "base/text.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

typedef enum { KEY_WORD, KEY_WHOLE, KEY_NUMBER } KeyKind;

typedef struct {
    const char *name;
    size_t offset; // in EngineOptions, of a double for KEY_NUMBER and otherwise of an int or enum
    KeyKind kind;
    double least, most;
    const char *const *words; // in the order of the enum
    size_t word_count;
} Key;

static const char *const CHOICES[] = {"auto", "off", "on"};

// The engine says which lanes, and which sizes of groups and teams, it can use.
#define MEMBER(name) #name, offsetof(EngineOptions, name)
static const Key KEYS[] = {
    {MEMBER(walk), KEY_WORD, .words = WALK_NAMES, .word_count = WALK_COUNT},
    {MEMBER(threads), KEY_WHOLE, .least = 1, .most = POOL_MOST_THREADS},
    {MEMBER(lanes), KEY_WHOLE, .least = 1, .most = 1e6},
    {MEMBER(group_size), KEY_WHOLE, .least = 1, .most = 1e6},
    {MEMBER(team_size), KEY_WHOLE, .least = 1, .most = 1e6},
    {MEMBER(rim), KEY_WORD, .words = CHOICES, .word_count = COUNT_OF(CHOICES)},
    {MEMBER(resident), KEY_WORD, .words = CHOICES, .word_count = COUNT_OF(CHOICES)},
    {MEMBER(fused_sort), KEY_WORD, .words = CHOICES, .word_count = COUNT_OF(CHOICES)},
    {MEMBER(persistent), KEY_WORD, .words = CHOICES, .word_count = COUNT_OF(CHOICES)},
    {MEMBER(rows_per_radius), KEY_NUMBER, .least = 0.01, .most = 256},
    {MEMBER(columns_per_radius), KEY_NUMBER, .least = 0.01, .most = 256},
};

static bool find_word(const char *what, const char *word, const char *const *words, size_t count, size_t *place,
                      Error *error) {
    for (*place = 0; *place < count; ++*place)
        if (strcmp(words[*place], word) == 0) return true;
    return error_set(error, ERROR_INPUT, "unknown %s \"%s\"; %s", what, text_excerpt(word).text,
                     text_advice(word, words, count).text);
}

static bool read_value(const Key *key, const char *text, double *value, Error *error) {
    if (key->kind == KEY_WORD) {
        size_t place = 0;
        bool found = find_word(key->name, text, key->words, key->word_count, &place, error);
        *value = (double)place;
        return found;
    }
    bool valid = text_to_number(text, value) && *value >= key->least && *value <= key->most;
    if (valid && key->kind == KEY_WHOLE) valid = *value == floor(*value);
    return valid || error_set(error, ERROR_INPUT, "%s must be a %snumber from %g to %.0f, not \"%s\"", key->name,
                              key->kind == KEY_WHOLE ? "whole " : "", key->least, key->most, text_excerpt(text).text);
}

static bool apply_setting(char *setting, EngineOptions *options, Error *error) {
    const char *name = strsep(&setting, "=");
    if (!setting) return error_set(error, ERROR_INPUT, "expected KEY=VALUE, not \"%s\"", text_excerpt(name).text);
    const char *names[COUNT_OF(KEYS)];
    for (size_t i = 0; i < COUNT_OF(KEYS); i++) names[i] = KEYS[i].name;
    size_t place = 0;
    double value = 0;
    if (!find_word("key", name, names, COUNT_OF(KEYS), &place, error)) return false;
    if (!read_value(&KEYS[place], setting, &value, error)) return false;

    char *member = (char *)options + KEYS[place].offset;
    if (KEYS[place].kind == KEY_NUMBER)
        memcpy(member, &value, sizeof value);
    else
        memcpy(member, &(int){(int)value}, sizeof(int));
    return true;
}

bool variant_parse(const char *text, Variant *variant, Error *error) {
    *variant = (Variant){0};
    if (strcmp(text, "auto") == 0) return true;
    if (snprintf(variant->text, sizeof variant->text, "%s", text) >= VARIANT_TEXT_BYTES)
        return error_set(error, ERROR_INPUT, "--engine takes at most %d characters", VARIANT_TEXT_BYTES - 1);
    Variant copy = *variant;
    for (char *rest = copy.text; rest;)
        if (!apply_setting(strsep(&rest, ","), &variant->options, error)) return error_prefix(error, "--engine");
    return true;
}
