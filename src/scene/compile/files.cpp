#include "scene/compile/files.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

#include "base/limits.h"
#include "scene/time/times.h"

namespace mixdown::scene {

namespace fs = std::filesystem;

namespace {

bool is_timed_by_speech(Node event, const BusFacts& bus) {
    Node trim;
    bool other = false;
    const auto look_at = [&](Node member) {
        if (member.key() == Key::trim) trim = member;
        other = other || member.key() == Key::max_pause || member.key() == Key::align;
    };
    std::ranges::for_each(bus.defaults, look_at);
    for (const Node member : event) look_at(member);
    return other || (trim.is(Kind::object) ? !trim.find(Key::threshold_db) : trim && trim.text() == "true");
}

}  // namespace

Path Files::resolve(std::string_view name) const {
    if (!overrides_.read_files) throw InputError("no sound is named " + in_quotes(name));
    if (name.find('\0') != std::string_view::npos) throw InputError("a path cannot hold a null character");
    return folder_ / path_of(name);
}

std::string Files::advice_on(const Entry& name) const {
    const std::string_view text = name.node.text();
    NearMiss near(text);
    if (name.field->key != Key::file) context_.sounds.offer_to(near);
    for (const auto& named : named_) near.consider(named.first);
    if (!overrides_.read_files) return near.advice();

    std::error_code ignored;
    if (fs::exists(folder_ / path_of(text), ignored)) return "";
    // In an included file, a name that is no sound's has been given that file's folder.
    if (name.field->key != Key::file && !path_of(text).has_extension()) {
        NearMiss sound(text_of(path_of(text).filename()));
        context_.sounds.offer_to(sound);
        if (!sound.advice().empty()) return sound.advice();
    }
    // "sfx\new.wav" and "sfx\thud.wav" are valid JSON, with a control character in place of the backslash.
    if (text.find_first_of("\\\b\f\n\r\t") != std::string_view::npos)
        return "; write paths with forward slashes, not backslashes";
    const Path written_folder = path_of(text).parent_path();
    // A batch may miss thousands of files in a folder of thousands.
    constexpr std::size_t kMostNeighbours = 1000;
    std::vector<std::string> neighbours;
    for (fs::directory_iterator file(folder_ / written_folder / ".", ignored);
         file != fs::directory_iterator() && neighbours.size() < kMostNeighbours; file.increment(ignored)) {
        if (file->path().extension() != ".json")
            neighbours.push_back(text_of(written_folder / file->path().filename()));
    }
    std::sort(neighbours.begin(), neighbours.end());
    for (const std::string& neighbour : neighbours) near.consider(neighbour);
    return near.advice();
}

std::shared_ptr<const audio::Input> Files::open_file(const Entry& name, const audio::Selection& selection) {
    const std::pair request{std::string(name.node.text()), selection};
    if (const auto known = opened_.find(request); known != opened_.end()) return known->second;
    auto failure = failures_.find(request);
    if (failure == failures_.end()) {
        try {
            const auto named = named_.find(request.first);
            auto input = named != named_.end() ? library_.select(named->second, selection)
                                               : library_.open(resolve(request.first), selection);
            return opened_.emplace(request, std::move(input)).first->second;
        } catch (const InputError& error) {
            failure = failures_.emplace(request, error.what() + advice_on(name)).first;
        }
    }
    name.refuse(failure->second);
    return nullptr;
}

std::shared_ptr<const audio::Input> Files::open(const Entry& name, const audio::Selection& selection) {
    const std::optional<std::string_view> text = name.name();
    if (!text) return nullptr;
    const bool held = named_.contains(*text);
    std::shared_ptr<const audio::Input> input = open_file(name, selection);
    if (!input) return nullptr;
    if (input->path.empty() && selection.track) name.refuse(R"("track" does not apply to a sound in memory)");
    if (input->lost_channel) {
        name.refuse(fmt::format(
            R"({} has {} channels, and names no speaker for channel {}, which is not silent: pick those that are to play with "use_channels", counted from 0)",
            in_quotes(*text), input->file_channels, *input->lost_channel));
        return nullptr;
    }

    const bool first = !held && listed_.insert(text_of(input->path.lexically_normal())).second;
    if (first) inputs_.push_back(input);
    // Another track or pick of a file may have more to say, but each thing is said once.
    for (const std::string& warning : input->warnings) {
        if (!held && said_.insert(warning).second) context_.faults.warning(name.node, warning);
    }
    if (!context_.integer) return input;
    if (const SampleRate rate = input->clip()->format().rate; rate != context_.clock.rate) {
        name.refuse(fmt::format("{} is at {} Hz, and an int16 scene plays clips only at its own rate, {} Hz",
                                in_quotes(*text), rate.hz, context_.clock.rate.hz));
    } else if (!input->is_16_bit && (first || held)) {
        context_.faults.warning(name.node,
                                in_quotes(*text) + " is not a 16-bit clip, so an int16 scene rounds its samples");
    }
    return input;
}

std::shared_ptr<const TableFile> Files::table(const Entry& name) try {
    const std::optional<std::string_view> text = name.name();
    if (!text) return nullptr;
    if (!overrides_.read_files || *text == "-")
        throw InputError("expected the path of a table, where files may be read");
    const Path path = resolve(*text);
    std::shared_ptr<const TableFile>& table = tables_[path.lexically_normal()];
    if (!table) tables_read_.push_back((table = read_table(path))->file);
    return table;
} catch (const InputError& error) {
    name.refuse(error.what());
    return nullptr;
}

audio::Sides Files::sides_of(const std::shared_ptr<const audio::Input>& input) {
    const auto [known, added] = sides_.try_emplace(input);
    if (added) known->second = audio::compare_sides(*input->clip());
    return known->second;
}

void Files::preload(const Document& document) {
    if (overrides_.threads < 2 || !overrides_.read_files) return;
    // Beyond this many events, looking through them twice costs more than it is likely to save.
    constexpr std::uint32_t kMostEvents = 20'000;
    std::unordered_set<std::string_view> seen;
    std::vector<Path> paths;
    std::vector<bool> needs_speech;
    for (std::uint32_t index = 0; index < std::min(document.event_count(), kMostEvents); ++index) {
        const Node event = document.event(index);
        const EventHead head(event, context_.sounds);
        const bool plain = head.kind == use::kSetClip && !head.sound && head.verb.is(Kind::string) &&
                           !event.find(Key::track) && !event.find(Key::use_channels);
        if (!plain || named_.contains(head.verb.text()) || !seen.insert(head.verb.text()).second) continue;
        if (head.verb.text().find('\0') != std::string_view::npos) continue;
        paths.push_back(resolve(head.verb.text()));
        needs_speech.push_back(
            is_timed_by_speech(event, context_.names.bus_facts[bus_of_start(context_.names, event, head)]));
    }
    if (paths.size() > 1) library_.preload(paths, overrides_.threads, {.layout = context_.layout}, needs_speech);
}

StreamRequest Files::read_request(const Object& event, std::uint32_t tag) const {
    StreamRequest request{.tag = tag, .mixer_rate = context_.clock.rate};
    request.source = event[Key::stream].name().value_or("");
    request.id = event[Key::id].name().value_or("");
    request.overflow = event[Key::overflow].word_or(request.overflow);

    audio::StreamFormat& format = request.format;
    format.encoding = event[Key::format].word_or(format.encoding);
    format.channels = static_cast<int>(event[Key::channels].whole().value_or(format.channels));
    format.rate.hz = static_cast<std::int32_t>(event[Key::rate].whole().value_or(context_.clock.rate.hz));
    format.resampler = event[Key::resample].word_or(format.resampler);
    format.fades = event[Key::underrun].word_or(Underrun::fade) == Underrun::fade;

    const SampleRate output = context_.clock.rate;
    const Rational capacity = read_length(context_, event[Key::capacity]).value_or(Frames{10} * output.hz);
    request.capacity = std::max<Frames>((capacity * Rational(format.rate.hz, output.hz)).nearest(), 1);
    return request;
}

Files::Stream Files::connect(const StreamRequest& request, Node node, Frames most) {
    const SampleRate rate = context_.clock.rate;
    const bool piped = request.source == "-";
    Stream stream{nullptr, {request.source, request.id, {}, piped ? Path() : request.path, request.tag}};
    if (overrides_.open_stream) {
        stream.clip = overrides_.open_stream(request);
    } else if (overrides_.read_streams) {
        const Frames limit = limits::kSeconds * rate.hz;
        audio::SpooledStream spooled =
            library_.spool_stream(request.path, request.format, rate, std::min(most, limit + 1));
        for (std::string& warning : spooled.warnings) context_.faults.warning(node, std::move(warning));
        stream.clip = std::move(spooled.clip);
        stream.info.counters = spooled.counters;
    } else {
        std::error_code error;
        if (!piped && !fs::exists(request.path, error))
            throw InputError("there is no file or FIFO " + in_quotes(text_of(request.path)));
        stream.clip = std::make_shared<const mixer::FloatClip>(rate, Buffer<float>());
    }
    return stream;
}

std::shared_ptr<const mixer::Clip> Files::stream(const Object& event, std::uint32_t tag, Frames most) {
    if (const auto known = streams_.find(tag); known != streams_.end()) return known->second.clip;
    const Entry source = event[Key::stream];
    const std::uint64_t errors = context_.faults.error_count();
    StreamRequest request = read_request(event, tag);
    if (const auto failure = stream_failures_.find(tag); failure != stream_failures_.end())
        source.refuse(failure->second);
    const bool piped = request.source == "-";
    if (piped && standard_input_.value_or(tag) != tag)
        source.refuse("standard input is taken, by the scene or by another stream");
    if (context_.faults.error_count() != errors) return nullptr;

    // A producer is not drained for a scene that will be refused anyway.
    const bool wasted = context_.faults.failed() && overrides_.read_streams;
    if (piped && (!wasted || spools())) standard_input_ = tag;
    if (wasted) return context_.faults.suppress_error(), nullptr;
    try {
        request.path = resolve(request.source);
        if (piped) request.path = "-";
        return streams_.emplace(tag, connect(request, source.node, most)).first->second.clip;
    } catch (const InputError& error) {
        if (piped) standard_input_.reset();
        source.refuse(stream_failures_[tag] = error.what());
        return nullptr;
    }
}

std::vector<StreamInfo> Files::streams() const {
    std::vector<StreamInfo> infos;
    infos.reserve(streams_.size());
    for (const auto& stream : streams_) infos.push_back(stream.second.info);
    return infos;
}

void Files::set_input(const std::string& name, std::shared_ptr<const audio::Input> input) {
    named_.erase(name);
    opened_.clear();
    if (input) named_.emplace(name, std::move(input));
}

void Files::forget_attempts() {
    opened_.clear();
    failures_.clear();
    tables_.clear();
    tables_read_.clear();
    streams_.clear();
    stream_failures_.clear();
}

}  // namespace mixdown::scene
