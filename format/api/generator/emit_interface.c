/* Writes what other code compiles against: the header, the entry points and their versions. */
#include "format/api/generator/model.h"

#include <ctype.h>
#include <string.h>

void emit_upper(const char *text, FILE *out)
{
    for (; *text; text++)
        fputc(toupper((unsigned char)*text), out);
}

const char *return_spelling(const struct function *function)
{
    return function->returns ? function->returns->spelling : "void";
}

void emit_parameters(const struct function *function, const char *format, const char *if_none,
                     FILE *out)
{
    if (function->parameter_count == 0)
        fputs(if_none, out);
    for (size_t i = 0; i < function->parameter_count; i++) {
        const struct parameter *parameter = &function->parameters[i];
        fputs(i ? ", " : "", out);
        for (const char *c = format; *c; c++) {
            bool copied = parameter->is_copied;
            if (*c != '$')
                fputc(*c, out);
            else if (*++c == 't')
                fputs(copied ? parameter->type->spelling : parameter->spelling, out);
            else if (*c == 'a')
                fprintf(out, "%sa->%s", copied ? "*" : "", parameter->name);
            else
                fprintf(out, "%s%s", copied && *c == 's' ? "&" : "", parameter->name);
        }
    }
}

static void emit_callback(const struct api *api, const struct type *type, FILE *out)
{
    fprintf(out, "typedef void (*%s)(", type->spelling);
    for (size_t i = 0; i < type->item_count; i++)
        fprintf(out, "%s%s", i ? ", " : "", api_type(api, type->items[i].name)->spelling);
    fputs(");\n", out);
}

static void emit_arguments(const struct function *function, const char *prefix, FILE *out)
{
    if (function->parameter_count == 0)
        return;
    fprintf(out, "struct __attribute__((may_alias)) %s%s_args {\n", prefix, function->symbol);
    for (size_t i = 0; i < function->parameter_count; i++)
        fprintf(out, "    %s %s __attribute__((aligned(8)));\n", function->parameters[i].spelling,
                function->parameters[i].name);
    fputs("};\n", out);
}

static void emit_includes(const struct api *api, FILE *out)
{
    for (size_t i = 0; i < api->include_count; i++)
        fprintf(out, "#include <%s>\n", api->includes[i].name);
}

static void emit_members(const struct api *api, const struct type *type, FILE *out)
{
    fputs(" {\n", out);
    for (const struct item *item = type->items; item < type->items + type->item_count; item++) {
        const struct type *of = api_type(api, item->type);
        if (of->is_inner) {
            fputs(of->keyword, out);
            emit_members(api, of, out);
        } else if (item->spelling) {
            fputs(item->spelling, out);
        } else {
            fprintf(out, "%s%s", of->spelling, item->is_pointer ? " const *" : "");
        }
        fprintf(out, " %s", strcmp(item->name, "_") == 0 ? "" : item->name);
        if (item->count && !item->is_pointer)
            fprintf(out, "[%s]", item->count);
        fputs(";\n", out);
    }
    fputs("}", out);
}

static void emit_own_type(const struct api *api, const struct type *type, FILE *out)
{
    if (type->keyword && !type->is_inner) {
        fprintf(out, "typedef %s", type->keyword);
        emit_members(api, type, out);
        fprintf(out, " %s;\n", type->name);
    } else if (type->item_count && type->items->number && type->spelling == type->name) {
        fprintf(out, "typedef unsigned %s;\n", type->name);
    }
    for (const struct item *item = type->items; item < type->items + type->item_count; item++)
        if (item->number)
            fprintf(out, "#define %s%s %s\n", item->prefix, item->name, item->number);
}

/* CLC_VENDOR_HEADERS is for the test that holds our types and numbers against the vendor's. */
static void emit_own_types(const struct api *api, FILE *out)
{
    fputs("#ifdef CLC_VENDOR_HEADERS\n", out);
    emit_includes(api, out);
    fprintf(out, "#else\n#include \"%s\"\n", api->own_header);
    for (const struct type *type = api->types; type < api->types + api->type_count; type++)
        emit_own_type(api, type, out);
    fputs("#endif\n", out);
}

static void emit_structs(const struct api *api, const char *prefix, FILE *out)
{
    for (size_t i = 0; i < api->type_count; i++)
        if (strcmp(api->types[i].class, "callback") == 0)
            emit_callback(api, &api->types[i], out);
    for (size_t i = 0; i < api->function_count; i++)
        emit_arguments(&api->functions[i], prefix, out);
}

void emit_header(const struct api *api, FILE *out)
{
    fputs("#pragma once\n#include \"format/api/description.h\"\n", out);
    (api->own_header ? emit_own_types : emit_includes)(api, out);

    unsigned last = 0;
    fputs("enum {\n", out);
    for (size_t i = 0; i < api->function_count; i++) {
        const struct function *function = &api->functions[i];
        fprintf(out, "    CLC_API_%s = %u,\n", function->symbol, function->number);
        last = function->number > last ? function->number : last;
    }
    fputs("    CLC_API_", out);
    emit_upper(api->name, out);
    fprintf(out, "_LIMIT = %u\n};\n", last + 1);
    fprintf(out, "extern const struct clc_api clc_%s;\n", api->name);
    fprintf(out, "extern const struct clc_api_function clc_%s_functions[%u];\n", api->name,
            last + 1);

    emit_structs(api, "", out);
}

void emit_public_header(const struct api *api, FILE *out)
{
    fputs("/* The ids and typed arguments of a tracer's calls. Where `call->function_id` is\n"
          " * CLCAPTURE_ID_<name>, CLCAPTURE_ARGS(call, <name>) points to the arguments. */\n"
          "#pragma once\n#include <clcapture/tracer.h>\n",
          out);
    emit_includes(api, out);
    fputs("#define CLCAPTURE_ARGS(call, name) \\\n"
          "    ((const struct clcapture_##name##_args *)(const void *)(call)->arguments)\n"
          "enum {\n",
          out);
    for (size_t i = 0; i < api->function_count; i++)
        fprintf(out, "    CLCAPTURE_ID_%s = %u,\n", api->functions[i].symbol,
                CLC_FUNCTION_ID(api->domain, api->functions[i].number));
    fputs("};\n", out);
    emit_structs(api, "clcapture_", out);
}

/* One line for each function of the loader's table:
 * MACRO(name, result type, `return` or nothing, (parameters), (names), slots...) */
void emit_entries(const struct api *api, FILE *out)
{
    for (size_t i = 0; i < api->function_count; i++) {
        const struct function *function = &api->functions[i];
        if (!function->loader)
            continue;
        fprintf(out, "%s(%s, %s, %s, (",
                strcmp(function->loader, "table") == 0 ? "UNEXPORTED" : "EXPORTED", function->name,
                return_spelling(function), function->returns ? "return" : "");
        emit_parameters(function, "$t $n", "void", out);
        fputs("), (", out);
        emit_parameters(function, "$n", "", out);
        fputs("), ", out);
        emit_parameters(function, "(uintptr_t)$s", "0", out);
        fputs(")\n", out);
    }
}

static bool in_version(const struct function *function, const char *version)
{
    return function->loader && strcmp(function->loader, version) == 0;
}

void emit_versions(const struct api *api, FILE *out)
{
    for (size_t i = 0; i < api->function_count; i++) {
        const char *version = api->functions[i].loader;
        bool done = !version || strcmp(version, "table") == 0;
        for (size_t j = 0; j < i && !done; j++)
            done = in_version(&api->functions[j], version);
        if (done)
            continue;
        emit_upper(api->name, out);
        fprintf(out, "_%s {\n  global:\n", version);
        for (size_t j = i; j < api->function_count; j++)
            if (in_version(&api->functions[j], version))
                fprintf(out, "    %s;\n", api->functions[j].name);
        fputs(i == 0 ? "  local: *;\n};\n" : "};\n", out);
    }
}
