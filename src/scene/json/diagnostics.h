// Collects a scene's faults, so that one run can list them all.
#pragma once

#include <array>
#include <cstdint>
#include <set>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "scene/json/document.h"

namespace mixdown::scene {

/// A reader that meets a fault reports it here and carries on with nothing, or with a default. What depends on that
/// value stays silent, so that each cause is listed once.
class Diagnostics {
public:
    /// While one exists, errors are dropped. That is for readings of what will be read again. Its errors do
    /// not count against the work that it interrupts.
    class Trial {
    public:
        explicit Trial(Diagnostics& faults)
            : faults_(faults), muted_(faults.set_muted(true)), error_count_(faults.error_count_) {}
        Trial(const Trial&) = delete;
        Trial& operator=(const Trial&) = delete;
        ~Trial() {
            faults_.muted_ = muted_;
            faults_.error_count_ = error_count_;
        }

    private:
        Diagnostics& faults_;
        bool muted_;
        std::uint64_t error_count_;
    };

    explicit Diagnostics(const Document& document) { watch(document); }

    /// Makes the nodes of `document` known, until the next reset().
    void watch(const Document& document) { documents_.push_back(&document); }
    /// Forgets all faults, and every document but the first.
    void reset();

    /// The same message about the same node counts once. Throws SceneError when there are too many to be of use.
    void error(Node node, std::string message);
    /// For a cause that many nodes share: only the first is reported.
    void error_once(Node node, std::string message);
    void miss(Node node, std::string message) { say(node, std::move(message), Severity::miss); }
    void warning(Node node, std::string message) { say(node, std::move(message), Severity::warning); }
    void note(Node node, std::string message) { say(node, std::move(message), Severity::note); }

    /// Returns what it was.
    bool set_muted(bool muted) { return std::exchange(muted_, muted); }
    /// Counts an error that is not reported: a value is missing, for a cause that is reported elsewhere.
    void suppress_error() { ++error_count_; }
    /// Counts reported and suppressed errors. Work during which it stood still is valid, and may be cached.
    [[nodiscard]] std::uint64_t error_count() const { return error_count_; }

    /// A fault with no message, for a finding that is made later.
    [[nodiscard]] Fault place_of(Node node) const;

    [[nodiscard]] bool failed() const { return !errors_.empty(); }
    void throw_if_failed() const;
    /// All but the errors.
    [[nodiscard]] std::vector<Fault> messages() const { return located(messages_); }

private:
    using Findings = std::set<std::tuple<const char*, std::string, Severity>>;

    void say(Node node, std::string message, Severity severity);
    /// In file order.
    [[nodiscard]] std::vector<Fault> located(const Findings& findings) const;

    std::vector<const Document*> documents_;
    Findings errors_;
    Findings messages_;
    std::array<std::size_t, 4> counts_{};  ///< Of messages_, by Severity.
    std::set<std::string> shared_causes_;
    std::uint64_t error_count_ = 0;
    bool muted_ = false;
};

}  // namespace mixdown::scene
