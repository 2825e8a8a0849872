#include "base/spool.h"

#include "base/file.h"

#include <unistd.h>

clc_status clc_spool_open(FILE **spool)
{
    int file;
    CLC_TRY(clc_file_nameless(&file));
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
