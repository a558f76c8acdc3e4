"""`sm find`: ranks rows for a phrase, and comes to one decision. It never installs."""

from router.catalog.entry import Entry
from router.errors import UserError
from router.hosts.host import Host
from router.index.library import Library
from router.language.request import Request
from router.registry.declines import declined
from router.registry.find.confidence import FOR_A_PHRASE, confidences
from router.registry.find.offer import Offer, decline_command
from router.registry.find.row_index import RowIndex
from router.registry.install.lock import read_lock
from router.registry.package import folder_name, parse_name
from router.registry.policy import ASK, AUTO, DENY, Policy
from router.registry.row import Row
from router.scoring.bands import USE
from router.scoring.query import Context
from router.scoring.ranking import rank
from router.system.processes import sm_command

LEAST_RELEVANCE = 0.55
SHOWN, CONSIDERED = 5, 15


class Hit:
    def __init__(self, offer: Offer, relevance: float | None, confidence: float) -> None:
        self.offer = offer
        self.relevance = relevance  # None for a live hit.
        self.confidence = confidence

    @property
    def is_relevant(self) -> bool:
        return (self.relevance or 0) >= LEAST_RELEVANCE


class Verdict:
    def __init__(self, kind: str, line: str, pkg: str = "", command: str = "", on_no: str = "") -> None:
        self.kind = kind
        self.line = line
        self.pkg = pkg
        self.command = command
        self.on_no = on_no


class Search:
    def __init__(
        self, phrase: str, host: Host, installed: Library, row_index: RowIndex, options: list[str]
    ) -> None:
        self.phrase, self.policy = phrase, Policy()
        self._host, self._installed, self._options = host, installed, options
        self._declined = declined()
        self.notes: list[str] = []
        found = [
            (relevance, number, row_index.row(number)) for relevance, number in row_index.search(phrase, CONSIDERED)
        ]
        self._has_local_rows = bool(found)
        unwanted = {row.wording for _, _, row in found if not self._is_wanted(row)}
        found = [hit for hit in found if hit[2].wording not in unwanted]
        sure = confidences(phrase, [row_index.index.profile(number) for _, number, _ in found], row_index.library)
        self.hits = [self._hit(row, relevance, c) for (relevance, _, row), c in zip(found, sure, strict=True)]

    def _hit(self, row: Row, relevance: float | None, confidence: float) -> Hit:
        return Hit(Offer(row, self.policy, self.phrase, self._options), relevance, confidence)

    def _is_wanted(self, row: Row) -> bool:
        is_declined = parse_name(row.pkg).identity in self._declined
        if is_declined and "Packages that you declined are hidden." not in self.notes:
            self.notes.append("Packages that you declined are hidden.")
        return not is_declined

    def decide(self, is_offline: bool) -> Verdict:
        verdict = self._present() or self._from_rows() or self._from_plugins()
        if verdict:
            return verdict
        if refused := [hit for hit in self.hits if self._fits(hit) and hit.offer.decision == DENY]:
            return _refusal(refused[0].offer)
        if self.hits:
            return Verdict("weak", "Weak matches only. Offer none of them, and go on with the task.")
        return self._from_live_search(is_offline)

    def _present(self) -> Verdict | None:
        matched = [installed.name for installed in read_lock() if installed.matched == self.phrase]
        named = filter(None, map(self._installed.find, [self.phrase.replace(" ", "-"), *matched]))
        found = next(named, None)
        if not found:
            ranking = rank(Request(self.phrase), Context(), self._installed)[1]
            found = ranking[0].profile if ranking and ranking[0].score >= USE else None
        return self._already(found.entry) if found else None

    def _already(self, entry: Entry) -> Verdict:
        command = sm_command("read", entry.name, *self._host.options) if entry.path else ""
        reading = f" To read it, run: {command}" if command else ""
        return Verdict("present", f"Already present: {entry.name}. Use it.{reading}", command=command)

    def _fits(self, hit: Hit) -> bool:
        return hit.is_relevant and hit.confidence >= FOR_A_PHRASE and hit.offer.row.is_described

    def _from_rows(self) -> Verdict | None:
        for hit in self.hits:
            offer, pkg = hit.offer, hit.offer.row.pkg
            if hit.is_relevant and not offer.row.is_described and offer.decision != DENY:
                self.notes.append(f"Stepped over {pkg}: it has no readable description.")
            if not self._fits(hit) or offer.decision == DENY:
                continue
            if own := self._installed.find(folder_name(offer.package.skill)):
                if confidences(self.phrase, [own], self._installed)[0] >= FOR_A_PHRASE:
                    return self._already(own.entry)
                self.notes.append(f"Stepped over {pkg}: an installed skill about something else has its name.")
                continue
            if offer.decision == AUTO:
                line = f"Policy allows this without asking ({offer.reason}). If {pkg} fits, run: {offer.on_yes}"
                return Verdict("auto", line, pkg, offer.on_yes)
            line = f"Ask the user: Install {pkg} ({offer.facts})? yes/no. On yes run: {offer.on_yes}"
            return Verdict("ask", line, pkg, offer.on_yes, offer.on_no)
        return None

    def _from_plugins(self) -> Verdict | None:
        from router.registry.find.plugins import best_plugin

        row = best_plugin(self.phrase, self._host.available_plugins(), self._installed, self.policy)
        if not row:
            return None
        self.notes.append(f"Plugin {row.pkg}: {row.description[:200]}")
        command = f"/plugin install {row.pkg}"
        line = f"Plugin available: {row.pkg}. Ask the user, and only on a yes give them this to type: {command}"
        return Verdict("plugin", line, row.pkg, command, decline_command(row.pkg, self.phrase))

    def _from_live_search(self, is_offline: bool) -> Verdict:
        from router.registry.addresses import Addresses
        from router.registry.find import live

        address = "" if is_offline or self._has_local_rows else Addresses().search
        try:
            rows = live.search(address, self.phrase) if address else []
        except UserError as error:
            return Verdict("outage", f"Registry did not answer: {error}. This is not a miss; try once more.")
        self.hits = [self._hit(row, None, 0) for row in rows if self._is_wanted(row)]
        offer = next((hit.offer for hit in self.hits if hit.offer.decision != DENY), None)
        if not offer:
            return _refusal(self.hits[0].offer) if self.hits else Verdict("none", "No skills found.")
        if own := self._installed.find(folder_name(offer.package.skill)):
            return self._already(own.entry)
        offer.decision = ASK
        about = f"publisher {offer.package.publisher}, {offer.row.popularity}, undescribed and unscanned"
        line = f"live search found {offer.row.pkg}. Ask the user: Install {offer.row.pkg} ({about})? yes/no."
        return Verdict("live", f"{line} On yes run: {offer.on_yes}", offer.row.pkg, offer.on_yes, offer.on_no)


def _refusal(offer: Offer) -> Verdict:
    return Verdict(
        "refused", f"Refused by policy: {offer.row.pkg}, because {offer.reason}. Do not offer it.", offer.row.pkg
    )
