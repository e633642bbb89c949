#include "render/audition.h"

#include <fmt/format.h>

#include "base/text.h"
#include "render/wiring.h"

namespace mixdown::render {
namespace {

std::size_t bus_named(const scene::Score& score, std::string_view option, const std::string& name) {
    constexpr std::size_t kMostListed = 12;
    NearMiss near(name);
    std::string listed;
    for (std::size_t bus = 0; bus < score.buses.size(); ++bus) {
        const std::string& known = score.buses[bus].name;
        if (known == name) return bus;
        near.consider(known);
        if (bus < kMostListed) listed += (bus == 0 ? "; its buses are " : ", ") + in_quotes(known);
    }
    if (score.buses.size() > kMostListed) listed += fmt::format(" and {} more", score.buses.size() - kMostListed);
    const std::string advice = near.advice();
    throw InputError(
        fmt::format("{}: the scene has no bus {}{}", option, in_quotes(name), advice.empty() ? listed : advice));
}

/// By BusId, with the parents that the buses have at the start.
std::vector<bool> soloed_with_children(const scene::Score& score, const mixer::Audition& audition) {
    std::vector<bool> within(score.buses.size());
    for (std::size_t first = 0; first < within.size(); ++first) {
        std::size_t bus = first;
        while (!audition.buses[bus].soloed && bus != mixer::kMaster) bus = score.buses[bus].parent;
        within[first] = audition.buses[bus].soloed;
    }
    return within;
}

}  // namespace

std::string AuditionRequest::text() const {
    const std::string soloed = solo.empty() ? "" : fmt::format("solo {}", fmt::join(solo, ", "));
    return mute.empty() ? soloed : fmt::format("{}{}mute {}", soloed, solo.empty() ? "" : "; ", fmt::join(mute, ", "));
}

mixer::Audition plan_audition(const scene::Score& score, const AuditionRequest& request) {
    if (!request.narrows()) return {};
    const Wiring wiring(score);
    mixer::Audition audition{std::vector<mixer::Audition::Bus>(score.setup.buses), wiring.listens_to_buses()};
    audition.buses[mixer::kMaster].soloed = request.solo.empty();
    for (const std::string& name : request.solo) audition.buses[bus_named(score, "--solo", name)].soloed = true;
    for (const std::string& name : request.mute) audition.buses[bus_named(score, "--mute", name)].muted = true;
    for (const std::string& name : request.solo) {
        if (audition.buses[bus_named(score, "--solo", name)].muted)
            throw InputError(fmt::format("the bus {} is given to both --solo and --mute", in_quotes(name)));
    }
    // An integer scene has no sends, and its voices go straight to the master.
    if (score.setup.arithmetic == mixer::Arithmetic::int16) return audition;

    // A bus that both feeds one solo and carries another has to carry it alone, or its own voices would be heard too.
    const std::vector<bool> soloed = soloed_with_children(score, audition);
    const std::vector<bool> feeds = wiring.upstream_of(soloed);
    const std::vector<bool> carries = wiring.downstream_of(soloed);
    for (std::size_t bus = 1; bus < soloed.size(); ++bus)
        audition.buses[bus].feeds_solo = soloed[bus] || (feeds[bus] && !carries[bus]);
    return audition;
}

}  // namespace mixdown::render
