#include "format/compare/source/declarations.h"

#include "format/compare/source/qualifiers.h"

#include <stdio.h>
#include <uthash.h>

#define MAX_NESTING 8
#define MAX_DECLARATIONS 2048

/* A type whose size is 0 is not known, although a pointer to it is. */
struct clc_declaration {
    char name[64];
    struct clc_type type;
    UT_hash_handle hh;
};

struct parser {
    struct clc_declarations *declarations;
    struct clc_tokens tokens;
    unsigned depth;
};

static bool same_layout(const struct clc_type *a, const struct clc_type *b)
{
    if (a->size != b->size || a->member_count != b->member_count)
        return false;
    for (uint32_t i = 0; i < a->member_count; i++)
        if (a->members[i].scalar != b->members[i].scalar ||
            a->members[i].offset != b->members[i].offset ||
            a->members[i].count != b->members[i].count)
            return false;
    return true;
}

static struct clc_declaration *find(struct parser *parser, const char *name)
{
    struct clc_declaration *found;
    HASH_FIND_STR(parser->declarations->table, name, found);
    return found;
}

static void declare(struct parser *parser, const char *name, const struct clc_type *type)
{
    struct clc_declarations *declarations = parser->declarations;
    struct clc_declaration *entry = find(parser, name);
    if (entry) {
        if (!same_layout(&entry->type, type))
            entry->type.size = 0;
    } else if (HASH_COUNT(declarations->table) < MAX_DECLARATIONS &&
               (entry = clc_arena_array(&declarations->arena, 1, sizeof *entry))) {
        snprintf(entry->name, sizeof entry->name, "%s", name);
        entry->type = *type;
        HASH_ADD_STR(declarations->table, name, entry);
    }
}

static bool take_name(struct parser *parser, const char *prefix, char name[64])
{
    struct clc_token token = clc_tokens_peek(&parser->tokens);
    bool found = clc_token_is_name(token) && token.size < 56;
    snprintf(name, 64, "%s%.*s", prefix, found ? (int)token.size : 0, token.text);
    parser->tokens.at += found;
    return found;
}

/* Reads pointers, a name and array lengths, and applies them to `type`. */
static void read_declarator(struct parser *parser, struct clc_type *type, char name[64],
                            uint64_t *count)
{
    struct clc_attributes attributes = {0};
    for (clc_read_qualifiers(&parser->tokens, &attributes); clc_tokens_take(&parser->tokens, "*");
         clc_read_qualifiers(&parser->tokens, &attributes))
        clc_type_of_scalar(CLC_SCALAR_POINTER, 1, type);
    take_name(parser, "", name);
    for (*count = 1; clc_tokens_take(&parser->tokens, "[");) {
        int64_t length = 0;
        if (!clc_evaluate(&parser->tokens, &length) || !clc_tokens_take(&parser->tokens, "]") ||
            length < 1 || length > CLC_MAX_ITEM_SIZE || *count > CLC_MAX_ITEM_SIZE)
            attributes.unknown = true;
        else
            *count *= (uint64_t)length;
    }
    clc_read_qualifiers(&parser->tokens, &attributes);
    if (attributes.lanes && type->size) {
        char vector[96];
        snprintf(vector, sizeof vector, "%s%d", type->name, (int)attributes.lanes);
        attributes.unknown |= !clc_type_parse(vector, type);
    }
    struct clc_token next = clc_tokens_peek(&parser->tokens);
    if (attributes.unknown || (next.size && next.text[0] != ',' && next.text[0] != ';'))
        type->size = 0;
    else if (attributes.alignment || attributes.packed)
        type->alignment = attributes.alignment ? (uint32_t)attributes.alignment : 1;
}

static void read_specifier(struct parser *parser, struct clc_type *type);

static bool read_members(struct parser *parser, struct clc_type *type, bool packed)
{
    struct clc_type base;
    read_specifier(parser, &base);
    do {
        struct clc_type member = base;
        char name[64];
        uint64_t count;
        read_declarator(parser, &member, name, &count);
        if (packed)
            member.alignment = 1;
        bool anonymous = member.size && member.members[0].name[0];
        if (member.size == 0 || !(*name || anonymous) || !clc_type_add(type, name, &member, count))
            return false;
    } while (clc_tokens_take(&parser->tokens, ","));
    return clc_tokens_take(&parser->tokens, ";") || parser->tokens.at == parser->tokens.end;
}

/* A union has a layout only where all its members agree on it, as those of complex numbers do. */
static bool read_alternative(struct parser *parser, struct clc_type *type)
{
    struct clc_type other = {0};
    const struct clc_token *start = parser->tokens.at;
    if (!read_members(parser, &other, false))
        return false;
    /* read_members() would lay "float a, b" out one after the other. */
    for (struct clc_tokens line = {start, parser->tokens.at}; line.at < line.end;
         clc_tokens_skip(&line))
        if (clc_token_is(*line.at, ","))
            return false;
    if (type->member_count == 0)
        *type = other;
    if (other.alignment > type->alignment)
        type->alignment = other.alignment;
    return same_layout(type, &other);
}

static void read_struct(struct parser *parser, bool is_union, struct clc_type *type)
{
    struct clc_attributes attributes = {0};
    char name[64];
    clc_read_qualifiers(&parser->tokens, &attributes);
    bool tagged = take_name(parser, is_union ? "union " : "struct ", name);
    if (!clc_token_is(clc_tokens_peek(&parser->tokens), "{")) {
        const struct clc_declaration *declared = find(parser, name);
        if (declared)
            *type = declared->type;
        else /* It may be completed later, so a typedef of it remembers the tag. */
            snprintf(type->name, sizeof type->name, "%s", name);
        return;
    }
    struct parser body = {parser->declarations, parser->tokens, parser->depth + 1};
    clc_tokens_skip(&parser->tokens);
    body.tokens.at++;
    body.tokens.end = parser->tokens.at - 1;
    clc_read_qualifiers(&parser->tokens, &attributes);

    bool known = !attributes.unknown && body.depth < MAX_NESTING;
    while (known && body.tokens.at < body.tokens.end)
        known = is_union ? !attributes.packed && read_alternative(&body, type)
                         : read_members(&body, type, attributes.packed);
    if (known && attributes.alignment > type->alignment)
        type->alignment = (uint32_t)attributes.alignment;
    if (!known || !clc_type_end(type, tagged ? name : "struct"))
        *type = (struct clc_type){0};
    if (tagged)
        declare(parser, name, type);
}

static void read_named(struct parser *parser, struct clc_type *type)
{
    static const char *const words[] = {"unsigned", "signed", "char", "short", "int", "long"};
    char name[64] = "";
    for (size_t size = 0;
         size < 32 && clc_tokens_take_any(&parser->tokens, words, CLC_COUNT(words));) {
        struct clc_token word = parser->tokens.at[-1];
        size += (size_t)snprintf(name + size, sizeof name - size, "%s%.*s", size ? " " : "",
                                 (int)word.size, word.text);
    }
    if (!*name)
        take_name(parser, "", name);
    const struct clc_declaration *declared = find(parser, name);
    if (declared && declared->type.member_count == 0 && find(parser, declared->type.name))
        declared = find(parser, declared->type.name);
    if (declared)
        *type = declared->type;
    else
        clc_type_parse(name, type);
}

static void read_specifier(struct parser *parser, struct clc_type *type)
{
    struct clc_attributes attributes = {0};
    *type = (struct clc_type){0};
    clc_read_qualifiers(&parser->tokens, &attributes);
    if (clc_tokens_take(&parser->tokens, "enum")) {
        char tag[64];
        take_name(parser, "", tag);
        if (clc_token_is(clc_tokens_peek(&parser->tokens), "{"))
            clc_tokens_skip(&parser->tokens);
        clc_type_of_scalar(CLC_SCALAR_INT, 1, type);
    } else if (clc_tokens_take(&parser->tokens, "struct")) {
        read_struct(parser, false, type);
    } else if (clc_tokens_take(&parser->tokens, "union")) {
        read_struct(parser, true, type);
    } else {
        read_named(parser, type);
    }
    if (attributes.unknown || attributes.packed || attributes.alignment || attributes.lanes)
        type->size = 0;
}

static void read_typedef(struct parser *parser)
{
    struct clc_type base;
    read_specifier(parser, &base);
    do {
        struct clc_type type = base, array = {0};
        char name[64];
        uint64_t count;
        read_declarator(parser, &type, name, &count);
        if (count > 1 && type.size)
            type = clc_type_add(&array, "", &type, count) && clc_type_end(&array, name)
                       ? array
                       : (struct clc_type){0};
        if (type.size && type.members[0].name[0])
            snprintf(type.name, sizeof type.name, "%s", name);
        if (*name)
            declare(parser, name, &type);
    } while (clc_tokens_take(&parser->tokens, ","));
}

void clc_declarations_read(struct clc_declarations *declarations,
                           const struct clc_translation_unit *unit)
{
    struct clc_arena arena = {0};
    struct clc_buffer list = {0};
    bool whole = clc_preprocess(unit, &arena, &list);
    struct parser parser = {declarations, clc_tokens_of(&list), 0};
    while (whole && parser.tokens.at < parser.tokens.end) {
        struct clc_type type;
        if (clc_tokens_take(&parser.tokens, "typedef"))
            read_typedef(&parser);
        else if (clc_token_is(*parser.tokens.at, "struct") ||
                 clc_token_is(*parser.tokens.at, "union"))
            read_specifier(&parser, &type);
        else
            clc_tokens_skip(&parser.tokens);
    }
    clc_buffer_free(&list);
    clc_arena_free(&arena);
}

void clc_declarations_free(struct clc_declarations *declarations)
{
    HASH_CLEAR(hh, declarations->table);
    clc_arena_free(&declarations->arena);
}

bool clc_declarations_type(struct clc_declarations *declarations, const char *text,
                           struct clc_type *type)
{
    struct clc_buffer list = {0};
    clc_scan_line(&text, &list);
    struct parser parser = {declarations, clc_tokens_of(&list), 0};
    char name[64];
    uint64_t count;
    read_specifier(&parser, type);
    read_declarator(&parser, type, name, &count);
    bool known = type->size && !*name && count == 1 && parser.tokens.at == parser.tokens.end;
    clc_buffer_free(&list);
    return known;
}
