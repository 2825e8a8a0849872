#include "analysis/diff/changes.h"

#include "analysis/compare/pointers.h"
#include "analysis/share/private.h"
#include "analysis/source/includes.h"
#include "base/text/build_options.h"
#include "base/text/human.h"

#include <inttypes.h>
#include <string.h>
#include <utlist.h>

#define MAX_LINK_DEPTH 4
#define MAX_SHOWN_BYTES 256
#define MAX_SHOWN_WORDS 4

static const char *keep(struct changes *changes, const char *text)
{
    const char *copy = text ? clc_arena_copy(&changes->arena, text, strlen(text)) : NULL;
    changes->failed |= text && !copy;
    return copy;
}

static void append(struct changes *changes, const char *what, const char *expected,
                   const char *actual, const char *diff)
{
    struct change *change = clc_arena_array(&changes->arena, 1, sizeof *change);
    changes->failed |= !change;
    if (!change)
        return;
    *change = (struct change){keep(changes, what), keep(changes, expected), keep(changes, actual),
                              keep(changes, diff), NULL};
    LL_APPEND(changes->first, change);
}

static void check(struct changes *changes, const char *what, const char *expected,
                  const char *actual)
{
    if (strcmp(expected, actual) != 0)
        append(changes, what, expected, actual, NULL);
}

/* Loads the record of one kind that each side names. */
static clc_status find_both(struct changes *changes, const struct clc_side sides[2],
                            enum clc_kind kind, const uint64_t ids[2], void *expected, void *actual)
{
    CLC_TRY(clc_reader_find(sides[0].reader, kind, ids[0], &changes->arena, expected));
    return clc_reader_find(sides[1].reader, kind, ids[1], &changes->arena, actual);
}

static clc_status check_text(struct changes *changes, const struct clc_side sides[2],
                             const char *what, struct clc_text expected, struct clc_text actual)
{
    struct clc_hash key[] = {expected.hash, actual.hash};
    if (expected.size == actual.size && (!expected.size || clc_hash_equal(key[0], key[1])))
        return clc_ok();
    if (clc_dictionary_find(&changes->diffed, key, sizeof key)) {
        append(changes, what, NULL, NULL, NULL);
        return clc_ok();
    }
    const char *texts[2];
    CLC_TRY(clc_reader_text(sides[0].reader, &expected, &changes->arena, &texts[0]));
    CLC_TRY(clc_reader_text(sides[1].reader, &actual, &changes->arena, &texts[1]));
    struct clc_buffer diff = {0};
    for (size_t i = 0; i < 2; i++)
        texts[i] =
            clc_public_source(clc_reader_info(sides[i].reader)->process, texts[i], &changes->arena);
    diff_lines(texts[0], texts[1], &diff);
    append(changes, what, NULL, NULL, clc_buffer_text(&diff));
    changes->failed |= diff.failed || !clc_dictionary_add(&changes->diffed, key, sizeof key);
    clc_buffer_free(&diff);
    return clc_ok();
}

static clc_status check_includes(struct changes *changes, const struct clc_side sides[2],
                                 const struct clc_build builds[2])
{
    for (size_t i = 0; i < builds[0].include_count; i++) {
        const struct clc_include *mine = &builds[0].includes[i];
        for (size_t j = 0; j < builds[1].include_count; j++) {
            const struct clc_include *theirs =
                &builds[1].includes[(i + j) % builds[1].include_count];
            if (strcmp(mine->name, theirs->name) != 0)
                continue;
            if (clc_include_left_out(mine) || clc_include_left_out(theirs))
                break;
            const char *what =
                clc_arena_printf(&changes->arena, "header %s",
                                 *mine->name == '/' ? basename(mine->name) : mine->name);
            CLC_TRY(check_text(changes, sides, what ? what : "header", mine->text, theirs->text));
            break;
        }
    }
    return clc_ok();
}

static void describe_bytes(struct clc_bytes bytes, struct clc_buffer *out)
{
    for (size_t i = 0; i < bytes.size && i < MAX_SHOWN_BYTES; i++)
        clc_buffer_printf(out, "%s%02x", i ? " " : "", bytes.data[i]);
    if (bytes.size > MAX_SHOWN_BYTES)
        clc_buffer_printf(out, " ... (hash %016" PRIx64 ")",
                          clc_hash_bytes(bytes.data, bytes.size).low);
}

/* What a program is made of, other than text. */
static void describe_code(const struct clc_build *build, struct clc_buffer *out)
{
    static const char *const origins[] = {"source", "IL", "binary", "built-in", "linked"};
    const struct clc_content *code = build->origin == CLC_ORIGIN_BINARY && build->result_count
                                         ? &build->results[0].binary
                                         : &build->il;
    clc_buffer_printf(out, "%s", build->origin < CLC_COUNT(origins) ? origins[build->origin] : "?");
    if (code->size)
        clc_buffer_printf(out, " with hash %016" PRIx64, code->root.hash.low);
    if (build->input_count)
        clc_buffer_printf(out, " from %zu parts", build->input_count);
    for (size_t i = 0; i < build->constant_count; i++) {
        clc_buffer_printf(out, ", constant %" PRIu32 " = ", build->constants[i].id);
        describe_bytes(build->constants[i].value, out);
    }
}

static void check_buffers(struct changes *changes, const char *what, struct clc_buffer texts[2])
{
    check(changes, what, clc_buffer_text(&texts[0]), clc_buffer_text(&texts[1]));
    clc_buffer_free(&texts[0]);
    clc_buffer_free(&texts[1]);
}

static clc_status check_build(struct changes *changes, const struct clc_side sides[2],
                              const uint64_t ids[2], unsigned depth)
{
    struct clc_build builds[2];
    struct clc_buffer texts[2] = {0};
    if (!ids[0] || !ids[1] || depth > MAX_LINK_DEPTH)
        return clc_ok();
    CLC_TRY(find_both(changes, sides, CLC_RECORD_BUILD, ids, &builds[0], &builds[1]));
    if (builds[0].origin == builds[1].origin)
        CLC_TRY(check_text(changes, sides, "source", builds[0].source, builds[1].source));
    CLC_TRY(check_includes(changes, sides, builds));
    for (size_t i = 0; i < 2; i++) {
        clc_build_options_without_folders(builds[i].options, &texts[i]);
        while (texts[i].size && texts[i].data[texts[i].size - 1] == ' ')
            texts[i].size--;
    }
    const char *options[2];
    for (size_t i = 0; i < 2; i++)
        options[i] = clc_public_text(clc_reader_info(sides[i].reader)->process,
                                     clc_buffer_text(&texts[i]), &changes->arena);
    if (strcmp(options[0], options[1]) != 0)
        append(changes, "build options", options[0], options[1], NULL);
    else if (strcmp(clc_buffer_text(&texts[0]), clc_buffer_text(&texts[1])) != 0)
        append(changes, "a folder in the build options", NULL, NULL, NULL);
    for (size_t i = 0; i < 2; i++)
        clc_buffer_clear(&texts[i]);
    describe_code(&builds[0], &texts[0]);
    describe_code(&builds[1], &texts[1]);
    check_buffers(changes, "program", texts);
    for (size_t i = 0; i < builds[0].input_count && i < builds[1].input_count; i++)
        CLC_TRY(check_build(changes, sides, (uint64_t[]){builds[0].inputs[i], builds[1].inputs[i]},
                            depth + 1));
    return clc_ok();
}

static void describe_argument(struct changes *changes, const struct clc_side *side,
                              const struct clc_argument *argument, struct clc_buffer *out)
{
    struct clc_type type;
    if (!argument) {
        clc_buffer_printf(out, "none");
    } else if (argument->kind == CLC_ARGUMENT_VALUE) {
        clc_argument_type(&changes->types, side->reader, side->view,
                          (size_t)(argument - side->view->launch.arguments), &type);
        if (clc_type_known(&type))
            clc_item_format(&type, argument->value.data, out);
        else
            describe_bytes(argument->value, out);
    } else if (argument->sampler) {
        clc_buffer_printf(out, "sampler with %s coordinates, addressing 0x%x and filter 0x%x",
                          argument->sampler->normalized ? "normalized" : "pixel",
                          argument->sampler->addressing, argument->sampler->filter);
    } else if (argument->kind == CLC_ARGUMENT_NULL) {
        clc_buffer_printf(out, "NULL");
    } else {
        clc_buffer_printf(out, "%s", clc_human_plural(argument->size, "byte", "bytes").text);
        if (argument->offset)
            clc_buffer_printf(out, " at offset %" PRIu64, argument->offset);
    }
}

static bool same_value(const struct clc_argument *a, const struct clc_argument *b)
{
    return a->value.size && a->value.size == b->value.size &&
           memcmp(a->value.data, b->value.data, a->value.size) == 0;
}

static bool is_address(const uint8_t *bytes)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word >> 44 && !(word >> 47);
}

/* A struct of no known type holds addresses, and junk in its padding. Of the other words that
 * differ, this names the first few. */
static void check_struct(struct changes *changes, size_t index, const struct clc_bytes values[2])
{
    struct clc_buffer texts[2] = {0};
    for (size_t at = 0, shown = 0; at < values->size && shown < MAX_SHOWN_WORDS; at += 4) {
        size_t size = values->size - at < 4 ? values->size - at : 4, word = at - at % 8;
        if (memcmp(values[0].data + at, values[1].data + at, size) == 0 ||
            (word + 8 <= values->size && is_address(values[0].data + word) &&
             is_address(values[1].data + word)))
            continue;
        for (size_t i = 0; i < 2; i++) {
            clc_buffer_printf(&texts[i], "%s+%zu: ", shown ? ", " : "", at);
            describe_bytes((struct clc_bytes){values[i].data + at, size}, &texts[i]);
        }
        shown++;
    }
    const char *what =
        clc_arena_printf(&changes->arena, "argument %zu (or only its padding)", index);
    check_buffers(changes, what ? what : "argument", texts);
}

static void check_arguments(struct changes *changes, const struct clc_side sides[2])
{
    const struct clc_launch_view *view = sides[0].view, *other = sides[1].view;
    check(changes, "number of arguments", clc_human_count(view->launch.argument_count).text,
          clc_human_count(other->launch.argument_count).text);
    for (size_t i = 0; i < view->launch.argument_count; i++) {
        const struct clc_argument *own = &view->launch.arguments[i],
                                  *partner = clc_partner_argument(view, i, other);
        if (partner && same_value(own, partner))
            continue;
        bool pools = partner && clc_launch_uses_pools(&view->launch);
        /* Where an array lies in a pool is no part of a launch's meaning. */
        if (pools && own->allocation && partner->allocation)
            continue;
        if (pools && own->value.size > sizeof(uint64_t) && own->value.size == partner->value.size) {
            check_struct(changes, i, (struct clc_bytes[]){own->value, partner->value});
            continue;
        }
        struct clc_buffer texts[2] = {0};
        const char *name = clc_launch_parameter(view, i)->name;
        const char *what = *name ? clc_arena_printf(&changes->arena, "argument %zu (%s)", i, name)
                                 : clc_arena_printf(&changes->arena, "argument %zu", i);
        describe_argument(changes, &sides[0], own, &texts[0]);
        describe_argument(changes, &sides[1], partner, &texts[1]);
        check_buffers(changes, what ? what : "argument", texts);
    }
}

static struct clc_human local_size(const struct clc_launch *launch)
{
    return launch->local[0] ? clc_human_shape(launch->local, launch->dimensions)
                            : (struct clc_human){"the driver's choice"};
}

static void check_ranges(struct changes *changes, const struct clc_launch *a,
                         const struct clc_launch *b)
{
    check(changes, "global size", clc_human_shape(a->global, a->dimensions).text,
          clc_human_shape(b->global, b->dimensions).text);
    check(changes, "local size", local_size(a).text, local_size(b).text);
    check(changes, "global offset", clc_human_shape(a->offset, a->dimensions).text,
          clc_human_shape(b->offset, a->dimensions).text);
}

static clc_status check_device(struct changes *changes, const struct clc_side sides[2])
{
    struct clc_device devices[2];
    struct clc_platform platforms[2];
    uint64_t ids[] = {sides[0].view->launch.device, sides[1].view->launch.device};
    if (!ids[0] || !ids[1])
        return clc_ok();
    CLC_TRY(find_both(changes, sides, CLC_RECORD_DEVICE, ids, &devices[0], &devices[1]));
    check(changes, "device", devices[0].name, devices[1].name);
    check(changes, "driver", devices[0].driver, devices[1].driver);
    if (!devices[0].platform || !devices[1].platform)
        return clc_ok();
    CLC_TRY(find_both(changes, sides, CLC_RECORD_PLATFORM,
                      (uint64_t[]){devices[0].platform, devices[1].platform}, &platforms[0],
                      &platforms[1]));
    check(changes, "platform", platforms[0].name, platforms[1].name);
    check(changes, "platform version", platforms[0].version, platforms[1].version);
    return clc_ok();
}

clc_status changes_find(struct changes *changes, const struct clc_side sides[2])
{
    const struct clc_launch_view *expected = sides[0].view, *actual = sides[1].view;
    clc_arena_reset(&changes->arena);
    changes->first = NULL;
    changes->diffed.value_size = 1;
    CLC_TRY(
        check_build(changes, sides, (uint64_t[]){expected->kernel.build, actual->kernel.build}, 0));
    check_arguments(changes, sides);
    check_ranges(changes, &expected->launch, &actual->launch);
    CLC_TRY(check_device(changes, sides));
    return changes->failed ? clc_no_memory() : clc_ok();
}

void changes_free(struct changes *changes)
{
    clc_arena_free(&changes->arena);
    clc_types_free(&changes->types);
    clc_dictionary_free(&changes->diffed);
}
