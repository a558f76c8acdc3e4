"""For the commands that show skills' text."""

from router.catalog import shown_name
from router.catalog.catalogue import Listing
from router.catalog.names import name_on_disk
from router.commands.common import warn
from router.hosts.host import Host
from router.hosts.trust import trusted_part
from router.text import count


def trusted_listing(host: Host) -> Listing:
    """The catalogue as far as it may be opened for a model."""

    trusted, held_back = trusted_part(host)
    if held_back:
        names = [shown_name(name_on_disk(path)) for path in held_back]
        shown = ", ".join(names[:5]) + (", ..." if len(names) > 5 else "")
        warn(f"held back {count(len(names), 'project skill')} ({shown}): {host.root} is not trusted. See sm trust.")
    return Listing(trusted, held_back=held_back)
