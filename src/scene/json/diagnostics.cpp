#include "scene/json/diagnostics.h"

#include <fmt/core.h>

namespace mixdown::scene {
namespace {

constexpr std::size_t kMostFaults = 500;

}  // namespace

void Diagnostics::reset() { *this = Diagnostics(*documents_.front()); }

void Diagnostics::error(Node node, std::string message) {
    note_gap();
    if (muted_) return;
    errors_.emplace(node.address(), std::move(message), Severity::error);
    if (errors_.size() < kMostFaults) return;
    std::vector<Fault> faults = located(errors_);
    faults.push_back({faults.back().file, 0, "", fmt::format("stopped after {} faults", kMostFaults)});
    throw SceneError(std::move(faults));
}

void Diagnostics::error_once(Node node, std::string message) {
    if (muted_ || !shared_causes_.insert(message).second) return note_gap();
    error(node, std::move(message));
}

void Diagnostics::warning(Node node, std::string message, Severity severity) {
    if (warnings_.size() < kMostFaults) warnings_.emplace(node.address(), std::move(message), severity);
}

void Diagnostics::throw_if_failed() const {
    if (failed()) throw SceneError(located(errors_));
}

std::vector<Fault> Diagnostics::located(const Findings& findings) const {
    std::vector<Fault> faults;
    for (const Document* document : documents_) {
        for (const auto& [address, message, severity] : findings) {
            if (!document->root().holds(Node(address))) continue;
            faults.emplace_back(document->fault_at(Node(address), message)).severity = severity;
        }
    }
    return faults;
}

}  // namespace mixdown::scene
