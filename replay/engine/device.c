#include "replay/engine/backend.h"

#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <utlist.h>

clc_status clc_backend_of(uint32_t domain, const struct clc_backend **backend)
{
    for (size_t i = 0; (*backend = clc_backends[i]); i++)
        if ((*backend)->domain == domain)
            return clc_ok();
    return clc_fail(CLC_UNSUPPORTED, "launches of its API cannot be replayed");
}

clc_status clc_backend_lacks(const struct clc_backend *backend, const char *what)
{
    return clc_fail(CLC_UNSUPPORTED, "%s is not supported for %s", what, backend->name);
}

static bool matches(const char *text, const char *pattern)
{
    regex_t compiled;
    if (regcomp(&compiled, pattern, REG_EXTENDED | REG_ICASE | REG_NOSUB) != 0)
        return false;
    bool found = regexec(&compiled, text, 0, NULL, 0) == 0;
    regfree(&compiled);
    return found;
}

/* A device's name may hold a slash too, as in "Radeon RX 6800/6900". */
bool clc_driver_is_named(const char *device)
{
    return device && (matches(device, "^(\\.{0,2}|~)/|\\.icd$|\\.so(\\.[0-9]+)*$") ||
                      (strchr(device, '/') && access(device, F_OK) == 0));
}

clc_status clc_targets_add(struct clc_targets *targets, const struct clc_target *target)
{
    struct clc_target *copy = clc_arena_copy(&targets->arena, target, sizeof *target);
    if (!copy)
        return clc_no_memory();
    LL_APPEND(targets->first, copy);
    return clc_ok();
}

clc_status clc_targets_list(struct clc_targets *targets, const struct clc_backend *backend,
                            const char *selection)
{
    const char *driver = clc_driver_is_named(selection) ? selection : NULL;
    for (const struct clc_target *target = targets->first; target; target = target->next)
        if (target->backend == backend)
            return clc_ok();
    if (backend)
        return backend->list(driver, targets);
    /* With no device at all, the first backend's advice is the one to give. */
    clc_status status = clc_backends[0]->list(driver, targets);
    const char *advice = clc_arena_printf(&targets->arena, "%s", status.message);
    for (size_t i = 1; !driver && clc_backends[i]; i++)
        clc_ignore(clc_backends[i]->list(NULL, targets));
    return targets->first ? clc_ok() : clc_fail(status.code, "%s", advice ? advice : "");
}

/* "00:1" is "0:1". */
static bool is_numeric_id(const char *text, char id[static 48])
{
    if (!matches(text, "^[0-9]+:[0-9]+$"))
        return false;
    snprintf(id, 48, "%lu:%lu", strtoul(text, NULL, 10), strtoul(strchr(text, ':') + 1, NULL, 10));
    return true;
}

/* 0: no. A platform's or device's own name counts for more than the vendor in a processor's name,
 * so that "intel" is Intel's runtime and not PoCL on an Intel processor. */
static int fit(const struct clc_target *target, const char *selection)
{
    char id[48];
    if (!selection || clc_driver_is_named(selection))
        return 1;
    if (is_numeric_id(selection, id))
        return strcmp(id, target->id) == 0;
    if (strcasecmp(target->name, selection) == 0 || strcasecmp(target->id, selection) == 0)
        return 3;
    if (strcasestr(target->platform_name, selection) ||
        strcasecmp(target->nickname, selection) == 0)
        return 2;
    return strcasestr(target->name, selection) != NULL;
}

static int likeness(const struct clc_target *target, const struct clc_device *recorded)
{
    return 16 * (strcmp(target->name, recorded->name) == 0) +
           8 * (strcmp(target->driver, recorded->driver) == 0) +
           4 * ((target->type & recorded->type) >= CLC_DEVICE_CPU) +
           2 * (strcmp(target->vendor, recorded->vendor) == 0) +
           (strcmp(target->version, recorded->version) == 0);
}

clc_status clc_targets_choose(const struct clc_targets *targets, const char *selection,
                              const struct clc_device *recorded, const struct clc_target **target)
{
    struct clc_buffer list = {0};
    int best = 0;
    for (const struct clc_target *each = targets->first; each; each = each->next) {
        if (each->backend->domain != recorded->domain)
            continue;
        clc_buffer_printf(&list, "%s%s %s (%s)", list.size ? "; " : "", each->id, each->name,
                          each->platform_name);
        int fitness = fit(each, selection);
        int score = fitness ? 32 * fitness + likeness(each, recorded) : 0;
        if (score > best) {
            best = score;
            *target = each;
        }
    }
    clc_status status = best ? clc_ok()
                             : clc_fail(CLC_NOT_FOUND, "no device matches '%s'; choose one of: %s",
                                        selection ? selection : "", clc_buffer_text(&list));
    clc_buffer_free(&list);
    return status;
}

bool clc_target_is_recorded(const struct clc_target *target, const struct clc_device *recorded)
{
    return strcmp(target->name, recorded->name) == 0;
}
