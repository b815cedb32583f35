"""Which files a project has, and which of them may have changed since the last look.

A folder's stamp changes when an entry comes or goes, so only folders whose stamp or ignore rules
changed are listed again. For the rest, one `stat` for each file is enough. A first survey is the
same thing with nothing known.
"""

from collections.abc import Iterable
from typing import NamedTuple

from msgspec.structs import replace

from ingest.listing import UNSETTLED, Listing, Tree, stamp_at, still_hold


class Survey(NamedTuple):
    listings: dict[str, Listing | None]
    """The folders that differ from what was known; `None` for one that is gone."""
    touched: list[str]
    """Files that are new or may have changed, sorted."""
    removed: list[str]


def survey(root: str, known: Tree, suspects: Iterable[str] | None = None) -> Survey:
    """Compare the disk with `known`.

    A caller that watches every folder passes those that had events as `suspects`. It must include
    the folders for which `has_outside_changes` is true.
    """
    base = root.rstrip("/") + "/"
    fresh: dict[str, Listing | None] = {}
    stale = set() if known else {""}
    repositories = set()
    for folder in known if suspects is None else suspects:
        listing = known.get(folder)
        if listing is None:
            continue
        place = base + folder
        if listing.tracked and not still_hold(place, listing.tracked.witnesses):
            repositories.add(folder)
        if (
            listing.stamp != stamp_at(place)
            or listing.stamp == UNSETTLED
            or (listing.rules and not still_hold(place, listing.rules))
        ):
            stale.add(folder)
        elif listing.files:
            files = {name: stamp_at(place + name) for name in listing.files}
            if files != listing.files or UNSETTLED in files.values():
                fresh[folder] = replace(listing, files=files)

    if stale or repositories:
        from ingest.discover.walk import relist  # Most surveys need neither it nor its imports.

        relist(base, known, stale, repositories, fresh)
    return _compare(known, fresh)


def has_outside_changes(root: str, folder: str, listing: Listing) -> bool:
    """Whether a repository's listing is stale through files that lie in no listed folder."""
    place = f"{root}/{folder}"
    witnesses = listing.tracked.witnesses if listing.tracked else {}
    return not (still_hold(place, witnesses) and still_hold(place, listing.rules))


def _compare(known: Tree, fresh: dict[str, Listing | None]) -> Survey:
    before: dict[str, int] = {}
    after: dict[str, int] = {}
    for folder, listing in fresh.items():
        if folder in known:
            before.update(known[folder].stamped_paths(folder))
        if listing:
            after.update(listing.stamped_paths(folder))
    return Survey(
        {folder: listing for folder, listing in fresh.items() if listing != known.get(folder)},
        sorted(p for p, stamp in after.items() if stamp == UNSETTLED or stamp != before.get(p)),
        sorted(before.keys() - after.keys()),
    )
