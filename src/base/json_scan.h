// The pass that json.c makes before cJSON's. cJSON keeps no positions, gives no cause for a syntax error and knows no
// comments, so this one checks the syntax, notes where each key and value stands, and blanks what is not plain JSON.
#ifndef BASE_JSON_SCAN_H
#define BASE_JSON_SCAN_H

#include "base/json_source.h"

#include <stddef.h>

typedef struct {
    JsonPlace *places; // of the keys and values, in the order of the text; the caller frees them, also after a failure
    size_t place_count, place_capacity;
    size_t value_count;
    size_t string_bytes; // enough for every key and string
} JsonScan;

// `scan` starts as {0}.
bool json_scan(const char *source, char *text, JsonScan *scan, Error *error);

#endif
