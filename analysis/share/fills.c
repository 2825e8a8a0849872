#include "analysis/share/fills.h"

#include "analysis/share/stores.h"
#include "analysis/types/element.h"
#include "base/source/text.h"
#include "base/text/words.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum {
    MOST_LOOKUPS = 64 /* of variables and conditions, for one argument */
};

/* What a place is made of. */
enum {
    GROUP_ID = 1,
    LOCAL_ID = 2,
    OWN = GROUP_ID | LOCAL_ID,
    OTHER = 4
};

struct kernel {
    const struct clc_launch_view *view;
    const struct clc_argument *argument;
    const char *name, *body, *end;
    const char *limit; /* of the statements at hand */
    unsigned lookups, bound_count;
    uint64_t bounded; /* the product of the bounds */
};

static const char *past(const char *at)
{
    if (!*at || !strchr("([{", *at))
        return clc_next_token(at);
    const char *end = clc_past_brackets(at);
    return end ? clc_skip_space(end) : at + strlen(at);
}

/* The first of these signs outside brackets, or the bracket that closes around them. */
static const char *find_sign(const char *at, const char *signs)
{
    while (*at && !strchr(signs, *at) && !strchr(")]}", *at))
        at = past(at);
    return at;
}

static bool is_same_word(const char *a, const char *b)
{
    return clc_token_length(a) == clc_token_length(b) && strncmp(a, b, clc_token_length(a)) == 0;
}

/* Of a parameter that is an integer; else 0. */
static uint64_t value_of(const struct kernel *kernel, const char *word)
{
    uint64_t value = 0;
    for (size_t i = 0; i < kernel->view->launch.argument_count; i++) {
        struct clc_bytes bytes = kernel->view->launch.arguments[i].value;
        if (bytes.size && bytes.size <= sizeof value &&
            clc_token_among(word, clc_launch_parameter(kernel->view, i)->name))
            memcpy(&value, bytes.data, bytes.size);
    }
    return value;
}

/* What follows the `=` of a variable that is set only once; else NULL. */
static const char *definition_of(struct kernel *kernel, const char *word)
{
    const char *found = NULL;
    if (++kernel->lookups > MOST_LOOKUPS)
        return NULL;
    for (const char *at = kernel->body, *last = at; at < kernel->end;
         last = at, at = clc_next_token(at)) {
        if (*last == '.' || !is_same_word(at, word))
            continue;
        const char *sign = clc_next_token(at);
        sign = *sign == '.' ? clc_next_token(clc_next_token(sign)) : sign;
        bool sets = sign[0] == '=' && sign[1] != '=';
        if (sets ? found != NULL
                 : (*sign && strchr("+-*/%&|^", *sign) && sign[1] == '=') ||
                       (strchr("+-", *last) && last[-1] == *last) ||
                       (*sign && strchr("+-", *sign) && sign[1] == *sign))
            return NULL;
        found = sets ? clc_next_token(sign) : found;
    }
    return found;
}

/* Sums and products of ids and sizes. A number that is added would skip some items. */
static unsigned parts_of(struct kernel *kernel, const char *at, const char *end)
{
    unsigned parts = 0;
    for (const char *last = "("; at < end; last = at, at = clc_next_token(at)) {
        const char *next = clc_next_token(at), *definition;
        if (clc_token_among(at, "get_global_id get_group_id get_local_id"))
            parts |= at[4] == 'l' ? LOCAL_ID : at[5] == 'r' ? GROUP_ID : OWN;
        else if (isdigit((unsigned char)*at) || value_of(kernel, at))
            parts |= (*last == '+' && *next != '*') || (*next == '+' && *last != '*') ? OTHER : 0;
        else if (*last == '.' || strchr("().,*+", *at) ||
                 clc_token_among(at, "int int2 uint size_t get_global_size get_local_size"))
            continue;
        else if ((definition = definition_of(kernel, at)))
            parts |= parts_of(kernel, definition, find_sign(definition, ",;"));
        else
            return OTHER;
    }
    return parts;
}

static uint64_t bound_of(const struct kernel *kernel, const char *at)
{
    const struct clc_image *image = kernel->argument->image;
    const char *next = clc_next_token(at);
    if (!image || !clc_token_among(at, "get_image_width get_image_height"))
        return next == find_sign(at, "&|") ? value_of(kernel, at) : 0;
    if (past(next) != find_sign(at, "&|") || !clc_token_among(clc_next_token(next), kernel->name))
        return 0;
    return clc_token_among(at, "get_image_width") ? image->width : image->height;
}

/* Reads `x < width && y < height`, or its opposite for an early return. */
static bool take_bounds(struct kernel *kernel, const char *at, bool opposite)
{
    for (;; at = clc_skip_space(at + 2)) {
        const char *sign = find_sign(at, "<>"), *wanted = opposite ? ">=" : "<";
        if (!clc_starts_with(sign, wanted) || parts_of(kernel, at, sign) != OWN)
            return false;
        at = clc_skip_space(sign + strlen(wanted));
        kernel->bounded *= bound_of(kernel, at);
        kernel->bound_count++;
        at = find_sign(at, "&|");
        if (strncmp(at, opposite ? "||" : "&&", 2) != 0)
            return *at == ')';
    }
}

/* Where the place starts, if the statement is a store of a whole item; else NULL. */
static const char *place_of_store(const struct kernel *kernel, const char *at)
{
    const char *open = clc_next_token(at), *first = clc_next_token(open);
    if (clc_token_among(at, kernel->name) && *open == '[')
        return *past(open) == '=' ? first : NULL;
    return clc_starts_with(at, "write_image") && clc_token_among(first, kernel->name)
               ? clc_next_token(clc_next_token(first))
               : NULL;
}

static bool may_leave(const char *at, const char *end)
{
    while (at < end && *at != '#' && !clc_token_among(at, "return goto"))
        at = clc_next_token(at);
    return at < end;
}

/* Goes through the statements that every work-item in range runs. */
static bool reaches_store(struct kernel *kernel, const char *at)
{
    while (at < kernel->limit && *at != '}') {
        const char *place = place_of_store(kernel, at), *open = clc_next_token(at);
        if (place)
            return parts_of(kernel, place, find_sign(place, ",")) == OWN;
        const char *end = find_sign(at, ";{"), *then = past(open);
        end = *end == '{' ? past(end) : clc_next_token(end);
        if (clc_token_among(at, "if")) {
            const char *first = *then == '{' ? clc_next_token(then) : then;
            bool returns = clc_token_among(first, "return");
            struct kernel inside = *kernel;
            inside.lookups++;
            bool in_range = take_bounds(&inside, clc_next_token(open), returns);
            inside.limit = returns ? inside.limit : end;
            if (in_range && inside.lookups <= MOST_LOOKUPS &&
                reaches_store(&inside, returns ? end : first)) {
                *kernel = inside;
                return true;
            }
            kernel->lookups = inside.lookups;
        }
        if (may_leave(at, end) || kernel->lookups > MOST_LOOKUPS)
            return false;
        at = end;
    }
    return false;
}

/* False unless the source defines it just once. */
static bool find_body(struct kernel *kernel, const char *source)
{
    size_t count = 0;
    for (const char *at = clc_skip_space(source), *next; *at; at = next) {
        next = clc_next_token(at);
        if (!clc_token_among(at, kernel->view->kernel.name) || *next != '(')
            continue;
        next = past(next);
        if (*next == '{' && count++ == 0) {
            kernel->body = clc_next_token(next);
            kernel->limit = kernel->end = past(next);
        }
    }
    return count == 1;
}

static uint64_t count_items(const struct clc_launch_view *view, size_t index)
{
    const struct clc_argument *argument = &view->launch.arguments[index];
    const char *pointer = clc_launch_parameter(view, index)->type;
    struct clc_type type;
    char name[sizeof type.name];
    if (argument->image)
        return argument->image->width * argument->image->height;
    snprintf(name, sizeof name, "%.*s", (int)strcspn(pointer, "*"), pointer);
    return clc_type_parse(name, &type) && !clc_type_has_padding(&type) &&
                   argument->size % type.size == 0
               ? argument->size / type.size
               : 0;
}

bool clc_fills(struct clc_reader *reader, const struct clc_launch_view *view, size_t index)
{
    const struct clc_launch *launch = &view->launch;
    const struct clc_image *image = launch->arguments[index].image;
    struct kernel kernel = {view, &launch->arguments[index],
                            clc_launch_parameter(view, index)->name, .bounded = 1};
    uint64_t items = count_items(view, index), work_items = 1;
    for (uint32_t i = 0; i < launch->dimensions && i < 3; i++)
        work_items *= launch->offset[i] ? 0 : launch->global[i];
    if (!items || work_items < items || (image && image->depth * image->layers > 1) ||
        !clc_only_stores(reader, view, index))
        return false;
    struct clc_arena arena = {0};
    struct clc_build build;
    const char *source;
    bool stores = !clc_failed(clc_reader_find(reader, CLC_RECORD_BUILD, view->kernel.build, &arena,
                                              &build)) &&
                  !clc_failed(clc_reader_text(reader, &build.source, &arena, &source)) &&
                  find_body(&kernel, source) && reaches_store(&kernel, kernel.body);
    clc_arena_free(&arena);
    return stores &&
           (kernel.bound_count ? kernel.bound_count == launch->dimensions && kernel.bounded == items
                               : work_items == items);
}
