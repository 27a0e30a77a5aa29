// A JSON text as it was written: its limits, places in it, and errors that point there.
#ifndef BASE_JSON_SOURCE_H
#define BASE_JSON_SOURCE_H

#include "base/error.h"

#include <stdint.h>

enum { JSON_MOST_BYTES = 256000000, JSON_MOST_DEPTH = 32, JSON_MOST_VALUES = 6000000 };

typedef struct {
    const char *source;    // a file's name, or whatever else the text came from
    uint32_t line, column; // from 1; a line of 0 leaves both out of messages
} JsonPlace;

// Fills an input error that begins "source:line:column: ", and is false.
void json_error_format(Error *error, JsonPlace place, const char *format, ...) PRINTF_LIKE(3, 4);
#define json_error(...) (json_error_format(__VA_ARGS__), error_false())

#endif
