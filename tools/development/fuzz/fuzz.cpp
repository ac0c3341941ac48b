#include "tools/development/fuzz/fuzz.h"

#include <csignal>
#include <cstdint>
#include <ctime>
#include <vector>

#include "base/input_error.h"
#include "base/process/parallel.h"
#include "estimator/import/services.h"

namespace drawcost {

void FuzzedFiles::add(const std::string& path, std::string_view content) {
    // Of the exact size, so that the sanitizer sees a read one byte past the end.
    const auto copy = std::make_shared<const std::vector<char>>(content.begin(), content.end());
    files_[path] = {path, std::as_bytes(std::span(*copy)), copy};
}

FileData FuzzedFiles::load(const std::string& path) const {
    const auto found = files_.find(path);
    if (found == files_.end()) throw InputError({path}, "no such file");
    return found->second;
}

}  // namespace drawcost

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    // libFuzzer's own limit is of wall time, which means little on a busy machine. This signal ends it in good order.
    constexpr std::clock_t ten_minutes = 600 * CLOCKS_PER_SEC;
    if (std::clock() > ten_minutes) return std::raise(SIGUSR1);
    drawcost::run_jobs_in_this_process(drawcost::import_services());
    try {
        drawcost::with_jobs(1, [&] { drawcost::fuzz({reinterpret_cast<const char*>(data), size}); });
    } catch (const drawcost::InputError&) {
        return 0;
    }
    return 0;
}
