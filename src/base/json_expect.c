// The checks of json.h, and their messages.
#include "base/json.h"

#include "base/text.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static const char *const TYPE_NAMES[] = {
    [JSON_NULL] = "null",       [JSON_BOOL] = "true or false", [JSON_NUMBER] = "a number",
    [JSON_STRING] = "a string", [JSON_ARRAY] = "a list",       [JSON_OBJECT] = "an object",
};

JsonPath json_path_member(const char *parent, const char *key) {
    JsonPath path;
    snprintf(path.text, sizeof path.text, "%.70s%s%s", parent, *parent ? "." : "", text_excerpt(key).text);
    return path;
}

JsonPath json_path_item(const char *parent, size_t index) {
    char digits[24];
    snprintf(digits, sizeof digits, "%zu", index);
    return json_path_member(parent, digits);
}

static Advice describe(const Json *value) {
    Advice words;
    const size_t size = sizeof words.text;
    switch (value->type) {
    case JSON_BOOL: snprintf(words.text, size, "%s", value->boolean ? "true" : "false"); break;
    case JSON_NUMBER: snprintf(words.text, size, "%s", text_from_number(value->number).text); break;
    case JSON_STRING: snprintf(words.text, size, "the string \"%s\"", text_excerpt(value->string).text); break;
    case JSON_ARRAY: snprintf(words.text, size, "a list of %zu", value->count); break;
    default: snprintf(words.text, size, "%s", TYPE_NAMES[value->type]); break;
    }
    return words;
}

bool json_refuse(const Json *value, const char *path, const char *expected, Error *error) {
    if (!*path) return json_error(error, value->place, "expected %s, not %s", expected, describe(value).text);
    return json_error(error, value->place, "\"%s\" must be %s, not %s", path, expected, describe(value).text);
}

static bool is_needlessly_quoted(const Json *value, JsonType type) {
    double number = 0;
    if (value->type != JSON_STRING) return false;
    if (type == JSON_NUMBER) return text_to_number(value->string, &number);
    return type == JSON_BOOL && (strcmp(value->string, "true") == 0 || strcmp(value->string, "false") == 0);
}

bool json_expect(const Json *value, const char *path, JsonType type, Error *error) {
    if (value->type == type) return true;
    json_refuse(value, path, TYPE_NAMES[type], error);
    if (is_needlessly_quoted(value, type)) error_format(error, ERROR_INPUT, "%s; remove the quotes", error->message);
    return false;
}

static size_t index_of(const char *word, const char *const *words, size_t count) {
    size_t index = 0;
    while (index < count && strcmp(word, words[index]) != 0) index++;
    return index;
}

bool json_expect_keys(const Json *object, const char *path, const char *const *keys, size_t count, Error *error) {
    if (!json_expect(object, path, JSON_OBJECT, error)) return false;
    for (size_t i = 0; i < object->count; i++) {
        const Json *member = &object->items[i];
        if (index_of(member->key, keys, count) == count)
            return json_error(error, member->key_place, "unknown key \"%s\"; %s",
                              json_path_member(path, member->key).text, text_advice(member->key, keys, count).text);
    }
    return true;
}

bool json_to_number(const Json *value, const char *path, double least, double most, double *number, Error *error) {
    if (!json_expect(value, path, JSON_NUMBER, error)) return false;
    if (value->number >= least && value->number <= most) {
        *number = value->number + 0.0; // turns -0 into 0
        return true;
    }
    bool too_low = value->number < least;
    char expected[48];
    snprintf(expected, sizeof expected, "at %s %s", too_low ? "least" : "most",
             text_from_number(too_low ? least : most).text);
    return json_refuse(value, path, expected, error);
}

bool json_to_whole(const Json *value, const char *path, int64_t least, int64_t most, int64_t *whole, Error *error) {
    double number = 0;
    if (least < -JSON_MOST_WHOLE) least = -JSON_MOST_WHOLE;
    if (most > JSON_MOST_WHOLE) most = JSON_MOST_WHOLE;
    if (!json_to_number(value, path, (double)least, (double)most, &number, error)) return false;
    if (number != floor(number)) return json_refuse(value, path, "a whole number", error);
    *whole = (int64_t)number;
    return true;
}

bool json_to_bool(const Json *value, const char *path, bool *boolean, Error *error) {
    if (!json_expect(value, path, JSON_BOOL, error)) return false;
    *boolean = value->boolean;
    return true;
}

bool json_to_choice(const Json *value, const char *path, const char *const *choices, size_t count, size_t *choice,
                    Error *error) {
    const char *word = value->type == JSON_STRING ? value->string : "";
    size_t index = index_of(word, choices, count);
    if (index == count)
        return json_error(error, value->place, "\"%s\" cannot be %s; %s", path, describe(value).text,
                          text_advice(word, choices, count).text);
    *choice = index;
    return true;
}
