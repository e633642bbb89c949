"""Builds OpenTimelineIO files in the shapes that editors write. Times are video frames."""

import json


def time(value, rate=24):
    return {"OTIO_SCHEMA": "RationalTime.1", "rate": rate, "value": value}


def span(start, length, rate=24):
    return {"OTIO_SCHEMA": "TimeRange.1", "start_time": time(start, rate), "duration": time(length, rate)}


def clip(url, length, start=0, rate=24, available=None, name=None, **more):
    reference = {"OTIO_SCHEMA": "ExternalReference.1", "target_url": url,
                 "available_range": available and span(*available, rate)}
    return {"OTIO_SCHEMA": "Clip.2", "name": url if name is None else name, "source_range": span(start, length, rate),
            "media_references": {"DEFAULT_MEDIA": reference}, "active_media_reference_key": "DEFAULT_MEDIA", **more}


def shot(name, length, **more):
    return clip("/nowhere/picture.mov", length, name=name, **more)


def gap(length, rate=24):
    return {"OTIO_SCHEMA": "Gap.1", "source_range": span(0, length, rate)}


def dissolve(before, after, curve=None, rate=24):
    return {"OTIO_SCHEMA": "Transition.1", "in_offset": time(before, rate), "out_offset": time(after, rate),
            "metadata": {"Resolve_OTIO": {"Transition Type": curve}} if curve else {}}


def marker(name, at, rate=24, **more):
    return {"OTIO_SCHEMA": "Marker.2", "name": name, "marked_range": span(at, 0, rate), **more}


def audio(*children, **more):
    return {"OTIO_SCHEMA": "Track.1", "kind": "Audio", "children": list(children), **more}


def video(*children, **more):
    return audio(*children, kind="Video", **more)


def stack(*children, **more):
    return {"OTIO_SCHEMA": "Stack.1", "children": list(children), **more}


def timeline(*tracks, start=None, **more):
    return {"OTIO_SCHEMA": "Timeline.1", "name": "cut", "global_start_time": start, "tracks": stack(*tracks, **more)}


def warp(scalar):
    return {"OTIO_SCHEMA": "LinearTimeWarp.1", "time_scalar": scalar}


def fairlight(name, enabled=True, **values):
    """A value that is a dict is keys, by frame."""
    def parameter(key, value):
        if isinstance(value, dict):
            keys = dict(sorted((str(frame), {"Value": level}) for frame, level in value.items()))
            return {"Parameter ID": key, "Parameter Value": 0.0, "Key Frames": keys}
        return {"Parameter ID": key, "Parameter Value": value}

    settings = {"Effect Name": f"Fairlight {name}", "Enabled": enabled,
                "Parameters": [parameter(*item) for item in values.items()]}
    return {"OTIO_SCHEMA": "Effect.1", "effect_name": "Resolve Effect", "metadata": {"Resolve_OTIO": settings}}


def volume(**values):
    return fairlight("Clip Volume and Fades", **values)


def channels(*picks):
    """Each is a sound track and a channel."""
    return {"Resolve_OTIO": {"Channels": [{"Source Track ID": track, "Source Channel ID": channel}
                                          for track, channel in picks]}}


def premiere(match, values):
    """By parameter ID. A value that is a dict is keys, by source frame."""
    def parameter(key, value):
        if isinstance(value, dict):
            return {"ID": key, "Keyframes": [{"Position": time(at), "Value": one} for at, one in value.items()]}
        return {"ID": key, "StartValue": {"Position": time(-8640000), "Value": value}}

    settings = {"MatchName": match, "Parameters": [parameter(*item) for item in values.items()]}
    return {"OTIO_SCHEMA": "Effect.1", "effect_name": "Lautstärke", "metadata": {"PremierePro_OTIO": settings}}


def save(studio, *tracks, name="cut.otio", **more):
    return studio.write(name, json.dumps(timeline(*tracks, **more), indent=1))
