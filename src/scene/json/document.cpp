#include "scene/json/document.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <functional>

#include "base/limits.h"
#include "base/text.h"

namespace mixdown::scene {
namespace {

/// Escaped as RFC 6901 asks.
std::string pointer_step(std::string_view name) {
    std::string step;
    for (const char letter : name) step += letter == '~' ? "~0" : letter == '/' ? "~1" : std::string{letter};
    return step;
}

void put_word(char* to, std::size_t value) {
    const auto word = static_cast<std::uint32_t>(value);
    std::memcpy(to, &word, sizeof word);
}

}  // namespace

std::string too_many_events() {
    return fmt::format("more than {} million events, repeats included, which is the limit",
                       limits::kEvents / 1'000'000);
}

std::string describe_row(std::string_view table, std::size_t row, std::uint32_t line) {
    return fmt::format("row {} of {}{}", row + 1, table, line > 0 ? fmt::format(" (line {})", line) : "");
}

std::string json_text(Node value) {
    if (value.is(Kind::null)) return "null";
    if (value.is(Kind::string)) return json_string(value.text());
    if (!value.is(Kind::list) && !value.is(Kind::object)) return std::string(value.text());
    std::string items;
    for (const Node child : value) {
        items.append(items.empty() ? "" : ", ").append(value.is(Kind::object) ? json_string(child.name()) + ": " : "");
        items += json_text(child);
    }
    return value.is(Kind::list) ? '[' + items + ']' : '{' + items + '}';
}

std::string_view Node::name() const {
    if (key() != Key::other) return spelling(key());
    return {record_ + kHeaderBytes + kWordBytes, word(kHeaderBytes)};
}

std::size_t Node::count() const {
    std::size_t children = 0;
    for (Iterator child = begin(); child != end(); ++child) ++children;
    return children;
}

Node Node::find(Key wanted) const {
    for (const Node child : *this) {
        if (child.key() == wanted && !child.is(Kind::null)) return child;
    }
    return {};
}

bool Node::holds(Node other) const {
    const std::less<> before;
    return !before(other.record_, record_) && before(other.record_, past());
}

void Node::fingerprint(std::string& bytes) const {
    bytes.append(record_, kLineAt).append(record_ + kSizeAt, has_children() ? body() : past());
    for (const Node child : *this) child.fingerprint(bytes);
}

Document Document::of_string(std::string_view value, std::string name) {
    DocumentBuilder builder(std::move(name), 0);
    builder.scalar(Kind::string, value);
    return builder.finish();
}

Document Document::of_member(std::string_view key, const Document& value) {
    DocumentBuilder builder(value.name(), value.bytes());
    builder.open(Kind::object);
    builder.key(key);
    builder.copy(value.root());
    builder.close();
    return builder.finish();
}

template <typename Mark>
const Mark* Document::mark_over(const std::vector<Mark>& marks, Node node) const {
    const auto next = std::partition_point(marks.begin(), marks.end(),
                                           [&](const Mark& mark) { return mark.record <= offset_of(node); });
    if (next == marks.begin()) return nullptr;
    const Mark& mark = *std::prev(next);
    return Node(records_.data() + mark.record).holds(node) ? &mark : nullptr;
}

bool Document::comes_from_row(Node node) const {
    const OriginMark* origin = mark_over(origins_, node);
    return origin != nullptr && origin->table != OriginMark::kNone;
}

bool Document::repeats_last_event(std::uint32_t index) const {
    if (index == 0 || !comes_from_row(event(index)) || !comes_from_row(event(index - 1))) return false;
    const OriginMark& last = *mark_over(origins_, event(index - 1));
    const OriginMark& own = *mark_over(origins_, event(index));
    return own.file == last.file && own.event == last.event;
}

Fault Document::fault_at(Node node, std::string message) const {
    const OriginMark* origin = mark_over(origins_, node);
    std::string pointer;
    for (Node outer = root(); outer.address() != node.address();) {
        std::size_t index = 0;
        Node::Iterator inner = outer.begin();
        if (!events_.empty() && inner == Node::Iterator(event(0).address())) {
            index = std::upper_bound(events_.begin(), events_.end(), offset_of(node)) - events_.begin() - 1;
            inner = Node::Iterator(records_.data() + events_[index]);
            if (origin != nullptr && origin->event != OriginMark::kNone) index = origin->event;
        }
        for (; !(*inner).holds(node); ++inner) ++index;
        pointer += '/' + (outer.is(Kind::list) ? std::to_string(index) : pointer_step((*inner).name()));
        outer = *inner;
    }
    if (const VarUse* use = mark_over(var_uses_, node))
        message = fmt::format("in the {} {}: {}", use->is_column ? "column" : "variable", in_quotes(texts_[use->name]),
                              message);
    if (origin != nullptr && origin->table != OriginMark::kNone)
        message = describe_row(texts_[origin->table], origin->row, origin->row_line) + ": " + message;
    return {origin != nullptr ? texts_[origin->file] : name_, node.line(), std::move(pointer), std::move(message)};
}

DocumentBuilder::DocumentBuilder(std::string name, std::size_t expected_bytes) {
    document_.name_ = std::move(name);
    document_.records_.reserve(expected_bytes);
}

void DocumentBuilder::key(std::string_view name) {
    key_ = key_spelled(name);
    document_.keys_.set(index_of(key_));
    if (key_ != Key::other) return;
    other_key_ = name;
    document_.mentions_vars_ |= name.find("${") != std::string_view::npos;
}

std::uint32_t DocumentBuilder::number_of(std::string_view text) {
    if (const auto known = text_numbers_.find(text); known != text_numbers_.end()) return known->second;
    document_.texts_.emplace_back(text);
    return text_numbers_.emplace(text, text_numbers_.size()).first->second;
}

void DocumentBuilder::from_var(std::string_view name, bool is_column) {
    document_.var_uses_.push_back({static_cast<std::uint32_t>(bytes()), number_of(name), is_column});
}

void DocumentBuilder::from(const Origin& origin) {
    constexpr std::uint32_t kNone = Document::OriginMark::kNone;
    const bool moved = origin.event && *origin.event != document_.event_count();
    if (origin.file == document_.name_ && !moved && origin.table.empty()) return;
    document_.origins_.push_back({static_cast<std::uint32_t>(bytes()), number_of(origin.file),
                                  origin.event.value_or(kNone), origin.table.empty() ? kNone : number_of(origin.table),
                                  origin.row, origin.row_line});
}

void DocumentBuilder::begin_record(Kind kind, std::size_t size) {
    if (open_.size() == 1) in_events_ = key_ == Key::events && kind == Kind::list && document_.events_.empty();
    if (open_.size() == 2 && in_events_) {
        if (document_.event_count() == limits::kEvents) refuse(too_many_events());
        document_.events_.push_back(static_cast<std::uint32_t>(bytes()));
    }
    std::array<char, Node::kHeaderBytes + Node::kWordBytes> header{static_cast<char>(kind), static_cast<char>(key_)};
    put_word(&header[Node::kLineAt], line_);
    put_word(&header[Node::kSizeAt], size);
    put_word(&header[Node::kHeaderBytes], other_key_.size());
    append({header.data(), key_ == Key::other ? header.size() : Node::kHeaderBytes});
    if (key_ == Key::other) append(other_key_);
    key_ = Key::none;
}

void DocumentBuilder::scalar(Kind kind, std::string_view text) {
    begin_record(kind, text.size());
    append(text);
    document_.mentions_vars_ |= kind == Kind::string && text.find("${") != std::string_view::npos;
}

void DocumentBuilder::open(Kind kind) {
    if (open_.size() == limits::kNesting) {
        const Fault fault{document_.name_, line_, "",
                          fmt::format("nesting deeper than {}, which is the limit", limits::kNesting)};
        throw SceneError({fault});
    }
    const std::size_t offset = bytes();
    begin_record(kind, 0);
    open_.push_back(offset);
}

void DocumentBuilder::close() {
    char* const first = document_.records_.data();
    put_word(first + open_.back() + Node::kSizeAt, first + bytes() - record(open_.back()).body());
    open_.pop_back();
}

void DocumentBuilder::copy(Node value) {
    if (!value.is(Kind::list) && !value.is(Kind::object)) return scalar(value.kind(), value.text());
    open(value.kind());
    for (const Node child : value) {
        if (value.is(Kind::object)) key(child.name());
        copy(child);
    }
    close();
}

void DocumentBuilder::refuse(std::string message) {
    Fault fault{document_.name_, line_, "", std::move(message)};
    if (!open_.empty()) {
        const std::size_t innermost = has_key() ? bytes() : open_.back();
        if (has_key()) scalar(Kind::null, "");
        while (!open_.empty()) close();
        fault.pointer = document_.fault_at(record(innermost), "").pointer;
    }
    throw SceneError({fault});
}

}  // namespace mixdown::scene
