#include "format/manifest/manifest.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static uint64_t mix(uint64_t hash, const char *text)
{
    return (hash ^ clc_hash_bytes(text, strlen(text)).low) * UINT64_C(0x9e3779b97f4a7c15);
}

uint64_t clc_manifest_checksum(const struct clc_yaml *node)
{
    uint64_t hash = mix(node->kind, node->text);
    for (size_t i = 0; i < node->count; i++) {
        const struct clc_yaml *item = &node->items[i];
        if (node->kind == CLC_YAML_LIST)
            hash = mix(hash + clc_manifest_checksum(item), "");
        else if (strcmp(item->key, "checksum") != 0)
            hash += mix(clc_manifest_checksum(item), item->key);
    }
    return hash;
}

static bool is_ours(const struct clc_yaml *root)
{
    const struct clc_yaml *format = clc_yaml_get(root, "format");
    return format && strcmp(format->text, "clcapture") == 0;
}

static clc_status require(const struct clc_yaml *map, const char *key, enum clc_yaml_kind kind,
                          const struct clc_yaml **node)
{
    *node = clc_yaml_get(map, key);
    if (!*node)
        return clc_fail(CLC_INVALID, "%s: the key '%s' is missing", map->file, key);
    return clc_yaml_expect(*node, kind);
}

static clc_status check_header(const struct clc_yaml *root)
{
    const struct clc_yaml *node;
    uint64_t version;
    if (!is_ours(root))
        return clc_fail(CLC_INVALID,
                        "%s lacks the line 'format: clcapture', so it is damaged or "
                        "is not the manifest of a capture",
                        root->file);
    CLC_TRY(require(root, "format_version", CLC_YAML_SCALAR, &node));
    CLC_TRY(clc_yaml_unsigned(node, &version));
    CLC_TRY(clc_version_check(root->file, version));
    node = clc_yaml_get(root, "checksum");
    if (node && strtoull(node->text, NULL, 16) != clc_manifest_checksum(root))
        return clc_fail(CLC_INVALID,
                        "%s is damaged: its checksum is wrong. If you edited it, "
                        "delete its checksum line",
                        root->file);
    return clc_ok();
}

static clc_status decode_run(const struct clc_yaml *root, struct clc_arena *arena,
                             struct clc_run *run)
{
    const struct clc_yaml *node;
    CLC_TRY(require(root, "command", CLC_YAML_LIST, &node));
    run->command = clc_arena_array(arena, node->count + 1, sizeof(*run->command));
    if (!run->command)
        return clc_no_memory();
    for (size_t i = 0; i < node->count; i++) {
        CLC_TRY(clc_yaml_expect(&node->items[i], CLC_YAML_SCALAR));
        run->command[run->command_count++] = node->items[i].text;
    }
    CLC_TRY(require(root, "ending", CLC_YAML_SCALAR, &node));
    run->ending = node->text;
    CLC_TRY(require(root, "signalled", CLC_YAML_SCALAR, &node));
    return clc_yaml_bool(node, &run->signalled);
}

static clc_status decode(const struct clc_yaml *root, struct clc_arena *arena,
                         struct clc_manifest *manifest)
{
    const struct clc_yaml *node;
    uint64_t count;
    CLC_TRY(check_header(root));
    CLC_TRY(decode_run(root, arena, &manifest->run));
    CLC_TRY(require(root, "totals", CLC_YAML_MAP, &node));
    CLC_TRY(require(node, "processes", CLC_YAML_SCALAR, &node));
    CLC_TRY(clc_yaml_unsigned(node, &count));
    if (count > CLC_MAX_PROCESSES)
        return clc_yaml_fail(node, "the limit is %d processes", CLC_MAX_PROCESSES);
    manifest->process_count = (unsigned)count;
    return clc_ok();
}

static clc_status as_damage(clc_status status)
{
    if (status.code == CLC_INVALID)
        status.code = CLC_DAMAGED;
    return status;
}

clc_status clc_manifest_decode(const struct clc_yaml *root, struct clc_arena *arena,
                               struct clc_manifest *manifest)
{
    *manifest = (struct clc_manifest){.run.ending = ""};
    return as_damage(decode(root, arena, manifest));
}

static clc_status load(const char *capture, struct clc_arena *arena, const struct clc_yaml **root)
{
    struct stat file;
    const char *path = clc_arena_printf(arena, "%s/" CLC_MANIFEST_FILE, capture);
    if (!path)
        return clc_no_memory();
    if (lstat(path, &file) != 0) {
        if (errno != ENOENT)
            return clc_fail_errno("cannot read %s", path);
        return clc_fail(CLC_NOT_FOUND,
                        "%s is not a capture: it has no " CLC_MANIFEST_FILE
                        ". Give the directory that 'clcapture -o DIR APP' wrote",
                        capture);
    }
    if (!S_ISREG(file.st_mode))
        return clc_fail(CLC_DAMAGED, "%s is not a plain file", path);
    return as_damage(clc_yaml_load(path, arena, root));
}

clc_status clc_manifest_read(const char *capture, struct clc_arena *arena,
                             struct clc_manifest *manifest)
{
    const struct clc_yaml *root = NULL;
    CLC_TRY(load(capture, arena, &root));
    return clc_manifest_decode(root, arena, manifest);
}

bool clc_manifest_marks_capture(const char *capture)
{
    struct clc_arena arena = {0};
    const struct clc_yaml *root = NULL;
    bool ours = !clc_failed(load(capture, &arena, &root)) && is_ours(root);
    clc_arena_free(&arena);
    return ours;
}
