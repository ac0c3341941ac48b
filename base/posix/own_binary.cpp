#include <dlfcn.h>

#include <bit>
#include <filesystem>

#include "base/process/process.h"

#ifndef __APPLE__
#include <link.h>
#include <sys/auxv.h>
#endif

namespace drawcost::inline base {
namespace {

/// As the loader has it, which may be relative to the working folder.
const char* loaded_name() {
    static const char somewhere_in_it = 0;
    Dl_info binary{};
#ifdef __APPLE__
    return ::dladdr(&somewhere_in_it, &binary) != 0 ? binary.dli_fname : "";
#else
    // For a program, dladdr gives only the word that it was called by.
    void* entry = nullptr;
    ::dladdr1(&somewhere_in_it, &binary, &entry, RTLD_DL_LINKMAP);
    const char* name = entry ? static_cast<const link_map*>(entry)->l_name : "";
    return *name != 0 ? name : std::bit_cast<const char*>(::getauxval(AT_EXECFN));
#endif
}

/// Found on loading, before a host of the library can change its working folder.
const std::string real_path = [] {
    std::error_code unknown;
    return std::filesystem::canonical(loaded_name(), unknown).string();
}();

}  // namespace

std::string own_binary() { return real_path; }

}  // namespace drawcost::inline base
