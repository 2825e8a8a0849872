// usage: textures [NUMBER | compressed]
// One launch for each kind of texture and surface. NUMBER changes their contents.
#include <cstdio>
#include <cstdlib>
#include <vector>

#define CHECK(call)                                                                                \
    if (int error = (call))                                                                        \
    printf("line %d: error %d\n", __LINE__, error), exit(1)

typedef cudaTextureObject_t Texture;
static const cudaChannelFormatDesc floats = cudaCreateChannelDesc<float>();
static std::vector<float> values(4096);
static float *out;

#define SAMPLER(name, how)                                                                         \
    __global__ void name(Texture t, float *out)                                                    \
    {                                                                                              \
        float x = threadIdx.x * 0.37f;                                                             \
        out[threadIdx.x] += how;                                                                   \
    }
SAMPLER(linear, tex1Dfetch<float>(t, int(x * 3)))
SAMPLER(flat, tex2D<float>(t, x, 2.7f))
SAMPLER(line, tex1D<float>(t, x))
SAMPLER(volume, tex3D<float>(t, x, 1.2f, 2.6f))
SAMPLER(layered, tex2DLayered<float>(t, x, 1.5f, 2))
SAMPLER(cube, texCubemap<float>(t, x - 5, 1, -2))
SAMPLER(mipmapped, tex2DLod<float>(t, x / 12, 0.4f, 1.5f))
SAMPLER(colors, tex2D<float4>(t, x / 5, 0.3f).z)

__global__ void paint(cudaSurfaceObject_t surface)
{
    float old = surf2Dread<float>(surface, threadIdx.x * 4, 2);
    surf2Dwrite(old * 3, surface, threadIdx.x * 4, 2);
}

__global__ void from_table(const Texture *table, float *out)
{
    out[threadIdx.x] += tex2D<float>(table[threadIdx.x % 2], threadIdx.x * 0.37f, 2.7f);
}

static cudaArray_t fill(cudaArray_t array, size_t width, size_t height, size_t depth)
{
    cudaMemcpy3DParms copy = {};
    copy.srcPtr = make_cudaPitchedPtr(values.data(), width * 4, width, height);
    copy.dstArray = array;
    copy.extent = {width, height, depth};
    copy.kind = cudaMemcpyHostToDevice;
    CHECK(cudaMemcpy3D(&copy));
    return array;
}

static cudaResourceDesc array_of(cudaExtent extent, unsigned flags = 0,
                                 cudaChannelFormatDesc format = floats)
{
    cudaResourceDesc resource = {cudaResourceTypeArray};
    CHECK(cudaMalloc3DArray(&resource.res.array.array, &format, extent, flags));
    fill(resource.res.array.array, extent.width, extent.height ?: 1, extent.depth ?: 1);
    return resource;
}

static Texture texture_of(cudaResourceDesc resource, bool normalized = false, bool bytes = false)
{
    cudaTextureDesc sampling = {{cudaAddressModeBorder, cudaAddressModeClamp}};
    sampling.filterMode = cudaTextureFilterMode(resource.resType != cudaResourceTypeLinear);
    sampling.mipmapFilterMode = cudaFilterModeLinear;
    sampling.maxMipmapLevelClamp = 2;
    sampling.borderColor[0] = 0.25f;
    sampling.normalizedCoords = normalized;
    sampling.readMode = cudaTextureReadMode(bytes);
    Texture texture;
    CHECK(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
    return texture;
}

static void paint_on(cudaArray_t array, int width)
{
    cudaResourceDesc resource = {cudaResourceTypeArray, {{array}}};
    cudaSurfaceObject_t surface;
    CHECK(cudaCreateSurfaceObject(&surface, &resource));
    paint<<<1, width>>>(surface);
}

static void every_kind()
{
    float *memory;
    CHECK(cudaMalloc(&memory, 4096 * 4));
    CHECK(cudaMemcpy(memory, values.data(), 4096 * 4, cudaMemcpyDefault));
    cudaResourceDesc resource = {cudaResourceTypeLinear};
    resource.res.linear = {memory + 1024, floats, 1024};
    Texture first = texture_of(resource), gap = texture_of(resource);
    linear<<<1, 32>>>(first, out);
    resource = {cudaResourceTypePitch2D};
    resource.res.pitch2D = {memory, floats, 16, 8, 512};
    Texture table[2] = {texture_of(resource)};
    CHECK(cudaDeviceSynchronize());
    CHECK(cudaDestroyTextureObject(gap));
    CHECK(cudaDestroyTextureObject(first));
    flat<<<1, 32>>>(table[0], out);

    resource = array_of({16, 8}, cudaArraySurfaceLoadStore);
    table[1] = texture_of(resource);
    paint_on(resource.res.array.array, 16);
    flat<<<1, 32>>>(table[1], out);
    CHECK(cudaMemcpy(memory + 2048, table, sizeof table, cudaMemcpyDefault));
    from_table<<<1, 32>>>((Texture *)(memory + 2048), out);

    line<<<1, 32>>>(texture_of(array_of({16})), out);
    volume<<<1, 32>>>(texture_of(array_of({16, 4, 4})), out);
    layered<<<1, 32>>>(texture_of(array_of({16, 4, 3}, cudaArrayLayered)), out);
    cube<<<1, 32>>>(texture_of(array_of({8, 8, 6}, cudaArrayCubemap), true), out);
    resource = array_of({16, 8}, 0, cudaCreateChannelDesc<uchar4>());
    colors<<<1, 32>>>(texture_of(resource, true, true), out);
    CHECK(cudaFreeArray(resource.res.array.array));

    cudaArray_t level;
    resource = {cudaResourceTypeMipmappedArray};
    CHECK(cudaMallocMipmappedArray(&resource.res.mipmap.mipmap, &floats, {16, 16}, 3,
                                   cudaArraySurfaceLoadStore));
    for (int i = 0; i < 3; i++) {
        CHECK(cudaGetMipmappedArrayLevel(&level, resource.res.mipmap.mipmap, i));
        fill(level, 16 >> i, 16 >> i, 1);
    }
    Texture levels = texture_of(resource, true);
    paint_on(level, 4);
    mipmapped<<<1, 32>>>(levels, out);
}

static void compressed()
{
    cudaChannelFormatDesc format = cudaCreateChannelDesc<cudaChannelFormatKindUnsignedBlockCompressed1>();
    cudaResourceDesc resource = {cudaResourceTypeArray};
    CHECK(cudaMallocArray(&resource.res.array.array, &format, 16, 16));
    CHECK(cudaMemcpy2DToArray(resource.res.array.array, 0, 0, values.data(), 32, 32, 4,
                              cudaMemcpyDefault));
    colors<<<1, 32>>>(texture_of(resource, true, true), out);
}

int main(int argc, char **argv)
{
    for (size_t i = 0; i < values.size(); i++)
        values[i] = i * 1.37f + (argc > 1 ? atof(argv[1]) : 0);
    CHECK(cudaMalloc(&out, 32 * 4));
    CHECK(cudaMemset(out, 0, 32 * 4));
    argc > 1 && *argv[1] == 'c' ? compressed() : every_kind();
    CHECK(cudaMemcpy(values.data(), out, 32 * 4, cudaMemcpyDefault));
    printf("%g %g %g\n", values[0], values[7], values[31]);
}
