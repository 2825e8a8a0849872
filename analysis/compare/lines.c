#include "analysis/compare/lines.h"

#include "base/sort.h"

#include <string.h>

static int order(const void *left, const void *right)
{
    const struct clc_bytes *a = left, *b = right;
    int common = memcmp(a->data, b->data, a->size < b->size ? a->size : b->size);
    return common ? common : (a->size > b->size) - (a->size < b->size);
}

/* The lines keep their newlines: text that lacks its last one is other text. */
static size_t sort_lines(struct clc_bytes text, struct clc_buffer *lines)
{
    for (struct clc_bytes line; text.size; text.data += line.size, text.size -= line.size) {
        const uint8_t *end = memchr(text.data, '\n', text.size);
        line = (struct clc_bytes){text.data, end ? (size_t)(end + 1 - text.data) : text.size};
        clc_buffer_append(lines, &line, sizeof line);
    }
    return clc_sort(lines, sizeof text, order);
}

clc_status clc_sort_lines(struct clc_bytes text, struct clc_buffer *out)
{
    size_t whole = text.size;
    while (whole && text.data[whole - 1] != '\n')
        whole--;
    struct clc_buffer list = {0};
    size_t count = sort_lines((struct clc_bytes){text.data, whole}, &list);
    for (const struct clc_bytes *line = (void *)list.data; count--; line++)
        clc_buffer_append(out, line->data, line->size);
    if (whole < text.size)
        clc_buffer_append(out, text.data + whole, text.size - whole);
    out->failed |= list.failed;
    clc_buffer_free(&list);
    return clc_buffer_status(out);
}

clc_status clc_compare_lines(const struct clc_bytes texts[2],
                             struct clc_line_difference *difference)
{
    *difference = (struct clc_line_difference){0};
    struct clc_buffer lists[2] = {0};
    size_t left[] = {sort_lines(texts[0], &lists[0]), sort_lines(texts[1], &lists[1])};
    const struct clc_bytes *at[] = {(void *)lists[0].data, (void *)lists[1].data};
    while (left[0] || left[1]) {
        int sign = !left[0] ? 1 : !left[1] ? -1 : order(at[0], at[1]);
        for (int side = sign > 0; side <= (sign >= 0); at[side]++, left[side]--, side++) {
            if (!sign || difference->count[side]++)
                continue;
            difference->first[side] = *at[side];
            difference->first[side].size -= at[side]->data[at[side]->size - 1] == '\n';
        }
    }
    bool failed = lists[0].failed || lists[1].failed;
    clc_buffer_free(&lists[0]);
    clc_buffer_free(&lists[1]);
    return failed ? clc_no_memory() : clc_ok();
}
