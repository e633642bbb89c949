// The files and streams that a scene names.
#pragma once

#include <map>
#include <set>

#include "audio/prepare/channel_check.h"
#include "scene/compile/load.h"
#include "scene/time/context.h"

namespace mixdown::scene {

class Files {
public:
    Files(const Context& context, Path folder, const Overrides& overrides, audio::ClipLibrary& library)
        : context_(context),
          folder_(std::move(folder)),
          overrides_(overrides),
          library_(library),
          named_(overrides.inputs) {}

    /// Null, with a fault, if the file that `name` gives cannot be played.
    std::shared_ptr<const audio::Input> open(const Entry& name, const audio::Selection& selection);
    /// The same for an impulse response, which it brings to `rate`.
    std::shared_ptr<const effects::ImpulseResponse> response(const Entry& name, SampleRate rate);

    /// The same for a table of cuts or a transcript.
    std::shared_ptr<const TableFile> table(const Entry& name);
    [[nodiscard]] const std::vector<SourceFile>& tables_read() const { return tables_read_; }
    [[nodiscard]] int threads() const { return overrides_.threads; }
    /// For a stereo input. Throws InputError if it is damaged.
    audio::Sides sides_of(const std::shared_ptr<const audio::Input>& input);

    /// Opens the files that the scene's events play, on several threads.
    void preload(const Document& document);

    /// The clip of the `stream` event `event`, cut after `most` frames. It is read once, however often it is asked for.
    /// Null if there is a fault, its own or an earlier one.
    std::shared_ptr<const mixer::Clip> stream(const Object& event, std::uint32_t tag, Frames most);

    /// Whether streams are read to their ends, so that they have lengths.
    [[nodiscard]] bool spools() const { return !overrides_.open_stream; }
    [[nodiscard]] bool reads_streams() const { return overrides_.read_streams; }
    [[nodiscard]] audio::ClipLibrary& library() const { return library_; }
    [[nodiscard]] const std::vector<std::shared_ptr<const audio::Input>>& inputs() const { return inputs_; }
    /// In file order.
    [[nodiscard]] std::vector<StreamInfo> streams() const;

    void set_input(const std::string& name, std::shared_ptr<const audio::Input> input);
    /// Tells it that standard input is not to be had.
    void reserve_standard_input() { standard_input_ = kTakenElsewhere; }
    /// Forgets which files were opened or failed, and which streams were read.
    void forget_attempts();

private:
    struct KnownResponse {
        std::shared_ptr<const audio::Input> source;
        std::weak_ptr<const effects::ImpulseResponse> response;
    };

    static constexpr std::uint32_t kTakenElsewhere = ~std::uint32_t{0};

    struct Stream {
        std::shared_ptr<const mixer::Clip> clip;
        StreamInfo info;
    };

    [[nodiscard]] bool in_memory(const Entry& name) const {
        return name.node.is(Kind::string) && named_.contains(name.node.text());
    }
    [[nodiscard]] Path resolve(std::string_view name) const;
    std::shared_ptr<const audio::Input> open_file(const Entry& name, const audio::Selection& selection);
    [[nodiscard]] std::string advice_on(const Entry& name) const;
    [[nodiscard]] StreamRequest read_request(const Object& event, std::uint32_t tag) const;
    Stream connect(const StreamRequest& request, Node node, Frames most);

    const Context& context_;
    Path folder_;
    const Overrides& overrides_;
    audio::ClipLibrary& library_;
    NamedInputs named_;
    std::vector<std::shared_ptr<const audio::Input>> inputs_;
    std::map<Path, std::shared_ptr<const TableFile>> tables_;
    std::vector<SourceFile> tables_read_;
    std::set<std::string> listed_;
    std::set<std::string> said_;
    std::map<std::weak_ptr<const audio::Input>, audio::Sides, std::owner_less<>> sides_;
    /// By its file's one true path, however that is spelled, and by the rate.
    std::map<std::pair<Path, std::int32_t>, KnownResponse> responses_;
    std::map<std::pair<std::string, audio::Selection>, std::shared_ptr<const audio::Input>> opened_;
    std::map<std::pair<std::string, audio::Selection>, std::string> failures_;
    std::map<std::uint32_t, Stream> streams_;
    std::map<std::uint32_t, std::string> stream_failures_;
    std::optional<std::uint32_t> standard_input_;  ///< The tag of the stream that has it.
};

}  // namespace mixdown::scene
