// Looks through a finished file for what a quality check sends back.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "mastering/silence_finder.h"

namespace mixdown::mastering {

struct Finding {
    std::string_view kind;
    Seconds start;
    std::string message;
};

class FaultFinder {
public:
    /// `speakers` has one for each plane of the blocks. Speaker::none stands for a plane that the file lacks.
    FaultFinder(SampleRate rate, std::vector<Speaker> speakers)
        : rate_(rate), speakers_(std::move(speakers)), silences_(rate) {}

    void add(const AudioBlock& block);

    /// In order of time.
    [[nodiscard]] std::vector<Finding> findings() const;

private:
    struct Channel {
        double sum = 0;
        double energy = 0;
        float last = 0;
        Frames flat = 0;  ///< For how many samples it has stayed at full scale, since it ran into that.
    };

    /// Faults of one kind. Those that lie close together are one, and only the first few are kept.
    struct Bursts {
        struct Burst {
            FrameRange frames;
            Frames faulty = 0;
        };

        void add(FrameRange frames, Frames gap);

        std::vector<Burst> listed;
        std::int64_t count = 0;
        Frame end = 0;
    };

    void find_clipping(const AudioBlock& piece);
    void find_dropouts(const AudioBlock& piece);
    void add_whole_file_findings(std::vector<Finding>& found) const;

    SampleRate rate_;
    std::vector<Speaker> speakers_;
    SilenceFinder silences_;
    std::array<Channel, kMaxMixChannels> channels_{};
    double cross_energy_ = 0;  ///< Of left and right.
    Frame frame_ = 0;
    Bursts clipped_;
    Bursts dropouts_;
    Bursts dropouts_if_sound_follows_;
    bool has_sounded_ = false;
};

}  // namespace mixdown::mastering
