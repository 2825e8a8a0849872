/* Writes the tables of description.h, and each function's `invoke`. */
#include "format/api/generator/model.h"

#include <string.h>

static bool is(const char *text, const char *word)
{
    return strcmp(text, word) == 0;
}

static bool is_output(const struct parameter *parameter)
{
    return is(parameter->role, "out") || is(parameter->role, "errcode") ||
           is(parameter->role, "info");
}

static void emit_type_pointer(const struct api *api, const struct type *type, FILE *out)
{
    if (type)
        fprintf(out, "&types[%td]", type - api->types);
    else
        fputs("NULL", out);
}

static void emit_constant(const struct api *api, const struct item *item, FILE *out)
{
    bool whole = api->guard && strncmp(item->name, api->guard, strlen(api->guard)) == 0;
    char name[256];
    snprintf(name, sizeof(name), "%s%s", whole ? "" : item->prefix, item->name);
    if (api->guard)
        fprintf(out, "#ifdef %s\n", name);
    fprintf(out, "    {\"%s\", (int64_t)%s, ", name, name);
    emit_type_pointer(api, api_type(api, item->type), out);
    fprintf(out, ", %d},\n%s", item->many, api->guard ? "#endif\n" : "");
}

/* Its place among the members that are recorded, or -1. */
static int member_index(const struct type *type, const char *name)
{
    int index = 0;
    for (size_t i = 0; name && i < type->item_count; i++) {
        if (is(type->items[i].name, name))
            return index;
        index += !type->items[i].is_unused;
    }
    return -1;
}

static void emit_member(const struct api *api, const struct type *type, const struct item *item,
                        FILE *out)
{
    if (item->is_unused)
        return;
    bool nameless = is(item->name, "_");
    fprintf(out, "    {\"%s\", ", nameless ? "as" : item->name);
    emit_type_pointer(api, api_type(api, item->type), out);
    if (nameless)
        fprintf(out, ", 0, sizeof(%s)", type->spelling);
    else
        fprintf(out, ", offsetof(%s, %s), sizeof(((%s *)0)->%s)", type->spelling, item->name,
                type->spelling, item->name);
    fprintf(out, ", %d, %d, %d, 0", item->count && !item->is_pointer, item->is_pointer,
            member_index(type, item->count));
    if (item->when && *item->when->text)
        fprintf(out, " | 1ULL << %s", item->when->text);
    for (size_t i = 0; item->when && i < item->when->count; i++)
        fprintf(out, " | 1ULL << %s", item->when->items[i].text);
    fputs("},\n", out);
}

static bool has_table(const struct type *type)
{
    return type->item_count > 0 && !is(type->class, "callback");
}

static void emit_types(const struct api *api, FILE *out)
{
    fprintf(out, "static const struct clc_api_type types[%zu];\n", api->type_count);
    for (size_t i = 0; i < api->type_count; i++) {
        const struct type *type = &api->types[i];
        bool members = is(type->class, "struct");
        if (!has_table(type))
            continue;
        fprintf(out, "static const struct clc_api_%s %s_items[] = {\n",
                members ? "member" : "constant", type->name);
        for (size_t j = 0; j < type->item_count; j++) {
            if (members)
                emit_member(api, type, &type->items[j], out);
            else
                emit_constant(api, &type->items[j], out);
        }
        /* The spare row keeps the array legal where the headers have none of the constants. */
        fputs("    {0}};\n", out);
    }
    fprintf(out, "static const struct clc_api_type types[%zu] = {\n", api->type_count);
    for (size_t i = 0; i < api->type_count; i++) {
        const struct type *type = &api->types[i];
        const char *field = is(type->class, "struct") ? "member" : "constant";
        fprintf(out, "    {.name = \"%s\", .size = sizeof(%s), .class = CLC_CLASS_", type->name,
                type->spelling);
        emit_upper(type->class, out);
        if (has_table(type))
            fprintf(out, ", .%ss = %s_items, .%s_count = CLC_COUNT(%s_items) - 1", field,
                    type->name, field, type->name);
        fputs("},\n", out);
    }
    fputs("};\n", out);
}

static void emit_invoke(const struct function *function, FILE *out)
{
    fprintf(out, "static uint64_t %s_invoke(void (*real)(void), const uint64_t *slots)\n{\n",
            function->symbol);
    if (function->parameter_count)
        fprintf(out, "    const struct %s_args *a = (const void *)slots;\n", function->symbol);
    else
        fputs("    (void)slots;\n", out);
    fprintf(out, "    %s((%s (*)(", function->returns ? "return (uintptr_t)" : "",
            return_spelling(function));
    emit_parameters(function, "$t", "void", out);
    fputs("))real)(", out);
    emit_parameters(function, "$a", "", out);
    fprintf(out, ");\n%s}\n", function->returns ? "" : "    return 0;\n");
}

static void emit_parameter_tables(const struct api *api, const struct function *function, FILE *out)
{
    fprintf(out, "static const struct clc_api_parameter %s_parameters[] = {\n", function->symbol);
    for (size_t i = 0; i < function->parameter_count; i++) {
        const struct parameter *p = &function->parameters[i];
        fprintf(out, "    {\"%s\", ", p->name);
        emit_type_pointer(api, p->type, out);
        fputs(", CLC_ROLE_", out);
        emit_upper(p->role, out);
        fprintf(out, ", %d, %d, %d, %d, %u, %d, %u},\n", parameter_index(function, p->count),
                parameter_index(function, p->written), parameter_index(function, p->lengths),
                parameter_index(function, p->selector), p->fixed, p->always, p->less);
    }
    fprintf(out, "    {0}};\nstatic struct clc_parameter %s_record[] = {\n", function->symbol);
    for (size_t i = 0; i < function->parameter_count; i++) {
        const struct parameter *p = &function->parameters[i];
        fprintf(out, "    {\"%s\", \"%s\", %d},\n", p->name, p->type ? p->type->name : "",
                is_output(p));
    }
    fputs("    {0}};\n", out);
}

static void emit_enqueue(const struct function *function, FILE *out)
{
    fputs("        .enqueue = &(const struct clc_api_enqueue){CLC_COMMAND_", out);
    emit_upper(function->enqueue_kind, out);
    for (size_t i = 0; i < ENQUEUE_FIELDS; i++)
        fprintf(out, ", %d", function->enqueue[i]);
    fputs("},\n", out);
}

static void emit_function(const struct api *api, const struct function *function, FILE *out)
{
    int errcode = -1;
    bool outputs = false, callback = false;
    for (size_t i = 0; i < function->parameter_count; i++) {
        const struct parameter *p = &function->parameters[i];
        errcode = is(p->role, "errcode") ? (int)i : errcode;
        outputs |= is_output(p);
        callback |= p->type && is(p->type->class, "callback");
    }
    const struct type *result = function->returns == api->status ? NULL : function->returns;
    const struct type *status =
        function->returns == api->status || errcode >= 0 ? api->status : NULL;
    const char *symbol = function->symbol;

    fprintf(out, "    [%u] = {\n        .name = \"%s\", .number = %u, .invoke = %s_invoke,\n",
            function->number, function->name, function->number, symbol);
    fprintf(out, "        .record = {%u, \"%s\", \"%s\", \"%s\", %s_record, %zu},\n",
            CLC_FUNCTION_ID(api->domain, function->number), function->name,
            status ? status->name : "", result ? result->name : "", symbol,
            function->parameter_count);
    fprintf(out, "        .parameters = %s_parameters, .parameter_count = %zu, .status = ", symbol,
            function->parameter_count);
    emit_type_pointer(api, status, out);
    fputs(", .result = ", out);
    emit_type_pointer(api, result, out);
    fprintf(out, ",\n        .errcode = %d, .has_outputs = %d, .has_callback = %d,\n", errcode,
            outputs, callback);
    if (function->does) {
        fputs("        .does = CLC_DOES_", out);
        emit_upper(function->does, out);
        fputs(",\n", out);
    }
    if (function->enqueue_kind)
        emit_enqueue(function, out);
    if (function->extension)
        fprintf(out, "        .extension = \"%s\", .before = %u,\n", function->extension,
                function->before);
    if (function->older)
        fprintf(out, "        .older = &clc_%s_functions[%u],\n", api->name,
                function->older->number);
    fputs("    },\n", out);
}

void emit_tables(const struct api *api, FILE *out)
{
    fprintf(out, "#include \"generated/%s.h\"\n", api->name);
    emit_types(api, out);
    for (size_t i = 0; i < api->function_count; i++) {
        emit_invoke(&api->functions[i], out);
        emit_parameter_tables(api, &api->functions[i], out);
    }
    fprintf(out, "const struct clc_api_function clc_%s_functions[] = {\n", api->name);
    for (size_t i = 0; i < api->function_count; i++)
        emit_function(api, &api->functions[i], out);
    fprintf(out, "};\nconst struct clc_api clc_%s = {%u", api->name, api->domain);
    fprintf(out, ", clc_%s_functions, CLC_COUNT(clc_%s_functions), types, CLC_COUNT(types)};\n",
            api->name, api->name);
}
