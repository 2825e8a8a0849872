#include "base/spans.h"

static uint64_t end_of(const struct clc_span *span)
{
    return span->offset + span->size;
}

void clc_spans_add(struct clc_buffer *set, uint64_t offset, uint64_t size)
{
    struct clc_span *last = set->size ? &clc_spans(set)[clc_span_count(set) - 1] : NULL;
    if (size && (!last || offset > end_of(last)))
        clc_buffer_append(set, &(struct clc_span){offset, size}, sizeof *last);
    else if (size && offset + size > end_of(last))
        last->size = offset + size - last->offset;
}

static void replace(struct clc_buffer *set, struct clc_buffer result,
                    const struct clc_buffer *other)
{
    result.failed |= set->failed || other->failed;
    clc_buffer_free(set);
    *set = result;
}

void clc_spans_join(struct clc_buffer *set, const struct clc_buffer *other)
{
    struct clc_buffer result = {0};
    const struct clc_span *a = clc_spans(set), *b = clc_spans(other);
    for (size_t i = 0, j = 0, m = clc_span_count(set), n = clc_span_count(other); i < m || j < n;) {
        struct clc_span next = j == n || (i < m && a[i].offset < b[j].offset) ? a[i++] : b[j++];
        clc_spans_add(&result, next.offset, next.size);
    }
    replace(set, result, other);
}

void clc_spans_remove(struct clc_buffer *set, const struct clc_buffer *other)
{
    struct clc_buffer result = {0};
    const struct clc_span *holes = clc_spans(other);
    for (size_t i = 0, j = 0; i < clc_span_count(set); i++) {
        uint64_t at = clc_spans(set)[i].offset, end = end_of(&clc_spans(set)[i]);
        while (at < end && j < clc_span_count(other) && holes[j].offset < end) {
            if (holes[j].offset > at)
                clc_spans_add(&result, at, holes[j].offset - at);
            at = end_of(&holes[j]) > at ? end_of(&holes[j]) : at;
            j += at <= end;
        }
        if (at < end)
            clc_spans_add(&result, at, end - at);
    }
    replace(set, result, other);
}

uint64_t clc_spans_total(const struct clc_buffer *set)
{
    uint64_t total = 0;
    for (size_t i = 0; i < clc_span_count(set); i++)
        total += clc_spans(set)[i].size;
    return total;
}

size_t clc_spans_fill(const struct clc_span *spans, size_t count, uint64_t offset, size_t size,
                      uint8_t *bytes, uint8_t value)
{
    size_t low = 0, filled = 0;
    for (size_t high = count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (end_of(&spans[middle]) <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    for (; low < count && spans[low].offset < offset + size; low++) {
        uint64_t from = spans[low].offset > offset ? spans[low].offset : offset;
        uint64_t to = end_of(&spans[low]) < offset + size ? end_of(&spans[low]) : offset + size;
        if (bytes && to > from)
            memset(bytes + (from - offset), value, to - from);
        filled += to > from ? to - from : 0;
    }
    return filled;
}
