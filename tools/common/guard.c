#include "tools/common/guard.h"

#include "base/yaml/load.h"
#include "format/members.h"
#include "format/store/content.h"
#include "tools/common/command_line.h"

#include <fnmatch.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define MARK_RANGE 1000000

static const struct clc_invocation *command;
static mode_t private_bits;

void clc_guard_command(const struct clc_invocation *invocation)
{
    command = invocation && !invocation->tool->options_end_at_operand ? invocation : NULL;
    for (size_t i = 0; command && i < command->operand_count; i++)
        private_bits |= clc_capture_private_bits(command->operands[i]);
    umask(umask(0777) | private_bits);
}

mode_t clc_guard_private_bits(void)
{
    return private_bits;
}

/* The mark is the part of the modification time below a millisecond, because file systems that
 * have no extended attributes keep that, and an editor cannot help changing it. */
static long mark_of(const struct stat *file)
{
    uint64_t facts[] = {(uint64_t)file->st_size, (uint64_t)file->st_mtim.tv_sec};
    return (long)(clc_hash_bytes(facts, sizeof facts).low % (MARK_RANGE - 1)) + 1;
}

void clc_guard_mark(int file)
{
    struct stat info;
    if (fstat(file, &info) != 0)
        return;
    info.st_mtim.tv_nsec += mark_of(&info) - info.st_mtim.tv_nsec % MARK_RANGE;
    (void)futimens(file, (struct timespec[]){info.st_atim, info.st_mtim});
}

/* Follows links, also where the last part does not exist yet. */
static bool resolve(const char *path, char resolved[PATH_MAX])
{
    char folder[PATH_MAX], name[PATH_MAX];
    if (realpath(path, resolved))
        return true;
    snprintf(folder, sizeof folder, "%s", path);
    snprintf(name, sizeof name, "%s", path);
    if (!realpath(dirname(folder), resolved))
        return false;
    size_t length = strlen(resolved);
    snprintf(resolved + length, PATH_MAX - length, "/%s", basename(name));
    return true;
}

struct target {
    const char *path;
    char resolved[PATH_MAX];
    struct stat file;
    bool exists, named;
    const char *rival; /* another word of the command line that means the same file */
};

static void meet(struct target *target, const char *word, bool may_be_output)
{
    struct stat file;
    char resolved[PATH_MAX];
    if (!word)
        return;
    if (may_be_output && !target->named && strcmp(word, target->path) == 0)
        target->named = true;
    else if (target->exists ? stat(word, &file) == 0 && file.st_dev == target->file.st_dev &&
                                  file.st_ino == target->file.st_ino
                            : resolve(word, resolved) && strcmp(resolved, target->resolved) == 0)
        target->rival = word;
}

static void meet_operands(struct target *target)
{
    for (size_t i = 0; i < command->operand_count; i++)
        meet(target, command->operands[i], false);
}

clc_status clc_guard_check_operands(const char *path)
{
    struct target target = {.path = path};
    if (command && (target.exists = stat(path, &target.file) == 0))
        meet_operands(&target);
    if (target.rival)
        return clc_fail(CLC_INVALID, "'%s' is the capture being read; write somewhere else", path);
    return clc_ok();
}

static void meet_command_line(struct target *target)
{
    meet_operands(target);
    for (struct clc_option_cursor at = {.tool = command->tool}; clc_next_option(&at);) {
        const struct clc_option *option = at.option;
        bool is_list = option->type == CLC_OPTION_LIST, is_path = option->type == CLC_OPTION_PATH;
        if (!is_list && !is_path &&
            (option->type != CLC_OPTION_TEXT || !strchr(option->value, '.')))
            continue;
        const void *member =
            (char *)command->options + command->tool->groups[at.use].offset + option->offset;
        const struct clc_option_list *list = member;
        if (!is_list)
            meet(target, *(const char *const *)member, is_path);
        for (size_t i = 0; is_list && target->exists && i < list->count; i++) {
            const char *file = strstr(list->items[i], "=@");
            meet(target, file ? file + 2 : list->items[i], false);
        }
    }
}

static bool is_rules_or_source(const char *path)
{
    struct clc_arena arena = {0};
    const struct clc_yaml *root;
    bool found = fnmatch("*.@(cl|clh|h|hpp|inc|yaml|yml)", path, FNM_EXTMATCH) == 0 ||
                 (!clc_failed(clc_yaml_load(path, &arena, &root)) && clc_yaml_get(root, "rules"));
    clc_arena_free(&arena);
    return found;
}

clc_status clc_guard_check(const char *path)
{
    struct target target = {.path = path, .named = !command};
    target.exists = stat(path, &target.file) == 0;
    bool is_file = target.exists && S_ISREG(target.file.st_mode);
    if (!resolve(path, target.resolved) ||
        (target.exists && !is_file && !S_ISDIR(target.file.st_mode)))
        return clc_ok();
    if (clc_is_member_of_capture(target.resolved))
        return clc_fail(CLC_INVALID, "'%s' is part of a capture; write somewhere else", path);
    if (command && (is_file || !target.exists))
        meet_command_line(&target);
    if (target.rival && is_file)
        return clc_fail(CLC_INVALID,
                        "writing '%s' would replace '%s', which this command also uses; write "
                        "somewhere else",
                        path, target.rival);
    if (target.rival)
        return clc_fail(CLC_INVALID, "'%s' is given for two purposes; name another path", path);
    if (!is_file || !target.file.st_size ||
        target.file.st_mtim.tv_nsec % MARK_RANGE == mark_of(&target.file))
        return clc_ok();
    if (target.named && !is_rules_or_source(target.resolved))
        return clc_ok();
    return clc_fail(CLC_INVALID,
                    "'%s' would be replaced, and it may be your own work; remove it, or write "
                    "somewhere else",
                    path);
}
