/* The kernels of app.c, in PTX. Each thread works on the float at its own index. */
#ifndef CLC_TESTS_CUDA_KERNELS_H
#define CLC_TESTS_CUDA_KERNELS_H

#define PTX_START ".version 7.0\n.target sm_52\n.address_size 64\n"
#define PTX_KERNEL(name, parameters, body)                                                         \
    ".visible .entry " name "(" parameters ") {\n"                                                 \
    ".reg .u32 i, size, thread; .reg .u64 at, p; .reg .f32 x, y;\n"                                \
    "mov.u32 i, %ctaid.x; mov.u32 size, %ntid.x; mov.u32 thread, %tid.x;\n"                        \
    "mad.lo.u32 i, i, size, thread; mul.wide.u32 at, i, 4;\n" body "\nret;\n}\n"
#define PTX_ITEM(parameter) "ld.param.u64 p, [" parameter "]; add.u64 p, p, at; "
#define PTX_CHANGE(how) "ld.global.f32 x, [p]; " how "; st.global.f32 [p], x;"

// clang-format off
static const char plain_ptx[] = PTX_START
    "// .global .u32 only_a_comment;\n"
    PTX_KERNEL("_ZN4demo5scaleEPff", ".param .u64 .ptr .global .align 4 data, .param .f32 factor",
               PTX_ITEM("data") "ld.param.f32 y, [factor]; " PTX_CHANGE("mul.f32 x, x, y"))
    PTX_KERNEL("add", ".param .u64 first, .param .u64 second, .param .u64 sum",
               PTX_ITEM("first") "ld.global.f32 x, [p]; "
               PTX_ITEM("second") "ld.global.f32 y, [p]; "
               PTX_ITEM("sum") "add.f32 x, x, y; st.global.f32 [p], x;")
    PTX_KERNEL("through", ".param .align 8 .b8 view[16]",
               PTX_ITEM("view+8") PTX_CHANGE("add.f32 x, x, 1.0"))
    PTX_KERNEL("follow", ".param .u64 table",
               "ld.param.u64 p, [table]; ld.global.u64 p, [p]; add.u64 p, p, at; "
               PTX_CHANGE("add.f32 x, x, 1.0"));

static const char cluster_ptx[] = ".version 7.8\n.target sm_90\n.address_size 64\n"
    PTX_KERNEL("clustered", ".param .u64 data",
               "mov.u32 size, %cluster_nctaid.x; cvt.rn.f32.u32 y, size; "
               PTX_ITEM("data") PTX_CHANGE("add.f32 x, x, y"));

static const char variable_ptx[] = PTX_START
    ".global .align 4 .f32 amount;\n"
    PTX_KERNEL("offset", ".param .u64 data",
               PTX_ITEM("data") "ld.global.f32 y, [amount]; " PTX_CHANGE("add.f32 x, x, y"))
    PTX_KERNEL("count", "", "atom.global.add.f32 x, [amount], 1.0;");

static const char printing_ptx[] = PTX_START
    ".extern .func (.param .b32 status) vprintf(.param .b64 format, .param .b64 values);\n"
    ".global .align 1 .b8 $str[6] = {115, 97, 105, 100, 10, 0};\n"
    PTX_KERNEL("say", "",
               ".reg .pred later; setp.ne.u32 later, i, 0; @later ret;\n"
               ".param .b64 text; .param .b64 none; .param .b32 result; cvta.global.u64 p, $str;\n"
               "st.param.b64 [text], p; st.param.b64 [none], 0;\n"
               "call.uni (result), vprintf, (text, none);");
// clang-format on

#endif
