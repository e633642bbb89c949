#include "render/dialog_lead.h"

#include <numeric>

#include "render/wiring.h"
#include "scene/time/names.h"

namespace mixdown::render {
namespace {

/// What lies 90 dB under a line is rounding, or the end of a tail.
constexpr double kInaudibleShare = 1e-9;

double energy_in(const mastering::LoudnessMeter& meter, const audio::Spans& steps) {
    const std::vector<double> powers = mastering::powers_in(meter.powers(), steps);
    return std::accumulate(powers.begin(), powers.end(), 0.0);
}

}  // namespace

DialogLeadMeter::DialogLeadMeter(const scene::Score& score, const Dialog& dialog)
    : score_(score),
      dialog_(dialog),
      plays_on_master_(Wiring(score).plays_on_master()),
      speech_meter_(score.setup.rate, score.setup.layout),
      rest_meter_(score.setup.rate, score.setup.layout),
      scratch_(score.setup) {}

void DialogLeadMeter::hear(TileJob& job, mixer::Tile& tile, FrameRange part) {
    job.in_order(stage_, [&] {
        if (speech_.frames() < tile.frames.size()) {
            speech_ = AudioBuffer(tile.channels(), tile.capacity());
            rest_ = AudioBuffer(tile.channels(), tile.capacity());
        }
        const AudioBlock speech = speech_.first(tile.frames.size());
        const AudioBlock rest = rest_.first(tile.frames.size());
        split(tile, speech, rest);
        speech_meter_.add(speech.part(part.begin - tile.frames.begin, part.size()));
        rest_meter_.add(rest.part(part.begin - tile.frames.begin, part.size()));
    });
}

// The rest is all that joins the dialog on its way to the master.
void DialogLeadMeter::split(mixer::Tile& tile, const AudioBlock& speech, const AudioBlock& rest) {
    speech.clear();
    rest.clear();
    const auto carries_dialog = [&](mixer::BusId bus) {
        return bus != scene::kDialogBus && score_.lies_within(scene::kDialogBus, bus);
    };
    for (const mixer::Route& route : tile.plan.routes) {
        if (tile.buses[route.from].silent || !carries_dialog(route.to) || carries_dialog(route.from)) continue;
        mixer::BusStage::follow(tile, route, score_.lies_within(route.from, scene::kDialogBus) ? speech : rest,
                                scratch_);
    }
    if (!plays_on_master_) return;
    // Voices on the master take no route, so they show only in what it has more than the dialog.
    mixer::BusStage::apply_fader(tile, mixer::kMaster, speech, scratch_);
    const AudioBlock mix = tile.all(mixer::kMaster);
    for (int channel = 0; channel < rest.channels; ++channel) {
        for (Frame at = 0; at < rest.frames; ++at)
            rest.planes[channel][at] = mix.planes[channel][at] - speech.planes[channel][at];
    }
}

mastering::Reading DialogLeadMeter::worst() const {
    mastering::Reading worst;
    for (const Dialog::Line& line : dialog_.lines()) {
        const audio::Spans steps = dialog_.steps(line.spoken, score_.setup.rate);
        const double speech = energy_in(speech_meter_, steps);
        const double rest = energy_in(rest_meter_, steps);
        if (rest <= kInaudibleShare * speech) continue;
        const double lead = 10 * math::log10(std::max(speech / rest, kInaudibleShare));
        if (worst.value && *worst.value <= lead) continue;
        const scene::VoiceLabel label = score_.label(line.tag);
        worst = {lead, score_.setup.rate.seconds(line.spoken.front().begin),
                 label.id.empty() ? label.source : label.id};
    }
    return worst;
}

}  // namespace mixdown::render
