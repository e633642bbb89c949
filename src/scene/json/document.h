// JSON as one run of packed records, about as large as its text.
//
// An event may depend on anything before or after it, so the parser's output is kept; but it is never built into a
// tree. A record is a header, its key's text unless that is a Key, and then its own text or its children's records.
#pragma once

#include <bitset>
#include <cstdint>
#include <cstring>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/fault.h"
#include "scene/json/keys.h"

namespace mixdown::scene {

enum class Kind : std::uint8_t { null, boolean, number, string, list, object };

/// A view of one value in a Document, or of none. Within a document, addresses are in file order.
class Node {
public:
    class Iterator {
    public:
        explicit Iterator(const char* record) : record_(record) {}
        Node operator*() const { return Node(record_); }
        void operator++() { record_ = Node(record_).past(); }
        bool operator==(const Iterator&) const = default;

    private:
        const char* record_;
    };

    Node() = default;
    explicit Node(const char* record) : record_(record) {}

    explicit operator bool() const { return record_ != nullptr; }
    [[nodiscard]] const char* address() const { return record_; }

    [[nodiscard]] Kind kind() const { return static_cast<Kind>(record_[0]); }
    /// Unlike the other questions, is(), find() and iteration may be put to an absent node.
    [[nodiscard]] bool is(Kind wanted) const { return record_ != nullptr && kind() == wanted; }
    [[nodiscard]] Key key() const { return static_cast<Key>(record_[1]); }
    [[nodiscard]] std::string_view name() const;
    [[nodiscard]] std::uint32_t line() const { return word(kLineAt); }
    /// A string's value; or a number, true, false or null as JSON spells it.
    [[nodiscard]] std::string_view text() const { return {body(), word(kSizeAt)}; }

    [[nodiscard]] Iterator begin() const { return has_children() ? Iterator(body()) : end(); }
    [[nodiscard]] Iterator end() const { return Iterator(has_children() ? past() : nullptr); }
    [[nodiscard]] std::size_t count() const;
    /// A member that is null counts as absent.
    [[nodiscard]] Node find(Key wanted) const;
    /// Whether `other` is this node or lies inside it.
    [[nodiscard]] bool holds(Node other) const;

    /// Appends bytes that are equal for equal values under equal keys, wherever they stand.
    void fingerprint(std::string& bytes) const;

private:
    friend class DocumentBuilder;
    static constexpr std::size_t kLineAt = 2;
    static constexpr std::size_t kSizeAt = 6;
    static constexpr std::size_t kHeaderBytes = 10;
    static constexpr std::size_t kWordBytes = sizeof(std::uint32_t);

    [[nodiscard]] std::uint32_t word(std::size_t offset) const {
        std::uint32_t value = 0;
        std::memcpy(&value, record_ + offset, sizeof value);
        return value;
    }
    [[nodiscard]] bool has_children() const { return is(Kind::list) || is(Kind::object); }
    [[nodiscard]] const char* body() const {
        return record_ + kHeaderBytes + (key() == Key::other ? kWordBytes + word(kHeaderBytes) : 0);
    }
    [[nodiscard]] const char* past() const { return body() + word(kSizeAt); }

    const char* record_ = nullptr;
};

/// Where a value stood before a scene's files and tables were put together.
struct Origin {
    std::string_view file;
    std::optional<std::uint32_t> event;  ///< Its index in that file's `events`.
    std::string_view table;              ///< The one that the event was repeated over, if any.
    std::uint32_t row = 0;               ///< From 0.
    std::uint32_t row_line = 0;
};

/// Moving a document leaves its nodes valid.
class Document {
public:
    /// Throws SceneError for text that is not JSON, or that passes a limit. Faults name `name`.
    /// With a `first_line` of 0, a text of one line gives faults without a line.
    static Document parse(std::string_view text, std::string name, std::uint32_t first_line = 1);
    /// An object with one member.
    static Document of_member(std::string_view key, const Document& value);
    static Document of_string(std::string_view value, std::string name);

    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] Node root() const { return Node(records_.data()); }
    [[nodiscard]] std::size_t bytes() const { return records_.size(); }
    /// The elements of the root's `events`.
    [[nodiscard]] std::uint32_t event_count() const { return static_cast<std::uint32_t>(events_.size()); }
    [[nodiscard]] Node event(std::uint32_t index) const { return Node(records_.data() + events_[index]); }
    /// Whether any string holds "${".
    [[nodiscard]] bool mentions_vars() const { return mentions_vars_; }

    /// Makes a value null, so that its key counts as absent.
    void drop(Node value) { records_[offset_of(value)] = static_cast<char>(Kind::null); }

    /// Whether any object in it has such a member.
    [[nodiscard]] bool has_key(Key key) const { return keys_[index_of(key)]; }

    /// In the file that the node came from. The message also names the row and the var that gave the value, if any did.
    [[nodiscard]] Fault fault_at(Node node, std::string message) const;
    /// Whether the node is part of an event that was repeated over a table.
    [[nodiscard]] bool comes_from_row(Node node) const;
    /// Whether that event and the one before it are rows of one `each`.
    [[nodiscard]] bool repeats_last_event(std::uint32_t index) const;

private:
    friend class DocumentBuilder;

    /// A value that stands where the text has "${name}".
    struct VarUse {
        std::uint32_t record;  ///< Its offset.
        std::uint32_t name;    ///< An index into texts_.
        bool is_column;
    };

    /// An Origin, with its texts as indices into texts_. Those of a document never lie inside one another.
    struct OriginMark {
        static constexpr std::uint32_t kNone = ~std::uint32_t{0};

        std::uint32_t record;
        std::uint32_t file;
        std::uint32_t event;
        std::uint32_t table;
        std::uint32_t row;
        std::uint32_t row_line;
    };

    [[nodiscard]] std::uint32_t offset_of(Node node) const {
        return static_cast<std::uint32_t>(node.address() - records_.data());
    }
    /// The last of `marks` that starts at or before `node`, if the node lies inside its value.
    template <typename Mark>
    [[nodiscard]] const Mark* mark_over(const std::vector<Mark>& marks, Node node) const;

    std::string name_;
    std::vector<char> records_;
    std::vector<std::uint32_t> events_;  ///< Offsets of records.
    std::vector<VarUse> var_uses_;       ///< In file order.
    std::vector<OriginMark> origins_;    ///< In file order.
    std::vector<std::string> texts_;
    std::bitset<kKeyCount> keys_;
    bool mentions_vars_ = false;
};

/// Takes values in file order. Throws SceneError as soon as the nesting or the events pass their limits.
class DocumentBuilder {
public:
    DocumentBuilder(std::string name, std::size_t expected_bytes);

    /// The line of the values that follow.
    void set_line(std::uint32_t line) { line_ = line; }
    /// The key of the next value.
    void key(std::string_view name);
    /// The next value is that of the var, or the column, `name`.
    void from_var(std::string_view name, bool is_column);
    /// The next value comes from there.
    void from(const Origin& origin);
    void scalar(Kind kind, std::string_view text);
    void open(Kind kind);
    void close();
    /// Adds a value from another document, on the present line.
    void copy(Node value);

    [[nodiscard]] bool has_key() const { return key_ != Key::none; }
    [[nodiscard]] std::size_t bytes() const { return document_.bytes(); }
    Document finish() { return std::move(document_); }

    /// Throws a fault on the present line, which points at the value that is being built.
    [[noreturn]] void refuse(std::string message);

private:
    std::uint32_t number_of(std::string_view text);
    void begin_record(Kind kind, std::size_t size);
    void append(std::string_view bytes) {
        document_.records_.insert(document_.records_.end(), bytes.begin(), bytes.end());
    }
    [[nodiscard]] Node record(std::size_t offset) const { return Node(document_.records_.data() + offset); }

    Document document_;
    std::vector<std::size_t> open_;  ///< Offsets of the records that still take children.
    std::map<std::string, std::uint32_t, std::less<>> text_numbers_;
    std::uint32_t line_ = 0;
    Key key_ = Key::none;
    std::string other_key_;
    bool in_events_ = false;
};

/// `text` as a JSON string. Throws InputError unless it is UTF-8.
std::string json_string(std::string_view text);

/// A value as JSON on one line.
std::string json_text(Node value);

/// Such as "row 3 of de.csv (line 4)". `row` counts from 0.
std::string describe_row(std::string_view table, std::size_t row, std::uint32_t line);

/// For the places that count events.
std::string too_many_events();

}  // namespace mixdown::scene
