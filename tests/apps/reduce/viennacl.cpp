// Swaps two ViennaCL vectors, with a fault planted in that one of its vector kernels.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <string>
#include <vector>

static cl_program plant(cl_context context, cl_uint, const char **text, const size_t *size,
                        cl_int *error)
{
    std::string source(*text, *size);
    size_t at = source.find("tmp = vec2[");
    if (at != std::string::npos)
        source.insert(source.find(';', at) + 1, "if (tmp < 0) vec1[1 - (size_t)vec1 / 4] = tmp;");
    const char *planted = source.c_str();
    return clCreateProgramWithSource(context, 1, &planted, nullptr, error);
}

#define clCreateProgramWithSource plant
#define VIENNACL_WITH_OPENCL
#include <viennacl/vector.hpp>

int main()
{
    std::vector<float> values(100000);
    for (size_t i = 0; i < values.size(); i++)
        values[i] = 0.37f * i;
    viennacl::vector<float> x(values.size()), y(values.size());
    viennacl::fast_copy(values, x);
    values[77777] = -1;
    viennacl::fast_copy(values, y);
    viennacl::swap(x, y);
    viennacl::backend::finish();
}
