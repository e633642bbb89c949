// Copies values into a new document with their vars filled in, and their events repeated or left out.
#pragma once

#include <functional>
#include <set>

#include "base/function_ref.h"
#include "scene/compose/vars.h"
#include "scene/format/fields.h"
#include "scene/json/diagnostics.h"

namespace mixdown::scene {

/// One file of a scene.
struct ScenePart {
    Document document;
    Path folder;  ///< Where its paths count from, seen from the top file's folder.
};

/// What an expansion may know of the scene round it.
struct Surroundings {
    /// Reads a table, or matches a pattern, from the folder of a ScenePart. Throws InputError.
    std::function<std::shared_ptr<const TableFile>(const Path& folder, const Path& written)> open_table;
    /// Whether a name stands for a sound, and so is no path.
    std::function<bool(std::string_view)> is_sound;
};

class Expansion {
public:
    /// The new document takes the name of `first`, from which values are read until read_from() says otherwise.
    Expansion(Vars& vars, const ScenePart& first, Surroundings surroundings = {});

    /// The part must outlive the expansion.
    void read_from(const ScenePart& part);
    /// For the containers that the caller opens and closes itself.
    [[nodiscard]] DocumentBuilder& builder() { return builder_; }
    [[nodiscard]] Diagnostics& faults() { return faults_; }

    /// Adds a value that stands in `field`, which is null outside the format's fields.
    void add(Node value, const Field* field);
    /// Adds a member of an object that stands in `field`, with its key.
    void add_member(Node member, const Field* field);
    /// Adds the elements of a list of events.
    void add_events(Node list);
    /// Notes that the next value comes from the present part.
    void mark_origin() { builder_.from(origin(std::nullopt)); }

    /// What add() would make of a value.
    Document evaluate(Node value, const Field* field);
    /// Passes on `value` or, if that is a string that is one var and nothing else, the var's value.
    void resolve(Node value, FunctionRef<void(Node)> use);
    /// The key of a member, with its vars filled in.
    std::string name_of(Node member);
    /// The same for a text that is not in the scene. Each cell in it passes through `change_cell`, if that is set.
    std::string fill_text(std::string_view text, const std::function<std::string(std::string_view)>& change_cell);

    /// Reports a fault in the value of the present part that is being read.
    void refuse(std::string message);
    /// Throws SceneError if there has been a fault.
    Document finish();

private:
    void visit(Node node);
    void add_string(Node node, const Field* field);
    void add_cell(const Vars::Value& value, const Field* field);
    void add_scalar(Kind kind, std::string_view text, const Field* field);
    void add_event(Node event, std::uint32_t index);
    void add_occurrence(Node event, std::uint32_t index);
    /// Null if the event is at fault, or is left out.
    std::shared_ptr<const TableFile> open_table(Node event, Node each);
    /// Nothing if it is at fault.
    std::optional<bool> condition_of(Node event);
    [[nodiscard]] Origin origin(std::optional<std::uint32_t> event) const;

    std::string filled(std::string_view text, const Field* field);
    std::string as_part_of_text(const Vars::Value& value, const Field* field);
    bool with_var(std::string_view name, FunctionRef<void(const Vars::Value&)> use);
    void spend(std::size_t bytes);

    Vars& vars_;
    Surroundings surroundings_;
    DocumentBuilder builder_;
    Diagnostics faults_;

    const ScenePart* part_;
    std::set<const ScenePart*> watched_;
    Node user_;                             ///< The node of the part that is being filled in.
    std::vector<std::string_view> active_;  ///< The vars whose values are being read.
    std::optional<TableRow> row_;           ///< While an event is being repeated.
    std::function<std::string(std::string_view)> change_cell_;
    std::set<std::string, std::less<>> unknown_;
    std::size_t added_ = 0;
};

/// The document with its vars filled in, for a control event or a sound that is added later. Throws SceneError.
Document fill_in(Document document, Vars& vars);

}  // namespace mixdown::scene
