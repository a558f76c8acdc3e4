"""`sm find`: ranks rows for a phrase, and comes to one decision. It never installs."""

from dataclasses import dataclass, replace

from router.errors import UserError
from router.hosts.host import Host
from router.index.profile import Profile
from router.jobs.turns import read_message
from router.language.request import Request
from router.registry.addresses import read_addresses
from router.registry.declines import declined
from router.registry.find import live, verdict
from router.registry.find.confidence import FOR_A_PHRASE, confidence_in
from router.registry.find.offer import Offer, offer_of
from router.registry.find.phrase import normalised
from router.registry.find.plugins import best_plugin
from router.registry.find.row_index import RowIndex
from router.registry.find.verdict import Verdict
from router.registry.install.lock import read_lock
from router.registry.package import folder_name, parse_name
from router.registry.policy import ASK, DENY, Policy
from router.registry.row import Row
from router.scoring.query import Context
from router.scoring.scorer import USE, Scorer
from router.text import quoted

LEAST_RELEVANCE = 0.55
CONSIDERED = 15
LONGEST_SHOWN = 200
_DECLINED = "Packages that you declined are hidden."


@dataclass(frozen=True)
class Search:
    phrase: str
    host: Host
    scorer: Scorer  # Of the installed skills.
    policy: Policy
    options: list[str]  # What `sm install` needs in order to see the same host and rows.

    def offer(self, row: Row) -> Offer:
        return offer_of(row, self.policy, self.phrase, self.options)

    def present(self, profile: Profile) -> Verdict:
        return verdict.present(profile.entry, self.host.options)


@dataclass(frozen=True)
class Hit:
    offer: Offer
    relevance: float | None = None  # A live hit has none.
    confidence: float = 0

    @property
    def is_relevant(self) -> bool:
        return (self.relevance or 0) >= LEAST_RELEVANCE

    @property
    def fits(self) -> bool:
        return self.is_relevant and self.confidence >= FOR_A_PHRASE and self.offer.row.is_described


@dataclass(frozen=True)
class Result:
    verdict: Verdict
    hits: list[Hit]
    notes: list[str]


def decide(search: Search, row_index: RowIndex, is_offline: bool) -> Result:
    ranked = row_index.search(search.phrase, CONSIDERED)
    hits = _undeclined_hits(search, row_index, ranked)
    notes = [_DECLINED] if len(hits) < len(ranked) else []
    if own := _installed_skill(search):
        return Result(search.present(own), hits, notes)
    chosen, stepped_over = _choose_row(search, hits)
    notes += stepped_over
    if chosen:
        return Result(chosen, hits, notes)
    if plugin := best_plugin(search.phrase, search.host.available_plugins(), search.scorer.library, search.policy):
        notes.append(f"Plugin {quoted(plugin.pkg)}: {quoted(plugin.description, LONGEST_SHOWN)}")
        return Result(verdict.plugin(plugin.pkg, search.phrase), hits, notes)
    if denied := [hit for hit in hits if hit.fits and hit.offer.decision == DENY]:
        return Result(verdict.refused(denied[0].offer), hits, notes)
    if hits:
        return Result(verdict.WEAK, hits, notes)
    address = "" if is_offline or ranked else read_addresses().search
    return _search_live(search, address) if address else Result(verdict.NONE, [], notes)


def _undeclined_hits(search: Search, row_index: RowIndex, ranked: list[tuple[float, int]]) -> list[Hit]:
    """A no to one package covers its copies."""
    hidden = declined()
    rows = {number: row_index.row(number) for _, number in ranked}
    unwanted = {row.wording for row in rows.values() if parse_name(row.pkg).identity in hidden}
    hits = []
    for relevance, number in ranked:
        if rows[number].wording not in unwanted:
            confidence = confidence_in(search.phrase, row_index.index.profile(number), row_index.library)
            hits.append(Hit(search.offer(rows[number]), relevance, confidence))
    return hits


def _installed_skill(search: Search) -> Profile | None:
    """One that has the phrase for its name, was installed for it, or would be used for it."""
    matched = [locked.name for locked in read_lock() if normalised(locked.matched) == search.phrase]
    for name in (search.phrase.replace(" ", "-"), *matched):
        if found := search.scorer.library.find(name):
            return found
    ranking = search.scorer.rank(read_message(Request(search.phrase)), Context()).candidates
    return ranking[0].profile if ranking and ranking[0].score >= USE else None


def _choose_row(search: Search, hits: list[Hit]) -> tuple[Verdict | None, list[str]]:
    """The verdict on the first row that can be offered, and a note for each that was stepped over."""
    notes = []
    for hit in hits:
        offer = hit.offer
        if offer.decision == DENY:
            continue
        if hit.is_relevant and not offer.row.is_described:
            notes.append(f"Stepped over {offer.quoted_pkg}: it has no readable description.")
        if not hit.fits:
            continue
        namesake = search.scorer.library.find(folder_name(offer.package.skill))
        if not namesake:
            return verdict.offered(offer), notes
        if confidence_in(search.phrase, namesake, search.scorer.library) >= FOR_A_PHRASE:
            return search.present(namesake), notes
        notes.append(f"Stepped over {offer.quoted_pkg}: an installed skill about something else has its name.")
    return None, notes


def _search_live(search: Search, address: str) -> Result:
    try:
        rows = live.search(address, search.phrase)
    except UserError as error:
        return Result(verdict.outage(str(error)), [], [])
    hidden = declined()
    offers = [offer for offer in map(search.offer, rows) if offer.package.identity not in hidden]
    # A live hit is undescribed and unscanned, so no policy installs it unasked.
    offers = [offer if offer.decision == DENY else replace(offer, decision=ASK) for offer in offers]
    notes = [_DECLINED] if len(offers) < len(rows) else []
    return Result(_choose_live(search, offers), [Hit(offer) for offer in offers], notes)


def _choose_live(search: Search, offers: list[Offer]) -> Verdict:
    if not offers:
        return verdict.NONE
    allowed = [offer for offer in offers if offer.decision != DENY]
    if not allowed:
        return verdict.refused(offers[0])
    namesake = search.scorer.library.find(folder_name(allowed[0].package.skill))
    return search.present(namesake) if namesake else verdict.found_live(allowed[0])
