#include "platform/text_encoding.h"

#include <iconv.h>

#include <cstdint>

#include "base/errors.h"

namespace mixdown::platform {

DecodedText decode_text(std::string_view bytes, const char* encoding) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if (reinterpret_cast<std::intptr_t>(converter) == -1)
        throw InputError(std::string("this system cannot read text in ") + encoding);
    // No encoding gives more than three bytes of UTF-8 for two of its own.
    DecodedText text{std::string(bytes.size() + bytes.size() / 2 + 4, '\0')};
    char* from = const_cast<char*>(bytes.data());
    char* to = text.utf8.data();
    std::size_t unread = bytes.size();
    std::size_t room = text.utf8.size();
    if (unread > 0) iconv(converter, &from, &unread, &to, &room);
    iconv_close(converter);
    text.utf8.resize(text.utf8.size() - room);
    text.complete = unread == 0;
    return text;
}

}  // namespace mixdown::platform
