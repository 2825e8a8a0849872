/* An API's description as the generator holds it. Everything lasts until the program ends. */
#ifndef CLC_FORMAT_API_GENERATOR_MODEL_H
#define CLC_FORMAT_API_GENERATOR_MODEL_H

#include "base/yaml/load.h"
#include "format/api/description.h"

#include <stdio.h>

enum {
    MAX_TYPES = 512,
    MAX_FUNCTIONS = 1024,
    MAX_ITEMS = 512,
    ENQUEUE_FIELDS = 8
};

struct item {
    const char *name;
    const char *prefix; /* of a constant */
    const char *type;   /* or NULL */
    const char *number; /* of a constant that no header of ours defines, else NULL */
    bool many;
    /* Of a member. `count` is a number, or for a pointer the name of another member. */
    const char *count, *spelling;
    const struct clc_yaml *when;
    bool is_pointer, is_unused;
};

struct type {
    const char *name, *class;
    const char *spelling; /* in C */
    /* Its constants, its members, or what a callback takes. */
    struct item *items;
    size_t item_count;
    const char *keyword; /* "struct" or "union", where the generator declares it */
    bool is_inner;       /* it is declared inside another */
};

struct parameter {
    const char *name, *role, *spelling;
    const struct type *type;
    const char *count, *written, *lengths, *selector; /* other parameters' names, or NULL */
    unsigned fixed, less;
    bool always;
    bool is_copied; /* the app passes the value, and the slot points to it */
};

struct function {
    const char *symbol, *name; /* they differ in an older signature */
    unsigned number;
    const struct type *returns; /* NULL for void */
    struct parameter parameters[CLC_API_MAX_PARAMETERS];
    size_t parameter_count;
    const char *loader; /* the symbol version that a loader exports it in, "table", or NULL */
    const char *does;   /* or NULL */
    const char *enqueue_kind;
    int enqueue[ENQUEUE_FIELDS];
    const char *extension;
    unsigned before;
    const struct function *older;
};

struct api {
    const char *name;
    unsigned domain;
    const char *guard; /* a constant is a macro, which older headers may lack, if this is set */
    const char *own_header; /* takes the place of `includes` in the product, or NULL */
    const char *loader;     /* of the functions that name none */
    const struct type *status;
    const struct clc_yaml *groups, *enqueue_defaults;
    struct item *includes;
    size_t include_count;
    struct type types[MAX_TYPES];
    size_t type_count;
    struct function functions[MAX_FUNCTIONS];
    size_t function_count;
};

extern struct clc_arena generator_arena;

/* Adds one file to the description. A file may use what earlier ones declared. */
CLC_CHECKED clc_status api_load(struct api *api, const char *path);
const struct type *api_type(const struct api *api, const char *name);
/* -1 for a NULL or unknown name. */
int parameter_index(const struct function *function, const char *name);

void emit_header(const struct api *api, FILE *out);
void emit_public_header(const struct api *api, FILE *out);
void emit_tables(const struct api *api, FILE *out);
void emit_entries(const struct api *api, FILE *out);
void emit_versions(const struct api *api, FILE *out);

void emit_upper(const char *text, FILE *out);
const char *return_spelling(const struct function *function);
/* Writes `format` for each parameter, with its spelling for "$t" and its name for "$n". "$s" is
 * what its slot gets, and "$a" the argument from the struct `a` of slots. */
void emit_parameters(const struct function *function, const char *format, const char *if_none,
                     FILE *out);

#endif
