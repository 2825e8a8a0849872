/* Compares what kernels printed. Work-items print in no fixed order, so lines are sorted; numbers
 * with a fraction or an exponent are compared under the rules for the name "printed". */
#include "analysis/diff/lineup.h"
#include "analysis/diff/state.h"
#include "base/sort.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* The group of the text that belongs to no pair of launches. */
#define POOL UINT64_MAX
#define MAX_SHOWN 200

struct text {
    struct clc_result result;
    const char *kernel;
    struct text *next;
};

struct group {
    uint64_t key;
    struct text *texts[2];
};

struct line {
    const struct text *text;
    const char *start;
    size_t size;
    uint64_t words; /* a hash of all but the numbers */
    const double *numbers;
    size_t number_count;
};

struct printing {
    struct diff *diff;
    struct clc_dictionary groups; /* by expected launch */
    struct clc_arena arena, scratch;
    struct clc_buffer lines[2], words, numbers;
    struct clc_launch_view view;
};

static bool was_heard(const struct clc_reader *reader)
{
    return !reader || process_of(reader)->keeps_results || *process_of(reader)->derived;
}

static bool mentions_printf(struct clc_reader *reader, const struct clc_build *build,
                            struct clc_arena *arena)
{
    const char *text;
    for (size_t i = 0; i <= build->include_count; i++)
        if (!clc_failed(clc_reader_text(reader, i ? &build->includes[i - 1].text : &build->source,
                                        arena, &text)) &&
            strstr(text, "printf"))
            return true;
    return false;
}

static clc_status unheard(const struct diff *diff, enum side side)
{
    return clc_fail(CLC_NOT_FOUND,
                    "%s was made before captures kept what kernels print; make it again",
                    diff->summary->names[side]);
}

/* The same code prints the same, for the same arguments and memory. */
clc_status diff_check_unheard(struct diff *diff, const struct clc_launch_view views[2])
{
    struct clc_reader *const *readers = diff->readers;
    if (was_heard(readers[EXPECTED]) && was_heard(readers[ACTUAL]))
        return clc_ok();
    struct clc_arena arena = {0};
    struct clc_build builds[2];
    struct signature signatures[2];
    bool known = true, prints = false;
    for (enum side side = EXPECTED; side <= ACTUAL; side++) {
        sign_launch(&views[side], "", &signatures[side]);
        known &= !clc_failed(clc_reader_find(readers[side], CLC_RECORD_BUILD,
                                             views[side].kernel.build, &arena, &builds[side]));
    }
    bool same = !known || (signatures[0].hashes[BY_SHAPE] == signatures[1].hashes[BY_SHAPE] &&
                           clc_hash_equal(builds[0].source.hash, builds[1].source.hash) &&
                           strcmp(builds[0].options, builds[1].options) == 0 &&
                           builds[0].include_count == builds[1].include_count);
    for (size_t i = 0; known && same && i < builds[0].include_count; i++)
        same = clc_hash_equal(builds[0].includes[i].text.hash, builds[1].includes[i].text.hash);
    for (enum side side = EXPECTED; !same && side <= ACTUAL; side++) {
        struct clc_printed printed;
        prints |= was_heard(readers[side])
                      ? !clc_failed(clc_reader_find(readers[side], CLC_RECORD_PRINTED,
                                                    views[side].launch.id, &arena, &printed))
                      : mentions_printf(readers[side], &builds[side], &arena);
    }
    clc_arena_free(&arena);
    return prints ? unheard(diff, was_heard(readers[EXPECTED])) : clc_ok();
}

static bool may_have_printed(struct printing *all, enum side side)
{
    struct clc_reader *reader = all->diff->readers[side];
    struct clc_build build;
    uint64_t id = 0;
    if (was_heard(reader))
        return reader && clc_reader_count(reader, CLC_RECORD_PRINTED);
    for (; clc_reader_next_id(reader, CLC_RECORD_BUILD, id, &id) && id < UINT64_MAX; id++) {
        clc_arena_reset(&all->scratch);
        if (!clc_failed(clc_reader_find(reader, CLC_RECORD_BUILD, id, &all->scratch, &build)) &&
            mentions_printf(reader, &build, &all->scratch))
            return true;
    }
    return false;
}

/* False where the text is not to be compared. */
static bool find_group(const struct printing *all, enum side side, bool mingled, uint64_t *key)
{
    const struct diff *diff = all->diff;
    const struct partner *partner = partner_of(diff, side, all->view.launch.id);
    *key = !partner || mingled ? POOL : side == EXPECTED ? all->view.launch.id : partner->id;
    if (diff->options->results)
        return diff_selects(diff, &all->view);
    if (partner)
        return partner->saved;
    /* A golden keeps the text of the launches that it leaves out. Any other is a finding already.
     */
    return !is_narrowed(diff) &&
           (is_excerpt(diff->readers[EXPECTED]) || is_excerpt(diff->readers[ACTUAL])) &&
           !is_partial(diff->readers[EXPECTED]) && !is_partial(diff->readers[ACTUAL]);
}

static clc_status gather(struct printing *all, enum side side, bool mingled)
{
    struct clc_results *results = all->diff->results[side];
    for (size_t i = results ? clc_results_count(results) : 0; i-- > 0;) {
        if (!clc_result_printed(clc_results_peek(results, i)))
            continue;
        struct text *text = clc_arena_array(&all->arena, 1, sizeof *text);
        uint64_t key;
        if (!text)
            return clc_no_memory();
        CLC_TRY(clc_results_get(results, i, &all->arena, &text->result));
        CLC_TRY(clc_piece_view(all->diff->readers[side], text->result.pieces, &all->view));
        if (!find_group(all, side, mingled, &key))
            continue;
        struct group *group = clc_dictionary_add(&all->groups, &key, sizeof key);
        if (!group || !(text->kernel = clc_arena_printf(&all->arena, "%s", all->view.kernel.name)))
            return clc_no_memory();
        group->key = key;
        text->next = group->texts[side];
        group->texts[side] = text;
    }
    return clc_ok();
}

/* The line is followed by a newline or a NUL. */
static clc_status parse_line(struct printing *all, struct line *line)
{
    clc_buffer_clear(&all->words);
    clc_buffer_clear(&all->numbers);
    for (const char *at = line->start, *end; at < line->start + line->size; at = end) {
        char *rest = NULL;
        bool starts = isdigit((unsigned char)at[*at == '-']) &&
                      (at == line->start || !isalnum((unsigned char)at[-1]));
        double number = starts ? strtod(at, &rest) : 0;
        end = starts ? rest : at + 1;
        bool real = starts && strspn(at, "-0123456789") < (size_t)(end - at) &&
                    !memchr(at, 'x', (size_t)(end - at));
        clc_buffer_append(&all->words, real ? "" : at, real ? 1 : (size_t)(end - at));
        clc_buffer_append(&all->numbers, &number, real ? sizeof number : 0);
    }
    line->words = clc_hash_bytes(all->words.data, all->words.size).low;
    line->number_count = all->numbers.size / sizeof(double);
    if (line->number_count)
        line->numbers = clc_arena_copy(&all->scratch, all->numbers.data, all->numbers.size);
    return all->words.failed || all->numbers.failed || (line->number_count && !line->numbers)
               ? clc_no_memory()
               : clc_ok();
}

static int by_words(const struct line *a, const struct line *b)
{
    return a->words != b->words
               ? (a->words > b->words) - (a->words < b->words)
               : (a->number_count > b->number_count) - (a->number_count < b->number_count);
}

static int by_line(const void *left, const void *right)
{
    const struct line *a = left, *b = right;
    int order = by_words(a, b);
    for (size_t i = 0; !order && i < a->number_count; i++)
        order = (a->numbers[i] > b->numbers[i]) - (a->numbers[i] < b->numbers[i]);
    order = order ? order : (a->size > b->size) - (a->size < b->size);
    return order ? order : memcmp(a->start, b->start, a->size);
}

static clc_status read_lines(struct printing *all, enum side side, const struct text *text)
{
    struct clc_buffer *lines = &all->lines[side];
    for (clc_buffer_clear(lines); text; text = text->next) {
        const struct clc_content *content = &text->result.content;
        char *start = clc_arena_array(&all->scratch, content->size + 1, 1);
        if (*text->result.reason)
            return clc_fail(CLC_NOT_FOUND, "in %s, %s", all->diff->summary->names[side],
                            text->result.reason);
        if (!start)
            return clc_no_memory();
        if (content->size)
            CLC_TRY(clc_reader_content(all->diff->readers[side], content, 0, content->size, start));
        for (const char *end = start + content->size; start < end;) {
            const char *newline = memchr(start, '\n', (size_t)(end - start));
            struct line line = {text, start, (size_t)((newline ? newline + 1 : end) - start),
                                0,    NULL,  0};
            CLC_TRY(parse_line(all, &line));
            clc_buffer_append(lines, &line, sizeof line);
            start += line.size;
        }
    }
    clc_sort(lines, sizeof(struct line), by_line);
    return clc_buffer_status(lines);
}

/* A line that has no partner is held against itself, to learn whether the rules ignore it. */
static clc_status excuse(struct printing *all, const struct line *const pair[2], bool *excused)
{
    static const double none;
    struct diff *diff = all->diff;
    struct clc_type type;
    const struct line *own = pair[EXPECTED] ? pair[EXPECTED] : pair[ACTUAL];
    const struct clc_side writer = {diff->readers[!pair[EXPECTED]], .view = &all->view};
    bool both = pair[EXPECTED] && pair[ACTUAL] && own->number_count;
    struct clc_piece_pair numbers = {.size = sizeof none * (both ? own->number_count : 1),
                                     .sides = (struct clc_side[]){writer, writer},
                                     .writer = &writer,
                                     .argument = -1,
                                     .name = "printed",
                                     .type = &type};
    for (enum side side = EXPECTED; side <= ACTUAL; side++) {
        numbers.data[side].bytes = both ? pair[side]->numbers : &none;
        numbers.data[side].content = clc_content_of(numbers.data[side].bytes, numbers.size);
    }
    clc_type_of_scalar(CLC_SCALAR_DOUBLE, 1, &type);
    CLC_TRY(clc_piece_view(writer.reader, own->text->result.pieces, &all->view));
    CLC_TRY(clc_compare_pieces(diff->options->comparer, &numbers, &diff->outputs));
    *excused = diff->outputs.ignored || (!diff->outputs.count && !diff->outputs.identical);
    diff->summary->tolerated |= *excused;
    return clc_ok();
}

static void blame(struct printing *all, enum side side, const struct line *line,
                  struct finding *finding)
{
    if (!line || finding->values[side])
        return;
    size_t size = line->size - (line->start[line->size - 1] == '\n');
    finding->values[side] = clc_arena_printf(
        &all->scratch, "%.*s", (int)(size < MAX_SHOWN ? size : MAX_SHOWN), line->start);
    finding->writers[side] = (struct writer){.known = true,
                                             .by = CLC_BY_LAUNCH,
                                             .kernel = line->text->kernel,
                                             .id = line->text->result.pieces->launch,
                                             .argument = -1};
    finding->kind = FINDING_DIFFERS;
}

static clc_status compare_lines(struct printing *all, const struct group *group,
                                struct finding *finding)
{
    const struct line *next[2];
    size_t left[2];
    for (enum side side = EXPECTED; side <= ACTUAL; side++) {
        CLC_TRY(read_lines(all, side, group->texts[side]));
        next[side] = (const struct line *)all->lines[side].data;
        left[side] = all->lines[side].size / sizeof(struct line);
    }
    while (left[EXPECTED] || left[ACTUAL]) {
        int order = !left[ACTUAL] ? -1 : !left[EXPECTED] ? 1 : by_words(next[0], next[1]);
        const struct line *const pair[] = {order <= 0 ? next[0] : NULL,
                                           order >= 0 ? next[1] : NULL};
        bool excused = !order && !by_line(next[0], next[1]);
        if (!excused)
            CLC_TRY(excuse(all, pair, &excused));
        for (enum side side = EXPECTED; side <= ACTUAL; side++) {
            blame(all, side, excused ? NULL : pair[side], finding);
            if (pair[side]) {
                next[side]++;
                left[side]--;
            }
        }
    }
    return clc_ok();
}

static clc_status compare_group(struct printing *all, const struct group *group)
{
    struct diff *diff = all->diff;
    const struct text *expected = group->texts[EXPECTED], *actual = group->texts[ACTUAL];
    const struct text *own = expected ? expected : actual;
    for (enum side side = EXPECTED; side <= ACTUAL; side++)
        if (!group->texts[side] && is_partial(diff->readers[side]))
            return clc_ok();
    struct finding finding = {.subject = OF_PRINTED,
                              .as_launch = diff->options->results,
                              .id = own->result.pieces->launch,
                              .actual_id = (actual ? actual : own)->result.pieces->launch,
                              .kernel = own->kernel,
                              .cause = CAUSE_UNKNOWN};
    while (expected && actual && !*expected->result.reason && !*actual->result.reason &&
           clc_content_equal(&expected->result.content, &actual->result.content)) {
        expected = expected->next;
        actual = actual->next;
    }
    clc_arena_reset(&all->scratch);
    clc_status status = expected || actual ? compare_lines(all, group, &finding) : clc_ok();
    if (clc_failed(status))
        return diff_give_up(diff, &finding, status);
    const struct writer *blamed = &finding.writers[!finding.writers[EXPECTED].known];
    if (blamed->known) {
        finding.kernel = blamed->kernel;
        finding.id = blamed->id;
        finding.actual_id =
            finding.writers[ACTUAL].known ? finding.writers[ACTUAL].id : finding.actual_id;
    }
    diff->results_judged++;
    return diff_report(diff, &finding);
}

static clc_status compare_groups(struct printing *all)
{
    struct diff *diff = all->diff;
    bool mingled = false;
    for (enum side side = EXPECTED; side <= ACTUAL; side++) {
        if (!was_heard(diff->readers[side]))
            return diff->options->results &&
                           (may_have_printed(all, EXPECTED) || may_have_printed(all, ACTUAL))
                       ? diff_trouble(diff, unheard(diff, side))
                       : clc_ok();
        for (size_t i = 0; diff->results[side] && i < clc_results_count(diff->results[side]); i++)
            mingled |= clc_results_peek(diff->results[side], i)->kind == CLC_RESULT_LINES;
    }
    CLC_TRY(gather(all, EXPECTED, mingled));
    CLC_TRY(gather(all, ACTUAL, mingled));
    clc_dictionary_sort(&all->groups, clc_by_first_number);
    for (size_t i = 0; i < all->groups.count; i++)
        CLC_TRY(compare_group(all, clc_dictionary_at(&all->groups, i)));
    return clc_ok();
}

clc_status diff_printed(struct diff *diff)
{
    struct printing all = {.diff = diff, .groups.value_size = sizeof(struct group)};
    clc_status status = compare_groups(&all);
    clc_dictionary_free(&all.groups);
    clc_arena_free(&all.arena);
    clc_arena_free(&all.scratch);
    clc_buffer_free(&all.lines[EXPECTED]);
    clc_buffer_free(&all.lines[ACTUAL]);
    clc_buffer_free(&all.words);
    clc_buffer_free(&all.numbers);
    clc_launch_free(&all.view);
    return status;
}
