#include "report/captions.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/text.h"

namespace mixdown::report {
namespace {

/// A transcript, with what it takes to find the rows that a part of its file plays.
class TranscriptIndex {
public:
    explicit TranscriptIndex(const std::vector<scene::TimedRow>& rows) : rows_(rows) {
        for (const scene::TimedRow& row : rows)
            reach_.push_back(std::max(row.end.value, reach_.empty() ? 0 : reach_.back()));
    }

    void add_captions(const render::CueTiming& timing, std::vector<Caption>& captions) const {
        // Each row's last caption, and where in the file that has got to.
        std::map<std::size_t, std::pair<std::size_t, double>> open;
        for (std::size_t number = 0; number < timing.parts().size(); ++number) {
            const render::CuePart& part = timing.parts()[number];
            const bool backward = part.to.value < part.from.value;
            const auto [early, late] = std::minmax(part.from.value, part.to.value);
            for (std::size_t row = std::ranges::upper_bound(reach_, early) - reach_.begin();
                 row < rows_.size() && rows_[row].start.value < late; ++row) {
                const double from = std::max(rows_[row].start.value, early);
                const double to = std::min(rows_[row].end.value, late);
                if (to - from < kShortestPiece.value) continue;
                const Frame one = timing.frame_of(number, {from});
                const Frame other = timing.frame_of(number, {to});
                const auto last = open.find(row);
                // Across a cut it is one caption. A repeat is another.
                const bool goes_on = last != open.end() &&
                                     (backward ? to <= last->second.second : last->second.second <= from) &&
                                     captions[last->second.first].frames.end + 1 >= part.frames.begin;
                if (!goes_on) captions.push_back({{std::min(one, other)}, rows_[row].text});
                const std::size_t index = goes_on ? last->second.first : captions.size() - 1;
                captions[index].frames.end = std::max(one, other);
                open[row] = {index, backward ? from : to};
            }
        }
    }

private:
    /// Rounding to frames can leave this much of a caption that was cut to its very edge.
    static constexpr Seconds kShortestPiece{0.0005};

    const std::vector<scene::TimedRow>& rows_;
    std::vector<double> reach_;  ///< The latest end so far.
};

/// Its lines that are not blank, with no control characters.
std::string plain_lines(std::string_view written) {
    std::string text = valid_utf8(written);
    std::ranges::replace(text, '\r', '\n');
    std::ranges::replace_if(
        text, [](char letter) { return letter != '\n' && static_cast<unsigned char>(letter) < ' '; }, ' ');
    std::string lines;
    for (std::string_view rest = text; !rest.empty();) {
        const std::size_t end = std::min(rest.find('\n'), rest.size() - 1);
        if (const std::string_view line = trimmed(rest.substr(0, end + 1)); !line.empty())
            lines.append(line).push_back('\n');
        rest.remove_prefix(end + 1);
    }
    return lines;
}

/// SubRip has no escapes, so there an arrow loses a hyphen.
std::string escaped(std::string_view lines, CaptionFormat format) {
    std::string text;
    for (const char letter : lines) {
        if (format == CaptionFormat::webvtt) {
            text += letter == '&'   ? "&amp;"
                    : letter == '<' ? "&lt;"
                    : letter == '>' ? "&gt;"
                                    : std::string_view(&letter, 1);
            continue;
        }
        while (letter == '>' && text.ends_with("--")) text.pop_back();
        text += letter;
    }
    return text;
}

std::int64_t milliseconds_at(Frame frame, SampleRate rate) {
    return (2000 * frame + rate.hz) / (std::int64_t{2} * rate.hz);
}

}  // namespace

std::vector<Caption> captions_of(const scene::Score& score, std::span<const render::Cue> cues, FrameRange range) {
    const SampleRate rate = score.setup.rate;
    std::vector<Caption> captions;
    std::map<const void*, TranscriptIndex> transcripts;
    for (const render::Cue& cue : cues) {
        if (std::string text = score.label(cue.tag).text; !text.empty())
            captions.push_back({{cue.frames.begin, cue.part_end}, std::move(text)});
        const auto notes = score.notes.find(cue.tag);
        if (notes == score.notes.end() || !notes->second.transcript) continue;
        const auto& rows = *notes->second.transcript;
        transcripts.try_emplace(&rows, rows).first->second.add_captions(render::CueTiming(cue, rate), captions);
    }
    for (Caption& caption : captions) {
        const FrameRange held = caption.frames.within(range);
        caption = {{held.begin - range.begin, std::max(held.end, held.begin) - range.begin}, plain_lines(caption.text)};
    }
    std::erase_if(captions, [&](const Caption& caption) {
        return caption.text.empty() ||
               milliseconds_at(caption.frames.begin, rate) == milliseconds_at(caption.frames.end, rate);
    });
    std::ranges::stable_sort(captions, {}, [](const Caption& caption) { return caption.frames.begin; });
    return captions;
}

std::string captions_text(std::span<const Caption> captions, CaptionFormat format, SampleRate rate) {
    const bool web = format == CaptionFormat::webvtt;
    const auto stamp = [&](Frame frame) {
        const std::int64_t time = milliseconds_at(frame, rate);
        return fmt::format("{:02}:{:02}:{:02}{}{:03}", time / 3'600'000, time / 60'000 % 60, time / 1000 % 60,
                           web ? '.' : ',', time % 1000);
    };
    std::string text = web ? "WEBVTT\n\n" : "";
    std::size_t number = 0;
    for (const Caption& caption : captions)
        text += fmt::format("{}\n{} --> {}\n{}\n", ++number, stamp(caption.frames.begin), stamp(caption.frames.end),
                            escaped(caption.text, format));
    return text;
}

}  // namespace mixdown::report
