#include "capture/launch/declared.h"

#include "base/dictionary.h"
#include "base/source/preprocess.h"
#include "base/source/text.h"
#include "capture/core/object.h"

enum {
    MAX_ALIASES = 8 /* in a row */
};

static PER_PROCESS struct clc_dictionary types; /* locked; by kernel and argument */

static const struct clc_label_type *resolve(const char *code, const char *name, unsigned depth);

static const struct clc_label_type *scalar_named(const char *name, size_t length)
{
    static const char *const labels[] = {
        "float32", "float64", "float16", "bfloat16", "float8_e4m3fn", "float8_e5m2", "int8",
        "int16",   "int32",   "int64",   "uint8",    "uint16",        "uint32",      "uint64"};
    for (size_t i = 0; i < CLC_COUNT(labels); i++) {
        const struct clc_label_type *type = clc_label_type(labels[i]);
        size_t own = strlen(type->scalar);
        if (own <= length && strncmp(name, type->scalar, own) == 0 &&
            own + strspn(name + own, "123468") == length)
            return type;
    }
    return NULL;
}

/* Sets `alias` to the name that a typedef gives, and `meant` to the word before it. */
static void read_typedef(const char *at, const char **meant, const char **alias)
{
    for (*meant = *alias = ""; clc_identifier_length(at = clc_next_token(at)); *alias = at)
        *meant = *alias;
    if (*at != ';')
        *alias = "";
}

/* Every branch that may be compiled must agree. */
static const struct clc_label_type *find_typedef(const char *code, const char *name, size_t length,
                                                 unsigned depth)
{
    const struct clc_label_type *found = NULL;
    for (const char *at = clc_skip_space(code), *meant, *alias; *at; at = clc_next_token(at)) {
        if (!clc_token_among(at, "typedef"))
            continue;
        read_typedef(at, &meant, &alias);
        if (clc_identifier_length(alias) != length || memcmp(alias, name, length) != 0)
            continue;
        const struct clc_label_type *type = resolve(code, meant, depth + 1);
        if (!type || (found && type != found))
            return NULL;
        found = type;
    }
    return found;
}

static const struct clc_label_type *resolve(const char *code, const char *name, unsigned depth)
{
    size_t length = clc_identifier_length(name);
    const struct clc_label_type *type = scalar_named(name, length);
    return type || !length || depth == MAX_ALIASES ? type : find_typedef(code, name, length, depth);
}

static const char *code_of(const struct clc_tree *source, struct clc_buffer *code)
{
    if (source && !code->size) {
        struct clc_arena arena = {0};
        struct clc_tree tree = *source;
        tree.pool.arena = &arena;
        if (clc_failed(clc_tree_preprocess(&tree, (struct clc_preprocessing){.code = code})))
            clc_buffer_clear(code);
        clc_arena_free(&arena);
    }
    return clc_buffer_text(code);
}

void declared_note(const struct clc_kernel *kernel, const struct clc_tree *source)
{
    const struct clc_settings *settings = recorder_settings();
    if (!settings->stop_on && settings->memory != CLC_MEMORY_DIGESTS)
        return;
    struct clc_buffer code = {0};
    for (size_t i = 0; i < kernel->parameter_count; i++) {
        const char *name = kernel->parameters[i].type;
        if (!name || strcmp(name + clc_identifier_length(name), "*") != 0)
            continue;
        const struct clc_label_type *type = resolve("", name, 0), **place;
        if (!type && !(type = resolve(code_of(source, &code), name, 0)))
            continue;
        const uint64_t key[] = {kernel->id, i};
        state_lock();
        types.value_size = sizeof(const struct clc_label_type *);
        if ((place = clc_dictionary_add(&types, key, sizeof key)))
            *place = type;
        state_unlock();
    }
    clc_buffer_free(&code);
}

const struct clc_label_type *declared_type(uint64_t kernel, size_t argument)
{
    const uint64_t key[] = {kernel, argument};
    state_lock();
    const struct clc_label_type *const *place = clc_dictionary_find(&types, key, sizeof key);
    state_unlock();
    return place ? *place : NULL;
}
