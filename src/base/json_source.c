#include "base/json_source.h"

#include <stdarg.h>
#include <stdio.h>

void json_error_format(Error *error, JsonPlace place, const char *format, ...) {
    char message[ERROR_MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    error_format(error, ERROR_INPUT, "%s", message);
    if (place.source && place.line > 0)
        error_prefix(error, "%s:%u:%u", place.source, place.line, place.column);
    else if (place.source)
        error_prefix(error, "%s", place.source);
}
