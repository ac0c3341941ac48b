// Measures an NVIDIA GPU for compare-cuda, which supplies kernels.inc. Each line of output is one measurement.
// Times are in clocks of the SM, so the card's frequency does not matter, and none of its settings is touched.
#include <cuda_fp16.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <vector>

constexpr int most_sms = 1024;
constexpr std::size_t data_bytes = 4096 * sizeof(int4);

struct PerSm {
    int resident;
    int most_resident;
    unsigned long long last_end;
    unsigned long long first_start_inverted;
};

struct Arguments {
    PerSm* sms;
    int4* data;
    cudaTextureObject_t image;
    int trips;
};

using Kernel = void (*)(Arguments);

void check(cudaError_t status) {
    if (status == cudaSuccess) return;
    std::fprintf(stderr, "CUDA: %s\n", cudaGetErrorString(status));
    std::exit(2);
}

__device__ PerSm& this_sm(const Arguments& arguments) {
    unsigned id;
    asm volatile("mov.u32 %0, %%smid;" : "=r"(id));
    return arguments.sms[id];
}

__device__ void start_clock(const Arguments& arguments) {
    if (threadIdx.x == 0)
        atomicMax(&this_sm(arguments).first_start_inverted, ~static_cast<unsigned long long>(clock64()));
}

__device__ void stop_clock(const Arguments& arguments) {
    __syncthreads();
    if (threadIdx.x == 0) atomicMax(&this_sm(arguments).last_end, static_cast<unsigned long long>(clock64()));
}

/// Keeps `Live` registers in use, and stays until the SM has had time to fill.
template <int Live>
__global__ void linger(Arguments arguments) {
    volatile int* memory = reinterpret_cast<volatile int*>(arguments.data);
    int values[Live];
#pragma unroll
    for (int i = 0; i < Live; ++i) values[i] = memory[i];
    PerSm& sm = this_sm(arguments);
    if (threadIdx.x == 0) {
        atomicMax(&sm.most_resident, atomicAdd(&sm.resident, 1) + 1);
        for (const long long start = clock64(); clock64() - start < 400000;) {
        }
        atomicSub(&sm.resident, 1);
    }
    __syncthreads();
#pragma unroll
    for (int i = 0; i < Live; ++i) memory[i] = values[i];
}

struct Timed {
    const char* name;
    Kernel kernel;
    int trips;
    int threads;
    int shared;
    int blocks;
};

#include "kernels.inc"

/// Empty when the GPU refuses the launch.
std::vector<PerSm> launch(Kernel kernel, int blocks, int threads, int shared, const Arguments& arguments) {
    check(cudaMemset(arguments.sms, 0, most_sms * sizeof(PerSm)));
    // The load kernel follows the data as indices.
    check(cudaMemset(arguments.data, 0, data_bytes));
    if (cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, shared) == cudaSuccess)
        kernel<<<blocks, threads, shared>>>(arguments);
    if (cudaGetLastError() != cudaSuccess) return {};
    std::vector<PerSm> sms(most_sms);
    check(cudaMemcpy(sms.data(), arguments.sms, most_sms * sizeof(PerSm), cudaMemcpyDeviceToHost));
    return sms;
}

int registers_of(Kernel kernel) {
    cudaFuncAttributes attributes;
    check(cudaFuncGetAttributes(&attributes, kernel));
    return attributes.numRegs;
}

cudaTextureObject_t small_texture() {
    constexpr int side = 16;
    const std::vector<uchar4> texels(side * side, {90, 90, 90, 90});
    const cudaChannelFormatDesc format = cudaCreateChannelDesc<uchar4>();
    cudaResourceDesc resource{};
    check(cudaMallocArray(&resource.res.array.array, &format, side, side));
    check(cudaMemcpy2DToArray(resource.res.array.array, 0, 0, texels.data(), 4 * side, 4 * side, side,
                              cudaMemcpyHostToDevice));
    cudaTextureDesc sampler{};
    sampler.filterMode = cudaFilterModeLinear;
    sampler.readMode = cudaReadModeNormalizedFloat;
    sampler.normalizedCoords = 1;
    cudaTextureObject_t texture;
    check(cudaCreateTextureObject(&texture, &resource, &sampler, nullptr));
    return texture;
}

void measure_residency(const cudaDeviceProp& device, const Arguments& arguments) {
    const int most = static_cast<int>(device.sharedMemPerBlockOptin);
    for (const Kernel kernel : {linger<1>, linger<28>, linger<50>, linger<76>, linger<120>, linger<200>}) {
        for (const int threads : {32, 96, 200, 256, 640, 1000}) {
            for (const int shared : {0, 7000, 12288, 32768, 100000, most, most + 1}) {
                int resident = 0;
                for (const PerSm& sm : launch(kernel, 40 * device.multiProcessorCount, threads, shared, arguments))
                    resident = std::max(resident, sm.most_resident);
                std::printf("resident\t%d\t%d\t%d\t0\t%d\n", threads, registers_of(kernel), shared, resident);
            }
        }
    }
}

void measure_time(const Timed& timed, Arguments arguments) {
    arguments.trips = timed.trips;
    std::vector<unsigned long long> runs;
    for (int run = 0; run < 5; ++run) {
        unsigned long long longest = 0;
        for (const PerSm& sm : launch(timed.kernel, timed.blocks, timed.threads, timed.shared, arguments))
            if (sm.last_end > 0) longest = std::max(longest, sm.last_end - ~sm.first_start_inverted);
        runs.push_back(longest);
    }
    std::sort(runs.begin(), runs.end());
    std::printf("%s\t%d\t%d\t%d\t%d\t%llu\n", timed.name, timed.threads, registers_of(timed.kernel), timed.shared,
                timed.blocks, runs[runs.size() / 2]);
}

int main() {
    cudaDeviceProp device;
    check(cudaGetDeviceProperties(&device, 0));
    std::printf("# %s, %d SMs\nkernel\tthreads\tregisters\tshared\tblocks\tmeasured\n", device.name,
                device.multiProcessorCount);
    Arguments arguments{nullptr, nullptr, small_texture(), 0};
    check(cudaMalloc(&arguments.sms, most_sms * sizeof(PerSm)));
    check(cudaMalloc(&arguments.data, data_bytes));
    measure_residency(device, arguments);
    for (const Timed& timed : timed_launches(device.multiProcessorCount)) measure_time(timed, arguments);
}
