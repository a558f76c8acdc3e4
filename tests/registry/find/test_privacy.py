"""What finding a skill sends, prints and stores of the user's words and credentials."""

import base64
import hashlib
import json
import time
from zlib import crc32

from router.registry.find.phrase import normalised
from router.storage.cache import pack
from tests.registry.world import ASK_HELM, HELM, PKG, ROWS, index_of, row, zipped
from tests.sandbox import write


def stored(box):
    return b"\n".join(path.name.encode() + path.read_bytes() for path in box.data.rglob("*") if path.is_file())


def test_a_long_phrase_is_cut_to_four_words_before_anything_sees_it(box, registry):
    registry.finds(("a/few", "origami", 3))

    shown = box.sm("find", "fold the origami paper cranes for Wilhelmina Quarrington by Friday").stdout

    assert registry.requests == ["/api/search?q=fold+origami+paper+cranes&limit=20"]
    assert 'the search was for "fold origami paper cranes"' in shown
    assert b"fold origami paper cranes" in stored(box)
    assert b"wilhelmina" not in (shown.encode() + stored(box)).lower()
    assert normalised("one1-two2_three3/four4.five5") == "one1 two2 three3 four4"
    assert normalised("terms of use") == "terms of use"


def test_no_credential_in_an_address_is_printed_or_stored(box, registry):
    server = registry.url.removeprefix("http://")
    registry.login = "Basic " + base64.b64encode(b"user:hunter2").decode()
    registry.publish(zipped({}))
    registry.finds(("a/few", "origami", 3))
    private = f"http://user:hunter2@{server}"
    box.env["SM_INDEX_URL"] = f"{private}/index.json?token=hunter2"
    box.env["SM_SEARCH_URL"] = f"{private}/api/search?token=hunter2"
    config = write(box.data / "config.yaml", f"sources: ['{private}']\n")

    synced = json.loads(box.sm("sync", "--json").stdout)
    assert synced == {"synced": {f"{registry.url}/index.json": len(ROWS), registry.url: 1}, "failed": []}
    shown = box.sm("find", "origami cranes", "--json").stdout
    assert json.loads(shown)["decision"] == "live"

    malformed = [f"http://user:hunter2{mark}hunter2@{server}" for mark in "/?#"]
    refused = [f"http://hunter2@{server}", f"{registry.url}/?token=hunter2", f"user:hunter2@{server}"]
    write(config, {"sources": malformed + refused})
    for address in (malformed[0], *refused):
        box.env["SM_INDEX_URL"] = box.env["SM_SEARCH_URL"] = address
        failed = box.sm("sync", "--json", status=1)
        assert len(json.loads(failed.stdout)["failed"]) == 7
        shown += failed.stdout + failed.stderr + box.sm("find", "sailing knots", status=1).stdout
    config.unlink()
    assert "hunter2" not in shown and b"hunter2" not in stored(box)


def test_what_an_earlier_release_kept_under_a_login_loses_the_login_and_no_rows(box, registry):
    private = registry.url.replace("//", "//user:hunter2@")
    box.env["SM_INDEX_URL"] = "off"
    write(box.data / "config.yaml", {"sources": [private]})
    earlier_name = f"{crc32(private.encode()):08x}.json"
    write(box.data / "registry" / earlier_name, index_of(row(f"{registry.url}@helm-chart", HELM)))
    write(box.data / "cache/searches", pack({(private, "bee keeping"): (time.time(), [])}))

    box.sm("sync", status=1)
    found = json.loads(box.sm("find", "helm chart", "--json").stdout)

    assert [hit["pkg"] for hit in found["rows"]] == [f"{registry.url}@helm-chart"]
    (box.data / "config.yaml").unlink()
    assert b"hunter2" not in stored(box) and earlier_name.encode() not in stored(box)


def test_without_learning_the_hook_keeps_no_words_and_still_asks_once_for_a_task(box, registry):
    rollback = row("ops/kit@release-rollback", "Roll back a failed Kubernetes release to an earlier revision.")
    follow_up = "Roll back the failed Kubernetes release to an earlier revision"
    registry.pages["/index.json"] = index_of(*ROWS, rollback)
    write(box.data / "config.yaml", "learn: false\n")
    box.two_skills().init("--discover")

    assert PKG in box.say(f"{ASK_HELM} for zanzibarqux", "one").notice
    assert box.say("Debug the Helm chart templates for the Kubernetes release", "one").raw == {}
    assert box.say(follow_up, "one").raw == {}
    assert rollback["pkg"] in box.say(follow_up, "two").notice
    assert "invoice-reconciliation" in box.say("Reconcile these invoices against the bank statements", "one").notice

    kept = stored(box)
    assert b"zanzibarqux" not in kept
    for word in (b"zanzibarqux", b"helm", b"chart", b"with"):
        assert hashlib.blake2s(word, digest_size=6).hexdigest().encode() not in kept
