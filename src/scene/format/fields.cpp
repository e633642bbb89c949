#include "scene/format/fields.h"

#include <utility>

#include "base/assert.h"

namespace mixdown::scene {

Form::Form(std::vector<Field> fields) : fields_(std::move(fields)) {
    fields_.emplace_back(Key::note, use::kAny | use::kInteger, Type::anything,
                         "A remark for people; it changes nothing.");
    MIXDOWN_EXPECTS(fields_.size() < kNoRow);
    first_row_.fill(kNoRow);
    next_row_.resize(fields_.size());
    for (std::size_t row = fields_.size(); row-- > 0;) {
        const Field& field = fields_[row];
        MIXDOWN_EXPECTS(field.key != Key::other && find(field.key, field.uses & use::kAny) == nullptr);
        next_row_[row] = std::exchange(first_row_[index_of(field.key)], static_cast<Row>(row));
    }
}

}  // namespace mixdown::scene
