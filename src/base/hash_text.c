#include "base/hash_text.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

HashText hash_text(uint64_t hash) {
    HashText result;
    snprintf(result.text, sizeof result.text, "%0*" PRIx64, HASH_TEXT_DIGITS, hash);
    return result;
}

bool hash_text_read(const char *text, uint64_t *hash) {
    if (strspn(text, "0123456789abcdef") != HASH_TEXT_DIGITS || text[HASH_TEXT_DIGITS]) return false;
    *hash = strtoull(text, NULL, 16);
    return true;
}
