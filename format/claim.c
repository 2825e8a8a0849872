#include "format/claim.h"

#include "base/file.h"
#include "format/members.h"
#include "format/summary.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAX_ATTEMPTS 100

enum contents {
    NOTHING,
    CAPTURE,
    FOREIGN
};
enum outcome {
    DONE,
    AGAIN,
    NEXT
};

static void numbered(const char *base, unsigned number, char path[PATH_MAX])
{
    (void)snprintf(path, PATH_MAX, number ? "%.4000s.%u" : "%.4000s", base, number);
}

static bool exists(const char *path)
{
    struct stat file;
    return lstat(path, &file) == 0;
}

/* The run's capture may have been given a number, when it was made or since. */
static bool find_run(const struct clc_claim *claim, unsigned *number)
{
    char path[PATH_MAX];
    for (*number = 0;; ++*number) {
        numbered(claim->base, *number, path);
        if (clc_roster_is_of(path, claim->run))
            return true;
        if (*number && !exists(path))
            break;
    }
    *number = 0;
    return false;
}

static clc_status look_inside(const char *path, enum contents *contents)
{
    bool any;
    *contents = NOTHING;
    if (!clc_folder_holds(path, CLC_ROSTER_FILE, &any) && errno != ENOENT)
        return clc_fail_errno("cannot write a capture to %s", path);
    if (any)
        *contents = clc_manifest_marks_capture(path) ? CAPTURE : FOREIGN;
    return clc_ok();
}

/* A process that prepares a capture makes the roster file first, so that is looked for last. */
static clc_status is_foreign(const char *path, bool *foreign)
{
    enum contents contents;
    CLC_TRY(look_inside(path, &contents));
    char roster[PATH_MAX + sizeof(CLC_ROSTER_FILE)];
    (void)snprintf(roster, sizeof(roster), "%s/" CLC_ROSTER_FILE, path);
    *foreign = contents == FOREIGN && !exists(roster);
    if (*foreign) {
        CLC_TRY(look_inside(path, &contents));
        *foreign = contents == FOREIGN && !exists(roster);
    }
    return clc_ok();
}

static clc_status rename_aside(const char *path)
{
    char aside[PATH_MAX];
    for (unsigned number = 1;; number++) {
        numbered(path, number, aside);
        if (exists(aside))
            continue;
        if (rename(path, aside) == 0)
            return clc_ok();
        if (errno != EEXIST && errno != ENOTEMPTY)
            return clc_fail_errno("cannot rename the earlier capture %s to %s", path, aside);
    }
}

static clc_status start(struct clc_claim *claim, struct clc_roster *roster)
{
    /* A capture holds the app's memory, also where its folder was there before. */
    struct stat folder;
    if (stat(claim->path, &folder) == 0)
        (void)chmod(claim->path, folder.st_mode & ~(mode_t)(S_IFMT | S_IRWXG | S_IRWXO));
    CLC_TRY(clc_roster_start(roster, claim->path, claim->run));
    return clc_summary_write(claim->path, NULL, claim->description);
}

static clc_status join(struct clc_claim *claim, struct clc_roster *roster)
{
    claim->admitted = true;
    if (claim->identity)
        CLC_TRY(clc_roster_admit(roster, claim->path, claim->identity, &claim->admitted));
    if (claim->admitted)
        clc_roster_take_role(claim->path, CLC_ROLE_USER);
    if (claim->admitted && claim->launcher)
        clc_roster_take_role(claim->path, CLC_ROLE_LAUNCHER);
    return clc_ok();
}

/* Only the wanted directory itself is ever cleared or renamed. */
static clc_status take(struct clc_claim *claim, struct clc_roster *roster, bool wanted,
                       enum outcome *outcome)
{
    *outcome = DONE;
    if (clc_roster_is_of(claim->path, claim->run))
        return join(claim, roster);
    unsigned number;
    /* It may have been made or renamed while this process waited for the roster. */
    if (find_run(claim, &number)) {
        *outcome = AGAIN;
        return clc_ok();
    }
    enum contents contents;
    CLC_TRY(look_inside(claim->path, &contents));
    if (clc_roster_role_taken(claim->path, CLC_ROLE_USER) || (contents != NOTHING && !wanted)) {
        *outcome = NEXT;
        return clc_ok();
    }
    /* What lacks a sound manifest may be the user's own by now, so even --force keeps it. */
    if (contents == FOREIGN || (contents == CAPTURE && !claim->force)) {
        *outcome = AGAIN;
        return rename_aside(claim->path);
    }
    if (contents == CAPTURE)
        CLC_TRY(clc_capture_clear(claim->path, NULL));
    claim->started = true;
    claim->diverted = !wanted;
    CLC_TRY(start(claim, roster));
    return join(claim, roster);
}

static clc_status try_path(struct clc_claim *claim, bool wanted, enum outcome *outcome)
{
    *outcome = NEXT;
    if (mkdir(claim->path, 0700) != 0 && errno != EEXIST)
        return clc_fail_errno("cannot create %s", claim->path);
    if (wanted && access(claim->path, W_OK) != 0 && errno != ENOENT)
        return clc_fail(CLC_SYSTEM, "%s; choose another directory with -o or CLCAPTURE_OUTPUT",
                        clc_message_errno("cannot write a capture to %s", claim->path));
    bool foreign = true;
    clc_status status = is_foreign(claim->path, &foreign);
    if (foreign && !wanted)
        return clc_ok();
    CLC_TRY(status);
    if (foreign)
        return clc_fail(CLC_INVALID,
                        "%s is not empty and is not a capture, so it is left alone; choose another "
                        "directory with -o or CLCAPTURE_OUTPUT",
                        claim->path);
    struct clc_roster roster;
    status = clc_roster_open(claim->path, true, &roster);
    if (status.code == CLC_NOT_FOUND) {
        *outcome = AGAIN;
        status = clc_ok();
    } else if (!clc_failed(status)) {
        status = take(claim, &roster, wanted, outcome);
    }
    clc_roster_close(&roster);
    return status;
}

/* Follows links, so that an earlier capture is renamed beside itself. */
static clc_status resolve(const char *wanted, char base[PATH_MAX])
{
    char path[PATH_MAX];
    if (strlen(wanted) > PATH_MAX - 256)
        return clc_fail(CLC_INVALID, "the path %.80s... is too long", wanted);
    for (const char *end = strchr(wanted + 1, '/'); end; end = strchr(end + 1, '/')) {
        (void)snprintf(path, sizeof(path), "%.*s", (int)(end - wanted), wanted);
        if (!exists(path) && mkdir(path, 0777) != 0 && errno != EEXIST)
            return clc_fail_errno("cannot create %s", path);
    }
    for (unsigned attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
        if (mkdir(wanted, 0700) != 0 && errno != EEXIST)
            break;
        if (realpath(wanted, base))
            return clc_ok();
    }
    return clc_fail_errno("cannot create %s", wanted);
}

clc_status clc_claim(struct clc_claim *claim)
{
    char *base = claim->base;
    CLC_TRY(resolve(claim->wanted, base));
    for (unsigned attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
        enum outcome outcome = NEXT;
        unsigned number;
        for (find_run(claim, &number); outcome == NEXT; number++) {
            numbered(base, number, claim->path);
            CLC_TRY(try_path(claim, number == 0, &outcome));
        }
        if (outcome == DONE)
            return clc_ok();
    }
    return clc_fail(CLC_SYSTEM, "other captures keep taking %s; put %%p in the name", base);
}
