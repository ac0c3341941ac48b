#include "rules/check/recorder.h"

#include <set>

#include "estimator/platform/os.h"
#include "models/base/input_error.h"
#include "rules/check/digest.h"

namespace drawcost {
namespace {

std::uint64_t stamp_of(const std::string& path, const Snapshot& files) {
    const std::string stamp = files.is_on_disk(path) ? settled_file_stamp(path) : "";
    // A stamp spares the reading, and with it the boundary's say, so it holds only under the same one.
    return stamp.empty() ? 0 : digest(stamp + files.boundary().text());
}

}  // namespace

bool Dependency::holds_in(const Snapshot& files) {
    if (!was_read) return files.exists(path) == exists;
    const std::uint64_t now = stamp_of(path, files);
    if (now != 0 && now == stamp) return true;
    try {
        if (digest(files.load(path).text()) != content) return false;
    } catch (const InputError&) {
        return false;
    }
    if (now != 0) stamp = now;
    return true;
}

bool Recorder::exists(const std::string& path) const {
    const std::scoped_lock lock(mutex_);
    const auto [entry, is_new] = entries_.try_emplace(path);
    if (is_new) entry->second.dependency = {.path = path, .exists = files_->exists(path)};
    return entry->second.dependency.exists;
}

FileData Recorder::load(const std::string& path) const {
    const bool found = exists(path);
    const std::scoped_lock lock(mutex_);
    Entry& entry = entries_[path];
    if (!entry.dependency.was_read) {
        const std::uint64_t stamp = stamp_of(path, *files_);  // First, so that an edit meanwhile makes it stale.
        entry.data = files_->load(path);
        entry.dependency = {path, found, true, digest(entry.data.text()), stamp};
    }
    return entry.data;
}

std::vector<Dependency> Recorder::dependencies() const {
    std::vector<Dependency> list;
    list.reserve(entries_.size());
    for (const auto& [path, entry] : entries_) list.push_back(entry.dependency);
    return list;
}

std::vector<FileData> Recorder::files_read() const {
    std::vector<FileData> list;
    for (const auto& [path, entry] : entries_)
        if (entry.dependency.was_read) list.push_back(entry.data);
    return list;
}

std::string Recorder::content_digest() const {
    std::set<std::uint64_t> contents;
    for (const auto& [path, entry] : entries_)
        if (entry.dependency.was_read) contents.insert(entry.dependency.content);
    std::string text;
    for (const std::uint64_t content : contents) text += std::to_string(content) + ' ';
    return digest_text(text);
}

}  // namespace drawcost
