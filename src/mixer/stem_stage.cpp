#include "mixer/stem_stage.h"

#include "mixer/bus_effects.h"
#include "mixer/bus_pieces.h"

namespace mixdown::mixer {
namespace {

/// One effect of `plan` as a chain of its own, whose detector hears the key input that follows the plan's own.
std::unique_ptr<effects::Chain> chain_for_stem(const EffectPlan& plan, std::size_t index, const Setup& setup) {
    effects::EffectList list{plan.list[index]};
    std::visit(
        [&](auto& settings) {
            if constexpr (requires { settings.key; }) settings.key = settings.key.value_or(plan.key_buses.size());
        },
        list.front());
    std::vector<effects::MovingParameter> moving = plan.moving;
    for (effects::MovingParameter& parameter : moving) parameter.effect = parameter.effect == index ? 0 : 1;
    return std::make_unique<effects::Chain>(list, setup.rate, setup.layout, moving);
}

}  // namespace

bool stems_can_follow(const effects::EffectSettings& effect) {
    return std::holds_alternative<effects::EqSettings>(effect) ||
           std::holds_alternative<effects::CompressorSettings>(effect) ||
           std::holds_alternative<effects::GateSettings>(effect);
}

StemStage::StemStage(const Setup& setup, std::size_t stems)
    : setup_(setup), sum_(setup.layout.channels(), kBusPiece), curve_(kBusPiece) {
    for (std::size_t stem = 0; stem < stems; ++stem) {
        dry_.emplace_back(setup.layout.channels(), kBusPiece);
        wet_.emplace_back(setup.layout.channels(), kBusPiece);
        for (int pair = 0; pair < setup.layout.pairs(); ++pair) {
            filters_.emplace_back(dsp::FilterKind::highpass, setup.rate);
            filters_.emplace_back(dsp::FilterKind::lowpass, setup.rate);
        }
    }
}

void StemStage::run(Tile& tile, std::span<const AudioBlock> stems) {
    for_each_bus_piece(tile, kMaster, [&](const BusSpan& span, FrameRange part) {
        const auto piece_of = [&](std::size_t stem) {
            return stems[stem].part(part.begin - tile.frames.begin, part.size());
        };
        auto filter = filters_.begin();
        for (std::size_t stem = 0; stem < stems.size(); ++stem) {
            const AudioBlock piece = piece_of(stem);
            for (int pair = 0; pair < piece.pairs(); ++pair) {
                (filter++)->process(piece.pair(pair), part.begin, span.highpass);
                (filter++)->process(piece.pair(pair), part.begin, span.lowpass);
            }
            dry_[stem].first(part.size()).copy_from(piece);
            piece.clear();
        }
        const std::span layers(&tile.layers[span.first_layer], span.layers);
        for (const EffectLayer& layer : layers) {
            run_layer(tile, layer, &layer == &layers.back(), part);
            for (std::size_t stem = 0; stem < stems.size(); ++stem)
                add_block(wet_[stem].first(part.size()), piece_of(stem));
        }
    });
}

void StemStage::run_layer(Tile& tile, const EffectLayer& layer, bool present, FrameRange part) {
    const std::size_t stems = wet_.size();
    for (std::size_t stem = 0; stem < stems; ++stem) {
        wet_[stem].first(part.size()).copy_from(dry_[stem].first(part.size()));
        apply_ramp(layer.input, part, wet_[stem].first(part.size()), curve_.data());
    }
    if (layer.state != nullptr) {
        const EffectPlan& plan = layer.state->plan();
        auto& chains = layer.state->stem_chains;
        while (chains.size() < plan.list.size() * stems)
            chains.push_back(chain_for_stem(plan, chains.size() / stems, setup_));

        std::vector<AudioBlock> keys;
        keys.reserve(plan.key_buses.size() + 1);
        Tile& heard = tile.full_mix != nullptr ? *tile.full_mix : tile;
        for (const BusId bus : plan.key_buses) keys.push_back(present ? heard.written(bus, part) : AudioBlock{});
        const AudioBlock sum = keys.emplace_back(sum_.first(part.size()));
        const effects::Controls controls{std::span(tile.ramps).subspan(layer.first_ramp, plan.moving.size()), keys};
        for (auto chain = chains.begin(); chain != chains.end();) {
            sum.clear();
            for (AudioBuffer& wet : wet_) add_block(wet.first(part.size()), sum);
            for (AudioBuffer& wet : wet_) {
                if (layer.cleared_at == part.begin) (*chain)->clear();
                (*chain++)->process(wet.first(part.size()), part.begin, controls);
            }
        }
    }
    for (AudioBuffer& wet : wet_) apply_ramp(layer.output, part, wet.first(part.size()), curve_.data());
}

}  // namespace mixdown::mixer
