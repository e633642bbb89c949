// Two sounds as they are read, boiled down to their outlines and to the stretches in which they differ.
#pragma once

#include <span>
#include <vector>

#include "base/units.h"

namespace mixdown::report {

/// 0 for two that are both no number, and infinite where only one is.
double sample_distance(float a, float b);

/// The level of a sound whose length is not known in advance. When the columns run out, neighbours merge in pairs.
class GrowingOutline {
public:
    struct Level {
        double peak = 0;
        double rms = 0;
    };

    /// One frame: the size of its largest sample, and its mean square.
    void add(double peak, double power);

    [[nodiscard]] Frames frames() const { return frames_; }
    [[nodiscard]] double peak() const { return peak_; }
    /// Over the columns that `range` touches. Silence follows the end.
    [[nodiscard]] Level level(FrameRange range) const;

private:
    struct Column {
        double peak = 0;
        double energy = 0;
    };

    void make_room();

    std::vector<Column> columns_;
    Frames width_ = 16;
    Frames frames_ = 0;
    double peak_ = 0;
};

class Comparison {
public:
    struct Side {
        SampleRate rate;
        int channels = 0;
        GrowingOutline outline;

        [[nodiscard]] Seconds length() const { return rate.seconds(outline.frames()); }
    };

    struct Stretch {
        FrameRange frames;
        double largest = 0;   ///< Infinite where a sample is no number.
        bool slight = false;  ///< It is what lies between the parts of a longer one that stand out.
    };

    /// Set their formats before the first add().
    Side a;
    Side b;

    /// The next interleaved frames of each: as many of both, until one has ended.
    void add(std::span<const float> samples_a, std::span<const float> samples_b);

    /// If not, there is no difference and there are no stretches.
    [[nodiscard]] bool comparable() const { return a.rate == b.rate && a.channels == b.channels; }
    /// Of the frames that both have.
    [[nodiscard]] const GrowingOutline& difference() const { return difference_; }
    /// In order. They cover every sample that differs. A long one is cut where a part stands out, so that an edit
    /// can be found although dither or the gain for a loudness has changed every sample.
    [[nodiscard]] std::vector<Stretch> stretches() const;

private:
    [[nodiscard]] Frames longest_gap() const { return a.rate.milliseconds(250); }
    [[nodiscard]] std::vector<Stretch> windows_of(FrameRange frames) const;
    [[nodiscard]] std::vector<Stretch> parts_of(const Stretch& whole) const;

    GrowingOutline difference_;
    std::vector<Stretch> unequal_;
};

}  // namespace mixdown::report
