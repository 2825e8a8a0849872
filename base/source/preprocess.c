#include "base/source/preprocess.h"

#include "base/source/macros.h"
#include "base/source/search.h"
#include "base/source/text.h"

#include <stdlib.h>
#include <string.h>

#define MAX_DEPTH 200
#define MAX_MIB 128

/* From #if to #endif. */
struct group {
    enum clc_truth taken;  /* whether an earlier branch was */
    enum clc_truth branch; /* whether this one is */
    size_t changes;        /* how many there were at its start */
    bool is_header;        /* read before or now, so the guards that it sets are sure either way */
    struct group *outer;
};

/* The macro that empties a header when it is included again. */
struct guard {
    const char *name; /* or NULL */
    const char *once; /* stands for its #pragma once, or NULL */
};

struct walk {
    struct clc_tree *tree;
    struct clc_preprocessing wanted;
    struct clc_pool pool;
    struct clc_macros macros;
    struct clc_names *guards;  /* by identity */
    struct clc_buffer changes; /* of struct clc_macro *: those that unsure branches have set */
    size_t read, unsure_branches;
    unsigned depth, numbered;
    bool keeps_lines; /* the flat source must give __LINE__ its old values */
    const char *failure;
};

static enum clc_truth is_defined(void *context, const char *name)
{
    const struct walk *walk = context;
    const struct clc_macro *macro = clc_macro_find(&walk->macros, name);
    return macro ? macro->defined
                 : clc_is_predefined(name, walk->tree->options, walk->wanted.extensions);
}

static void set_macro(struct walk *walk, const char *text, enum clc_truth defined)
{
    struct clc_macro *macro = clc_macro_set(&walk->macros, text, defined);
    if (macro && walk->unsure_branches)
        clc_buffer_append(&walk->changes, (const void *)&macro, sizeof(void *));
}

static void start_branch(struct walk *walk, struct group *group, enum clc_truth condition)
{
    enum clc_truth free = CLC_YES - group->taken;
    group->branch = condition < free ? condition : free;
    group->taken = condition > group->taken ? condition : group->taken;
    group->changes = walk->changes.size;
    walk->unsure_branches += group->branch == CLC_MAYBE;
}

/* What an unsure branch defines holds within it, and is unsure after it. */
static void end_branch(struct walk *walk, const struct group *group)
{
    if (group->branch != CLC_MAYBE)
        return;
    struct clc_macro **changed = (struct clc_macro **)(void *)walk->changes.data;
    for (size_t i = group->changes / sizeof(void *); i < walk->changes.size / sizeof(void *); i++)
        if (!group->is_header || !changed[i]->is_guard)
            changed[i]->defined = CLC_MAYBE;
    if (--walk->unsure_branches == 0)
        walk->changes.size = 0;
}

/* The condition with its macros expanded and each __has_include answered; `asks` if it had one. */
static const char *answer(struct walk *walk, struct clc_tree_file *file, const char *text,
                          bool *asks)
{
    struct clc_buffer out = {0};
    clc_macros_apply(&walk->macros, text, false, &out);
    for (const char *at = clc_pool_take(&walk->pool, &out), *end; *at; at = end) {
        const char *open = clc_next_token(at);
        struct clc_wanted wanted = {.from = file,
                                    .next = clc_token_among(at, "__has_include_next")};
        struct clc_tree_file *found[2];
        bool is_question = (wanted.next || clc_token_among(at, "__has_include")) && *open == '(';
        if (is_question && (end = clc_past_brackets(open)) &&
            clc_wanted_parse(&walk->pool, open + 1, &wanted)) {
            clc_buffer_printf(&out, "%d", clc_tree_resolve(walk->tree, &wanted, found) != 0);
            *asks = true;
            continue;
        }
        if (is_question && walk->wanted.flat)
            walk->failure = "it is not known which header __has_include asks for";
        end = at + clc_token_length(at);
        clc_buffer_append(&out, at, (size_t)(end - at));
    }
    return clc_pool_take(&walk->pool, &out);
}

/* Follows a conditional directive. Returns a line to stand for it, or NULL. */
static const char *branch(struct walk *walk, struct clc_tree_file *file, struct clc_directive line,
                          struct group **groups)
{
    struct group *group = *groups;
    if (line.name[0] == 'i') {
        if (!(group = clc_pool_new(&walk->pool, 1, sizeof *group)))
            return NULL;
        group->taken = *groups && (*groups)->branch == CLC_NO ? CLC_YES : CLC_NO;
        group->outer = *groups;
        *groups = group;
    }
    if (!group)
        return NULL;
    end_branch(walk, group);
    if (clc_token_among(line.name, "endif")) {
        *groups = group->outer;
        return NULL;
    }
    enum clc_truth condition = CLC_YES;
    const char *text = NULL;
    bool asks = false;
    if (strstr(line.name, "def"))
        condition = strstr(line.name, "ndef") ? CLC_YES - is_defined(walk, line.rest)
                                              : is_defined(walk, line.rest);
    else if (!clc_token_among(line.name, "else") && group->taken != CLC_YES)
        condition = clc_condition(text = answer(walk, file, line.rest, &asks), is_defined, walk);
    start_branch(walk, group, condition);
    return asks ? clc_pool_printf(&walk->pool, "#%s %s\n", line.name, text) : NULL;
}

static bool is_once(const char *line)
{
    const char *pragma = clc_directive_operand(line, "pragma");
    return pragma && clc_token_among(pragma, "once");
}

static const struct guard *find_guard(struct walk *walk, const struct clc_tree_file *file)
{
    const char *key = *file->identity ? file->identity : file->path;
    struct guard *guard = clc_name_find(walk->guards, key, strlen(key));
    if (guard || !(guard = clc_pool_new(&walk->pool, 1, sizeof *guard)))
        return guard;
    clc_name_add(&walk->pool, &walk->guards, key, strlen(key), guard);
    guard->name = clc_include_guard(file->text, walk->pool.arena);
    for (const char *line = file->text; *line && !guard->once; line = clc_next_line(line))
        if (is_once(line))
            guard->once = clc_pool_printf(&walk->pool, "INCLUDED_ONCE_%u", ++walk->numbered);
    const char *names[] = {guard->name, guard->once};
    for (size_t i = 0; i < CLC_COUNT(names); i++) {
        struct clc_macro *macro = names[i] ? clc_macro_find(&walk->macros, names[i]) : NULL;
        if (macro || (names[i] && (macro = clc_macro_set(&walk->macros, names[i], CLC_NO))))
            macro->is_guard = true;
    }
    return guard;
}

static void emit(struct walk *walk, const char *format, const char *text)
{
    if (walk->wanted.flat)
        clc_buffer_printf(walk->wanted.flat, format, text, text);
}

// NOLINTBEGIN(misc-no-recursion): MAX_DEPTH bounds it.
static void read_lines(struct walk *walk, struct clc_tree_file *file, const char *once);

static void read_header(struct walk *walk, struct clc_tree_file *file)
{
    const struct guard *guard = find_guard(walk, file);
    file->opened |= !walk->wanted.code;
    file->surely_opened |= !walk->wanted.code && !walk->unsure_branches;
    if (!guard)
        return;
    enum clc_truth by_name = guard->name ? is_defined(walk, guard->name) : CLC_NO;
    enum clc_truth by_once = guard->once ? is_defined(walk, guard->once) : CLC_NO;
    struct group first = {.is_header = true};
    start_branch(walk, &first, CLC_YES - (by_name > by_once ? by_name : by_once));
    if (first.branch == CLC_NO)
        return;
    if (guard->name)
        set_macro(walk, guard->name, CLC_NO);
    const char *name = basename(file->path);
    name = clc_pool_copy(&walk->pool, name, strcspn(name, "*\\\r\n"));
    emit(walk, "/* start of %s */\n", name);
    if (guard->once)
        emit(walk, "#ifndef %s\n", guard->once);
    read_lines(walk, file, guard->once);
    if (guard->once)
        emit(walk, "#endif /* %s */\n", guard->once);
    emit(walk, "/* end of %s */\n", name);
    end_branch(walk, &first);
}

struct candidates {
    struct walk *walk;
    struct clc_wanted wanted;
    struct clc_buffer files; /* of struct clc_tree_file * */
};

static void add_candidates(void *context, const char *operand)
{
    struct candidates *all = context;
    struct clc_tree_file *found[2];
    size_t count = clc_wanted_parse(&all->walk->pool, operand, &all->wanted)
                       ? clc_tree_resolve(all->walk->tree, &all->wanted, found)
                       : 0;
    for (size_t i = 0; i < count; i++)
        if (!all->files.size ||
            !memmem(all->files.data, all->files.size, (const void *)&found[i], sizeof(void *)))
            clc_buffer_append(&all->files, (const void *)&found[i], sizeof(void *));
}

/* False where no recorded header answers to it. */
static bool include(struct walk *walk, struct clc_tree_file *from, struct clc_directive line)
{
    struct candidates all = {
        .walk = walk, .wanted = {.from = from, .next = clc_token_among(line.name, "include_next")}};
    if (clc_identifier_length(line.rest))
        clc_macros_apply_each(&walk->macros, line.rest, add_candidates, &all);
    else
        add_candidates(&all, line.rest);
    size_t count = all.files.size / sizeof(void *);
    if (count > 1 && walk->wanted.flat)
        walk->failure = clc_pool_printf(&walk->pool,
                                        "it depends on the runtime which header this means: #%s %s",
                                        line.name, line.rest);
    if (!count && all.wanted.quoted && !walk->unsure_branches && walk->wanted.flat &&
        !strstr(all.wanted.name, "opencl-c"))
        walk->failure = clc_pool_printf(&walk->pool, "the capture lacks the header %s", line.rest);
    for (size_t i = 0; i < count; i++) {
        struct group group = {0};
        start_branch(walk, &group, count > 1 ? CLC_MAYBE : CLC_YES);
        read_header(walk, ((struct clc_tree_file **)(void *)all.files.data)[i]);
        end_branch(walk, &group);
    }
    walk->pool.failed |= all.files.failed;
    clc_buffer_free(&all.files);
    return count;
}

/* Returns what stands for the directive in the flat source, or NULL if it stays. */
static const char *obey(struct walk *walk, struct clc_tree_file *file, const char *text,
                        const char *once, struct group **groups)
{
    struct clc_directive line = {"", ""};
    bool active = !*groups || (*groups)->branch != CLC_NO, pragma_once = once && is_once(text);
    walk->pool.failed |= !clc_directive_next(&text, walk->pool.arena, &line);
    if (walk->pool.failed)
        return NULL;
    if (clc_token_among(line.name, "if ifdef ifndef elif elifdef elifndef else endif"))
        return branch(walk, file, line, groups);
    if (active && (pragma_once || clc_token_among(line.name, "define undef")))
        set_macro(walk, pragma_once ? once : line.rest, line.name[0] == 'u' ? CLC_NO : CLC_YES);
    if (pragma_once)
        return clc_pool_printf(&walk->pool, "#define %s\n", once);
    if (!clc_token_among(line.name, "include include_next import"))
        return NULL;
    return !active ? CLC_LEFT_OUT : include(walk, file, line) ? "" : NULL;
}

static unsigned long number_after(const char *line, const char *next, unsigned long number,
                                  bool active)
{
    const char *set = clc_directive_operand(line, "line");
    if (set && active)
        return strtoul(set, NULL, 10);
    for (; line < next; line++)
        number += line[0] == '\n' || (line[0] == '\r' && line[1] != '\n');
    return number;
}

static void read_lines(struct walk *walk, struct clc_tree_file *file, const char *once)
{
    struct group *groups = NULL;
    unsigned long number = 1;
    walk->read += strlen(file->text) + 64;
    if (++walk->depth > MAX_DEPTH || walk->read > (size_t)MAX_MIB << 20)
        walk->failure = clc_pool_printf(
            &walk->pool, "the source's headers nest over %d deep, or come to over %d MiB",
            MAX_DEPTH, MAX_MIB);
    for (const char *line = file->text, *next; *line && !walk->failure; line = next) {
        const char *instead = NULL;
        next = clc_next_line(line);
        if (walk->keeps_lines)
            clc_buffer_printf(walk->wanted.flat, "#line %lu\n", number);
        if (clc_is_directive(line)) {
            instead = obey(walk, file, line, once, &groups);
        } else {
            while (*next && !clc_is_directive(next))
                next = clc_next_line(next);
            if (walk->wanted.code && (!groups || groups->branch != CLC_NO))
                clc_macros_apply(&walk->macros,
                                 clc_pool_printf(&walk->pool, "%.*s\n", (int)(next - line), line),
                                 true, walk->wanted.code);
        }
        if (walk->keeps_lines)
            number = number_after(line, next, number, !groups || groups->branch != CLC_NO);
        if (instead)
            emit(walk, "%s", instead);
        else if (walk->wanted.flat)
            clc_buffer_printf(walk->wanted.flat, "%.*s%s", (int)(next - line), line,
                              *next || next[-1] == '\n' ? "" : "\n");
    }
    for (; groups; groups = groups->outer)
        end_branch(walk, groups);
    walk->depth--;
}
// NOLINTEND(misc-no-recursion)

static bool mentions(const struct clc_tree *tree, const char *word)
{
    for (const struct clc_tree_file *file = tree->source.next; file; file = file->next)
        if (strstr(file->text, word))
            return true;
    return strstr(tree->source.text, word) || strstr(tree->options, word);
}

clc_status clc_tree_preprocess(struct clc_tree *tree, struct clc_preprocessing wanted)
{
    struct clc_arena arena = {0};
    struct walk walk = {
        .tree = tree, .wanted = wanted, .pool = {.arena = &arena}, .macros = {.pool = &walk.pool}};
    clc_macros_take_options(&walk.macros, wanted.known ? wanted.known : "", CLC_YES);
    clc_macros_take_options(&walk.macros, tree->options, CLC_YES);
    walk.keeps_lines =
        wanted.flat && (mentions(tree, "__LINE__") || mentions(tree, "__builtin_LINE"));
    if (wanted.flat && tree->source.next && mentions(tree, "__INCLUDE_LEVEL__"))
        walk.failure = "its source uses __INCLUDE_LEVEL__, which one file cannot give";
    read_lines(&walk, &tree->source, NULL);
    if (walk.macros.exhausted)
        walk.failure = "the source's macros are too intricate to follow";
    walk.pool.failed |=
        tree->pool.failed || walk.changes.failed || (wanted.flat && wanted.flat->failed);
    clc_status status = walk.failure && !walk.pool.failed
                            ? clc_fail(CLC_UNSUPPORTED, "%s", walk.failure)
                            : clc_pool_status(&walk.pool);
    for (struct clc_tree_file *file = &tree->source; file && !wanted.code; file = file->next)
        file->opened |= clc_failed(status);
    clc_buffer_free(&walk.changes);
    clc_arena_free(&arena);
    return status;
}
