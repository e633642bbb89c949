#include "scene/compose/expansion.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/limits.h"
#include "base/text.h"
#include "scene/compose/cell_values.h"
#include "scene/json/syntax_advice.h"
#include "scene/tables/readers.h"

namespace mixdown::scene {
namespace {

bool is_container(Node node) { return node.is(Kind::list) || node.is(Kind::object); }

/// The name, if the node is a string that is one var and nothing else.
std::optional<std::string_view> lone_var(Node node) {
    const std::string_view text = node.is(Kind::string) ? node.text() : "";
    if (!text.starts_with("${") || text.find('}') != text.size() - 1) return std::nullopt;
    return text.substr(2, text.size() - 3);
}

/// An event, a named sound or a bus.
const Field* event_field() {
    static const Field field(Key::none, use::kAny, Type::object, "", Inner(event_form()));
    return &field;
}

/// The field of the member `key` of an object that stands in `outer`.
const Field* field_inside(const Field* outer, Key key) {
    if (outer == nullptr) return nullptr;
    if (outer->type == Type::named_places || outer->type == Type::named_gains) return outer;
    if (outer->type == Type::named_objects) return event_field();
    return outer->inner.form != nullptr ? outer->inner.form->find(key, use::kAny) : nullptr;
}

std::shared_ptr<const TableFile> table_of_list(Node list) {
    Table table("the list");
    try {
        read_json_list(list, table);
    } catch (const SceneError& error) {
        throw InputError(error.faults().front().message);
    }
    table.finish();
    return std::make_shared<const TableFile>(TableFile{{}, std::move(table)});
}

const Field* events_field() { return scene_form().find(Key::events, use::kAny); }

}  // namespace

Expansion::Expansion(Vars& vars, const ScenePart& first, Surroundings surroundings)
    : vars_(vars),
      surroundings_(std::move(surroundings)),
      builder_(first.document.name(), first.document.bytes()),
      faults_(first.document),

      part_(&first),
      watched_{&first},
      user_(first.document.root()) {}

void Expansion::read_from(const ScenePart& part) {
    if (watched_.insert(&part).second) faults_.watch(part.document);
    part_ = &part;
    user_ = part.document.root();
}

Document Expansion::finish() {
    faults_.throw_if_failed();
    return builder_.finish();
}

void Expansion::refuse(std::string message) {
    if (row_) message = row_->table().describe(row_->index) + ": " + message;
    faults_.error(user_, std::move(message));
}

void Expansion::visit(Node node) {
    if (!active_.empty()) return;
    user_ = node;
    builder_.set_line(node.line());
}

Origin Expansion::origin(std::optional<std::uint32_t> event) const {
    Origin from{.file = part_->document.name(), .event = event};
    if (row_) {
        from.table = row_->table().name();
        from.row = static_cast<std::uint32_t>(row_->index);
        from.row_line = row_->table().line(row_->index);
    }
    return from;
}

void Expansion::add(Node value, const Field* field) {
    visit(value);
    spend(is_container(value) ? 1 : value.text().size());
    if (value.is(Kind::string)) return add_string(value, field);
    if (!is_container(value)) return builder_.copy(value);
    builder_.open(value.kind());
    if (value.is(Kind::object)) {
        for (const Node member : value) add_member(member, field);
    } else if (field == events_field()) {
        add_events(value);
    } else {
        const bool of_times = field != nullptr && field->type == Type::spans;
        for (const Node element : value) add(element, of_times ? event_form().find(Key::from, use::kAny) : field);
    }
    builder_.close();
}

void Expansion::add_member(Node member, const Field* field) {
    const std::string name = name_of(member);
    builder_.key(name);
    const bool remark = member.key() == Key::note && member.is(Kind::string);
    if (active_.empty() && (remark || member.key() == Key::vars)) return builder_.copy(member);
    add(member, field_inside(field, key_spelled(name)));
}

std::string Expansion::name_of(Node member) {
    if (active_.empty()) user_ = member;
    return filled(member.name(), nullptr);
}

void Expansion::resolve(Node value, FunctionRef<void(Node)> use) {
    visit(value);
    const std::optional<std::string_view> name = lone_var(value);
    if (!name) return use(value);
    with_var(*name, [&](const Vars::Value& found) {
        if (found.node) return resolve(found.node, use);
        if (found.cell.holds != Cell::Holds::json) return use(value);
        const Document parsed = Document::parse(found.cell.text, found.table->name());
        use(parsed.root());
    });
}

void Expansion::add_string(Node node, const Field* field) {
    const std::optional<std::string_view> name = lone_var(node);
    if (!name) return add_scalar(Kind::string, filled(node.text(), field), field);
    const bool outermost = active_.empty();
    const bool found = with_var(*name, [&](const Vars::Value& value) {
        if (outermost) builder_.from_var(*name, value.table != nullptr);
        value.node ? add(value.node, field) : add_cell(value, field);
    });
    if (!found) builder_.copy(node);
}

void Expansion::add_cell(const Vars::Value& value, const Field* field) {
    spend(value.cell.text.size());
    if (value.cell.holds == Cell::Holds::json) {
        const Document parsed = Document::parse(value.cell.text, value.table->name());
        return add(parsed.root(), field);
    }
    CellValue typed{Kind::null, "null"};
    try {
        typed = cell_as_value(value.cell.text, value.table->decimal_mark, field);
    } catch (const InputError& error) {
        refuse(fmt::format("in the column {}: {}", in_quotes(active_.back()), error.what()));
    }
    add_scalar(typed.kind, typed.text, field);
}

/// An included file's paths are made to count from the top file's folder, as all others do.
void Expansion::add_scalar(Kind kind, std::string_view text, const Field* field) {
    const Key key = field != nullptr && kind == Kind::string && !part_->folder.empty() ? field->key : Key::none;
    const bool plays = key == Key::play || key == Key::music;
    const bool path = key == Key::file || key == Key::cover || key == Key::video || key == Key::cut ||
                      key == Key::transcript || (key == Key::stream && text != "-") ||
                      (plays && !surroundings_.is_sound(text));
    if (!path || text.empty()) return builder_.scalar(kind, text);
    const std::string moved = text_of(part_->folder / path_of(text));
    builder_.scalar(kind, plays && surroundings_.is_sound(moved) ? "./" + moved : moved);
}

Document Expansion::evaluate(Node value, const Field* field) {
    DocumentBuilder scratch(part_->document.name(), 0);
    std::swap(scratch, builder_);
    add(value, field);
    std::swap(scratch, builder_);
    return scratch.finish();
}

void Expansion::add_events(Node list) {
    std::uint32_t index = 0;
    for (const Node element : list) {
        resolve(element, [&](Node event) { add_event(event, index); });
        ++index;
    }
}

void Expansion::add_event(Node event, std::uint32_t index) {
    const Node each = event.find(Key::each);
    if (!each) return condition_of(event) == true ? add_occurrence(event, index) : void();
    const std::shared_ptr<const TableFile> table = open_table(event, each);
    for (std::size_t row = 0; table && row < table->table.rows(); ++row) {
        row_ = {table, row};
        if (condition_of(event) == true) add_occurrence(event, index);
    }
    row_.reset();
}

std::shared_ptr<const TableFile> Expansion::open_table(Node event, Node each) {
    const std::uint64_t errors = faults_.error_count();
    const Document name = evaluate(each, event_form().find(Key::each, use::kAny));
    if (faults_.error_count() != errors) return nullptr;
    const std::string_view text = name.root().is(Kind::string) ? name.root().text() : "";
    try {
        if (name.root().is(Kind::list)) return table_of_list(name.root());
        if (text.empty() || text == "-" || text.find('\0') != std::string_view::npos)
            throw InputError("expected the path of a table, a pattern of files, or a list of objects");
        return surroundings_.open_table(part_->folder, path_of(text));
    } catch (const SceneError&) {
        throw;
    } catch (const InputError& error) {
        // An event that is left out whatever its rows say needs no table.
        if (const Diagnostics::Trial muted(faults_); condition_of(event) == false) return nullptr;
        visit(each);
        refuse(error.what());
        return nullptr;
    }
}

std::optional<bool> Expansion::condition_of(Node event) {
    const Node condition = event.find(Key::condition);
    if (!condition) return true;
    const std::uint64_t errors = faults_.error_count();
    const Document value = evaluate(condition, event_form().find(Key::condition, use::kAny));
    if (faults_.error_count() != errors) return std::nullopt;
    if (value.root().is(Kind::boolean) || value.root().is(Kind::null)) return value.root().text() != "false";
    refuse("expected true or false, not " + json_text(value.root()).substr(0, 40));
    return std::nullopt;
}

void Expansion::add_occurrence(Node event, std::uint32_t index) {
    visit(event);
    builder_.from(origin(index));
    if (!active_.empty()) builder_.from_var(active_.front(), false);
    if (!event.is(Kind::object)) return add(event, nullptr);
    spend(1);
    builder_.open(Kind::object);
    std::set<Key> done;
    for (const Node member : event) {
        if (member.key() != Key::each && member.key() != Key::condition) {
            add_member(member, event_field());
        } else if (!done.insert(member.key()).second) {
            refuse("the key " + in_quotes(name_of(member)) + " is repeated");
        }
    }
    builder_.close();
}

std::string Expansion::fill_text(std::string_view text,
                                 const std::function<std::string(std::string_view)>& change_cell) {
    change_cell_ = change_cell;
    return filled(text, nullptr);
}

std::string Expansion::filled(std::string_view text, const Field* field) {
    spend(text.size());
    std::string result;
    for (std::size_t open = text.find("${"); open != std::string_view::npos; open = text.find("${")) {
        result += text.substr(0, open);
        if (open > 0 && text[open - 1] == '$') {
            result += '{';
            text.remove_prefix(open + 2);
            continue;
        }
        const std::size_t close = text.find('}', open);
        if (close == std::string_view::npos) {
            refuse(R"("${" has no closing brace; write "$${" for the characters themselves)");
            break;
        }
        with_var(text.substr(open + 2, close - open - 2),
                 [&](const Vars::Value& value) { result += as_part_of_text(value, field); });
        text.remove_prefix(close + 1);
    }
    return result += text;
}

std::string Expansion::as_part_of_text(const Vars::Value& value, const Field* field) {
    if (is_container(value.node) || value.cell.holds == Cell::Holds::json) {
        refuse("the variable " + in_quotes(active_.back()) + " is a list or an object, so it must be the whole string");
        return "";
    }
    if (value.node) return filled(value.node.text(), field);
    spend(value.cell.text.size());
    if (change_cell_) return change_cell_(value.cell.text);
    try {
        return cell_as_text(value.cell.text, value.table->decimal_mark, field);
    } catch (const InputError& error) {
        refuse(fmt::format("in the column {}: {}", in_quotes(active_.back()), error.what()));
        return "";
    }
}

bool Expansion::with_var(std::string_view name, FunctionRef<void(const Vars::Value&)> use) {
    const TableRow* row = row_ ? &*row_ : nullptr;
    const std::optional<Vars::Value> value = vars_.find(name, row);
    if (!value) {
        faults_.suppress_error();
        if (unknown_.emplace(name).second) faults_.error(user_, vars_.unknown(name, row));
        return false;
    }
    if (std::ranges::find(active_, name) != active_.end() || active_.size() == limits::kNesting) {
        const Fault fault = part_->document.fault_at(
            user_, "the variable " + in_quotes(name) + " is part of a cycle of variables, or of a chain of over 64");
        faults_.error(user_, fault.message);
        faults_.throw_if_failed();
        throw SceneError({fault});  // During a trial.
    }
    active_.push_back(name);
    use(*value);
    active_.pop_back();
    return true;
}

/// Vars that mention vars, and tables, can make a small file huge, so the scene's size limit holds for what they add.
void Expansion::spend(std::size_t bytes) {
    constexpr std::size_t kOverhead = 10;
    if (active_.empty() && !row_) return;
    added_ += bytes + kOverhead;
    if (added_ > limits::kSceneBytes)
        throw SceneError({part_->document.fault_at(user_, "with its variables filled in, " + too_large())});
}

Document fill_in(Document document, Vars& vars) {
    if (!document.mentions_vars()) return document;
    const ScenePart part{std::move(document), {}};
    Expansion expansion(vars, part);
    expansion.add(part.document.root(), event_field());
    return expansion.finish();
}

}  // namespace mixdown::scene
