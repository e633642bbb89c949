// Any bytes, in each format, either are refused with a fault, or give a table of which every cell can be read.
#include <cstdlib>

#include "scene/tables/cell_numbers.h"
#include "scene/tables/table.h"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace mixdown;
    for (const char* name : {"t.csv", "t.tsv", "t.jsonl", "t.srt"}) {
        try {
            const scene::Table table = scene::parse_table({reinterpret_cast<const char*>(data), size}, name);
            if (!table.column_named("n")) std::abort();
            for (std::size_t row = 0; row < table.rows(); ++row) {
                if (row > 0 && table.line(row) <= table.line(row - 1)) std::abort();
                for (std::size_t column = 0; column < table.columns().size(); ++column)
                    scene::in_plain_digits(table.cell(row, column).text, table.decimal_mark);
            }
        } catch (const SceneError& error) {
            if (error.faults().empty()) std::abort();
        }
    }
    return 0;
}
