#include "project/files/recorder.h"

#include <set>

#include "base/input_error.h"
#include "estimator/import/engine/project.h"
#include "project/files/digest.h"

namespace drawcost::inline projects {
namespace {

using Question = Dependency::Question;

std::uint64_t stamp_of(const std::string& path, const Snapshot& files) {
    const std::string stamp = files.stamp(path);
    // A stamp spares the reading, and with it the boundary's say, so it holds only under the same one.
    return stamp.empty() ? 0 : digest(stamp + files.boundary().text());
}

std::uint64_t answer_of(const std::optional<std::string>& spelling) { return spelling ? digest(*spelling) : 0; }

}  // namespace

bool Dependency::holds_in(const Snapshot& files) {
    if (question == Question::exists) return files.exists(path) == (answer != 0);
    if (question == Question::project) return digest(files.look_up(make_project_index, path, subject)) == answer;
    if (question == Question::spelling) return answer_of(files.find_in_any_case(path)) == answer;
    const std::uint64_t now = stamp_of(path, files);
    if (now != 0 && now == stamp) return true;
    try {
        if (file_digest(files.load(path).text()) != answer) return false;
    } catch (const InputError&) {
        return answer == 0;
    }
    if (now != 0) stamp = now;
    return true;
}

Recorder::Entry& Recorder::entry(const std::string& path, Question question) const {
    return entries_.try_emplace({path, question}, Entry{{path, question}}).first->second;
}

bool Recorder::exists(const std::string& path) const {
    const std::scoped_lock lock(mutex_);
    const bool is_new = !entries_.contains({path, Question::exists});
    Dependency& dependency = entry(path, Question::exists).dependency;
    if (is_new) dependency.answer = files_->exists(path) ? 1 : 0;
    return dependency.answer != 0;
}

std::optional<std::string> Recorder::find_in_any_case(const std::string& path) const {
    if (exists(path)) return path;
    std::optional<std::string> found = files_->find_in_any_case(path);
    const std::scoped_lock lock(mutex_);
    entry(path, Question::spelling).dependency.answer = answer_of(found);
    return found;
}

FileData Recorder::load(const std::string& path) const {
    const std::scoped_lock lock(mutex_);
    auto& [dependency, data] = entry(path, Question::content);
    if (!dependency.was_read()) {
        const std::uint64_t stamp = stamp_of(path, *files_);  // First, so that an edit meanwhile makes it stale.
        data = files_->load(path);
        dependency.answer = file_digest(data.text());
        dependency.stamp = stamp;
    }
    return data;
}

std::string Recorder::look_up(FileIndex::Maker make, const std::string& path, std::string_view question) const {
    std::string answer = files_->look_up(make, path, question);
    const std::scoped_lock lock(mutex_);
    looked_up_[{path, std::string(question)}] = digest(answer);
    return answer;
}

std::vector<Dependency> Recorder::dependencies() const {
    std::vector<Dependency> list;
    list.reserve(entries_.size());
    for (const auto& [key, entry] : entries_) {
        // A file that still has its content still exists.
        const auto content = entries_.find({key.first, Question::content});
        const bool is_implied =
            key.second == Question::exists && content != entries_.end() && content->second.dependency.was_read();
        if (!is_implied) list.push_back(entry.dependency);
    }
    for (const auto& [key, answer] : looked_up_) list.push_back({key.first, Question::project, answer, 0, key.second});
    return list;
}

std::vector<FileData> Recorder::files_read() const {
    std::vector<FileData> list;
    for (const auto& [key, entry] : entries_)
        if (entry.dependency.was_read()) list.push_back(entry.data);
    return list;
}

std::string content_digest(std::span<const Dependency> dependencies) {
    std::set<std::uint64_t> contents;
    for (const Dependency& dependency : dependencies)
        if (dependency.was_read()) contents.insert(dependency.answer);
    std::string text;
    for (const std::uint64_t content : contents) text += std::to_string(content) + ' ';
    return digest_text(text);
}

}  // namespace drawcost::inline projects
