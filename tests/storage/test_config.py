import pytest

from kb.database import KnowledgeBase
from kb.history import runs
from tests.storage.support import reviews, save, save_domains


def test_the_most_particular_choice_wins(cli, inbox, tmp_path):
    save_domains(inbox, "ab")
    config = tmp_path / "settings" / "night.toml"
    config.parent.mkdir()
    config.write_text('kb = "my.db"\ntopics = 3\nseed = 1\n[domains.b]\ntopics = 2\nseed = 2\n')

    cli("run", inbox, "--config", config, "--seed", 7)

    kb = KnowledgeBase(config.with_name("my.db"))
    assert [(run.domain, run.topics, run.seed) for run in runs(kb)] == [("a", 3, 7), ("b", 2, 7)]


def test_a_changed_setting_relearns_only_its_domain(cli, kb, inbox, tmp_path):
    save_domains(inbox, "ab")
    cli("run", inbox)
    (tmp_path / "lifelong.toml").write_text('[domains.b]\nstop_words = ["van"]\n[domains.z]\n')
    assert "'z' match no domain" in cli("run", inbox).stderr
    cli("run", inbox)
    assert [(run.domain, run.status) for run in runs(kb)][:-2] == [("b", "relearned")]


def test_the_option_outranks_the_variable_which_outranks_the_file(cli, tmp_path, monkeypatch):
    (tmp_path / "lifelong.toml").write_text('kb = "file.db"')
    assert "file.db" in cli("kb", "runs", status=1).stderr
    monkeypatch.setenv("LIFELONG_KB", "variable.db")
    assert "variable.db" in cli("kb", "runs", status=1).stderr
    assert "option.db" in cli("kb", "runs", "--kb", "option.db", status=1).stderr


def test_a_pattern_of_ones_own(cli, kb, inbox, tmp_path):
    for day in (1, 2):
        save(inbox / f"day{day}-phone.csv", reviews(30, day))
    (tmp_path / "lifelong.toml").write_text(r"pattern = '^day\d+-(.+)'")
    cli("run", inbox)
    assert [(run.domain, run.reviews) for run in runs(kb)] == [("phone", 60)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("topcs = 3", "no setting is named 'topcs'; did you mean 'topics'?"),
        ("[domain.a]\nseed = 3", "did you mean 'domains'?"),
        ("[domains.a]\ntext-column = 'x'", "[domains.a]: no setting is named 'text-column'"),
        ("[domains.a]\njobs = 2", "no setting is named 'jobs'"),
        ("domains = 3", "under [domains.NAME]"),
        ("topics = 'many'", 'topics must be a whole number or "auto"'),
        ("topics = 1", "topics must be"),
        ("seed = true", "seed must be a whole number"),
        ("stop_words = 'the'", "a list of strings"),
        ("model = 'lad'", "no model is named"),
        ("pattern = 'phone'", "needs a group"),
        ("pattern = '('", "not a regular expression"),
        ("topics =", "not valid TOML"),
    ],
)
def test_a_mistake_in_the_file_is_an_error(cli, inbox, tmp_path, text, message):
    (tmp_path / "lifelong.toml").write_text(text)
    [line] = cli("run", inbox, status=1).stderr.splitlines()
    assert "lifelong.toml" in line
    assert message in line


@pytest.mark.parametrize("option", ["--topics=1", "--jobs=0", "--model=x", "--pattern=(", "--csv"])
def test_a_bad_option_exits_with_2(cli, inbox, option):
    cli("run", inbox, "--json", option, status=2)


def test_a_misspelt_command_gets_a_suggestion(cli):
    assert "Did you mean 'runs'?" in cli("kb", "rnus", status=2).stderr
