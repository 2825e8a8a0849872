#include "tools/common/spool.h"

#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

clc_status clc_spool_open(FILE **spool)
{
    const char *directory = getenv("TMPDIR");
    if (!directory || !*directory)
        directory = "/tmp";
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/clcapture-XXXXXX", directory);
    int file = mkostemp(path, O_CLOEXEC);
    if (file < 0)
        return clc_fail_errno("cannot make a temporary file in %s", directory);
    unlink(path);
    *spool = fdopen(file, "w+");
    if (*spool)
        return clc_ok();
    close(file);
    return clc_no_memory();
}

clc_status clc_spool_copy(FILE *spool, FILE *out)
{
    if (fflush(spool) != 0 || ferror(spool) || fseek(spool, 0, SEEK_SET) != 0)
        return clc_fail_errno("cannot write a temporary file");
    char block[16384];
    size_t size;
    do {
        size = fread(block, 1, sizeof block, spool);
        fwrite(block, 1, size, out);
    } while (size == sizeof block);
    return ferror(spool) ? clc_fail_errno("cannot read a temporary file") : clc_ok();
}
