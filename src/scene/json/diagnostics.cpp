#include "scene/json/diagnostics.h"

#include <fmt/core.h>
#include <algorithm>
#include <map>

#include "base/assert.h"
#include "base/text.h"

namespace mixdown::scene {
namespace {

constexpr std::size_t kMostFaults = 500;

}  // namespace

void Diagnostics::reset() { *this = Diagnostics(*documents_.front()); }

void Diagnostics::error(Node node, std::string message) {
    suppress_error();
    if (muted_) return;
    errors_.emplace(node.address(), std::move(message), Severity::error);
    if (errors_.size() < kMostFaults) return;
    std::vector<Fault> faults = located(errors_);
    faults.push_back({faults.back().file, 0, "", fmt::format("stopped after {} faults", kMostFaults)});
    throw SceneError(std::move(faults));
}

void Diagnostics::error_once(Node node, std::string message) {
    if (muted_ || !shared_causes_.insert(message).second) return suppress_error();
    error(node, std::move(message));
}

void Diagnostics::say(Node node, std::string message, Severity severity) {
    // Each kind has its own bound, so that no number of notes can hide a miss.
    std::size_t& count = counts_[static_cast<std::size_t>(severity)];
    if (count < kMostFaults && messages_.emplace(node.address(), std::move(message), severity).second) ++count;
}

void Diagnostics::throw_if_failed() const {
    if (failed()) throw SceneError(located(errors_));
}

std::vector<Fault> Diagnostics::located(const Findings& findings) const {
    std::vector<Fault> faults;
    // A fault in an event that is repeated over a table is said for the first row that has it.
    std::map<std::tuple<std::string, std::string, std::string>, std::pair<std::size_t, std::int64_t>> repeats;
    for (const Document* document : documents_) {
        for (const auto& [address, message, severity] : findings) {
            if (!document->root().holds(Node(address))) continue;
            Fault fault = document->fault_at(Node(address), message);
            fault.severity = severity;
            if (document->comes_from_row(Node(address))) {
                const auto [first, added] =
                    repeats.try_emplace({fault.file, fault.pointer, message}, faults.size(), -1);
                ++first->second.second;
                if (!added) continue;
            }
            faults.push_back(std::move(fault));
        }
    }
    for (const auto& repeat : repeats) {
        const auto [index, more] = repeat.second;
        if (more > 0) faults[index].message += fmt::format(" (also in {})", counted(more, "more row"));
    }
    return faults;
}

Fault Diagnostics::place_of(Node node) const {
    const auto holder = std::ranges::find_if(documents_, [&](const Document* one) { return one->root().holds(node); });
    MIXDOWN_EXPECTS(holder != documents_.end());
    return (*holder)->fault_at(node, "");
}

}  // namespace mixdown::scene
