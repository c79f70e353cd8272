// Standard input is a series of records, each after its size in four bytes.
#ifndef RECORDS_H
#define RECORDS_H

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

#include "policy.h"

// Each record is allocated at its exact size, so that ASan sees any access beyond it.
static inline void *next_record(size_t *size) {
    uint8_t header[4];
    if (fread(header, sizeof header, 1, stdin) != 1)
        return NULL;
    *size = ISO_GET(header);
    void *record = malloc(*size);
    size_t got = fread(record, 1, *size, stdin);
    assert(record && got == *size);
    return record;
}

static inline struct iso_policy next_policy(void) {
    struct iso_policy policy;
    size_t size = 0;
    const uint8_t *table = next_record(&size);
    const char *refusal = iso_policy_load(&policy, table, size);
    assert(!refusal);
    return policy;
}

#endif
