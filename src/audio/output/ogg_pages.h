// Writes one stream of packets as Ogg pages.
#pragma once

#include <ogg/ogg.h>

#include "audio/output/output_file.h"
#include "base/owned.h"

namespace mixdown::audio {

class OggPageWriter {
public:
    explicit OggPageWriter(OutputFile& file) : file_(file) { ogg_stream_init(&stream_.value, kSerial); }

    void add(ogg_packet& packet) { ogg_stream_packetin(&stream_.value, &packet); }
    void write_full_pages() { write(ogg_stream_pageout); }
    /// Ends a page here.
    void flush() { write(ogg_stream_flush); }

private:
    /// "mixd". Encoders usually draw this at random.
    static constexpr int kSerial = 0x6d697864;

    void write(int (*next_page)(ogg_stream_state*, ogg_page*)) {
        ogg_page page;
        while (next_page(&stream_.value, &page) != 0) {
            file_.write(std::as_bytes(std::span(page.header, page.header_len)));
            file_.write(std::as_bytes(std::span(page.body, page.body_len)));
        }
    }

    OutputFile& file_;
    Cleared<ogg_stream_state, ogg_stream_clear> stream_;
};

}  // namespace mixdown::audio
