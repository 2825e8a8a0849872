/* Shows how two texts differ, line by line. */
#include "analysis/diff/changes.h"

#include <stdlib.h>
#include <string.h>

#define CONTEXT 2
#define MAX_LINES 300
#define MAX_LINE_LENGTH 400
/* A larger change is followed in several steps, and may come out longer than it is. */
#define MAX_EDITS ((size_t)1024)

struct line {
    const char *text;
    size_t size;
    uint64_t hash;
};

struct text {
    struct clc_buffer storage;
    const struct line *lines;
    size_t count;
};

static void split(const char *at, struct text *text)
{
    while (*at) {
        struct line line = {at, strcspn(at, "\n"), 0};
        at += line.size + (at[line.size] == '\n');
        line.hash = clc_hash_bytes(line.text, (size_t)(at - line.text)).low;
        clc_buffer_append(&text->storage, &line, sizeof line);
    }
    text->lines = (const struct line *)text->storage.data;
    text->count = text->storage.size / sizeof(struct line);
}

static void repeat(struct clc_buffer *script, char step, size_t count)
{
    while (count--)
        clc_buffer_append(script, &step, 1);
}

/* Myers's search: `reach[d][k]` is how far into the first text `d` edits get, `k` of them
 * deletions. */
static size_t *reach_of(size_t *reach, size_t edits, size_t deletions)
{
    return &reach[edits * (edits + 1) / 2 + deletions];
}

/* Whether the best way to this state ends with a deletion. */
static bool by_deletion(size_t *reach, size_t edits, size_t deletions)
{
    return deletions == edits || (deletions && *reach_of(reach, edits - 1, deletions - 1) >=
                                                   *reach_of(reach, edits - 1, deletions));
}

/* Finds the fewest edits that reach both ends. Past the limit, it settles for those that get
 * furthest. */
static void search(const struct line *a, size_t n, const struct line *b, size_t m, size_t *reach,
                   size_t *edits, size_t *deletions)
{
    size_t best = 0;
    for (size_t d = 0; d <= MAX_EDITS && best < n + m; d++) {
        for (size_t k = 0; k <= d; k++) {
            bool deletes = d && by_deletion(reach, d, k);
            size_t x = d ? *reach_of(reach, d - 1, k - deletes) + deletes : 0, y = x + d - 2 * k;
            for (; x < n && y < m && a[x].hash == b[y].hash; y++)
                x++;
            *reach_of(reach, d, k) = x;
            if (x <= n && y <= m && x + y > best) {
                best = x + y;
                *edits = d;
                *deletions = k;
            }
        }
    }
}

/* One character for each line: ' ' for one that stays, '-' and '+' for the others. */
static void edit_script(const struct line *a, size_t n, const struct line *b, size_t m,
                        struct clc_buffer *script)
{
    size_t *reach = calloc((MAX_EDITS + 1) * (MAX_EDITS + 2) / 2, sizeof *reach);
    script->failed |= !reach;
    while (n && m && !script->failed) {
        size_t d = 0, k = 0;
        search(a, n, b, m, reach, &d, &k);
        size_t x = *reach_of(reach, d, k), y = x + d - 2 * k, steps = x + d - k;
        repeat(script, ' ', steps);
        for (; d > 0 && !script->failed; d--) {
            bool deletes = by_deletion(reach, d, k);
            k -= deletes;
            script->data[script->size - steps + *reach_of(reach, d - 1, k) + d - 1 - k] =
                deletes ? '-' : '+';
        }
        a += x;
        n -= x;
        b += y;
        m -= y;
    }
    repeat(script, '-', n);
    repeat(script, '+', m);
    free(reach);
}

static bool is_shown(const char *script, size_t at)
{
    for (size_t i = at > CONTEXT ? at - CONTEXT : 0; i <= at + CONTEXT && script[i]; i++)
        if (script[i] != ' ')
            return true;
    return false;
}

static void start_hunk(const char *script, size_t at, const size_t next[2], struct clc_buffer *out)
{
    size_t old = 0, new = 0;
    for (; script[at] && is_shown(script, at); at++) {
        old += script[at] != '+';
        new += script[at] != '-';
    }
    clc_buffer_printf(out, "@@ -%zu,%zu +%zu,%zu @@\n", next[0] + (old > 0), old,
                      next[1] + (new > 0), new);
}

static void write_hunks(const struct text texts[2], const char *script, struct clc_buffer *out)
{
    size_t next[2] = {0, 0}, shown = 0;
    for (size_t at = 0; script[at]; at++) {
        size_t side = script[at] == '+';
        if (next[side] < texts[side].count && is_shown(script, at) && ++shown <= MAX_LINES) {
            if (at == 0 || !is_shown(script, at - 1))
                start_hunk(script, at, next, out);
            const struct line *line = &texts[side].lines[next[side]];
            size_t size = line->size - (line->size && line->text[line->size - 1] == '\r');
            bool cut = size > MAX_LINE_LENGTH;
            clc_buffer_printf(out, "%c%.*s%s\n", script[at], cut ? MAX_LINE_LENGTH : (int)size,
                              line->text, cut ? " ..." : "");
        }
        next[0] += script[at] != '+';
        next[1] += script[at] != '-';
    }
    if (shown > MAX_LINES)
        clc_buffer_printf(out, "\\ and %zu more lines\n", shown - MAX_LINES);
}

void diff_lines(const char *expected, const char *actual, struct clc_buffer *out)
{
    struct text texts[2] = {0};
    struct clc_buffer script = {0};
    split(expected, &texts[0]);
    split(actual, &texts[1]);
    edit_script(texts[0].lines, texts[0].count, texts[1].lines, texts[1].count, &script);
    write_hunks(texts, clc_buffer_text(&script), out);
    out->failed |= script.failed || texts[0].storage.failed || texts[1].storage.failed;
    clc_buffer_free(&script);
    clc_buffer_free(&texts[0].storage);
    clc_buffer_free(&texts[1].storage);
}
