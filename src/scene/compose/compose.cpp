#include "scene/compose/compose.h"

#include <algorithm>

#include "base/text.h"
#include "scene/compose/expansion.h"
#include "scene/compose/includes.h"
#include "scene/import/timeline.h"
#include "scene/time/time_base.h"

namespace mixdown::scene {
namespace {

constexpr std::string_view kNoFiles = "this scene may read no file";

const Field* scene_field() {
    static const Field whole(Key::none, use::kAny, Type::object, "", Inner(scene_form()));
    return &whole;
}

/// For each name, the highest part that has it.
using Owners = std::map<std::string, const ScenePart*, std::less<>>;

class Composer {
public:
    /// `parts` are in order from the lowest to the top file.
    Composer(const std::deque<ScenePart>& parts, const ComposeOptions& options, Vars& vars,
             std::vector<SourceFile>& sources)
        : parts_(parts),
          options_(options),
          sources_(sources),
          out_(vars, parts.back(),
               {[this](const Path& folder, const Path& path) { return open_table(folder, path); },
                [this](std::string_view name) { return sounds_.contains(name) || options_.is_in_memory(name); }}) {}

    Document run() {
        subtitle_origin_ = subtitle_origin();
        const Node top = parts_.back().document.root();
        if (parts_.size() == 1) {
            out_.add(top, scene_field());
            return out_.finish();
        }
        sounds_ = owners_within(Key::sounds);
        out_.builder().set_line(top.line());
        out_.builder().open(Kind::object);
        add_settings();
        for (const Key key : {Key::markers, Key::sounds, Key::buses}) add_named(key);
        if (std::ranges::any_of(parts_, [](const ScenePart& part) { return !!part.document.root().find(Key::shots); }))
            add_named(Key::shots);
        start_merged(Key::events, Kind::list);
        for_each_value(Key::events, Kind::list, [&](const ScenePart& /*part*/, Node list) { out_.add_events(list); });
        out_.builder().close();
        out_.builder().close();
        return out_.finish();
    }

private:
    /// The text of a setting, from the highest part that has it. The compiler reports its faults.
    std::optional<std::string> setting(Key key) {
        std::optional<std::string> text;
        for (const ScenePart& part : parts_) {
            const Node member = part.document.root().find(key);
            if (!member) continue;
            out_.read_from(part);
            const Diagnostics::Trial muted(out_.faults());
            const Document value = out_.evaluate(member, scene_form().find(key, use::kAny));
            if (value.root().is(Kind::string) || value.root().is(Kind::number)) text = value.root().text();
        }
        out_.read_from(parts_.back());
        return text;
    }

    /// The start timecode as a clock shows it, since that is what a subtitle's times are written in.
    Rational subtitle_origin() {
        const PictureClock picture = options_.picture_clock(setting(Key::video).value_or(""));
        std::string timecode = folded(setting(Key::start_timecode).value_or(picture.start_timecode.value_or("")));
        const std::optional<std::string> written_fps = setting(Key::fps);
        const std::optional<Rational> fps = written_fps ? frame_rate_in(folded(*written_fps)) : picture.fps;
        if (timecode.empty() || !fps || *fps < Rational(1) || Rational(1000) < *fps) return {};
        std::ranges::replace(timecode, ';', ':');
        TimeBase clock;
        clock.fps = Rational(fps->nearest());
        const std::optional<TimeLiteral> start = clock.literal(timecode, clock.rate);
        return start && start->status == TimeLiteral::Status::fine ? start->frames / clock.rate.hz : Rational();
    }

    std::shared_ptr<const TableFile> open_table(const Path& part_folder, const Path& written) {
        if (!options_.read_files) throw InputError(std::string(kNoFiles));
        const Path folder = options_.folder / part_folder;
        if (names_a_pattern(folder, written)) {
            std::shared_ptr<const TableFile> files = table_of_files(folder, written);
            sources_.push_back(files->file);
            return files;
        }
        const Path path = folder / written;
        std::shared_ptr<const TableFile>& table = tables_[path.lexically_normal()];
        if (table) return table;
        table = read_table(path, subtitle_origin_);
        sources_.push_back(table->file);
        if (table->table.rows() == 0)
            sources_.back().messages.push_back(
                {table->table.name(), 0, "", "the table has no rows, so its events play nothing"});
        return table;
    }

    /// The keys that are not merged: the highest part that has one gives all of it.
    void add_settings() {
        constexpr std::array kMerged{Key::include, Key::vars,  Key::markers, Key::shots,
                                     Key::sounds,  Key::buses, Key::events};
        Owners owners;
        for (auto part = parts_.rbegin(); part != parts_.rend(); ++part) {
            out_.read_from(*part);
            std::set<Key> merged;
            for (const Node member : part->document.root()) {
                const std::string name = out_.name_of(member);
                if (std::ranges::find(kMerged, member.key()) != kMerged.end()) {
                    if (!merged.insert(member.key()).second) out_.refuse("the key " + in_quotes(name) + " is repeated");
                    continue;
                }
                if (member.key() == Key::version && part != parts_.rbegin()) continue;
                if (owners.try_emplace(name, &*part).first->second != &*part) continue;
                out_.mark_origin();
                out_.add_member(member, scene_field());
            }
        }
    }

    void add_named(Key key) {
        const Owners owners = owners_within(key);
        start_merged(key, Kind::object);
        for_each_value(key, Kind::object, [&](const ScenePart& part, Node object) {
            for (const Node member : object) {
                if (owners.at(out_.name_of(member)) != &part) continue;
                out_.mark_origin();
                out_.add_member(member, scene_form().find(key, use::kAny));
            }
        });
        out_.builder().close();
    }

    Owners owners_within(Key key) {
        Owners owners;
        for_each_value(key, Kind::object, [&](const ScenePart& part, Node object) {
            for (const Node member : object) owners[out_.name_of(member)] = &part;
        });
        return owners;
    }

    void start_merged(Key key, Kind kind) {
        out_.builder().set_line(parts_.back().document.root().line());
        out_.builder().key(spelling(key));
        out_.builder().open(kind);
    }

    /// Visits the value that each part has for `key`, from the lowest part up.
    void for_each_value(Key key, Kind kind, FunctionRef<void(const ScenePart&, Node)> visit) {
        for (const ScenePart& part : parts_) {
            const Node member = part.document.root().find(key);
            if (!member) continue;
            out_.read_from(part);
            out_.resolve(member, [&](Node value) {
                if (value.is(kind)) return visit(part, value);
                if (!value.is(Kind::null)) out_.refuse(kind == Kind::list ? "expected a list" : "expected an object");
            });
        }
    }

    const std::deque<ScenePart>& parts_;
    const ComposeOptions& options_;
    std::vector<SourceFile>& sources_;
    std::map<Path, std::shared_ptr<const TableFile>> tables_;
    Owners sounds_;
    Rational subtitle_origin_;
    Expansion out_;
};

}  // namespace

Document compose(Document top, const ComposeOptions& options, Vars& vars, std::vector<SourceFile>& sources,
                 std::vector<Fault>& warnings) {
    if (is_timeline(top)) top = scene_of_timeline(top, options, warnings);
    std::deque<ScenePart> parts;
    if (const Node include = top.root().find(Key::include)) {
        if (!options.read_files) throw SceneError({top.fault_at(include, std::string(kNoFiles))});
        parts = gather_parts(std::move(top), options, vars, sources, warnings);
    } else {
        parts.push_back({std::move(top), {}});
    }
    std::for_each(parts.rbegin(), parts.rend(), [&](auto& part) { vars.declare(part.document); });

    Document& alone = parts.back().document;
    const bool finished =
        parts.size() == 1 && !alone.mentions_vars() && !alone.has_key(Key::each) && !alone.has_key(Key::condition);
    return finished ? std::move(alone) : Composer(parts, options, vars, sources).run();
}

}  // namespace mixdown::scene
