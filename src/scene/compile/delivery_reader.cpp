#include "scene/compile/delivery_reader.h"

#include <fmt/format.h>

#include <map>

#include "base/errors.h"
#include "base/text.h"
#include "scene/format/delivery_forms.h"
#include "scene/time/times.h"

namespace mixdown::scene {
namespace {

// Tags and titles reach ffmpeg as arguments, whose size systems limit. Vorbis comments number chapters in three digits.
constexpr std::size_t kLongestTag = 32'000;
constexpr std::size_t kLongestChapterTitle = 1'000;
constexpr std::size_t kMostChapters = 1'000;

/// A number counts as its text, since a var may hold a title such as 1984.
std::string read_tag_text(const Entry& entry, std::size_t longest) {
    if (!entry.node.is(Kind::number) && !entry.expect(Kind::string)) return "";
    const std::string_view text = entry.node.text();
    if (text.size() > longest) {
        entry.refuse(fmt::format("this text has {} bytes, and may have at most {}", text.size(), longest));
    } else if (text.find('\0') != std::string_view::npos) {
        entry.refuse("no file's tags can hold a NUL");
    }
    return std::string(text);
}

void read_tags(const Entry& entry, const Path& folder, DeliverySettings& delivery) {
    if (!entry) return;
    const Object tags(entry, "the tags");
    const auto text = [&](Key key) { return read_tag_text(tags[key], kLongestTag); };
    delivery.tags = {.title = text(Key::title),
                     .artist = text(Key::artist),
                     .album = text(Key::album),
                     .date = text(Key::date),
                     .genre = text(Key::genre),
                     .comment = text(Key::comment),
                     .track = text(Key::track),
                     .album_artist = text(Key::album_artist),
                     .composer = text(Key::composer),
                     .description = text(Key::description),
                     .copyright = text(Key::copyright)};
    if (const std::optional<std::string_view> cover = tags[Key::cover].name()) {
        delivery.cover = folder / path_of(*cover);
        delivery.cover_spot = entry.faults->place_of(tags[Key::cover].node);
    }
}

std::vector<ChapterStart> read_chapters(const Context& context, const Entry& list) {
    if (!list.expect(Kind::list)) return {};
    if (list.node.count() > kMostChapters) {
        list.refuse(
            fmt::format("there are {} chapters, and a file holds at most {}", list.node.count(), kMostChapters));
        return {};
    }
    std::map<Frame, ChapterStart> by_start;
    for (const Node node : list.node) {
        const SceneSpot spot = context.faults.place_of(node);
        const Object chapter(list.part(node), "a chapter");
        if (node.is(Kind::object) && !(chapter.has(Key::at) && chapter.has(Key::title))) {
            context.faults.error(node, R"(a chapter needs "at" and "title")");
        }
        const std::string title = read_tag_text(chapter[Key::title], kLongestChapterTitle);
        const std::optional<Rational> place = read_place(context, chapter[Key::at]);
        if (!place) continue;
        const auto [first, added] = by_start.try_emplace(place->nearest(), ChapterStart{place->nearest(), title, spot});
        if (!added)
            chapter[Key::at].refuse(fmt::format("the chapter {} starts here too", in_quotes(first->second.title)));
    }
    std::vector<ChapterStart> chapters;
    chapters.reserve(by_start.size());
    for (auto& [start, chapter] : by_start) chapters.push_back(std::move(chapter));
    return chapters;
}

SceneSpot expectation_spot(const Entry& entry) { return entry.faults->place_of(entry.node); }

/// These two leave `expected` as it is if the entry is absent.
void read_interval(const Entry& entry, FunctionRef<std::optional<double>(const Entry&)> read_end,
                   std::optional<ExpectedRange>& expected) {
    if (!entry) return;
    if (!entry.node.is(Kind::list) || entry.node.count() != 2) {
        entry.mismatch("a list of the least and the most");
        return;
    }
    std::vector<double> ends;
    for (const Node node : entry.node) {
        if (const std::optional<double> end = read_end(entry.part(node))) ends.push_back(*end);
    }
    if (ends.size() < 2) return;
    if (ends[0] > ends[1]) entry.refuse("the least comes first, and then the most");
    expected = ExpectedRange{ends[0], ends[1], expectation_spot(entry)};
}

void read_bound(const Entry& entry, bool upper, std::optional<ExpectedRange>& expected) {
    if (const std::optional<double> bound = entry.number())
        expected = upper ? ExpectedRange{{}, bound, expectation_spot(entry)}
                         : ExpectedRange{bound, {}, expectation_spot(entry)};
}

ExpectedBuses read_expected_buses(const Context& context, const Entry& list) {
    if (!list.expect(Kind::list)) return {};
    ExpectedBuses expected{.spot = expectation_spot(list)};
    const NameTable<Node>& buses = context.names.buses;
    for (const Node node : list.node) {
        const std::optional<std::string_view> name = list.part(node).name();
        if (!name) continue;
        if (const std::optional<std::uint32_t> bus = buses.find(*name)) {
            expected.buses.push_back(static_cast<mixer::BusId>(*bus));
            continue;
        }
        NearMiss near(*name);
        for (std::uint32_t bus = 0; bus < buses.size(); ++bus) near.consider(buses.name(bus));
        context.faults.error(node, fmt::format("there is no bus {}{}", in_quotes(*name), near.advice()));
    }
    return expected;
}

Expectations read_expectations(const Context& context, const Entry& entry) {
    if (!entry) return {};
    const Object object(entry, "the expectations");
    Expectations expect;
    const Entry standard = object[Key::standard];
    if (const std::optional<std::size_t> word = standard.word())
        expect.standard = {static_cast<LevelStandard>(*word), folded(standard.node.text()), expectation_spot(standard)};
    const auto level = [](const Entry& end) { return end.number(); };
    const auto length = [&](const Entry& end) -> std::optional<double> {
        const std::optional<Frames> frames = read_frames(context, end);
        return frames ? std::optional(context.clock.rate.seconds(*frames).value) : std::nullopt;
    };
    for (const mastering::LevelKind& kind : mastering::kLevelKinds) {
        using enum mastering::LevelKind::Limit;
        const Entry written = object[key_spelled(kind.key)];
        if (kind.limit != range) {
            read_bound(written, kind.limit == at_most, expect.levels[kind.level]);
        } else if (kind.unit == "s") {
            read_interval(written, length, expect.levels[kind.level]);
        } else {
            read_interval(written, level, expect.levels[kind.level]);
        }
    }
    read_interval(object[Key::duration], length, expect.duration);
    expect.no_overlap = read_expected_buses(context, object[Key::no_overlap]);
    expect.complete = read_expected_buses(context, object[Key::complete]);
    return expect;
}

}  // namespace

void add_chapter(const Context& context, Node title, Frame frame, DeliverySettings& delivery) {
    const Entry entry{title, event_form().find(Key::chapter, use::kAny), &context.faults};
    std::vector<ChapterStart>& chapters = delivery.chapters;
    const auto next = std::ranges::lower_bound(chapters, frame, {}, &ChapterStart::at);
    if (chapters.size() == kMostChapters) {
        context.faults.error_once(title, fmt::format("a file holds at most {} chapters", kMostChapters));
    } else if (next != chapters.end() && next->at == frame) {
        entry.refuse(fmt::format("the chapter {} starts here too", in_quotes(next->title)));
    } else {
        chapters.insert(next, {frame, read_tag_text(entry, kLongestChapterTitle), context.faults.place_of(title)});
    }
}

DeliverySettings read_delivery(const Context& context, const Object& scene, const Path& folder) {
    DeliverySettings delivery;
    read_tags(scene[Key::tags], folder, delivery);
    delivery.chapters = read_chapters(context, scene[Key::chapters]);
    delivery.expect = read_expectations(context, scene[Key::expect]);
    return delivery;
}

}  // namespace mixdown::scene
