#include "replay/reduce/outline.h"

#include "base/source/text.h"
#include "base/text/words.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define MAX_CONDITIONS 256

/* A piece lies within one line. Conditions belong to no part: they may cross declarations. */
enum role {
    CODE,
    IF,
    ELSE,
    ENDIF
};

struct piece {
    struct clc_bytes text;
    enum role role;
    size_t part;
};

struct reader {
    struct clc_outline *outline;
    bool open; /* a declaration has begun */
    size_t part, words;
    bool assigns;
    struct clc_bytes word; /* the latest outside all brackets */
    int depth, depths[MAX_CONDITIONS];
    size_t conditions;
};

static struct clc_bytes between(const char *start, const char *end)
{
    return (struct clc_bytes){(const uint8_t *)start, (size_t)(end - start)};
}

static struct clc_declaration *parts_of(const struct clc_outline *outline)
{
    return (void *)outline->parts.data;
}

static const struct piece *pieces_of(const struct clc_outline *outline, size_t *count)
{
    *count = outline->pieces.size / sizeof(struct piece);
    return (const void *)outline->pieces.data;
}

static void drop_comments(const char *at, struct clc_buffer *out)
{
    for (size_t length; (length = clc_token_length(at)); at += length) {
        bool comment = *at == '/' && length > 1;
        clc_buffer_append(out, comment ? " " : at, comment ? 1 : length);
    }
}

static size_t add_part(struct clc_outline *outline, struct clc_bytes name)
{
    struct clc_declaration part = {.name = name,
                                   .first = outline->pieces.size / sizeof(struct piece)};
    clc_buffer_append(&outline->parts, &part, sizeof part);
    return clc_outline_count(outline) - 1;
}

static void add_piece(struct clc_outline *outline, struct piece piece)
{
    if (piece.role == CODE && !outline->parts.failed)
        parts_of(outline)[piece.part].last = outline->pieces.size / sizeof piece;
    clc_buffer_append(&outline->pieces, &piece, sizeof piece);
}

static void read_directive(struct reader *reader, const char *line, const char *end)
{
    struct piece piece = {between(line, end),
                          .role = clc_directive_operand(line, "if ifdef ifndef") ? IF
                                  : clc_directive_operand(line, "elif else")     ? ELSE
                                  : clc_directive_operand(line, "endif")         ? ENDIF
                                                                                 : CODE};
    /* Each branch may open the same bracket. */
    if (piece.role == IF && reader->conditions++ < MAX_CONDITIONS)
        reader->depths[reader->conditions - 1] = reader->depth;
    else if (piece.role == ELSE && reader->conditions - 1 < MAX_CONDITIONS)
        reader->depth = reader->depths[reader->conditions - 1];
    else if (piece.role == ENDIF)
        reader->conditions -= reader->conditions > 0;
    const char *macro = clc_directive_operand(line, "define");
    if (piece.role == CODE)
        piece.part = add_part(reader->outline,
                              between(macro, macro ? macro + clc_identifier_length(macro) : NULL));
    add_piece(reader->outline, piece);
}

/* Returns whether the token ends its declaration. */
static bool read_token(struct reader *reader, const char *at, const char *end)
{
    static const char attribute[] = "__attribute";
    struct clc_declaration *part = &parts_of(reader->outline)[reader->part];
    if (reader->depth == 0 && !reader->assigns) {
        if (*at == '(' && reader->word.size) {
            part->function = true;
            part->name = reader->word;
        }
        reader->assigns = *at == '=';
        reader->word = (struct clc_bytes){0};
        if (clc_identifier_length(at) && !clc_starts_with(at, attribute)) {
            reader->word = between(at, end);
            reader->words++;
            part->name = part->function ? part->name : reader->word;
        }
    }
    reader->depth += !!strchr("({[", *at) - (strchr(")}]", *at) && reader->depth > 0);
    if (reader->depth > 0)
        return false;
    /* A macro that stands for whole declarations needs no semicolon. */
    char next = end[strspn(end, " \t\r")];
    if (*at == ')' && part->function && reader->words == 1 &&
        (next == ';' || (next == '\n' && end[strspn(end, " \t\r\n")] != '{'))) {
        *part = (struct clc_declaration){.first = part->first};
        return next != ';';
    }
    return *at == ';' || (*at == '}' && part->function && !reader->assigns);
}

static void read_code(struct reader *reader, const char *start, const char *line_end)
{
    for (const char *at = start, *end; at < line_end; at = end) {
        end = at + clc_token_length(at);
        if (isspace((unsigned char)*at))
            continue;
        if (!reader->open) {
            reader->part = add_part(reader->outline, (struct clc_bytes){0});
            reader->words = reader->word.size = reader->assigns = 0;
        }
        if (reader->outline->parts.failed)
            return;
        reader->open = !read_token(reader, at, end);
        if (!reader->open) {
            add_piece(reader->outline, (struct piece){between(start, end), CODE, reader->part});
            start = end;
        }
    }
    if (reader->open && start + strspn(start, " \t\r") < line_end)
        add_piece(reader->outline, (struct piece){between(start, line_end), CODE, reader->part});
}

clc_status clc_outline_read(struct clc_outline *outline, const char *source)
{
    struct reader reader = {.outline = outline};
    drop_comments(clc_skip_byte_order_mark(source), &outline->text);
    for (const char *line = clc_buffer_text(&outline->text); *line; line = clc_next_line(line)) {
        const char *end = line + clc_source_line_length(line);
        if (clc_is_directive(line))
            read_directive(&reader, line, end);
        else
            read_code(&reader, line, end);
    }
    return outline->text.failed || outline->pieces.failed || outline->parts.failed ? clc_no_memory()
                                                                                   : clc_ok();
}

void clc_outline_free(struct clc_outline *outline)
{
    clc_buffer_free(&outline->text);
    clc_buffer_free(&outline->pieces);
    clc_buffer_free(&outline->parts);
}

/* The parts that nothing has led to yet, by name, and those whose text is still to be read. */
struct usage {
    const struct clc_declaration **doubted;
    size_t doubted_count;
    const struct clc_declaration *parts;
    bool *unused;
    size_t *pending, pending_count;
};

static int compare_names(struct clc_bytes a, struct clc_bytes b)
{
    return a.size != b.size ? (a.size > b.size) - (a.size < b.size)
                            : memcmp(a.data, b.data, a.size);
}

static int by_name(const void *a, const void *b)
{
    return compare_names((*(const struct clc_declaration *const *)a)->name,
                         (*(const struct clc_declaration *const *)b)->name);
}

static void use_names(struct usage *usage, struct clc_bytes text)
{
    const char *at = (const char *)text.data;
    for (const char *stop = at + text.size, *end; at < stop; at = end) {
        end = at + clc_token_length(at);
        size_t low = 0;
        for (size_t high = usage->doubted_count; low < high;) {
            size_t middle = (low + high) / 2;
            if (compare_names(usage->doubted[middle]->name, between(at, end)) < 0)
                low = middle + 1;
            else
                high = middle;
        }
        for (; low < usage->doubted_count; low++) {
            size_t part = (size_t)(usage->doubted[low] - usage->parts);
            if (compare_names(usage->parts[part].name, between(at, end)) || !usage->unused[part])
                break;
            usage->unused[part] = false;
            usage->pending[usage->pending_count++] = part;
        }
    }
}

static void follow_names(const struct clc_outline *outline, struct usage *usage, const char *roots)
{
    size_t count;
    const struct piece *pieces = pieces_of(outline, &count);
    qsort(usage->doubted, usage->doubted_count, sizeof(struct clc_declaration *), by_name);
    use_names(usage, between(roots, roots + strlen(roots)));
    for (size_t i = 0; i < count; i++)
        if (pieces[i].role != CODE)
            use_names(usage, pieces[i].text);
    while (usage->pending_count) {
        size_t part = usage->pending[--usage->pending_count];
        for (size_t i = usage->parts[part].first; i <= usage->parts[part].last; i++)
            if (pieces[i].role == CODE && pieces[i].part == part)
                use_names(usage, pieces[i].text);
    }
}

clc_status clc_outline_drop_unused(const struct clc_outline *outline, const char *roots,
                                   bool only_functions, bool *dropped)
{
    size_t count = clc_outline_count(outline);
    struct usage usage = {.parts = parts_of(outline),
                          .doubted = calloc(count + 1, sizeof(struct clc_declaration *)),
                          .unused = calloc(count + 1, sizeof(bool)),
                          .pending = calloc(count + 1, sizeof(size_t))};
    bool enough = usage.doubted && usage.unused && usage.pending;
    for (size_t i = 0; enough && i < count; i++) {
        const struct clc_declaration *part = &usage.parts[i];
        if (dropped[i])
            continue;
        usage.unused[i] = part->name.size && (part->function || !only_functions);
        if (usage.unused[i])
            usage.doubted[usage.doubted_count++] = part;
        else
            usage.pending[usage.pending_count++] = i;
    }
    if (enough)
        follow_names(outline, &usage, roots);
    for (size_t i = 0; enough && i < count; i++)
        dropped[i] |= usage.unused[i];
    free(usage.doubted);
    free(usage.unused);
    free(usage.pending);
    return enough ? clc_ok() : clc_no_memory();
}

void clc_outline_write(const struct clc_outline *outline, const bool *dropped,
                       struct clc_buffer *out)
{
    size_t count, depth = 0, starts[MAX_CONDITIONS], code_end = 0;
    const struct piece *pieces = pieces_of(outline, &count);
    for (size_t i = 0; i < count; i++) {
        const struct piece *piece = &pieces[i];
        if (piece->role == CODE && dropped[piece->part])
            continue;
        if (piece->role == IF && depth++ < MAX_CONDITIONS)
            starts[depth - 1] = out->size;
        clc_buffer_append(out, piece->text.data, piece->text.size);
        clc_buffer_append(out, "\n", 1);
        if (piece->role == CODE)
            code_end = out->size;
        /* A condition over no code goes too. */
        if (piece->role == ENDIF && depth && --depth < MAX_CONDITIONS && code_end <= starts[depth])
            out->size = starts[depth];
    }
}
