#include "live/player.h"

#include <fmt/core.h>

#include "base/limits.h"
#include "live/mix_ahead.h"

namespace mixdown::live {
namespace {

constexpr Seconds kLastFade{0.1};

mastering::MasteringSettings mastering_of(const scene::Score& score, Decibels gain) {
    mastering::MasteringSettings settings = score.mastering;
    settings.gain = gain;
    return settings;
}

std::unique_ptr<Driver> with_lookahead(std::unique_ptr<Driver> driver, const mixer::Setup& setup) {
    if (setup.lookahead == 0) return driver;
    return std::make_unique<MixAhead>(std::move(driver), setup);
}

Frames frames_in(const DeviceBlock& block) { return std::ssize(block.samples) / block.channels; }

}  // namespace

Player::Player(const scene::Score& score, const Settings& settings, Warnings& warnings)
    : score_(score),
      rate_(score.setup.rate),
      warnings_(warnings),
      loader_(channel_.planned, rate_, warnings),
      feeder_(score, channel_, loader_, settings.extent.range.begin, settings.recorded, settings.audition.mixes_twice),
      voices_(score.setup),
      driver_(with_lookahead(
          std::make_unique<CallbackDriver>(score.setup, mastering_of(score, settings.loudness_gain), settings.extent,
                                           settings.audition, channel_, loader_, voices_),
          score.setup)),
      monitor_(settings.volume),
      playhead_(rate_, settings.extent.range.begin),
      saving_(settings.saved),
      housekeeping_([this] { return keep_house(); }) {
    if (settings.saved) tap_.emplace(rate_, score.setup.layout.channels());
}

Frames Player::fill(const DeviceBlock& block) noexcept {
    const Clock::time_point began = Clock::now();
    const Frames given = give(block.samples, block.channels);
    finish_block(block, given, began);
    return given;
}

Frames Player::fill_waiting(const DeviceBlock& block) {
    Frames given = give(block.samples, block.channels);
    while (given < frames_in(block) && driver_->position() < driver_->end()) {
        supply();
        given += give(block.samples.subspan(given * block.channels), block.channels);
    }
    finish_block(block, given, Clock::now());
    check();
    return given;
}

Frames Player::give(std::span<float> samples, int channels) noexcept {
    if (must_fade_.exchange(false)) {
        const FrameRange fade{driver_->position(), driver_->position() + rate_.frames(kLastFade)};
        monitor_.fade_out(fade);
        driver_->end_at(fade.end);
    }
    const Frames wanted = std::min<Frames>(std::ssize(samples) / channels, saving_ ? tap_->room() : kNever);
    Frames given = 0;
    while (given < wanted) {
        const AudioBlock block = driver_->next(wanted - given);
        if (block.frames == 0) break;
        if (saving_) tap_->push(block);
        monitor_.pass(block, driver_->position() - block.frames, samples.subspan(given * channels), channels);
        given += block.frames;
    }
    return given;
}

void Player::finish_block(const DeviceBlock& block, Frames given, Clock::time_point began) noexcept {
    std::fill(block.samples.begin() + given * block.channels, block.samples.end(), 0.0F);
    const Frame position = driver_->position();
    playhead_.advance(began, {position - given, position}, frames_in(block), block.latency);
    if (position >= driver_->end()) {
        end_ = position;
        return;
    }
    const bool whole = given == frames_in(block);
    if ((flowing_ && block.after_gap) || (!whole && (flowing_ || given > 0))) ++underruns_;
    flowing_ = whole;
}

void Player::get_ready(FunctionRef<void()> meanwhile) {
    do {
        meanwhile();
        supply();
    } while (!driver_->approach());
    supply();
}

void Player::run_ahead(Frame frame) {
    while (pass_over(frame) && position() < frame) supply();
    supply();
}

bool Player::pass_over(Frame frame) noexcept {
    while (position() < frame && driver_->next(frame - position()).frames > 0) continue;
    return position() < driver_->end();
}

void Player::supply() {
    check();
    feeder_.tend();
    loader_.catch_up();
    driver_->help();
}

std::vector<Applied> Player::conclude() {
    driver_->abandon();
    return feeder_.applied();
}

void Player::send(scene::ControlEvent event) {
    const Frame due = event.due();
    if (due == kNever) return;
    std::vector<mixer::Command> commands = event.take();
    if (due < now() + rate_.frames(kLead)) {
        for (const mixer::Command& command : commands) loader_.read_beginning(command, due);
    }
    feeder_.schedule(std::move(event), std::move(commands), due);
}

void Player::check() {
    housekeeping_.check();
    loader_.check();
    const std::lock_guard lock(overflow_mutex_);
    if (const auto overflow = channel_.overflow.pop()) throw InputError(score_.describe(*overflow));
}

std::optional<Frame> Player::end() const {
    const Frame end = end_;
    return end == kNever ? std::nullopt : std::optional(end);
}

Clock::duration Player::keep_house() {
    feeder_.tend();
    voices_.music(heard());
    if (channel_.crowded && !std::exchange(told_of_crowding_, true)) {
        warnings_.add(fmt::format("voices past the limit of {} at once are not started", limits::kVoices));
    }
    return kTick;
}

}  // namespace mixdown::live
