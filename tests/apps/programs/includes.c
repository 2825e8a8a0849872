/* Headers found through -I, beside another header, in the working directory and by a macro with an
 * absolute path, which change between two builds and are gone before the first launch. */
#include "tests/apps/support/oracle.h"

#include <sys/stat.h>
#include <unistd.h>

static const char source[] = "#include \"here.h\"\n"
                             "  #  include <outer.h>\n"
                             "#if 0\n"
                             "#include \"missing.h\"\n"
                             "#endif\n"
                             "#define NAME \"computed.h\"\n"
                             "#include NAME\n"
                             "#if __has_include(\"present.h\")\n"
                             "#define CHOSEN \"chosen.h\"\n"
                             "#else\n"
                             "#define CHOSEN \"missing.h\"\n"
                             "#endif\n"
                             "#include CHOSEN\n"
                             "#define QUOTE(x) #x\n"
                             "#define PATH(x) QUOTE(x)\n"
                             "#define TERM PATH(ROOT/term.h)\n"
                             "#include PATH(ROOT/absolute.h) /* as hashcat\n does */\n"
                             "kernel void answer(global int *out)\n"
                             "{\n"
                             "    *out = HERE + OUTER + INNER + BESIDE + COMPUTED + ABSOLUTE\n"
                             "#include TERM\n"
                             "#include TERM\n"
                             "    ;\n"
                             "}\n";

static const char *const files[][2] = {
    {"here.h", "#define HERE 1\n"},
    {"first/outer.h", "#pragma once\n#include \"deep/inner.h\"\n#define OUTER 20\n"},
    {"first/deep/inner.h", "#include \"here.h\"\n#include \"../outer.h\"\n#define INNER 300\n"},
    {"first/deep/here.h", "#define BESIDE 4000\n"},
    {"second/outer.h", "#error the first folder hides this one\n"},
    {"second/computed.h", "#define COMPUTED 50000\n"},
    {"absolute.h", "#define ABSOLUTE 400000\n"},
    {"present.h", ""},
    {"chosen.h", ""},
    {"term.h", "+ 100000\n"},
};

static void write_file(const char *path, const char *text)
{
    FILE *file = fopen(path, "w");
    EXPECT(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

int main(void)
{
    EXPECT(mkdir("first", 0700) == 0 && mkdir("first/deep", 0700) == 0);
    EXPECT(mkdir("second", 0700) == 0);
    for (size_t i = 0; i < COUNT(files); i++)
        write_file(files[i][0], files[i][1]);
    char directory[2048], options[4096];
    EXPECT(getcwd(directory, sizeof directory));
    snprintf(options, sizeof options, "-I first -I%s/second -DROOT=/proc/self/cwd", directory);

    struct app app = app_open();
    cl_program before = app_program(&app, source, options);
    write_file("first/deep/here.h", "#define BESIDE 9000\n");
    cl_program after = app_program(&app, source, options);
    for (size_t i = 0; i < COUNT(files); i++)
        EXPECT(unlink(files[i][0]) == 0);
    oracle_run(&app, before, "answer", 654321);
    oracle_run(&app, after, "answer", 659321);
    return 0;
}
