// A 64-bit hash as users see it and files keep it: 16 lower-case hex digits.
#ifndef BASE_HASH_TEXT_H
#define BASE_HASH_TEXT_H

#include <stdbool.h>
#include <stdint.h>

enum { HASH_TEXT_DIGITS = 16 };

typedef struct {
    char text[HASH_TEXT_DIGITS + 1];
} HashText;

HashText hash_text(uint64_t hash);

// Takes exactly what hash_text writes.
bool hash_text_read(const char *text, uint64_t *hash);

#endif
