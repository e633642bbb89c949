// The Mixer, for a game or an editor: a scene that plays, and takes further events as it does.
#pragma once

#include <memory>
#include <span>

#include "mixdown/event.h"

namespace mixdown {
inline namespace v1 {

/// The sending end of a PCM stream. One thread at a time may write. It may outlive its Mixer.
class MIXDOWN_API Sender {
public:
    /// All in the stream's own frames.
    struct Status {
        std::int64_t queued = 0;
        std::int64_t room = 0;  ///< What write() would take without dropping anything.
        std::int64_t consumed = 0;
        std::int64_t starved = 0;
        bool connected = false;  ///< False once its voice has ended, or its Mixer has gone.
    };

    /// Connected to nothing.
    Sender();
    Sender(Sender&& other) noexcept;
    Sender& operator=(Sender&& other) noexcept;
    /// Finishes the stream.
    ~Sender();

    /// Each queues interleaved samples, without waiting or allocating, and returns the frames that it has taken.
    std::int64_t write(std::span<const float> samples);
    std::int64_t write(std::span<const std::int16_t> samples);
    /// In the stream's "format".
    std::int64_t write(std::span<const std::byte> bytes);
    /// The voice ends once it has played what is queued.
    void finish();

    [[nodiscard]] Status status() const;
    [[nodiscard]] Voice voice() const;

private:
    friend class Mixer;
    struct State;
    std::unique_ptr<State> state_;
};

/// The music track that is playing.
struct Music {
    Voice voice;         ///< No voice if the scene has started it without an id.
    std::string source;  ///< Its name or path, as it was written.
    /// These two are seconds into its file, so they go back where it loops.
    double rendered = 0;  ///< As far as it has been mixed.
    double heard = 0;     ///< What is leaving the speakers now.
};

/// Any thread may call any function. All but pull() may allocate and lock, and those that name a file may read it.
/// A command that throws has changed nothing. The same commands on the same frames give the same bits as a scene.
class MIXDOWN_API Mixer {
public:
    /// The scene sets the rate, the buses and the named sounds, and its events play. It cannot have a "loudness".
    /// The timeline starts with the first pull() or open(), and ends only if the scene has a "duration".
    explicit Mixer(const Scene& scene = {});
    /// One that has been moved from can only be assigned to or destroyed.
    Mixer(Mixer&& other) noexcept;
    Mixer& operator=(Mixer&& other) noexcept;
    ~Mixer();

    [[nodiscard]] int rate() const;
    /// 1, 2, or 6 for 5.1 and 8 for 7.1, which are in a WAV file's order.
    [[nodiscard]] int channels() const;

    // Clips. Once made, a clip's name serves wherever a file's path does.

    void clip_from_file(const std::string& name, const std::filesystem::path& file);
    /// The bytes of a sound file. They are copied.
    void clip_from_bytes(const std::string& name, std::span<const std::byte> bytes);
    /// Interleaved samples of one or two channels. They are copied.
    void clip_from_samples(const std::string& name, std::span<const float> samples, int channels, int rate);
    /// Voices that play it carry on.
    void drop_clip(const std::string& name);
    /// A named sound, as in a scene's "sounds", for the Mixer's life.
    void add_sound(const std::string& name, const Fields& fields);

    // Commands: one for each verb of a scene, with the same fields.

    Voice play(std::string_view sound, const Fields& fields = {}, When when = {});
    Voice tone(std::string_view wave, const Fields& fields = {}, When when = {});
    Voice music(std::string_view sound, const Fields& fields = {}, When when = {});
    [[nodiscard]] Sender stream(const Fields& fields = {}, When when = {});
    void set(const Target& target, const Fields& fields, When when = {});
    void stop(const Target& target, const Fields& fields = {}, When when = {});
    void pause(const Target& target, When when = {});
    void resume(const Target& target, When when = {});
    /// Any event, as a line of --control.
    void send(std::string_view json);

    // Sound. Either pull it, from one thread at a time, or open a device.

    /// For an audio callback: it never allocates, locks, reads a file or waits. It fills `samples` with interleaved
    /// frames, the first of which will be heard after `latency` frames. Returns how many the timeline gave: zeros
    /// follow them at its end, or if it has stalled for a slow disk. After open() it gives none.
    std::int64_t pull(std::span<float> samples, std::int64_t latency = 0) noexcept;
    /// The same, but it waits for files, so its samples never depend on timing.
    std::int64_t pull_waiting(std::span<float> samples);
    /// Plays on a device that "mixdown info" lists, by default the system's, in place of any that was open.
    /// One with fewer channels than the scene gets the fold-down.
    /// If it cannot, or the device goes away, the Mixer gives a warning and keeps time in silence.
    void open(const std::string& device = {}, int buffer_frames = 512);
    /// True unless a real device is playing it.
    [[nodiscard]] bool silent() const;

    // What is going on.

    /// The frames that have been mixed, and so the frame on which a command now would take effect.
    [[nodiscard]] std::int64_t now() const;
    /// The frame that is being heard. It moves smoothly, and never goes back.
    [[nodiscard]] std::int64_t heard() const;
    [[nodiscard]] std::optional<Music> current_music() const;
    /// From 0 to 1, as of now(). It is 1 for a voice with no envelope, and 0 for one that is not playing.
    [[nodiscard]] double envelope_level(const Voice& voice) const;
    /// The scene's warnings, and what has gone wrong since the last call.
    std::vector<std::string> take_warnings();

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace v1
}  // namespace mixdown
