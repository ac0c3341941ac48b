// Built only where the CUDA toolkit is installed.
#if __has_include(<cuda_occupancy.h>)

#include <cuda_occupancy.h>

#include <catch2/catch.hpp>

#include "estimator/estimate/shader/occupancy.h"
#include "models/catalog/catalog.h"

namespace drawcost {
namespace {

/// What the driver reports of a card. The toolkit supplies the granules and the limit on blocks.
struct Card {
    std::string gpu;
    int major = 0;
    int minor = 0;
    int threads = 0;
    std::size_t shared_kib = 0;
    std::size_t block_shared_kib = 0;
    int block_registers = 65536;
};

int toolkit_blocks(const Card& card, int threads, int registers, std::size_t shared) {
    cudaOccDeviceProp device;
    device.computeMajor = card.major;
    device.computeMinor = card.minor;
    device.maxThreadsPerBlock = 1024;
    device.maxThreadsPerMultiprocessor = card.threads;
    device.regsPerBlock = card.block_registers;
    device.regsPerMultiprocessor = 65536;
    device.warpSize = 32;
    device.sharedMemPerBlock = std::size_t{48} * 1024;
    device.sharedMemPerBlockOptin = card.block_shared_kib * 1024;
    device.sharedMemPerMultiprocessor = card.shared_kib * 1024;
    device.reservedSharedMemPerBlock = card.major >= 8 ? 1024 : 0;
    device.numSms = 1;
    cudaOccFuncAttributes kernel;
    kernel.maxThreadsPerBlock = 1024;
    kernel.numRegs = registers;
    kernel.shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN;
    kernel.maxDynamicSharedSizeBytes = shared;
    const cudaOccDeviceState state;
    cudaOccResult result{};
    if (cudaOccMaxActiveBlocksPerMultiprocessor(&result, &device, &kernel, &state, threads, shared) != CUDA_OCC_SUCCESS)
        return -1;
    return result.activeBlocksPerMultiprocessor;
}

}  // namespace

TEST_CASE("blocks an SM equal the CUDA toolkit's") {
    const Card card = GENERATE(Card{"nvidia-gk110", 3, 5, 2048, 48, 48}, Card{"nvidia-gm204", 5, 2, 2048, 96, 48},
                               Card{"nvidia-gm20b", 5, 3, 2048, 64, 48, 32768},
                               Card{"nvidia-tu102", 7, 5, 1024, 64, 64}, Card{"nvidia-ga102", 8, 6, 1536, 100, 99},
                               Card{"nvidia-ad102", 8, 9, 1536, 100, 99}, Card{"nvidia-gh100", 9, 0, 2048, 228, 227});
    const Catalog catalog;
    const Gpu& gpu = catalog.gpu(card.gpu);
    const std::size_t most = card.block_shared_kib * 1024;
    int compared = 0;
    for (int threads = 1; threads <= 1056; threads += 31) {
        for (int registers = 3; registers <= 255; registers += 7) {
            for (const std::size_t shared :
                 std::array<std::size_t, 10>{0, 1, 1025, 3000, 6273, 12288, 16385, 33000, most, most + 1}) {
                const int ours =
                    blocks_on_core({.block = {threads, 1, 1}, .registers = registers, .shared = {shared}}, gpu);
                const int theirs = toolkit_blocks(card, threads, registers, shared);
                if (ours != theirs)
                    FAIL(card.gpu << ", " << threads << " threads, " << registers << " registers, " << shared
                                  << " bytes: " << ours << " against " << theirs);
                ++compared;
            }
        }
    }
    CHECK(compared == 12950);
}

}  // namespace drawcost

#endif
