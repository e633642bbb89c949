// Hearing some buses of a mix without the others, while ducks and key inputs still follow the whole.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "mixer/tile.h"

namespace mixdown::mixer {

/// Which buses are to be heard. With no `buses`, it is the full mix.
struct Audition {
    struct Bus {
        bool soloed = false;  ///< If none is, the master has to be.
        bool muted = false;
        bool feeds_solo = false;  ///< It plays into a soloed bus, and is heard only through that.
    };

    std::vector<Bus> buses;  ///< By BusId.
    /// Whether a duck by level or a key input may listen to a bus. Each tile is then mixed twice: in full for them, and
    /// again for the ear.
    bool mixes_twice = false;

    [[nodiscard]] bool narrows() const { return !buses.empty(); }
};

/// For an audition that mixes twice: gives the effects of a prepared command a second state. It allocates.
void prepare_second_mix(const Command& command, const Setup& setup);

/// Takes out of a tile the voices and the routes that an audition does not hear. Each thread has its own.
class AuditionFilter {
public:
    AuditionFilter(Audition audition, const Setup& setup, Frames tile_frames);

    /// Comes before the voice stage. If the audition mixes twice, the tile has been through both stages already: that
    /// sound becomes its `full_mix`, until the next call.
    void apply(Tile& tile) noexcept;

private:
    enum class Role : std::uint8_t {
        muted,    ///< Nothing of it goes anywhere.
        carrier,  ///< It passes on what reaches it, without its own voices.
        feeder,   ///< It sounds, but only into soloed buses and other feeders.
        soloed,
    };

    void assign_roles(const BusPlan& plan);
    [[nodiscard]] bool serves_solo(BusId bus) const { return roles_[bus] >= Role::feeder; }
    [[nodiscard]] bool keeps(const Route& route) const;
    void drop_voices(Tile& tile);

    Audition audition_;
    std::optional<Tile> full_mix_;
    std::vector<Role> roles_;        ///< By BusId.
    std::vector<BusId> span_buses_;  ///< By SpanIndex.
};

}  // namespace mixdown::mixer
