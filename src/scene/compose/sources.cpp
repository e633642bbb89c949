#include "scene/compose/sources.h"

#include <fmt/core.h>

#include "audio/bytes/sha256.h"
#include "base/limits.h"
#include "base/text.h"
#include "platform/file.h"
#include "scene/tables/file_pattern.h"

namespace mixdown::scene {

std::string name_of_source(const Path& path) { return path == "-" ? "standard input" : text_of(path); }

std::string read_source(const Path& path, std::string_view what) {
    const auto unreadable = [&] { return InputError(fmt::format("cannot read {}: {}", what, platform::last_error())); };
    const auto check_size = [&](std::int64_t bytes) {
        if (bytes <= limits::kSceneBytes) return;
        throw InputError(fmt::format("{} is larger than {} MiB, which is the limit", what, limits::kSceneBytes >> 20));
    };
    const platform::File file =
        path == "-" ? platform::File::standard(platform::StandardStream::input) : platform::File::open_to_read(path);
    const std::optional<platform::FileStatus> status = file ? file.status() : std::nullopt;
    if (!status) throw unreadable();
    check_size(status->size);

    // One byte more than a file has shows its end. A pipe has no size, so it comes in pieces.
    constexpr std::size_t kPiece = std::size_t{1} << 16;
    std::string text;
    for (std::size_t wanted = status->size + 1;; wanted = kPiece) {
        const std::size_t had = text.size();
        text.resize(had + wanted);
        const std::optional<std::size_t> got = file.read(std::as_writable_bytes(std::span(text).subspan(had)));
        if (!got) throw unreadable();
        text.resize(had + *got);
        if (*got < wanted) return text;
        check_size(std::ssize(text));
    }
}

SourceFile source_file(const Path& path, std::string_view bytes) {
    audio::Sha256 digest;
    digest.update(bytes);
    return {path, digest.hex()};
}

bool names_a_pattern(const Path& folder, const Path& path) {
    return is_pattern(path) && !platform::status_of(folder / path);
}

std::shared_ptr<const TableFile> table_of_files(const Path& folder, const Path& pattern) {
    Table table(text_of(pattern));
    for (const std::string_view column : {"file", "name"}) table.add_column(column, 1);
    std::string listing;
    for (const Path& file : matching_files(folder, pattern)) {
        table.add_row(0);
        table.add_cell(0, {text_of(file)});
        table.add_cell(1, {text_of(file.stem())});
        listing += text_of(file) + '\n';
    }
    if (table.rows() == 0) throw InputError("no file matches " + in_quotes(text_of(folder / pattern)));
    table.finish();
    Path fixed = pattern;
    while (is_pattern(fixed)) fixed = fixed.parent_path();
    TableFile listed{source_file((folder / fixed / ".").lexically_normal(), listing), std::move(table)};
    listed.file.pattern = folder / pattern;
    return std::make_shared<const TableFile>(std::move(listed));
}

std::shared_ptr<const TableFile> read_table(const Path& path, const Rational& origin) {
    const std::string name = name_of_source(path);
    if (std::error_code absent; std::filesystem::is_directory(path, absent))
        throw InputError(fmt::format(R"("{}" is a folder and no table; "{}" stands for its files)", name,
                                     text_of(path_of(name) / "*")));
    const std::string bytes = read_source(path, fmt::format("the table \"{}\"", name));
    TableFile read{source_file(path, bytes), parse_table(bytes, name, origin)};
    read.file.messages = read.table.messages();
    return std::make_shared<const TableFile>(std::move(read));
}

}  // namespace mixdown::scene
