#include "audio/codecs/core_audio_layout.h"

#include <algorithm>
#include <map>

#include "audio/codecs/downmix.h"

namespace mixdown::audio {
namespace {

/// Core Audio's channel labels. Those up to 18 are in the order of a WAV file's mask.
enum class Label : std::uint8_t { l = 1, r, c, lfe, ls, rs, lc, rc, cs, last_in_mask = 18, rls = 33, rrs };
using Labels = std::vector<Label>;

/// By the upper half of a layout tag.
Labels labels_of_tag(std::uint64_t tag) {
    using enum Label;
    static const std::map<std::uint64_t, Labels> layouts{{108, {l, r, ls, rs}},
                                                         {109, {l, r, ls, rs, c}},
                                                         {110, {l, r, ls, rs, c, cs}},
                                                         {113, {l, r, c}},
                                                         {114, {c, l, r}},
                                                         {115, {l, r, c, cs}},
                                                         {116, {c, l, r, cs}},
                                                         {117, {l, r, c, ls, rs}},
                                                         {118, {l, r, ls, rs, c}},
                                                         {119, {l, c, r, ls, rs}},
                                                         {120, {c, l, r, ls, rs}},
                                                         {121, {l, r, c, lfe, ls, rs}},
                                                         {122, {l, r, ls, rs, c, lfe}},
                                                         {123, {l, c, r, ls, rs, lfe}},
                                                         {124, {c, l, r, ls, rs, lfe}},
                                                         {125, {l, r, c, lfe, ls, rs, cs}},
                                                         {126, {l, r, c, lfe, ls, rs, lc, rc}},
                                                         {127, {c, lc, rc, l, r, ls, rs, lfe}},
                                                         {128, {l, r, c, lfe, ls, rs, rls, rrs}},
                                                         {129, {l, r, ls, rs, c, lfe, lc, rc}},
                                                         {131, {l, r, cs}},
                                                         {132, {l, r, ls, rs}},
                                                         {133, {l, r, lfe}},
                                                         {134, {l, r, lfe, cs}},
                                                         {135, {l, r, lfe, ls, rs}},
                                                         {136, {l, r, c, lfe}},
                                                         {137, {l, r, c, lfe, cs}},
                                                         {138, {l, r, ls, rs, lfe}},
                                                         {139, {l, r, ls, rs, c, cs}},
                                                         {140, {l, r, ls, rs, c, rls, rrs}},
                                                         {141, {c, l, r, ls, rs, cs}},
                                                         {142, {c, l, r, ls, rs, cs, lfe}},
                                                         {143, {c, l, r, ls, rs, rls, rrs}},
                                                         {144, {c, l, r, ls, rs, rls, rrs, cs}},
                                                         {148, {l, r, ls, rs, c, lc, rc}},
                                                         {150, {l, c, r}},
                                                         {151, {l, c, r, cs}},
                                                         {152, {l, c, r, lfe}},
                                                         {153, {l, r, cs, lfe}},
                                                         {154, {l, c, r, cs, lfe}},
                                                         {155, {l, c, r, ls, rs, cs}},
                                                         {156, {l, c, r, ls, rs, rls, rrs}},
                                                         {157, {l, c, r, ls, rs, lfe, cs}},
                                                         {160, {l, c, r, ls, rs, lfe, rls, rrs}},
                                                         {183, {c, l, r, ls, rs, rls, rrs, lfe}},
                                                         {185, {l, r, rls, rrs}},
                                                         {186, {l, r, c, rls, rrs}},
                                                         {187, {l, r, c, lfe, rls, rrs}},
                                                         {188, {l, r, c, lfe, cs, ls, rs}},
                                                         {189, {l, r, c, lfe, rls, rrs, ls, rs}}};
    const auto found = layouts.find(tag);
    return found == layouts.end() ? Labels{} : found->second;
}

Labels described_labels(std::string_view descriptions) {
    constexpr std::size_t kDescriptionBytes = 20;
    Labels labels;
    for (; descriptions.size() >= kDescriptionBytes; descriptions.remove_prefix(kDescriptionBytes)) {
        labels.push_back(static_cast<Label>(std::min<std::uint64_t>(big_endian(descriptions.substr(0, 4)), 0xff)));
    }
    return labels;
}

/// Ls and Rs stand at the back, unless there is a pair behind them.
std::optional<Speaker> speaker_of(Label label, bool has_rears) {
    if (label == Label::rls) return Speaker::back_left;
    if (label == Label::rrs) return Speaker::back_right;
    if (label == Label::ls && has_rears) return Speaker::side_left;
    if (label == Label::rs && has_rears) return Speaker::side_right;
    if (label < Label::l || label > Label::last_in_mask) return std::nullopt;
    return static_cast<Speaker>(static_cast<int>(label) - 1);
}

}  // namespace

Speakers core_audio_speakers(std::string_view layout, int channels) {
    constexpr std::uint64_t kUsesDescriptions = 0;
    constexpr std::uint64_t kUsesBitmap = 1;
    if (layout.size() < 12) return {};
    const std::uint64_t tag = big_endian(layout.substr(0, 2));
    if (tag == kUsesBitmap)
        return speakers_in_mask(static_cast<std::uint32_t>(big_endian(layout.substr(4, 4))), channels);
    const Labels labels = tag == kUsesDescriptions ? described_labels(layout.substr(12)) : labels_of_tag(tag);
    if (std::ssize(labels) != channels) return {};
    const bool has_rears = std::find(labels.begin(), labels.end(), Label::rls) != labels.end();
    Speakers speakers;
    for (const Label label : labels) {
        const std::optional<Speaker> speaker = speaker_of(label, has_rears);
        if (!speaker) return {};
        speakers.push_back(*speaker);
    }
    return speakers;
}

bool caf_is_truncated(const Bytes& bytes) {
    if (bytes.text(0, 4) != "caff") return false;
    for (std::int64_t at = 8; at + 12 <= bytes.size;) {
        const std::string head = bytes.text(at, 12);
        const auto size = static_cast<std::int64_t>(big_endian(head.substr(4)));
        // A recorder writes -1 for samples that run to the end of the file.
        if (size < 0 || size > bytes.size - at - 12) return size > 0 && head.starts_with("data");
        at += 12 + size;
    }
    return false;
}

std::string caf_chunk(const Bytes& bytes, std::string_view id) {
    if (bytes.text(0, 4) != "caff") return {};
    for (std::int64_t at = 8; at + 12 <= bytes.size;) {
        const std::string head = bytes.text(at, 12);
        const std::uint64_t size = std::min<std::uint64_t>(big_endian(head.substr(4)), bytes.size);
        if (head.starts_with(id)) return bytes.text(at + 12, std::min<std::uint64_t>(size, kLongestCoreAudioLayout));
        at += 12 + static_cast<std::int64_t>(size);
    }
    return {};
}

}  // namespace mixdown::audio
