/* What the parts of the C export share. Each appends statements to the body of main(). */
#ifndef CLC_TOOLS_CLINSPECT_EXPORT_C_GENERATOR_H
#define CLC_TOOLS_CLINSPECT_EXPORT_C_GENERATOR_H

#include "base/source/pool.h"
#include "tools/clinspect/export/standalone.h"
#include "tools/common/output.h"

struct generator {
    struct standalone launch;
    struct clc_output folder;
    struct clc_buffer body;
    struct clc_pool pool;                      /* over the launch's arena */
    bool uses_images, uses_svm, uses_programs; /* each needs a header of helpers */
    unsigned programs, checks;
};

#define emit(generator, ...) clc_buffer_printf(&(generator)->body, __VA_ARGS__)

/* All of main() but its verdict. The next four are the steps for OpenCL. */
CLC_CHECKED clc_status generate_cuda(struct generator *generator, const struct clc_device *device);
/* Leaves the kernel in the variable `kernel`. */
CLC_CHECKED clc_status generate_kernel(struct generator *generator);
/* Leaves allocation N of the view in `memoryN`. */
CLC_CHECKED clc_status generate_memory(struct generator *generator);
CLC_CHECKED clc_status generate_arguments(struct generator *generator);
/* Adds the number of outputs that differ to `differing`. */
CLC_CHECKED clc_status generate_checks(struct generator *generator);

/* Appends a call of load_image(). Without a file, the image lies over the variable `parent`. */
void generate_image(struct generator *generator, const struct clc_image *image, uint64_t flags,
                    const char *file, const char *parent);
/* Each gives C source, in the pool. An OpenCL constant goes by its name where it has one. */
const char *c_constant(struct generator *generator, const char *type, uint64_t value);
const char *c_string(struct generator *generator, const char *text);
/* Whether a C literal gives these exact bytes, and none of them may be a pointer. */
bool has_literal(const struct generator *generator, const struct clc_type *type,
                 struct clc_bytes value);
/* Appends those literals, with commas between them. */
void generate_numbers(struct generator *generator, const struct clc_member *member,
                      struct clc_bytes value);
/* Appends the initialiser of an array of unsigned char. */
void generate_bytes(struct generator *generator, struct clc_bytes bytes);

/* To check only some outputs would let the program claim a match that it has not shown. */
bool has_all_outputs(const struct clc_launch_view *view);
/* Each saves one side of allocation `index`, and gives the file's name. The second also begins its
 * check. */
CLC_CHECKED clc_status save_input(struct generator *generator, size_t index, const char **file);
CLC_CHECKED clc_status save_output(struct generator *generator, size_t index, const char **file);
/* What compare() is to take such scalars for. */
const char *c_elements(enum clc_scalar scalar);

CLC_CHECKED clc_status save_text(struct generator *generator, const char *name, const char *text);
CLC_CHECKED clc_status save_content(struct generator *generator, const char *name,
                                    const struct clc_content *content);

#endif
