import pytest

import lifelong
from tests.answers import shop
from tests.answers.shop import topic_about


def home(kb, domain, word):
    """The topic that takes most of a word."""
    return max(
        kb.topics(domain, words=30),
        key=lambda t: t.share * dict(zip(t.words, t.weights, strict=True)).get(word, 0),
    ).id


def test_a_label_outlives_relearning_and_can_be_undone(own_kb, cli):
    leak = topic_about(own_kb, "kettle", "kettle")
    cli("kb", "label", "kettle", leak.id, "Wet worktops")
    own_kb.relearn("kettle", seed=5)
    again = topic_about(own_kb, "kettle", "kettle")
    assert (again.id, again.label, again.theme) == (leak.id, "Wet worktops", leak.theme)
    assert [(hit.domain, hit.topic) for hit in own_kb.search("worktop")] == [("kettle", leak.id)]
    cli("kb", "label", "kettle", leak.id, "")
    assert topic_about(own_kb, "kettle", "kettle").label == leak.label


def test_a_must_link_brings_words_into_one_topic(own_kb, cli):
    assert not {"warehouse", "gasket"} <= set(topic_about(own_kb, "kettle", "kettle").words[:7])
    cli("kb", "link", "--must", "Gaskets", "warehouse", "--domain", "kettle")
    cli("relearn", "kettle", "fan")
    assert any({"warehouse", "gasket"} <= set(t.words[:7]) for t in own_kb.topics("kettle"))
    assert own_kb.links()[0].words == ["gasket", "warehouse"]
    assert not any(link.curated for link in own_kb.links(domain="fan"))


def test_a_cannot_link_parts_words_and_outranks_the_mined_must_link(own_kb, cli):
    def kinds():
        links = own_kb.links(word="courier")
        return {link.kind for link in links if link.words == ["courier", "parcel"]}

    assert home(own_kb, "kettle", "courier") == home(own_kb, "kettle", "parcel")
    assert kinds() == {"must"}
    cli("kb", "link", "--cannot", "parcel", "courier")
    cli("relearn", "kettle")
    assert home(own_kb, "kettle", "courier") != home(own_kb, "kettle", "parcel")
    assert kinds() == {"cannot"}


def test_a_struck_out_link_stays_out(own_kb, cli):
    words = own_kb.links(kind="must")[0].words
    cli("kb", "unlink", *words)
    own_kb.relearn()
    assert words not in [link.words for link in own_kb.links()]
    used = "SELECT * FROM links WHERE accepted AND word_a = '{}' AND word_b = '{}'"
    assert own_kb.sql(used.format(*words)) == []
    assert own_kb.links(rejected=True)[0].words == words
    assert "no link in use" in cli("kb", "unlink", *words, status=1).output


def test_a_domains_own_link_outranks_a_general_one(location, tmp_path):
    kb = lifelong.KnowledgeBase(location)
    kb.ingest(*(shop.write(tmp_path / f"{d}.csv", shop.rows(d, 60)) for d in ("fan", "iron")))

    def said(domain):
        return [link.kind for link in kb.links(domain=domain) if link.curated]

    kb.link("must", "van", "wallet")
    kb.link("cannot", "wallet", "van", domain="fan")
    assert (said("fan"), said("iron")) == (["cannot"], ["must"])
    kb.unlink("van", "wallet", domain="iron")
    assert (said("fan"), said("iron")) == (["cannot"], [])
    kb.link("must", "van", "wallet")
    assert (said("fan"), said("iron")) == (["must"], ["must"])
    kb.unlink("van", "wallet")
    assert (said("fan"), said("iron")) == ([], [])


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        ("van wallet", 2),
        ("--must --cannot van wallet", 2),
        ("--must van", 2),
        ("--must van Van", 1),
    ],
)
def test_a_malformed_link_is_refused(own_kb, cli, arguments, status):
    cli("kb", "link", *arguments.split(), status=status)
    assert own_kb.sql("SELECT * FROM curated_links") == []


def test_themes_keep_their_ids_and_forget_a_forgotten_domain(own_kb, tmp_path):
    before = {theme.id: set(theme.words[:6]) for theme in own_kb.themes()}
    smoke = topic_about(own_kb, "toaster", "toaster").theme
    own_kb.forget("toaster")
    own_kb.relearn(seed=3)
    del before[smoke]
    assert {theme.id: set(theme.words[:6]) for theme in own_kb.themes()} == before
    assert own_kb.sql("SELECT * FROM theme_word WHERE word = 'smoke'") == []
    own_kb.ingest(shop.write(tmp_path / "grill.csv", shop.rows("toaster")), topics=4)
    assert topic_about(own_kb, "grill", "toaster").theme > max(smoke, *before)
    assert topic_about(own_kb, "grill", "price").theme == topic_about(own_kb, "fan", "price").theme


def test_a_theme_goes_with_its_last_topic(own_kb):
    for count in (8, 2):
        own_kb.relearn("kettle", topics=count)
    in_use = {topic.theme for name in shop.DOMAINS for topic in own_kb.topics(name)}
    assert {theme.id for theme in own_kb.themes()} == in_use


def test_new_reviews_are_compared_with_the_earlier_ones(own_kb, tmp_path):
    delivery = set(shop.SUBJECTS["delivery"].split())
    more = list(shop.rows("fan", 200, first=shop.REVIEWS))
    for row in more:
        row["rating"] = 1 if row["text"].split()[1] in delivery else row["rating"]
    own_kb.ingest(shop.write(tmp_path / "fan.csv", more))
    (shift,) = own_kb.sql("SELECT * FROM changes WHERE kind IN ('share', 'rating')")
    assert (shift["kind"], shift["topic"]) == ("rating", topic_about(own_kb, "fan", "delivery").id)
    assert (shift["before"], shift["after"]) == pytest.approx((4.5, 1), abs=0.2)
