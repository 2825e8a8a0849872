#include "replay/engine/relocation.h"

#include <stdlib.h>
#include <string.h>

struct move {
    uint64_t from, to, size;
};

clc_status clc_relocation_add(struct clc_relocation *table, uint64_t recorded, uint64_t actual,
                              uint64_t size)
{
    clc_buffer_append(&table->forward, &(struct move){recorded, actual, size}, sizeof(struct move));
    clc_buffer_append(&table->backward, &(struct move){actual, recorded, size},
                      sizeof(struct move));
    table->sorted = false;
    CLC_TRY(clc_buffer_status(&table->forward));
    return clc_buffer_status(&table->backward);
}

void clc_relocation_free(struct clc_relocation *table)
{
    clc_buffer_free(&table->forward);
    clc_buffer_free(&table->backward);
}

static int by_origin(const void *a, const void *b)
{
    uint64_t left = ((const struct move *)a)->from, right = ((const struct move *)b)->from;
    return (left > right) - (left < right);
}

/* The last move that starts at or below `word`, so that where one allocation ends just as another
 * starts, the pointer is the second's. */
static const struct move *find(const struct move *moves, size_t count, uint64_t word)
{
    size_t low = 0;
    while (count > 1) {
        size_t half = count / 2;
        low += moves[low + half].from <= word ? half : 0;
        count -= half;
    }
    return word - moves[low].from <= moves[low].size ? &moves[low] : NULL;
}

static size_t translate(struct clc_relocation *table, const struct clc_buffer *list, uint8_t *data,
                        size_t size)
{
    size_t count = list->size / sizeof(struct move), changed = 0;
    if (count == 0)
        return 0;
    if (!table->sorted) {
        qsort(table->forward.data, count, sizeof(struct move), by_origin);
        qsort(table->backward.data, count, sizeof(struct move), by_origin);
        table->sorted = true;
    }
    const struct move *moves = (const void *)list->data;
    uint64_t lowest = moves[0].from, highest = moves[count - 1].from + moves[count - 1].size;
    for (size_t at = 0; at + sizeof(uint64_t) <= size; at += sizeof(uint64_t)) {
        uint64_t word;
        memcpy(&word, data + at, sizeof word);
        const struct move *move =
            word >= lowest && word <= highest ? find(moves, count, word) : NULL;
        if (!move || move->from == move->to)
            continue;
        word = word - move->from + move->to;
        memcpy(data + at, &word, sizeof word);
        changed++;
    }
    return changed;
}

size_t clc_relocate(struct clc_relocation *table, void *data, size_t size)
{
    return translate(table, &table->forward, data, size);
}

size_t clc_relocate_back(struct clc_relocation *table, void *data, size_t size)
{
    return translate(table, &table->backward, data, size);
}
