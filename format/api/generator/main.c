/* Turns an API's YAML description into C: clc_generate INCLUDE_FOLDER FILE.yaml... */
#include "format/api/generator/model.h"

static const struct {
    const char *folder, *suffix;
    void (*emit)(const struct api *api, FILE *out);
} outputs[] = {
    {"generated", ".h", emit_header},          {"generated", ".c", emit_tables},
    {"generated", "_entries.h", emit_entries}, {"generated", ".map", emit_versions},
    {"clcapture", ".h", emit_public_header},
};

static clc_status generate(const char *folder, char **files, int file_count)
{
    static struct api api;
    for (int i = 0; i < file_count; i++)
        CLC_TRY(api_load(&api, files[i]));
    if (!api.name)
        return clc_fail(CLC_INVALID, "no file names the API");
    for (size_t i = 0; i < CLC_COUNT(outputs); i++) {
        const char *path = clc_arena_printf(&generator_arena, "%s/%s/%s%s", folder,
                                            outputs[i].folder, api.name, outputs[i].suffix);
        FILE *out = path ? fopen(path, "w") : NULL;
        if (!out)
            return clc_fail_errno("cannot create %s", path ? path : folder);
        fprintf(out, "/* Generated from format/api/%s. */\n", api.name);
        outputs[i].emit(&api, out);
        if (ferror(out) | fclose(out))
            return clc_fail_errno("cannot write %s", path);
    }
    return clc_ok();
}

int main(int argc, char **argv)
{
    clc_status status = argc < 3 ? clc_fail(CLC_INVALID, "usage: %s FOLDER FILE.yaml...", argv[0])
                                 : generate(argv[1], argv + 2, argc - 2);
    if (clc_failed(status))
        fprintf(stderr, "%s\n", status.message);
    clc_arena_free(&generator_arena);
    return clc_failed(status);
}
