/* Reads the options and the data, and compares results. Any error ends the program with status 2.
 */
#ifndef DATA_H
#define DATA_H

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifndef DATA_DIR
#define DATA_DIR "."
#endif

enum element {
    BYTES,
    FLOATS,
    DOUBLES
};

static double tolerance;
static const char *doubt;   /* why a difference would prove nothing, or NULL */
static size_t (*passed)[4]; /* the offsets and sizes that the next comparison passes over */
static size_t passed_count;

static inline void require(int holds, const char *otherwise)
{
    if (!holds) {
        fprintf(stderr, "%s\n", otherwise);
        exit(2);
    }
}

/* Returns the part of a device's name that was asked for, or NULL. */
static inline const char *read_options(int argc, char **argv)
{
    const char *wanted = NULL;
    for (int i = 1; i < argc; i += 2) {
        char *rest = NULL;
        if (i + 1 < argc && strcmp(argv[i], "--rtol") == 0)
            tolerance = strtod(argv[i + 1], &rest);
        if (i + 1 < argc && strcmp(argv[i], "--device") == 0) {
            wanted = argv[i + 1];
        } else if (!rest || *rest) {
            fprintf(stderr, "usage: %s [--device PART-OF-A-NAME] [--rtol X]\n", argv[0]);
            exit(2);
        }
    }
    return wanted;
}

static inline void *allocate(size_t size)
{
    void *memory = calloc(size + 1, 1);
    require(memory != NULL, "out of memory");
    return memory;
}

/* The bytes are followed by a NUL. */
static inline void *read_file(const char *name, size_t *size)
{
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", DATA_DIR, name);
    FILE *file = fopen(path, "rb");
    if (!file && !(file = fopen(name, "rb"))) {
        perror(path);
        exit(2);
    }
    fseek(file, 0, SEEK_END);
    *size = (size_t)ftell(file);
    rewind(file);
    void *data = allocate(*size);
    require(fread(data, 1, *size, file) == *size, "a data file cannot be read");
    fclose(file);
    return data;
}

static inline double number_at(const void *data, enum element type, size_t index)
{
    return type == FLOATS    ? ((const float *)data)[index]
           : type == DOUBLES ? ((const double *)data)[index]
                             : ((const unsigned char *)data)[index];
}

/* For bytes that were left out of the data, because the launch was not known to use them. */
static inline void pass_over(size_t offset, size_t size, size_t count, size_t stride)
{
    passed = realloc(passed, (passed_count + 1) * sizeof *passed);
    require(passed != NULL, "out of memory");
    passed[passed_count][0] = offset;
    passed[passed_count][1] = size;
    passed[passed_count][2] = count;
    passed[passed_count++][3] = stride;
}

/* What `actual` should be. The caller frees it. */
static inline char *read_expected(const char *file, const void *actual, size_t size)
{
    size_t file_size;
    char *expected = read_file(file, &file_size);
    require(file_size == size, "a data file has the wrong size");
    for (; passed_count; passed_count--) {
        const size_t *span = passed[passed_count - 1];
        for (size_t i = 0, at = span[0]; i < span[2] && at + span[1] <= size; i++, at += span[3])
            memcpy(expected + at, (const char *)actual + at, span[1]);
    }
    return expected;
}

/* Prints how they compare, and returns 1 if they differ. */
static inline int compare_bytes(const void *actual, const char *expected, size_t size,
                                enum element type, const char *name)
{
    size_t differing = 0, first = 0;
    size_t step = type == FLOATS ? sizeof(float) : type == DOUBLES ? sizeof(double) : 1;
    for (size_t i = 0; i < size / step; i++) {
        if (memcmp((const char *)actual + i * step, expected + i * step, step) == 0)
            continue;
        double a = number_at(actual, type, i), e = number_at(expected, type, i);
        int close = isfinite(e) ? fabs(a - e) <= tolerance * fabs(e) : isnan(a) && isnan(e);
        if ((type == BYTES || tolerance == 0 || !close) && !differing++)
            first = i;
    }
    if (differing)
        printf("%s: differs in %zu of %zu %s; number %zu is %.17g, and should be %.17g\n", name,
               differing, size / step, type == BYTES ? "bytes" : "elements", first,
               number_at(actual, type, first), number_at(expected, type, first));
    else
        printf("%s: match\n", name);
    return differing != 0;
}

static inline int compare(const void *actual, size_t size, enum element type, const char *file,
                          const char *name)
{
    char *expected = read_expected(file, actual, size);
    int differs = compare_bytes(actual, expected, size, type, name);
    free(expected);
    return differs;
}

static inline int verdict(int differing)
{
    if (differing && doubt)
        printf("That may be no fault of the device: %s.\n", doubt);
    return !differing ? 0 : doubt ? 2 : 1;
}

#endif
