// The text files that a scene is made from.
#pragma once

#include <memory>
#include <string>

#include "base/paths.h"
#include "scene/tables/table.h"

namespace mixdown::scene {

/// An included scene or a table.
struct SourceFile {
    Path path;  ///< From the working folder; "-" is standard input.
    std::string sha256;
    std::vector<Fault> messages;  ///< About a table.
    std::optional<Path> pattern;  ///< For the rows of one. `path` is then its folder.
};

/// For messages.
std::string name_of_source(const Path& path);

/// All of a file, or of standard input for "-". `what` is "the scene" or "the table". Throws InputError.
std::string read_source(const Path& path, std::string_view what);

SourceFile source_file(const Path& path, std::string_view bytes);

struct TableFile {
    SourceFile file;
    Table table;
};

/// Throws InputError if the file cannot be read, and SceneError for what is in it. parse_table() takes `origin`.
std::shared_ptr<const TableFile> read_table(const Path& path, const Rational& origin = {});

/// The files that `pattern` matches from `folder`, in the columns `file` and `name`. Throws InputError if there is
/// none.
std::shared_ptr<const TableFile> table_of_files(const Path& folder, const Path& pattern);
/// Whether `path` is a pattern, and not the name of a file that happens to look like one.
bool names_a_pattern(const Path& folder, const Path& path);

struct TableRow {
    std::shared_ptr<const TableFile> source;
    std::size_t index = 0;           ///< From 0.
    bool is_read_by_caller = false;  ///< So the scene need use none of its columns.

    [[nodiscard]] const Table& table() const { return source->table; }
};

}  // namespace mixdown::scene
